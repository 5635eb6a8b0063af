#!/bin/bash
# The kit turns on the installed validation layer's checks and understands its messages. If it did not, every test that
# wants no complaint would pass.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/vulkan/kit/validation.sh
. "$SOURCE/tests/vulkan/kit/validation.sh"

start_x
validated program "$PROGRAMS/vulkan_invalid" nothing
[[ ! -s program.ids ]] || fail "the layer complains about a valid program" program.log

validated parameter "$PROGRAMS/vulkan_invalid" parameter
assert_equal "$(new_complaints parameter)" VUID-VkSamplerCreateInfo-maxLod-01973

validated hazard "$PROGRAMS/vulkan_invalid" hazard
assert_equal "$(new_complaints hazard)" SYNC-HAZARD-READ-AFTER-WRITE
