# shellcheck shell=bash disable=SC2154
# A trace is an event, whose target is its storage image, and every command reads its tables.
if [[ $variant == still ]]; then
    expect 0 frame2c info "$project"
    assert_match '^ +1 +vkCmdTraceRaysKHR ' "$WORK/out"
    screenshot "$project" traced.png --stop-at 1
    picture varied traced.png || fail "the target of the trace is one colour"

    mkdir edited && cp -r "$project"/{src,shaders,blobs,harness,manifest.json,meson.build} edited/
    sed -i 's/(table_hit, 4, 3, 16,/(table_hit, 4, 2, 16,/; s/{0.125f}/{0.5f}/' edited/src/setup.c
    expect 1 frame2c diff "$project" edited
    assert_match 'set_shader_record of table_hit.*group: 3 -> 2' "$WORK/out"
    assert_match 'set_shader_record of table_miss.*0.125 -> 0.5' "$WORK/out"
    link_replay edited
    expect 0 env -u DISPLAY edited/replay --stop-at 1 --screenshot edited.png
    assert_different_picture traced.png edited.png

    expect 0 frame2c reduce "$project" -o reduced --event 1
    assert_no_match 'vkCmdDraw' reduced/src
    assert_match 'set_shader_record\(table_hit, 4,' reduced/src
fi
