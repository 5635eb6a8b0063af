#!/bin/bash
# Each thing that frame2c diff cannot work with gets one message, and exit status 2.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/kit/crowd.sh
. "$SOURCE/tests/kit/crowd.sh"

# refuses REGEX [ARGUMENT...]: with no arguments, a and b.
refuses() {
    local arguments=("${@:2}")
    [[ $# -gt 1 ]] || arguments=(a b)
    expect 2 frame2c diff "${arguments[@]}"
    assert_match "$1" "$WORK/err"
    assert_equal "$(grep -c '^frame2c: ' "$WORK/err")" 1
    assert_no_match . "$WORK/out"
}

check() {
    refuses 'nowhere is not a project: no such folder' a nowhere
    refuses 'a/src is not a project: its manifest.json is missing' a/src a
    refuses 'does not know "colour"' a a --ignore float,colour
    refuses 'nowhere/page.html' a a --html nowhere/page.html

    copy_a
    jq '.format = 2' a/manifest.json >b/manifest.json
    refuses 'format version 2.*Install a newer frame2c'
    jq '.api = "vulkan"' a/manifest.json >b/manifest.json
    refuses 'a is for OpenGL and b is for Vulkan'
    echo '{"format": 1,' >b/manifest.json
    refuses 'manifest.json is damaged'

    copy_a
    sed -i "$(draw_line 2)s/3)/3 +)/" b/src/frame.c
    refuses "b/src/frame.c:$(draw_line 2):[0-9]+: error: expected expression"
    sed "$(draw_line 2)s/Arrays/Array/" a/src/frame.c >b/src/frame.c
    refuses "b/src/frame.c:$(draw_line 2):.*glDrawArray"
    rm b/src/frame.c
    refuses 'no file in src/ defines frame'
    cp a/src/frame.c b/src/frame.c
    cp a/src/frame.c b/src/old.c
    refuses 'frame\(\) is defined in both src/frame.c and src/old.c'

    copy_a
    truncate -s -3 b/blobs/tex_1.zst
    refuses 'b/blobs/tex_1.zst is damaged'
    rm b/blobs/tex_1.zst
    refuses 'b/blobs/tex_1.zst is missing'
    copy_a
    sed -i 's|shader("prog_1.frag")|shader("../manifest.json")|' b/src/setup.c
    refuses 'outside its folder'

    # A thousand million calls from a few lines, and eleven million written out.
    copy_a
    echo 'static void f0(void) { glFlush(); }' >>b/src/objects.h
    for level in {1..9}; do
        echo "static void f$level(void) { $(printf "f$((level - 1))(); %.0s" {1..10}) }" >>b/src/objects.h
    done
    sed -i "$(draw_line 1)s/.*/f9();/" b/src/frame.c
    refuses 'b makes more than 10 million calls'
    copy_a
    awk 'BEGIN { for (i = 0; i < 11000000; i++) print "f();" }' >b/src/frame_2.c
    refuses 'b makes more than 10 million calls'
}

APIS=gl for_each_crowd check
