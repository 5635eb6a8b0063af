# shellcheck shell=bash disable=SC2154
# After each Vulkan round trip: the validation layer finds nothing in the hook's calls, nor in three loops of the
# replay, that it does not find in the program. There it must find nothing, or just what the case lists:
#   // complaints: VUID...
# A case may also list, with its reason, what only some versions of the layer say. Those are ignored in all three runs:
#   // tolerated: VUID...
# shellcheck source=tests/vulkan/kit/validation.sh
. "$SOURCE/tests/vulkan/kit/validation.sh"

TOLERATED=$(directive tolerated)
validated program "$program" "$variant"
[[ $(xargs <program.ids) == "$(directive complaints)" ]] || fail "the test program itself is invalid" program.log

validated hook frame2c capture -o validated --frame "$frame" "${options[@]}" -- "$program" "$variant"
assert_exists "validated/${project##*/}"
[[ $(device_layers hook) == *[Ff][Rr][Aa][Mm][Ee]2[Cc]*VK_LAYER_KHRONOS_validation* ]] ||
    fail "the validation layer is not below the hook: $(device_layers hook)"
assert_no_new_complaints hook

validated replay env -u DISPLAY "$project/build/replay" --headless --loop 3
assert_no_new_complaints replay
