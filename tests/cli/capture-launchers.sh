#!/bin/bash
# Scripts, processes that outlive them, --process, odd paths and containers.
# shellcheck source=tests/kit/capturing.sh
. "$(dirname "$0")/../kit/capturing.sh"

ln -s "$PROGRAMS/scene" "$PROGRAMS/unruly" .

# The renderer is executed from another folder, forks, closes every descriptor and leaves by _exit() after its frame.
expect 0 frame2c capture --no-hud --frame 3 -- sh -c "cd /; sh -c 'cd /usr; exec \"$WORK/unruly\" pbuffer+closing'"
assert_replays frames/unruly-3 shown/frame-3.png

afresh
expect 0 frame2c capture --frame 2 -- sh -c "./scene pbuffer; ./unruly pbuffer; ./scene pbuffer"
assert_projects scene-2 scene-2-2 unruly-2
afresh
expect 0 frame2c capture --frame 2 --process unruly -- sh -c "./scene pbuffer; ./unruly pbuffer"
assert_projects unruly-2
expect 125 frame2c capture --frame 2 --process unrulier -- ./unruly pbuffer
assert_match "no process named 'unrulier' drew anything; --process could name 'unruly'" err

# A launcher that replaces one of the variables is told which. frame2c looks twice a second.
# assert_blamed REGEX ARGUMENT...: for env.
assert_blamed() {
    begin_capture --frame 2 -- env "${@:2}"
    sleep 3
    end_capture 125
    assert_match "frame 2 was not captured: .*$1" run.err
}
start_x
assert_blamed "scene was started without frame2c's LD_PRELOAD" LD_PRELOAD= ./scene pbuffer
assert_blamed "scene was started with its environment cleared" -u FRAME2C_RUN ./scene pbuffer
assert_blamed "without frame2c's XDG_DATA_DIRS" XDG_DATA_DIRS=/usr/share "$PROGRAMS/vulkan_scene"
unset DISPLAY
afresh

# The launcher ends at once. frame2c names what it left and waits for the frame, but no longer.
afresh
mkfifo gate
KIT_FRAMES=0 start frame2c capture --frame 3 -- \
    sh -c "(read -r _ <gate; exec ./unruly pbuffer) & echo \$! >left.pid; exit 4" >run.out 2>run.err
capture=$!
wait_until grep -qE "sh has ended and left sh \([0-9]+\) running; waiting" run.err
echo >gate
await_capture 4
assert_projects unruly-3
await_frames 3
touch shown/stop
wait_until has_ended "$(<left.pid)"

# With only the key to wait for, it stays until the last process goes.
begin_capture -- sh -c "./scene pbuffer &"
wait_until grep -q "left scene" run.err
expect 0 frame2c trigger "$capture"
wait_until has_projects 1
await_frames 3
end_capture 0
assert_no_leftovers

# The loader's lists can hold neither a space nor a colon.
afresh
mkdir -p "odd: home/"{cli,capture}
touch "odd: home/build.ninja"
cp "$BUILD/cli/frame2c" "odd: home/cli"
cp "$BUILD/capture/libframe2c.so" "odd: home/capture"
expect 0 "odd: home/cli/frame2c" capture -o "odd: frames" --frame 2 -- sh -c "echo \$LD_PRELOAD; exec ./scene pbuffer"
assert_exists "odd: frames/scene-2/manifest.json"
assert_absent "$(<out)"

# Under Wine the project is named for the .exe, which --process finds with or without its ending, however long it is.
exe='C:\users\somebody\My Games\Spinning-Triangle.exe'
for process in Spinning-Triangle Spinning-Triangle.exe; do
    afresh
    expect 0 frame2c capture --frame 2 --process $process -- "$PROGRAMS/loader" "$exe" 'D:\saves\one'
    assert_projects Spinning-Triangle.exe-2
    assert_no_match 'somebody|My Games|saves' frames/Spinning-Triangle.exe-2/{README.md,manifest.json,meson.build,src}
done
