# shellcheck shell=bash disable=SC2154
assert_equal "$(cat "$project"/src/frame*.c | grep -c glDrawArrays)" 200000
(
    ulimit -s 1024
    screenshot "$project" small-stack.png
)
assert_same_picture "native/frame-$frame.png" small-stack.png
