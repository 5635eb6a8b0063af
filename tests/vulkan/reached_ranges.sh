# shellcheck shell=bash disable=SC2154
zstdcat "$project"/blobs/*.zst >blobs.bin
expect 1 grep -q HIDE blobs.bin
(($(wc -c <blobs.bin) < 16384)) || fail "the project holds $(wc -c <blobs.bin) bytes of data"
