#!/bin/bash
# --frame, --count, --after, --slower-than, --exit, --timeline and frame2c trigger.
# shellcheck source=tests/kit/capturing.sh
. "$(dirname "$0")/../kit/capturing.sh"

expect 0 frame2c capture --no-hud --frame 4,1 --frame 4 -- "$PROGRAMS/scene" pbuffer
assert_projects scene-1 scene-4
assert_shown scene-1 scene-4
assert_match "^frame2c: saved to $WORK/frames/scene-1$" err
assert_match "frame2c verify frames/scene-1$" err
assert_match "saved to .*scene-4" frames/frame2c.log
assert_match "key F12 is not armed: there is no display; 'frame2c trigger [0-9]+'" err
assert_unharmed "$PROGRAMS/scene" pbuffer
assert_no_leftovers

touch frames/scene-4/mine
expect 0 frame2c capture --frame 4 -- "$PROGRAMS/scene" pbuffer
assert_projects scene-1 scene-4 scene-4-2
assert_exists frames/scene-4/mine

afresh
KIT_FRAMES=9 expect 0 frame2c capture --no-hud --frame 2,3,8 --count 2 -- "$PROGRAMS/scene" pbuffer
assert_projects scene-2 scene-3 scene-4 scene-8 scene-9
assert_shown scene-2 scene-3 scene-4 scene-8 scene-9

afresh
expect 0 frame2c capture --after 0 -- "$PROGRAMS/scene" pbuffer
assert_projects scene-2

afresh
KIT_FRAMES=8 expect 0 frame2c capture --slower-than 3500 --timeline times.json -- "$PROGRAMS/unruly" pbuffer+slow
assert_projects unruly-4
assert_json times.json '[.traceEvents[] | select(.ph == "X")] |
    map(.args.frame) == [range(1; 9)] and .[2].dur >= 4000000 and map(select(.args.captured).name) == ["frame 4"] and
    (map(.ts, .ts + .dur) | . == sort)'
assert_json times.json '.traceEvents[0].args.name == "unruly"'
KIT_FRAMES=3000 expect 0 env -u KIT_OUTPUT frame2c capture --no-hud --slower-than 100000 \
    --timeline times.json -- "$PROGRAMS/scene" pbuffer
assert_match "no frame took longer than 100000 ms" err
assert_json times.json '[.traceEvents[] | select(.ph == "X").args.frame] == [range(1; 3001)]'

# --exit ends a launcher and what it started, even if they ignore SIGTERM.
afresh
KIT_FRAMES=0 expect 0 frame2c capture --no-hud --frame 3 --exit -- \
    sh -c "trap '' TERM; '$PROGRAMS/unruly' pbuffer; exit 9"
assert_projects unruly-3
assert_shown unruly-3
read -r _ pid _ <out
has_ended "$pid"
assert_no_leftovers

# It gives up on a second process that was triggered and never finishes its frame.
afresh
KIT_FRAMES=0 expect 125 frame2c capture --no-hud --exit --count 3 -- sh -c "
    frame2c trigger
    '$PROGRAMS/unruly' pbuffer+stuck >stuck.out &
    until grep -qs stuck stuck.out; do sleep 0.1; done
    '$PROGRAMS/scene' pbuffer &
    frame2c trigger \$!
    wait"
assert_match "was not captured: unruly did not draw it in the 10 seconds that --exit waits" err
assert_match "^(scene-[0-9]+ ){3}unruly-2$" - <<<"$(projects)"
assert_no_leftovers

begin_capture -- sh -c "'$PROGRAMS/unruly' pbuffer; exit 0"
read -r _ pid _ <run.out
expect 0 frame2c trigger "$capture"
wait_until has_projects 1
expect 0 frame2c trigger "$pid"
wait_until has_projects 2
end_capture 0
read -ra taken <<<"$(projects)"
assert_shown "${taken[@]}"
assert_unharmed "$PROGRAMS/unruly" pbuffer

# From within a run there is no doubt which is meant, however many there are.
afresh
KIT_FRAMES=0 expect 0 frame2c capture --exit --count 2 -- sh -c "frame2c trigger && exec '$PROGRAMS/scene' pbuffer"
assert_projects scene-2 scene-3

begin_capture --frame 3 --pause -- "$PROGRAMS/scene" pbuffer
wait_until has_projects 1
assert_match "paused on frame 3" run.err
assert_equal "$(frames_shown)" 3
expect 0 frame2c trigger "$capture"
await_frames 3
end_capture 0
assert_projects scene-3
