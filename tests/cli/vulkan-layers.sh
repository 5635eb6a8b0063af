#!/bin/bash
# The user's own layers run beside frame2c's, however they are turned on. And the check that follows every Vulkan round
# trip can fail, for the hook and for a replay.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/vulkan/kit/validation.sh
. "$SOURCE/tests/vulkan/kit/validation.sh"

start_x
scene=$PROGRAMS/vulkan_scene
validated program "$scene"

# install_layer FOLDER: the validation layer, under a name and in a place of the user's own.
install_layer() {
    mkdir -p "$1"
    jq '.layer += {name: "VK_LAYER_USER_own", disable_environment: {NO_OWN_LAYER: "1"}}' \
        /usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json >"$1/own.json"
}

# assert_beside NAME A=B...: in that environment both layers run, and the project is the same as with neither.
assert_beside() {
    env VK_LOADER_DEBUG=layer "${@:2}" frame2c capture -o "$1" --no-hud --frame 3 -- "$scene" >"$1.log" 2>"$1.err" ||
        fail "no capture with ${*:2}" "$1.log" "$1.err"
    assert_match VK_LAYER_USER_own <(device_layers "$1")
    assert_no_match 'Validation Error' "$1.log"
    assert_warnings "$1/vulkan_scene-3"
    diff -r alone/vulkan_scene-3 "$1/vulkan_scene-3" >&2 || fail "the user's layer changes the project"
}

expect 0 frame2c capture -o alone --no-hud --frame 3 -- "$scene"
project=$WORK/alone/vulkan_scene-3
install_layer own/vulkan/implicit_layer.d
install_layer explicit
assert_beside below XDG_DATA_DIRS="$WORK/own:/usr/share"
assert_beside above XDG_CONFIG_HOME="$WORK/own"
assert_match 'USER_own .*FRAME2C' <(device_layers above)
assert_beside named VK_LAYER_PATH="$WORK/explicit" VK_INSTANCE_LAYERS=VK_LAYER_USER_own

# Asked for advice too, the validation layer remarks on each full barrier: the program's, and then the hook's as well.
cat >vk_layer_settings.txt <<'END'
khronos_validation.report_flags = error,warn
khronos_validation.duplicate_message_limit = 0
END
MORE_CHECKS=VK_VALIDATION_FEATURE_ENABLE_BEST_PRACTICES_EXT
validated advised "$scene"
validated hook frame2c capture -o strict --no-hud --frame 3 -- "$scene"
rm vk_layer_settings.txt
unset MORE_CHECKS
(($(grep -c pipeline-stage-flags hook.log) > $(grep -c pipeline-stage-flags advised.log))) ||
    fail "the validation layer does not see the hook's own calls" hook.log

sed -i '/vkCmdSetScissor(/d' "$project/src/frame.c"
build_project "$project"
validated replay "$project/build/replay" --headless --loop 3
assert_match '^VUID-vkCmdDraw-' <(new_complaints replay)
