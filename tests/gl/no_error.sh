# shellcheck shell=bash disable=SC2154
# The user's own setting is dropped. One that a launcher makes cannot be, so the program runs on uncaptured.
if [[ $variant == glx* ]]; then
    MESA_NO_ERROR=1 expect 0 frame2c capture -o dropped --frame 3 -- "$program" "$variant"
    diff native/stdout "$WORK/out"
    expect 125 frame2c capture -o refused --frame 3 -- env MESA_NO_ERROR=1 "$program" "$variant"
    assert_match 'MESA_NO_ERROR=0' "$WORK/err"
    diff native/stdout "$WORK/out"
fi
