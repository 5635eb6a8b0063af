# shellcheck shell=bash disable=SC2154
# shellcheck source=tests/vulkan/kit/secrets.sh
. "$SOURCE/tests/vulkan/kit/secrets.sh"
assert_no_secret "$project"

# diff names a member by the block of the linked shader that reads it.
expect 0 frame2c capture -o later --no-hud --frame 4 -- "$program"
expect 1 frame2c diff "$project" later/*-4
assert_match 'tint' "$WORK/out"

# A draw keeps its own shaders and state, and no others.
expect 0 frame2c reduce "$project" -o small --pixel 40,8
assert_equal "$(cd small/shaders && echo *.spv)" 'linked_1.frag.spv linked_1.vert.spv'
