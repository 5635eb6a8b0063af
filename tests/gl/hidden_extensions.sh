# shellcheck shell=bash disable=SC2154
# The program sees the driver's list, in its order, less exactly what the manifest says was hidden.

# list_under NAME [COMMAND...]: runs the program under that command, and leaves its extensions in the file NAME.
list_under() {
    EXTENSION_LIST=$PWD/words expect 0 "${@:2}" "$program" "$variant"
    xargs -n 1 <words >"$1"
}

compare_lists() {
    list_under driver.txt env
    list_under offered.txt frame2c capture -o "$1" --no-hud --frame 2 --
    assert_no_match 'all-extensions' "$WORK/err"
    jq -r '.hidden[]' "$1"/*/manifest.json >hidden.txt
    assert_match '^GL_TEST_from_next_year$' hidden.txt
    grep -vxFf hidden.txt driver.txt | diff - offered.txt
    assert_equal "$(grep -cxFf hidden.txt driver.txt)" "$(wc -l <hidden.txt)"
}

compare_lists default
assert_match '^GL_OES_EGL_image$' offered.txt
if [[ $variant == *es ]]; then
    assert_match '^GL_EXT_separate_shader_objects$' offered.txt
    assert_match '^GL_OES_depth_texture_cube_map$' offered.txt
elif [[ $variant != *es1 ]]; then
    assert_match '^GL_ARB_sparse_buffer$' hidden.txt
    assert_match '^GL_ARB_viewport_array$' offered.txt
fi

if [[ $variant == compat ]]; then
    assert_match '^GL_EXT_direct_state_access$' offered.txt

    list_under all.txt frame2c capture -o all --no-hud --frame 2 --all-extensions --
    diff driver.txt all.txt
    assert_json all/*/manifest.json '.hidden == []'

    # A program that is left out is never captured, which frame2c may report as it likes.
    rm words
    EXTENSION_LIST=$PWD/words frame2c capture -o other --no-hud --process another -- "$program" "$variant" 2>other.err || true
    xargs -n 1 <words | diff driver.txt -

    USE_HIDDEN=1 expect 0 frame2c capture -o asked --no-hud --frame 2 -- "$program" "$variant"
    assert_equal "$(grep -c 'GL_ARB_sparse_buffer.*--all-extensions' "$WORK/err")" 1
    USE_HIDDEN=1 expect 0 frame2c capture -o allowed --no-hud --frame 2 --all-extensions -- "$program" "$variant"
    assert_no_match 'all-extensions' "$WORK/err"
fi
