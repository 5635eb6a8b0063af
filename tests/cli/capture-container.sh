#!/bin/bash
# A program in a bubblewrap container is captured if that shares the output folder, or else is told of.
# shellcheck source=tests/kit/capturing.sh
. "$(dirname "$0")/../kit/capturing.sh"

box=(bwrap --unshare-all --ro-bind /usr /usr --ro-bind /etc /etc --symlink usr/lib /lib --symlink usr/lib64 /lib64
    --symlink usr/bin /bin --proc /proc --dev /dev --tmpfs /tmp --ro-bind "$PROGRAMS" /programs
    --bind "$WORK/shown" "$WORK/shown" --chdir /)
"${box[@]}" true 2>err || skip "bubblewrap cannot run here: $(<err)"
share=(--bind "$WORK/frames" "$WORK/frames")

begin_capture --frame 3 -- "${box[@]}" "${share[@]}" /programs/scene pbuffer
wait_until has_projects 1
expect 0 frame2c trigger "$capture"
wait_until has_projects 2
end_capture 0
assert_replays frames/scene-3 shown/frame-3.png

afresh
expect 137 frame2c capture --frame 3 -- "${box[@]}" "${share[@]}" /programs/unruly pbuffer+killed
assert_json frames/unruly-3/manifest.json .incomplete

afresh
expect 125 frame2c capture --frame 3 -- "${box[@]}" /programs/scene pbuffer
assert_match "share $WORK/frames with it" err
expect 125 frame2c capture --frame 3 -- "${box[@]}" --ro-bind "$WORK/frames" "$WORK/frames" /programs/scene pbuffer
assert_match "Read-only.*share $WORK/frames with it, writable" err
assert_unharmed "$PROGRAMS/scene" pbuffer

# With no process id, frame2c trigger needs there to be just one run. A container hides any others of this user's.
cat >alone.sh <<'END'
frame2c trigger && exit 1
frame2c capture --exit -- "$PROGRAMS/scene" pbuffer &
until frame2c trigger; do sleep 0.1; done
wait $! || exit
for run in 1 2; do frame2c capture -- sh -c "touch began-$run; exec sleep 1000" & done
until [ -e began-1 ] && [ -e began-2 ]; do sleep 0.1; done
! frame2c trigger
END
afresh
KIT_FRAMES=0 expect 0 bwrap --dev-bind / / --unshare-pid --die-with-parent --proc /proc sh alone.sh
assert_match "no program of yours runs under frame2c" err
assert_match "2 programs run under frame2c; say which" err
assert_equal "$(projects | wc -w)" 1

# A disk that fills up during the capture, and one that is full from the start.
small_disk() {
    bwrap --dev-bind / / --size "$1" --tmpfs "$WORK/frames" frame2c capture --no-hud --frame 2,3 -- "${@:2}"
}
for size in 1000000 4096; do
    afresh
    mkdir frames
    expect 125 small_disk "$size" "$PROGRAMS/unruly" pbuffer+heavy
    assert_match "the disk is full" err
    assert_equal "$(frames_shown)" 4
    assert_unharmed "$PROGRAMS/unruly" pbuffer+heavy
done
