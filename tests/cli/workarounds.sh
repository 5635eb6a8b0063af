#!/bin/bash
# Drivers choose workarounds by a program's names. The replay is given the same ones.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

# shellcheck disable=SC2016
name='listed é $(touch ran); %s'
# Mesa's cache would say that the shader compiles, whatever the name.
export HOME=$WORK/home MESA_SHADER_CACHE_DISABLE=true
mkdir home
cat >home/.drirc <<END
<driconf><device><application name="A test" executable="$name">
    <option name="allow_glsl_extension_directive_midshader" value="true"/>
</application></device></driconf>
END
cp "$PROGRAMS/lenient" "$name"
expect 0 frame2c capture -o frames --no-hud --frame 2 -- "./$name"
project=$(echo frames/*-2)
assert_replays "$project" "$project/reference.png"
(
    use_gallium_driver zink
    screenshot "$project" zink.png
)
assert_absent ran

jq '.program = "unlisted"' "$project/manifest.json" >unlisted.json
cp unlisted.json "$project/manifest.json"
expect 2 "$project/build/replay" --headless
assert_match 'cannot (compile|link)' err

# A capture of the replay shows which names it gave to Vulkan.
cp -r "$SOURCE/tests/fixtures/format-1/vulkan" stored
cp "$BUILD/tests/kit/stb_image_write.h" stored/harness/
expect 0 frame2c upgrade stored -o named
names='{application: "A \"game\"", application_version: "7", engine: "An engine", engine_version: "4194305"}'
jq ".driver += $names" stored/manifest.json >named/manifest.json
build_project named
MESA_PROCESS_NAME=given expect 0 frame2c capture -o again --no-hud --frame 1 --frame-end submit -- named/build/replay --headless
assert_json again/*/manifest.json ".driver | contains($names + {executable: \"given\"})"
