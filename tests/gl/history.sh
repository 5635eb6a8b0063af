# shellcheck shell=bash disable=SC2154
screenshot "$project" loop-100.png --loop 100
assert_same_picture "native/frame-$frame.png" loop-100.png
