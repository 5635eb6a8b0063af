#!/bin/bash
# Memory follows what an OpenGL program keeps and what its frame uses, and not how many objects it has or has had.
# shellcheck source=tests/kit/capturing.sh
. "$(dirname "$0")/../kit/capturing.sh"

[[ -z $(sanitizer_libraries) ]] || skip "the sanitizer has its own allocator"

# assert_little_added VARIANT COUNT
assert_little_added() {
    local native hooked
    native=$(MANY=$2 "$PROGRAMS/many_objects" "$1")
    MANY=$2 expect 0 frame2c capture -- "$PROGRAMS/many_objects" "$1"
    hooked=$(<out)
    ((hooked < native + 3000)) || fail "$1 takes $hooked kB under the hook, and $native kB without"
}

assert_little_added programs+shared 400
assert_little_added stores 20

# The peak is that of the larger process. Each array would add 35 kB to that of frame2c, if it decoded their state.
for count in 10 6000; do
    afresh
    MANY=$count expect 0 /usr/bin/time -o "$WORK/peak-$count" -f %M frame2c capture --frame 2 -- "$PROGRAMS/many_objects" arrays
done
few=$(<"$WORK/peak-10") many=$(<"$WORK/peak-6000")
((many < few + 60000)) || fail "the peak grew from $few kB to $many kB"
assert_replays frames/many_objects-2 shown/frame-2.png
