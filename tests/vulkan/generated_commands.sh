# shellcheck shell=bash disable=SC2154
# shellcheck source=tests/vulkan/kit/secrets.sh
. "$SOURCE/tests/vulkan/kit/secrets.sh"
assert_no_secret "$project"

expect 0 frame2c info "$project" --pixel 50,2 --json
assert_json "$WORK/out" '.events[-1].call == "vkCmdExecuteGeneratedCommandsEXT"'
