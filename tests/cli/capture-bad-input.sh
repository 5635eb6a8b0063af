#!/bin/bash
# Each bad input gets one message with its cause and remedy, and nothing is made or lost.
# shellcheck source=tests/kit/capturing.sh
. "$(dirname "$0")/../kit/capturing.sh"

refused() {
    assert_refused 125 "$1" frame2c capture "${@:2}" -- touch ran
    assert_absent ran
}

refused "no key 'F99x'; use a name" --key F99x
refused "'Hyper' is not a modifier; use Ctrl" --key Hyper+F1
refused "no key ''" --key Ctrl+
refused "count from 1" --frame 0
refused "'x' is not a frame" --frame 1,x
refused "'' is not a frame" --frame 1,
refused "not a frame" --frame 99999999999999999999999
refused "at most 1024" --frame "$(seq -s, 1025)"
refused "not a time" --after -1
refused "not a time" --after 2s
refused "not a time" --slower-than nan
refused "not a count" --count 0
refused "use present, flush, submit or exit" --frame-end marker
refused "one frame" --frame-end exit --frame 2
refused "use gl or vulkan" --api metal
refused "needs a program's name" --process ""
refused "name a folder" -o ""
refused "Unknown option.*--help" --frames 1
assert_refused 125 "too few arguments" frame2c capture --frame 1

touch plain
printf '#!/no/such/shell\n' >orphan.sh
chmod +x orphan.sh
assert_refused 127 "no such program in PATH; check" frame2c capture -- no-such-program
assert_refused 127 'write \./orphan\.sh' frame2c capture -- orphan.sh
assert_refused 127 "no such file" frame2c capture -- ./absent
assert_refused 126 "chmod" frame2c capture -- ./plain
assert_refused 126 "it is a folder" frame2c capture -- ./shown
assert_refused 127 'a\\x1[bB]\[2Jb' frame2c capture -- $'a\e[2Jb'
assert_absent frames
assert_refused 127 "interpreter" frame2c capture -- ./orphan.sh
assert_no_leftovers

echo precious >plain
refused "cannot write to the output folder plain: .*-o" -o plain
refused "cannot write to the output folder plain/below" -o plain/below
refused "cannot write to the output folder /proc/sys" -o /proc/sys
refused "cannot write the timeline" --timeline absent/timeline.json
expect 127 frame2c capture --timeline plain -- ./orphan.sh
assert_equal "$(<plain)" precious

# Frames that never come.
expect 125 frame2c capture --frame 3,9 -- "$PROGRAMS/scene" pbuffer
assert_match "frame 9 was not captured: scene ended after only 4 frames; ask for an earlier one" err
expect 125 frame2c capture --frame 5 -- "$PROGRAMS/scene" pbuffer
expect 125 frame2c capture --frame 3 -- "$PROGRAMS/unruly" pbuffer+quitting
expect 125 frame2c capture --frame 4 -- "$PROGRAMS/unruly" pbuffer+closing
expect 125 frame2c capture --after 100000 -- "$PROGRAMS/scene" pbuffer
assert_match "ended sooner" err
expect 125 frame2c capture --frame 1 -- true
assert_match "no process .* used OpenGL or Vulkan" err
expect 3 frame2c capture --frame 1 -- sh -c "exit 3"
expect 125 frame2c capture --frame 1 --api vulkan -- "$PROGRAMS/scene" pbuffer
assert_match "used gl and never vulkan; leave out --api" err
assert_projects scene-3
assert_no_leftovers

assert_refused 2 "not a process id" frame2c trigger twelve
assert_refused 2 "there is no process" frame2c trigger 2147483000
assert_refused 2 "does not run under this frame2c" frame2c trigger $$
assert_refused 2 "no command 'captur'" frame2c captur
