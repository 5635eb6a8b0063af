#!/bin/bash
# Whatever goes wrong with a capture, the program runs on and draws the same pictures.
# shellcheck source=tests/kit/capturing.sh
. "$(dirname "$0")/../kit/capturing.sh"

unruly=$PROGRAMS/unruly

assert_ran_unharmed() {
    assert_equal "$(frames_shown)" 4
    assert_unharmed "$unruly" "$1"
    assert_projects ""
    assert_no_leftovers
}

expect 125 frame2c capture --no-hud --frame 2,3 -- "$unruly" pbuffer+heavy+limited
assert_equal "$(grep -c "was not captured: .*ulimit -f" err)" 2
assert_ran_unharmed pbuffer+heavy

for blocks in 64 1000; do
    afresh
    expect 125 bash -c "ulimit -f $blocks; exec \"\$@\"" - frame2c capture --no-hud --frame 2 -- "$unruly" pbuffer+heavy
    assert_match "ulimit -f" err
    assert_ran_unharmed pbuffer+heavy
done

start_x
# A driver that keeps its memory in a file, as newer lavapipe does, cannot run under the limit at all.
if bash -c 'ulimit -f 1000; "$@"' - "$PROGRAMS/vulkan_unruly" heavy 2>/dev/null; then
    afresh
    expect 125 bash -c 'ulimit -f 1000; exec "$@"' - frame2c capture --no-hud --frame 2,3 -- "$PROGRAMS/vulkan_unruly" heavy
    assert_equal "$(grep -c "was not captured: .*ulimit -f" err) $(frames_shown)" "2 4"
    assert_unharmed "$PROGRAMS/vulkan_unruly" heavy
    assert_no_leftovers
fi
afresh

begin_capture -- "$unruly" pbuffer
rm -r frames
expect 0 frame2c trigger "$capture"
wait_until grep -q "was not captured: the output folder was deleted" run.err
await_frames 3
end_capture 125
assert_unharmed "$unruly" pbuffer

has_spools() {
    (($(find frames -name '*.spool' | wc -l) >= $1))
}

# It is deleted with frames still to be written, and then more fail than the hook can tell of.
begin_capture --frame 200 --count 3 -- "$unruly" pbuffer
kill -STOP "$capture"
expect 0 frame2c trigger "$capture"
wait_until has_spools 3
rm -r frames
wait_until test -e shown/frame-205.png
kill -CONT "$capture"
end_capture 125
assert_match "frame 201 and later ones were not captured: the output folder was deleted" run.err
assert_equal "$(grep "not captured" run.err | grep -vc "the output folder was deleted")" 0

# rm leaves the run folder behind if a spool appears in it meanwhile.
begin_capture -- "$unruly" pbuffer
rm frames/.frame2c-run-*/control
expect 0 frame2c trigger "$capture"
wait_until grep -q "was not captured: the output folder was deleted" run.err
end_capture 125

# The process that writes a project dies.
begin_capture --count 30 -- "$unruly" pbuffer+heavy
expect 0 frame2c trigger "$capture"
kill_writer() {
    local writer
    writer=$(ps -o pid=,comm= --ppid "$capture" | awk '$2 == "frame2c" { print $1 }')
    [[ -z $writer ]] || kill -KILL "$writer" || true
    grep -q "was not captured: the process that wrote it was killed" run.err
}
wait_until kill_writer
await_frames 35
end_capture 125
assert_unharmed "$unruly" pbuffer+heavy
assert_no_leftovers

# Ctrl-C, to the whole job, with frames still to be written and one under way.
afresh
KIT_FRAMES=9 start frame2c capture --frame 1 --count 3 -- "$unruly" pbuffer+heavy+stuck >run.out 2>run.err
capture=$!
wait_until grep -q stuck run.out
kill -INT -- "-$capture"
await_capture 130
assert_projects unruly-1 unruly-2 unruly-3
assert_shown unruly-1 unruly-2
assert_json frames/unruly-3/manifest.json .incomplete
assert_no_leftovers

# frame2c is stopped for more captures than the hook can tell it of.
begin_capture --count 7 -- "$unruly" pbuffer
kill -STOP "$capture"
expect 0 frame2c trigger "$capture"
wait_until has_spools 7
await_frames 2
kill -CONT "$capture"
end_capture 0
read -ra taken <<<"$(projects)"
assert_equal "${#taken[@]}" 7
assert_shown "${taken[@]}"

# frame2c is killed while the program is paused on a frame that it has not heard of yet.
begin_capture --pause -- "$unruly" pbuffer
assert_equal "$(stat -c %a frames/.frame2c-run-*)" 700
kill -STOP "$capture"
expect 0 frame2c trigger "$capture"
wait_until has_spools 1
kill -KILL "$capture"
await_capture 137
await_frames 5
touch shown/stop
read -r _ pid _ <run.out
wait_until has_ended "$pid"
assert_unharmed "$unruly" pbuffer
assert_projects ""
expect 0 frame2c capture -- true
assert_match "finishing 1 frame that an earlier run left" err
assert_shown "$(projects)"
assert_no_leftovers
