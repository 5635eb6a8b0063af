#!/bin/bash
# Text from the program stays text: in C, file names, Meson, JSON and the terminal.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

# Nothing that a terminal would obey, and nothing that is not UTF-8.
assert_plain_text() {
    assert_no_match $'[\x01-\x08\x0b-\x1f]|\xe2\x80\xae' "$@"
    iconv -f UTF-8 -t UTF-8 "$@" >/dev/null || fail "not UTF-8: $*"
}

name=$'it\'s "a" $(name) @0@ *\x1b[1m\xff'
cp "$PROGRAMS/awkward_text" "$name"
start_x
KIT_OUTPUT=. expect 0 frame2c capture -o deep/er/frames --no-hud --frame 3,4 -- "./$name"
assert_plain_text err

projects=(deep/er/frames/*/)
assert_equal "${#projects[@]}" 2
project=${projects[0]}
assert_warnings "$project"
assert_equal "$(find deep -path 'deep/er/frames/*-[34]' -prune -o -name '*escaped*' -print)" ""
find deep -printf '%f\n' >names
assert_no_match '[^A-Za-z0-9._+-]' names
assert_plain_text "$project"/{README.md,manifest.json,meson.build} "$project"/src/*
assert_match 'say [\]"hi[\]" [\]{2}"' "$project/src"
LC_ALL=C grep -rqaF $'<script> \xc3\xbc \xff\xfe \\n\r' "$project/shaders" || fail "the shader's bytes have changed"
assert_replays "$project" frame-3.png

expect 1 frame2c diff "${projects[@]}"
assert_plain_text out err
expect 1 frame2c diff --json "${projects[@]}"
assert_plain_text out
assert_json out '.changes | length > 0'
expect 0 frame2c info "$project"
assert_plain_text out err
expect 0 frame2c info --json "$project"
assert_json out '.events | length == 21'
