# shellcheck shell=bash disable=SC2154
# With other addresses, a float that was taken for one would change.
STRICT_ADDRESSES=0x7000100000 screenshot "$project" moved.png --loop 2
assert_same_picture "native/frame-$frame.png" moved.png
assert_no_match 'write_buffer\(\w+, 256,' "$project/src"
