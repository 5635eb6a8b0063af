# shellcheck shell=bash disable=SC2154
# One for each way but the fences, and the program's own.
assert_equal "$(grep -c glFinish "$project/src/frame.c")" 5
