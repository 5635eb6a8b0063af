#!/bin/bash
# A Vulkan project builds without SPIRV-Tools and runs on another driver. An edit to its C or to a shader's assembly
# changes the rebuilt picture, and diff and verify see it.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

start_x
KIT_OUTPUT=. expect 0 frame2c capture --no-hud --frame 3,4 -- "$PROGRAMS/vulkan_scene"
project="$WORK/a path with spaces"
cp -r frames/vulkan_scene-3 "$project"

expect 0 frame2c diff frames/vulkan_scene-3 "$project"
expect 1 frame2c diff frames/vulkan_scene-3 frames/vulkan_scene-4 --json
assert_json out '.identical == false and (.changes | length == 1) and (.changes[0] | tostring | contains("corners"))'

mkdir bin
find /usr/bin -maxdepth 1 ! -type d ! -name 'spirv-*' ! -name 'glslang*' -exec ln -s -t bin {} +
PATH=$WORK/bin build_project "$project"
screenshot "$project" plain.png
assert_same_picture frame-3.png plain.png
assert_equal "$(picture pixel plain.png 44 40)" "255 0 0"
backdrop=$(picture pixel plain.png 90 4)

# SwiftShader has no Xlib surfaces.
use_swiftshader
mkdir elsewhere
KIT_OUTPUT=elsewhere "$PROGRAMS/vulkan_scene" headless
screenshot "$project" travelled.png --loop 2
assert_match '^renderer: SwiftShader' out
assert_same_picture elsewhere/frame-3.png travelled.png
use_software_drivers

red='%float_1 %float_0 %float_0 %float_1'
assembly=$(grep -l "$red" "$project"/shaders/*.frag.spvasm)
cp "$assembly" captured.spvasm
sed -i "s/$red/%float_0 %float_1 %float_0 %float_1/" "$assembly"
build_project "$project"
screenshot "$project" green.png
assert_equal "$(picture pixel green.png 44 40)" "0 255 0"
assert_equal "$(picture pixel green.png 90 4)" "$backdrop"
expect 1 frame2c diff frames/vulkan_scene-3 "$project" --json
assert_json out '(.changes | length == 1) and (.changes[0] | tostring | contains(".frag.spv"))'

cp captured.spvasm "$assembly"
build_project "$project"
expect 0 "$project/build/replay" --headless --check

# The first draw is the backdrop.
sed -i '0,/vkCmdDraw(/{/vkCmdDraw(/d}' "$project/src/frame.c"
build_project "$project"
screenshot "$project" bare.png
assert_equal "$(picture pixel bare.png 44 40)" "255 0 0"
assert_equal "$(picture pixel bare.png 90 4)" "0 0 0"
expect 1 frame2c diff frames/vulkan_scene-3 "$project" --json
assert_json out '.changes | length == 1 and .[0].kind == "removed" and (.[0].what | contains("vkCmdDraw"))'
expect 1 frame2c verify frames/vulkan_scene-3 "$project" --json
assert_json out '[.projects[].result] == ["same", "different"]'

# A call that the program never made compiles too.
clear='vkCmdClearAttachments(cmd_1, 1, \&(VkClearAttachment){1, 0, {{{0, 0, 1, 1}}}}, 1, \&(VkClearRect){{{88, 0}, {8, 8}}, 0, 1});'
sed -i "s/^ *vkCmdEndRenderPass(/$clear\n&/" "$project/src/frame.c"
build_project "$project"
screenshot "$project" blue.png
assert_equal "$(picture pixel blue.png 90 4)" "0 0 255"

# A pipeline that the driver does not make is named, before anything uses it.
refuse='.flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT,'
sed -i "s/VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,/& $refuse/" "$project/src/setup.c"
build_project "$project"
expect 2 "$project/build/replay" --headless
assert_match "vkCreateGraphicsPipelines failed" err
