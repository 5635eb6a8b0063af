# shellcheck shell=bash disable=SC2154
# shellcheck source=tests/vulkan/kit/secrets.sh
. "$SOURCE/tests/vulkan/kit/secrets.sh"
assert_no_secret "$project"

# No query that counts vertices may be active at a mesh draw.
validated profile env -u DISPLAY "$project/build/replay" --profile --loop 1
assert_no_new_complaints profile
