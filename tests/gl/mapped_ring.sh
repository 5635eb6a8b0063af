# shellcheck shell=bash disable=SC2154
zstdcat "$project"/blobs/*.zst >data
assert_no_match PRIVATE data
assert_no_match '0x50, 0x52, 0x49, 0x56|80, 82, 73, 86' "$project/src"
