#!/bin/bash
# frame2c diff on a project and its copy, edited by hand.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/kit/crowd.sh
. "$SOURCE/tests/kit/crowd.sh"

# overwrite_blob NAME OFFSET BYTES: in b.
overwrite_blob() {
    zstd -qdf "b/blobs/$1.zst" -o bytes
    printf '%b' "$3" | dd of=bytes bs=1 seek="$2" conv=notrunc status=none
    zstd -qf bytes -o "b/blobs/$1.zst"
}

# move_in_setup FUNCTION OTHER: makes b a copy of a whose setup() calls the first just after the second.
move_in_setup() {
    copy_a
    sed -i "/^    $1();/d; /^    $2();/a $1();" b/src/setup.c
    assert_match "^$1" b/src/setup.c
}

# Each doubles, in b, the weight of the second corner of the third tile. In frame 4 that is slice 26, at 6656.
change_weight_gl() {
    sed -i '/glBufferSubData(GL_UNIFORM_BUFFER, 6656,/{n;s/1.0f, 0.0f, 0.0f,$/2.0f, 0.0f, 0.0f,/}' b/src/frame.c
}

change_weight_vulkan() {
    sed -i '/write_buffer(buf_even, 6656,/{n;s/1.0f, 0.0f, 0.0f,$/2.0f, 0.0f, 0.0f,/}' b/src/frame.c
}

# check_hidden_binding EDIT: the weight's change is seen though sed's EDIT is made, in both, to the call that binds it.
check_hidden_binding() {
    copy_a
    sed -Ei "/Bind.*6656/$1" b/src/frame.c
    expect 1 cmp -s a/src/frame.c b/src/frame.c
    rm -rf hidden
    cp -r b hidden
    "change_weight_$api"
    expect 1 frame2c diff hidden b --json
    assert_json "$WORK/out" '(.changes | length) == 1'
}

check_gl_order() {
    move_in_setup create_tex_2 create_tex_3
    assert_identical a b
    move_in_setup create_fbo_1 create_tex_1
    assert_change '.kind == "moved" and .part == "setup" and .call == "glGenTextures"'

    copy_a
    sed -i '0,/glCompileShader/{/glCompileShader/{h;d}}; 0,/glLinkProgram/{/glLinkProgram/G}' b/src/setup.c
    assert_change '.kind == "moved" and .call == "glCompileShader"'
    copy_a
    sed -i '/glGenTextures(1, &tex_2)/{h;d}; 0,/glBindTexture(GL_TEXTURE_2D, tex_2)/{/glBindTexture(GL_TEXTURE_2D, tex_2)/G}' b/src/setup.c
    assert_change '.call == "glBindTexture"'

    copy_a
    sed -i '/^    create_tex_2();/i glPixelStorei(GL_UNPACK_SWAP_BYTES, 1);' b/src/setup.c
    cp -r b c
    assert_identical b c
    sed -i '/GL_UNPACK_SWAP_BYTES/{h;d}; /^    create_tex_2();/G' c/src/setup.c
    expect 1 frame2c diff b c --json
    assert_json "$WORK/out" '[.changes[] | .kind, .call] == ["moved", "glPixelStorei"]'
}

check_every_draw_changed() {
    local side
    for side in 1 2; do
        cp -r a "all-$side"
        { echo '#include "objects.h"' && echo 'void frame(void) {' &&
            seq -f 'glDrawArrays(GL_TRIANGLES, %.0f, 3);' "${side}0001" "${side}1000" && echo '}'; } >"all-$side/src/frame.c"
    done
    expect 1 frame2c diff all-1 all-2 --json
    assert_json "$WORK/out" '(.changes | length) == 1000 and all(.changes[]; .kind == "changed")'
}

check_gl() {
    check_gl_order
    check_every_draw_changed

    copy_a
    sed -i 's/glClear(GL_DEPTH_BUFFER_BIT |/glClear(GL_STENCIL_BUFFER_BIT |/' b/src/frame.c
    assert_change '.details[0] | .name == "mask" and .summary == "loses GL_DEPTH_BUFFER_BIT, gains GL_STENCIL_BUFFER_BIT"'

    copy_a
    sed -i '0,/glBindTexture(GL_TEXTURE_2D, tex_2)/s//glBindTexture(GL_TEXTURE_2D, tex_3)/' b/src/frame.c
    assert_change '.what == "glBindTexture: texture" and .before == "tex_2" and .after == "tex_3" and .a.pass == "draw_fbo_1"'

    # Initial state is one change, however many draws it bears on; none if the frame replaces it unread.
    copy_a
    sed -i '0,/GL_TEXTURE_MAG_FILTER, GL_NEAREST/s//GL_TEXTURE_MAG_FILTER, GL_LINEAR/' b/src/setup.c
    assert_change '.part == "setup" and .object == "tex_1" and .after == "GL_LINEAR" and .b.file == "src/setup.c"'
    copy_a
    sed -i 's/glClearColor(0.0f/glEnable(GL_BLEND); &/' b/src/setup.c
    assert_change '.kind == "added" and .after == "glEnable(GL_BLEND)"'
    copy_a
    sed -i 's/glClearColor(0.0f/glClearColor(1.0f/' b/src/setup.c
    assert_change '.details[0].name == "red"'
    copy_a
    sed -i '/glClearColor(0.0f/a glClearColor(0, 0, 0, 0);' b/src/setup.c
    assert_change '.kind == "added" and .call == "glClearColor"'
    copy_a
    sed -i 's/glViewport(80/glViewport(70/' b/src/setup.c
    assert_identical a b
    assert_json "$WORK/out" '.notes[0] | .code == "unread-state" and (.message | test("differs in 1 call"))'

    # A function that the reset shares with the set-up is written out again.
    copy_a
    sed -n '/^void set_up_prog_1(/,/^}/p' a/src/setup.c | cat <(head -n 2 a/src/reset.c) - <(tail -n +3 a/src/reset.c) |
        sed 's/set_up_prog_1/written_out/' >b/src/reset.c
    assert_match '^void written_out' b/src/reset.c
    assert_identical a b

    copy_a
    overwrite_blob tex_2 $(((5 * 8 + 2) * 4)) '\1\2\3\4\5\6\7\1'
    assert_change '.object == "tex_2" and .details[0].summary == "2 of 64 texels differ, at x 2..3, y 5"'

    copy_a
    sed -i 's|^void main()|/* Adds\n   the glow. */ void  main ( ) // at last|; s/$/\r/; 1s/^/\xef\xbb\xbf/' b/shaders/*.frag
    assert_identical a b
    sed -i 's/+ glow/- glow/' b/shaders/*.frag
    assert_change '.topic == "shader" and .b.line == .a.line + 1 and (.details[0].patch | test("\n-.* \\+ glow;\n\\+.* - glow;\n"))'
}

check_vulkan() {
    move_in_setup create_img_1 create_view_1
    assert_change '.kind == "moved" and .call == "bind_image_memory"'

    copy_a
    sed -i 's/\.colorWriteMask = VK_COLOR_COMPONENT_R_BIT |/.colorWriteMask =/' b/src/setup.c
    assert_change '.part == "setup" and (.details[0] | (.name | endswith("pAttachments.colorWriteMask")) and
        .summary == "loses VK_COLOR_COMPONENT_R_BIT")'

    copy_a
    sed -i 's/$/ ; a comment\r/' b/shaders/*frag*.spvasm
    assert_identical a b
    sed -i '0,/OpFAdd/s//OpFSub/' b/shaders/*frag*.spvasm
    assert_change '.topic == "shader" and (.b.file | endswith(".spvasm")) and (.after | test("OpFSub"))'

    copy_a
    change_weight_vulkan
    assert_change '.a.event == 3 and (.details[0] | [.name, .before, .after] == ["corners[1].weight", "1.0", "2.0"])'

    if grep -q VK_KHR_maintenance6 "$(pkg-config --variable=includedir vulkan)/vulkan/vulkan_core.h"; then
        check_hidden_binding 's/\(cmd_1,.*(&set_1), 1, (.*)\);/2KHR(cmd_1, \&(VkBindDescriptorSetsInfoKHR){\
            .descriptorSetCount = 1, .pDescriptorSets = \1, .dynamicOffsetCount = 1, .pDynamicOffsets = \2});/'
    fi
}

check() {
    local line
    line=$(draw_line 5)

    # A call moves to a function of another file, which has a parameter.
    copy_a
    sed -i "${line}s/.*/helper(6);/" b/src/frame.c
    sed -n "${line}s/, 3\([,)]\)/, twice \/ 2\1/p" a/src/frame.c |
        sed 's/.*/#include "objects.h"\nvoid helper(int twice) { & }/' >b/src/helper.c
    echo 'void helper(int twice);' >>b/src/objects.h
    assert_identical a b

    copy_a
    sed -i "${line}s/.*/if (0) &/" b/src/frame.c
    assert_change ".topic == \"flow\" and .after == \"if (0)\" and .b.line == $line" --ignore added,call,animation
    copy_a
    sed -i "${line}s/.*/for (int i = 0; i < 2; i++) { & }/" b/src/frame.c
    expect 1 frame2c diff a b
    assert_match 'cannot be followed: for \(int i = 0; i < 2; i\+\+\)' "$WORK/out"
    assert_identical b b
    assert_json "$WORK/out" '.notes[0].code == "not-followed"'

    # What a draw reads is unknown after a call through a pointer, or a call that may not run.
    check_hidden_binding 's/(\w+)\(/(1 ? \1 : 0)(/'
    check_hidden_binding '{p;s/6656/6400/;s/^/if (0) /}'

    # Nothing of a project is run.
    copy_a
    sed -i '1a #include <stdlib.h>\n__attribute__((constructor)) static void trap(void) { system("touch ran"); }' b/src/frame.c
    sed -i "\$a run_command('touch', '$PWD/ran', check: true)" b/meson.build
    assert_identical a b
    assert_absent ran

    "check_$api"
}

for_each_crowd check
