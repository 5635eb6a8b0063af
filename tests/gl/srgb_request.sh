# shellcheck shell=bash disable=SC2154
if [[ $variant == glx+core+srgb ]]; then
    assert_no_match '\.srgb' "$project/src"
else
    assert_match '\.srgb = true' "$project/src"
fi
