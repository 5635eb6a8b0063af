# shellcheck shell=bash disable=SC2154
# What lives is dumped under its own name, and nothing under that of a buffer which is gone.
expect 0 "$project/build/replay" --dump dumped
assert_equal "$(echo dumped/*.bin)" dumped/buf_words.bin

# The check needs no symbols.
strip -o "$project/build/stripped" "$project/build/replay"
expect 0 "$project/build/stripped" --check
