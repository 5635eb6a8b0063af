# shellcheck shell=bash disable=SC2154
assert_equal "$(grep -o '^img_[a-z]*' "$project/checksums.txt")" img_last
