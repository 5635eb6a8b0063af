#!/bin/bash
# The key on X11: only in the program's own window, and whatever is grabbed, locked or laid out.
# shellcheck source=tests/kit/capturing.sh
. "$(dirname "$0")/../kit/capturing.sh"

start_x

# press WINDOW KEY...
press() {
    xdotool windowfocus --sync "$1" key "${@:2}"
}

# The last press is in the window and must count, so a press that wrongly counted before it would show.
assert_only_last_counts() {
    await_frames 10
    assert_projects ""
    press "$@"
    wait_until has_projects 1
    await_frames 5
    end_capture 0
    assert_equal "$(projects | wc -w)" 1
}

begin_with_window() {
    begin_capture "$@"
    read -r _ _ _ window <run.out
}

mkdir stranger
KIT_OUTPUT=stranger KIT_FRAMES=0 start "$PROGRAMS/unruly" >stranger.out
wait_until test -e stranger/frame-1.png
read -r _ _ _ stranger <stranger.out
xdotool windowmove "$stranger" 600 400

begin_with_window -- "$PROGRAMS/unruly"
press "$stranger" F12
await_frames 5
press "$window" F11
assert_only_last_counts "$window" F12
assert_shown "$(projects)"
assert_unharmed "$PROGRAMS/unruly"

begin_with_window --key ctrl+f9 -- "$PROGRAMS/unruly" egl+grab
press "$window" F9 shift+F9 ctrl+F12 Num_Lock Caps_Lock
assert_only_last_counts "$window" ctrl+F9
xdotool key Num_Lock Caps_Lock

# On a French keyboard, A is where a US one has Q: keycode 24, and not 38.
begin_with_window --key a -- "$PROGRAMS/xcb_window"
xdotool key Shift_L
setxkbmap fr
press "$window" 38
assert_only_last_counts "$window" 24
setxkbmap us

begin_capture -- "$PROGRAMS/two_windows"
read -r red blue <run.out
await_frames 4
press "$blue" F12
wait_until has_projects 1
assert_same_picture "frames/$(projects)/reference.png" shown/frame-2.png
rm -r "frames/$(projects)"
press "$red" F12
wait_until has_projects 1
end_capture 0
assert_replays "frames/$(projects)" shown/frame-1.png

begin_with_window --pause -- "$PROGRAMS/unruly"
press "$window" F12
wait_until has_projects 1
held=$(projects)
assert_equal "$(frames_shown)" "$((${held##*-} - 1))"
press "$window" F12
await_frames 5
end_capture 0
assert_projects "$held"

begin_with_window -- "$PROGRAMS/unruly"
press "$window" --repeat 50 --delay 5 F12
await_frames 20
end_capture 0
read -ra taken <<<"$(projects)"
((${#taken[@]} >= 1 && ${#taken[@]} <= 50)) || fail "${#taken[@]} projects from 50 presses"
assert_shown "${taken[@]}"
assert_unharmed "$PROGRAMS/unruly"
assert_no_leftovers
