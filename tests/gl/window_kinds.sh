# shellcheck shell=bash disable=SC2154
# However the window is made, the replay calls it a window, and has nothing to say of it.
expect 0 env -u DISPLAY "$project/build/replay" --dump dump --print checksums --print state
assert_no_match 'may differ' "$WORK/err"
assert_match $'^checksum\t1\twindow_1\t' "$WORK/out"
assert_no_match $'^state\t1\tframebuffer\tfbo_' "$WORK/out"
assert_exists dump/window_1.png
assert_equal "$(find dump -name 'rbo_*' -o -name 'tex_id*')" ""
