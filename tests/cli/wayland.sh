#!/bin/bash
# Native Wayland, with no X server: the key captures through EGL and Vulkan, and what it took is what was shown.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

has() {
    compgen -G "$1" >/dev/null
}

# sway does not run as root, so there it gets an ordinary user.
start_sway() {
    needs_display
    local as_user=()
    mkdir compositor
    printf 'xwayland disable\ndefault_border none\noutput * mode 320x240\n' >compositor/config
    if [[ $EUID == 0 ]]; then
        chmod 711 "$WORK"
        chown -R nobody compositor
        as_user=(setpriv --reuid nobody --regid nogroup --clear-groups)
    fi
    start "${as_user[@]}" env XDG_RUNTIME_DIR="$WORK/compositor" WLR_BACKENDS=headless WLR_RENDERER=pixman \
        sway -c compositor/config >sway.log 2>&1
    wait_until test -S compositor/wayland-1
    export WAYLAND_DISPLAY=$WORK/compositor/wayland-1
    # The seat has a keyboard only while some wtype runs.
    start wtype -s 600000
}

# wtype numbers keys as it meets them, and vkcube quits when number 1 is released. So that one is held for good.
press() {
    start wtype -P F1 "$@" -s 600000
}

# The compositor rounds a 10-bit window in its own way.
screen_shows() {
    grim screen.png && [[ $(picture distance screen.png "$1") == [01] ]]
}

screen_changes() {
    ! screen_shows before.png
}

# The hook needs a few frames to bind the keyboard, and one to see a key.
let_frames_pass() {
    for _ in 1 2 3 4 5 6; do
        grim before.png
        wait_until screen_changes
    done
}

start_sway
# Newer Vulkan tools have one vkcube for all window systems.
cube=vkcube-wayland
command -v $cube >/dev/null || cube="vkcube --wsi wayland"
for line in es2gears_wayland "$cube"; do
    read -ra words <<<"$line"
    program=${words[0]}
    LD_PRELOAD=$(sanitizer_libraries) start frame2c capture -o "$program" --no-hud --pause --key Ctrl+F9 -- \
        "${words[@]}" >"$program.log" 2>&1
    capture=$!
    let_frames_pass
    press -k F9 -M ctrl -k F8
    let_frames_pass
    ! has "$program/$program-*" || fail "the wrong keys captured"

    press -M ctrl -k F9
    wait_until has "$program/$program-*"
    projects=("$program/$program"-*)
    wait_until screen_shows "${projects[0]}/reference.png"
    assert_warnings "${projects[0]}"
    assert_replays "${projects[0]}" "${projects[0]}/reference.png"

    press -M ctrl -k F9
    let_frames_pass
    kill "$capture"
    wait "$capture" || true
    assert_equal "$(echo "$program/$program"-*)" "${projects[0]}"
done

# With several windows, the key takes a frame of the focused one, which its width tells from the other.
await_rounds() {
    wait_until grep -qx "$(($(wc -l <rounds) + $1))" rounds
}

for run in egl:apart vulkan:apart vulkan:together; do
    api=${run%:*}
    KIT_FRAMES=0 start frame2c capture -o "$api" --no-hud -- "$PROGRAMS/wayland/$api" "${run#*:}" >rounds 2>"$api.log"
    capture=$!
    for window in 1:96 2:128 2:128 1:96; do
        await_rounds 4
        expect 0 swaymsg -s compositor/sway-ipc.*.sock "[title=\"window ${window%:*}\"] focus"
        press -k F12
        wait_until has "$api/$api-*"
        assert_equal "$(picture size "$api/$api"-*/reference.png)" "${window#*:}x64"
        rm -r "${api:?}/$api"-*
    done
    kill "$capture"
    wait "$capture" || true
done
