# shellcheck shell=bash disable=SC2154
(
    use_strict_layer
    unset STRICT_ALL_FORMATS
    expect 0 env -u DISPLAY "$project/build/replay" --check
    assert_match 'lacks VK_FORMAT_D24_UNORM_S8_UINT' "$WORK/err"
) || exit
