# shellcheck shell=bash disable=SC2154
expect 0 env -u DISPLAY "$project/build/replay" --dump own
(
    use_strict_layer
    unset STRICT_ALL_FORMATS
    expect 0 env -u DISPLAY "$project/build/replay" --check --loop 3
    assert_match 'lacks VK_FORMAT_D24_UNORM_S8_UINT, so VK_FORMAT_D32_SFLOAT_S8_UINT stands in' "$WORK/err"
    validated stand-in env -u DISPLAY "$project/build/replay" --dump stood-in
    assert_no_new_complaints stand-in
) || exit
diff -r own stood-in || fail "a dump differs where another depth format stands in"
