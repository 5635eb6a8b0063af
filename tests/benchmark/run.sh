#!/bin/bash
# run.sh PART PROGRAM: prints one part of the figures that docs/performance.md explains. It fails only if a step does.
part=$1 program=$(realpath "$2")
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

figure() {
    sed -n "s/^$1 //p" "$WORK/out"
}

calculate() {
    awk "BEGIN { printf \"%.${2:-2}f\\n\", $1 }"
}

smallest() {
    sort -n "$@" | sed -n 1p
}

# least COUNT NAME COMMAND...: the smallest of the program's figure NAME in so many runs.
least() {
    local run
    for ((run = 0; run < $1; run++)); do
        expect 0 "${@:3}"
        figure "$2"
    done | smallest -
}

# seconds STATUS COMMAND...
seconds() {
    local begin=$EPOCHREALTIME
    expect "$@"
    calculate "$EPOCHREALTIME - $begin" 3
}

waiting=(frame2c capture -o frames --no-hud --)

# Mesa's no-op driver leaves what a GPU's driver costs, with no software rendering to hide the hook behind.
idle() {
    export CROWD=5000 KIT_FRAMES=100 GALLIUM_NOOP=1
    [[ $program == *_gl ]] || unset GALLIUM_NOOP
    local native hooked
    native=$(least 5 cpu_us "$program")
    hooked=$(least 5 cpu_us "${waiting[@]}" "$program")
    echo "idle: $(calculate "$hooked / $native") times native ($native us a frame)"
}

pause() {
    export CROWD=5000 KIT_FRAMES=10
    local native hooked
    native=$(least 5 longest_us "$program")
    hooked=$(least 5 longest_us frame2c capture -o frames --no-hud --frame 7 -- "$program")
    echo "longest frame: $(calculate "$hooked / 1000") ms with a capture, $(calculate "$native / 1000") ms native"
}

memory() {
    export CROWD=10
    local frames native hooked
    for frames in 500 10000; do
        native=$(KIT_FRAMES=$frames least 1 private_kb "$program")
        hooked=$(KIT_FRAMES=$frames least 1 private_kb "${waiting[@]}" "$program")
        echo "after $frames frames: $hooked kB with the hook, $native kB native"
    done
}

replay() {
    export CROWD=5000
    expect 0 frame2c capture -o frames --no-hud --frame 3 -- "$program"
    build_project frames/*-3
    export GALLIUM_NOOP=1
    local run loops
    # In turns, so that drift in the machine's speed meets both alike.
    for ((run = 0; run < 15; run++)); do
        for loops in 20 220; do
            KIT_FRAMES=$loops seconds 0 "$program" >>"native-$loops"
            seconds 0 frames/*-3/build/replay --headless --loop "$loops" >>"replay-$loops"
        done
    done
    local replay native
    replay="$(smallest replay-220) - $(smallest replay-20)" native="$(smallest native-220) - $(smallest native-20)"
    echo "looped replay: $(calculate "($replay) / ($native)") times native"
}

growth() {
    local draws write build diff
    for draws in 2500 25000; do
        write=$(CROWD=$draws seconds 0 frame2c capture -o "$draws" --no-hud --frame 2,3 -- "$program")
        diff=$(seconds 1 frame2c diff "$draws"/*-2 "$draws"/*-3)
        build=$(cd "$draws"/*-2 && CCACHE_DISABLE=1 seconds 0 sh -c 'meson setup build && meson compile -C build')
        echo "$draws draws: two frames run and written in $write s, one built in $build s, diffed in $diff s"
    done
}

# TEXTURES=80 passes 4 GiB.
heavy() {
    export CROWD=${TEXTURES:-32}
    local native time
    native=$(least 1 peak_kb "$program")
    time=$(seconds 0 /usr/bin/time -o peak -f %M frame2c capture -o frames --no-hud --frame 3 -- "$program")
    echo "$((CROWD * 64)) MiB of textures: written in $time s, as $(du -sm frames | cut -f1) MiB"
    echo "the largest process grew by $((($(<peak) - native) / 1024)) MiB"
    expect 0 frame2c verify frames/*-3
}

start_x
"$part"
