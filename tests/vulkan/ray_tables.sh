# shellcheck shell=bash disable=SC2154
zstdcat "$project"/blobs/table_*.zst >tables.bin
LC_ALL=C expect 1 grep -qa $'\xee\xee\xee\xee' tables.bin

# A handle of the strict layer begins with Zs. Those that vkCmdUpdateBuffer carried are gone.
if has_strict_layer; then
    zstdcat "strict-frames/${project##*/}/blobs/data.zst" >update.bin
    expect 1 grep -qa ZZZZ update.bin
fi

# Of a table that shaders write before and after a trace, only the last version can be read.
expect 0 frame2c capture -o rewritten --no-hud --frame "$frame" -- "$program" rewritten
assert_warnings "rewritten/${project##*/}" inexact-call
