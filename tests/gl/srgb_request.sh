# shellcheck shell=bash disable=SC2154
if [[ $variant == glx+core+srgb ]]; then
    assert_no_match '\.srgb' "$project/src"
else
    assert_match '\.srgb = true' "$project/src"
fi

# A window that did not encode must not in the replay, though the driver's pbuffers do.
if [[ $variant == *before ]]; then
    [[ $(picture pixel "native/frame-$frame.png" 0 0) == *' 18'[78] ]] || fail "the program's window does not encode"
    sed -i 's/\.srgb = true/.stays_linear = true/' "$project/src/setup.c"
    build_project "$project"
    screenshot "$project" linear.png
    [[ $(picture pixel linear.png 0 0) == *' 12'[78] ]] || fail "the window encodes"
fi
