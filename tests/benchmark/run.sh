#!/bin/bash
# run.sh PART [gl|vulkan]: prints one part of the figures that docs/performance.md explains. It fails only if a step does.
# RUNS=N sets how often each figure is taken. SHRINK=N divides the counts, to try the benchmark itself.
# shellcheck disable=SC2317 # in_turns and row call functions by name
part=$1 only=${2:-}
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

PATH=$BUILD/tests/benchmark:$PATH
waiting=(frame2c capture -o frames --)

shrunk() {
    echo $((($1 + ${SHRINK:-1} - 1) / ${SHRINK:-1}))
}

# figure NAME COMMAND...: what the program says of itself; see meter.h.
figure() {
    rm -rf frames
    expect 0 "${@:2}"
    sed -n "s/^$1 //p" "$WORK/out"
}

# seconds STATUS COMMAND...: the CPU time of it and its children.
seconds() {
    local TIMEFORMAT='%3U %3S'
    { time expect "$@" 2>&3; } 3>&2 2>"$WORK/time"
    awk '{ print $1 + $2 }' "$WORK/time"
}

# in_turns COUNT A B: writes a line of the two functions' figures for each run to the file `pairs`. They take turns at
# going first, so that drift in the machine's speed meets both alike.
in_turns() {
    local run a b
    for ((run = 0; run < ${RUNS:-$1}; run++)); do
        if ((run % 2)); then
            b=$("$3")
            a=$("$2")
        else
            a=$("$2")
            b=$("$3")
        fi
        echo "$a $b"
    done >pairs
}

# spread FORMULA DIGITS: "median (least to most)" of an awk formula in a and b, over the file `pairs`.
spread() {
    awk "{ a = \$1; b = \$2; print $1 }" pairs | sort -g | awk -v f="%.$2f" '{ v[NR] = $1 }
        END { printf f " (" f " to " f ")", (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2, v[1], v[NR] }'
}

# The second of each pair over the first. Where the runs lie on both sides of 1, they show no difference.
ratio() {
    local text
    text="$(spread 'b / (a > 0 ? a : 1e-9)' 2) times"
    awk '$2 <= $1 { below = 1 } $2 >= $1 { above = 1 } END { exit !(below && above) }' pairs && text+=", within the noise"
    echo "$text"
}

# row FUNCTION PROGRAM VARIANT COUNT LABEL: calls the function with $program, $label and $CROWD set.
row() {
    local api=${2##*_} count
    [[ ${only:-$api} == "$api" ]] || return 0
    count=$(shrunk "$4")
    program=("$2" "$3") label="$api, ${5//N/$count}"
    CROWD=$count "$1"
}

# Mesa's no-op driver leaves what a GPU's driver costs, with no software rendering to hide frame2c behind.
without_rendering() {
    if [[ ${program[0]} == *_gl ]]; then
        GALLIUM_NOOP=1 "$@"
    else
        "$@"
    fi
}

idle_row() {
    native() { KIT_FRAMES=60 without_rendering figure cpu_us "${program[@]}"; }
    hooked() { KIT_FRAMES=60 without_rendering figure cpu_us "${waiting[@]}" "${program[@]}"; }
    in_turns 5 native hooked
    echo "$label: $(ratio); native $(spread a 0) us a frame, hooked $(spread b 0)"
}

idle() {
    row idle_row crowd_gl glx 5000 "N draws"
    row idle_row crowd_gl glx 100 "N draws"
    row idle_row shapes_gl arrays 2000 "N vertex arrays made and deleted"
    row idle_row shapes_gl deletes 200 "N buffers made and deleted among 20,000 textures"
    row idle_row crowd_vulkan xlib 2000 "N draws"
    row idle_row shapes_vulkan views 5000 "N views made and destroyed"
    row idle_row shapes_vulkan objects 2000 "N buffers, samplers and fences made and destroyed"
    row idle_row shapes_vulkan sets 2000 "four threads that allocate N descriptor sets each"
    row idle_row shapes_vulkan updates 5000 "N pairs of descriptor updates"
    row idle_row shapes_vulkan barriers 2000 "N pairs of image barriers"
}

# captured NAME: that figure of a run in which one frame is captured.
captured() {
    KIT_FRAMES=7 figure "$1" frame2c capture -o frames --frame 5 -- "${program[@]}"
}

pause_row() {
    native() { KIT_FRAMES=7 figure longest_us "${program[@]}"; }
    hooked() { captured longest_us; }
    in_turns 5 native hooked
    echo "$label: the longest frame takes $(spread 'b / 1000' 1) ms with a capture, $(spread 'a / 1000' 1) native"
}

pause() {
    row pause_row crowd_gl glx 5000 "N draws"
    row pause_row crowd_vulkan xlib 5000 "N draws"
}

capture_row() {
    few() { captured longest_cpu_us; }
    many() { CROWD=$((10 * CROWD)) captured longest_cpu_us; }
    in_turns 3 few many
    echo "$label: $(spread 'a / 1000' 1) ms; with ten times as many, $(ratio)"
}

capture() {
    row capture_row shapes_gl ring 100 "N draws from one map of 256 MiB"
    row capture_row shapes_vulkan ring 20 "N submissions that read one map of 256 MiB"
    row capture_row shapes_vulkan placed 500 "N buffers in one allocation"
}

# memory_after FRAMES
memory_after() {
    local frames
    frames=$(shrunk "$1")
    native() { KIT_FRAMES=$frames figure private_kb "${program[@]}"; }
    hooked() { KIT_FRAMES=$frames figure private_kb "${waiting[@]}" "${program[@]}"; }
    in_turns 3 native hooked
    echo "$label, after $frames frames: the hook adds $(spread 'b - a' 0) kB; $(ratio)"
}

early_and_late() {
    memory_after 100
    memory_after 1000
}

early() {
    memory_after 100
}

memory() {
    row early_and_late crowd_gl glx 10 "N draws"
    row early_and_late shapes_gl programs 1 "N program a frame, made and deleted beside a shared context"
    row early shapes_gl meshes 20 "N buffers of 64 KiB a frame, deleted while a vertex array holds them"
    row early_and_late crowd_vulkan xlib 10 "N draws"
}

capture_frames() {
    rm -rf frames
    seconds 0 frame2c capture -o frames --frame "$1" -- "${program[@]}"
}

# further_frames FUNCTION: the seconds that $loops more frames take, so that starting and ending drop out.
further_frames() {
    local short long
    short=$("$1" 5)
    long=$("$1" $((5 + loops)))
    awk "BEGIN { print $long - $short }"
}

replay_row() {
    local loops=40
    [[ ${program[0]} != *_gl ]] || loops=1000
    loops=$(shrunk "$loops")
    capture_frames 3 >/dev/null
    build_project frames/*-3
    run_program() { KIT_FRAMES=$1 without_rendering seconds 0 "${program[@]}"; }
    run_replay() { without_rendering seconds 0 frames/*-3/build/replay --headless --loop "$1"; }
    native() { further_frames run_program; }
    looped() { further_frames run_replay; }
    in_turns 7 native looped
    echo "$label: a looped replay takes $(ratio); native $(spread "a * 1000 / $loops" 2) ms a frame"
}

# The replay has no window, so the OpenGL program has none either. Mesa 22 gives Vulkan no such choice.
replay() {
    row replay_row crowd_gl pbuffer 5000 "N draws"
    row replay_row crowd_vulkan xlib 5000 "N draws"
}

report_row() {
    local run
    capture_frames 3 >/dev/null
    for ((run = 0; run < ${RUNS:-1}; run++)); do
        CCACHE_DISABLE=1 seconds 0 frame2c report frames/*-3 -o page.html
    done >pairs
    echo "$label: the report takes $(spread a 1) s of CPU"
}

report() {
    row report_row crowd_gl wide 2000 "N draws at 1920x1080"
    row report_row crowd_vulkan wide 2000 "N draws at 1920x1080"
}

growth_row() {
    local count write diff info build replay
    for count in "$CROWD" $((10 * CROWD)); do
        write=$(CROWD=$count capture_frames 2,3)
        diff=$(seconds 1 frame2c diff frames/*-2 frames/*-3)
        info=$(seconds 0 frame2c info frames/*-3)
        build=$(CCACHE_DISABLE=1 seconds 0 sh -c 'cd frames/*-3 && meson setup build && meson compile -C build')
        replay=$(seconds 0 frames/*-3/build/replay --headless --loop 2 --print events --print state)
        echo "$label, times $((count / CROWD)): run and write two $write s, diff $diff, info $info, build $build," \
            "replay $replay"
    done
}

growth() {
    row growth_row crowd_gl glx 2500 "N draws"
    row growth_row shapes_gl things 200 "N objects of each kind"
    row growth_row crowd_vulkan xlib 2500 "N draws"
    row growth_row shapes_vulkan things 200 "N objects of each kind"
}

heavy_row() {
    local native time
    native=$(figure peak_kb "${program[@]}")
    time=$(seconds 0 /usr/bin/time -o peak -f %M frame2c capture -o frames --frame 3 -- "${program[@]}")
    echo "$label: run and written in $time s of CPU, as $(du -sm frames | cut -f1) MiB;" \
        "the largest process grew by $((($(<peak) - native) / 1024)) MiB"
    expect 0 frame2c verify frames/*-3
}

# TEXTURES=80 passes 4 GiB.
heavy() {
    row heavy_row heavy_gl glx "${TEXTURES:-16}" "N textures of 64 MiB"
    row heavy_row heavy_vulkan xlib "${TEXTURES:-16}" "N textures of 64 MiB"
}

start_x
"$part"
