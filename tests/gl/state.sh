# shellcheck shell=bash disable=SC2154
# The replay's state after its set-up, and after each reset, is the program's at the start of the frame.

# Puts gl.xml's names in place of the numbers.
name_enumerants() {
    awk 'NR == FNR { if ($1 == "<enum" && match($0, /value="0x[0-9A-F]+" name="[^"]+/)) {
                         split(substr($0, RSTART, RLENGTH), part, "\""); if (!(part[2] in names)) names[part[2]] = part[4] }
                     next }
         { for (i = 1; i <= NF; i++) if ($i in names) $i = $i == "0x0000" ? "-" : names[$i]; print }' \
        /usr/share/khronos-api/gl.xml -
}

# comparable FILE: without what docs/opengl.md says is not restored.
comparable() {
    local known=(
        0x0C32        # GL_DOUBLEBUFFER: the replay's window is a pbuffer, whose front and back are one
        0x8DBA        # GL_FRAMEBUFFER_SRGB_CAPABLE_EXT: the replay's window can encode only if the frame needs that
        0x8B9A 0x8B9B # GL_IMPLEMENTATION_COLOR_READ_*: these follow from the read buffer, and Mesa finds them lazily
        0x80A8 0x80A9 # GL_SAMPLE_BUFFERS, GL_SAMPLES: likewise, from the framebuffer's attachments and parameters
        0x8B85        # GL_ATTACHED_SHADERS: the set-up links with shaders of its own
    )
    # What Mesa lets a context set, though its API has no such state.
    [[ $variant != *core ]] || known+=(0x8126 0x8127 0x8129)
    [[ $variant != *+es ]] || known+=(0x8D65 0x8501)
    local names=${known[*]}
    # Where a framebuffer object stands for the window, only glGetIntegerv hides its name, and its buffer is attachment 0.
    # Then: GL_BACK for GL_FRONT; the raster position without w, if it is a number, and its secondary colour without alpha;
    # a rectangle's highest level, which
    # cannot be set back; and the stride and pointer that an attribute was once given, which its binding's replace.
    sed -E -e "/ (${names// /|}) =/d" -e '/ float 0x0000 (0x8CA6|0x8CAA) =/d' \
        -e '/ (0x0C01|0x0C02|0x8825) =/s/= (102[4689]|36064)$/= 1029/' \
        -e '/ 0x0B07 = -?nan/d' -e '/ 0x845F =/s/ [^ ]+$//' -e '/ 0x0B07 =/s/ [^ ]+$//' -e '/ 0x84F5 0x813D =/d' \
        -e '/ attribute(-pointer)? 0x0000 (0x8624|0x8645) =/d' "$1"
}

wanted=native/before-$frame.state
(($(wc -l <"$wanted") > 2000)) || fail "too little state was found" "$wanted"
! cmp -s "$wanted" "native/after-$frame.state" || fail "the frame changes no state"

read -ra compiler <<<"${CC:-cc}"
read -ra sanitizers <<<"$(sanitizer_libraries)"
"${compiler[@]}" -o probe -Wl,--no-as-needed "${sanitizers[@]}" -Wl,--wrap=frame "$project"/build/replay.p/*.o \
    -Wl,--whole-archive "$project/build/libharness.a" \
    -Wl,--no-whole-archive "$BUILD/tests/kit/libgl_kit.a" -lepoxy -lzstd -lX11 -lm
mv probe "$project/build/replay"
# The driver leaks.
ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 screenshot "$project" probe.png --loop 3
for loop in 1 2 3; do
    diff <(comparable "$wanted") <(comparable "replay-$loop.state") | name_enumerants >state.diff ||
        fail "the state differs before loop $loop of frame $frame (< program, > replay)" state.diff
done
