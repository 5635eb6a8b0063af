#!/bin/bash
# diff, report and reduce say the same of a project that binds and pushes by the commands of VK_KHR_maintenance6.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/kit/crowd.sh
. "$SOURCE/tests/kit/crowd.sh"

grep -q VK_KHR_maintenance6 "$(pkg-config --variable=includedir vulkan)/vulkan/vulkan_core.h" ||
    skip "the headers lack VK_KHR_maintenance6"

# use_newer_forms FROM TO: enables the extension in both. Every line keeps its number.
use_newer_forms() {
    sed -i 's/\.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,/& .enabledExtensionCount = 1, '\
'.ppEnabledExtensionNames = (const char *[]){"VK_KHR_maintenance6"},/' "$1/src/setup.c"
    cp -r "$1" "$2"
    sed -Ei 's/(vkCmdBindDescriptorSets)\((\w+), \w+, (.*)\);/\12KHR(\2, \&(VkBindDescriptorSetsInfoKHR){'\
'VK_STRUCTURE_TYPE_BIND_DESCRIPTOR_SETS_INFO_KHR, NULL, VK_SHADER_STAGE_VERTEX_BIT, \3});/
        s/(vkCmdPushConstants)\((\w+), (.*)\);/\12KHR(\2, \&(VkPushConstantsInfoKHR){'\
'VK_STRUCTURE_TYPE_PUSH_CONSTANTS_INFO_KHR, NULL, \3});/' "$2/src/frame.c"
    assert_no_match 'vkCmd(BindDescriptorSets|PushConstants)\(' "$2/src/frame.c"
}

state_in_report() {
    expect 0 frame2c report "$1" -o page.html
    sed -n 's|^<script id="data"[^>]*>\(.*\)</script>$|\1|p' page.html | jq -c .draws
}

calls_left() {
    expect 0 frame2c reduce "$1" -o "$1-small" --event 3
    jq -c .counts "$1-small/manifest.json"
}

check() {
    capture_crowd b 5
    use_newer_forms a new-a
    use_newer_forms b new-b
    assert_identical a new-a

    expect 1 frame2c diff a b --json
    jq .changes "$WORK/out" >classic.json
    expect 1 frame2c diff new-a new-b --json
    assert_json "$WORK/out" '[.changes[] | select(.topic == "uniform")] | length == 2'
    assert_equal "$(jq .changes "$WORK/out")" "$(cat classic.json)"

    state_in_report new-a >state.json
    assert_json state.json '[.items[] | objects | .source] | any(. == "push constants") and any(strings | endswith("block"))'
    assert_equal "$(cat state.json)" "$(state_in_report a)"

    assert_equal "$(calls_left new-a)" "$(calls_left a)"
    assert_equal "$(grep -c vkCmdBindDescriptorSets2KHR new-a-small/src/frame.c)" 3
}

APIS=vulkan for_each_crowd check
