#!/bin/bash
# frame2c verify.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/kit/tiles.sh
. "$SOURCE/tests/kit/tiles.sh"

check() {
    local before option
    before=$(fingerprint p)
    expect 0 frame2c verify p --loop 2
    assert_match '^p: same' "$WORK/out"
    assert_equal "$(fingerprint p)" "$before"

    # Without event 28, tile 3 is green and not red.
    cp -r p same
    edit_event 28 's/^/if (0) /'
    expect 1 frame2c verify p --json --diff-image diff.png --max-pixels 255 --tolerance 254
    assert_json "$WORK/out" '.same == false and .projects[0].differing_pixels == 256'
    assert_equal "$(picture pixel diff.png 56 8)" "255 0 0"
    assert_match '^([0-9]+) \1 \1$' <(picture pixel diff.png 8 8)
    [[ $api == gl ]] || return 0
    expect 0 frame2c verify p --max-pixels 256
    expect 0 frame2c verify p --tolerance 255

    rm p/reference.png
    expect 2 frame2c verify nowhere p same --json
    assert_json "$WORK/out" '[.projects[].result] == ["trouble", "different", "same"]'
    assert_json "$WORK/out" '.projects[1].compared == "checksums"'

    edit_event 3 's/^/__builtin_trap(); /'
    expect 2 frame2c verify p
    assert_match 'crashed \(' "$WORK/err"
    sed -i 's/__builtin_trap();/for (;;) {}/' p/src/frame.c
    expect 2 frame2c verify p --timeout 1
    assert_match 'did not end within 1 s' "$WORK/err"
    echo 'not C' >>p/src/frame.c
    expect 2 frame2c verify p
    assert_match 'frame.c:[0-9]+.*error' "$WORK/err"

    CC=no-such-compiler expect 2 frame2c verify same
    assert_match 'needs a C compiler' "$WORK/err"
    PKG_CONFIG_LIBDIR=$WORK expect 2 frame2c verify same
    assert_match 'libzstd.* not found' "$WORK/err"
    expect 2 env PATH="$BUILD/cli" frame2c verify same
    assert_match 'meson is not installed' "$WORK/err"
    expect 2 frame2c verify same --tolerance 256
    for option in --device=-1 --device=x --timeout=0; do
        expect 2 frame2c diff same same "$option"
        assert_match "${option%=*} takes" "$WORK/err"
    done
    expect 2 frame2c verify same same --diff-image diff.png
    echo damaged | tee same/blobs/*secret* >/dev/null
    expect 2 frame2c verify same
    assert_match 'secret.*damaged' "$WORK/err"
}

for_each_api check
