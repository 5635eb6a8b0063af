#!/bin/bash
# A project compiles some folders of the harness as one file, where two static variables of one name and type would
# silently become one.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

for whole in "$BUILD"/playback_harness/*_all.c; do
    while read -r file; do
        nm "$BUILD"/playback_harness/libharness_*.a.p/"${file//\//_}.o" | awk '$2 == "b" && $3 !~ /\./ { print $3 }'
    done < <(sed -n 's/^#include "\(.*\)"$/\1/p' "$whole") | sort >names
    cat names >>all
    assert_no_match . <(uniq -d names)
done
assert_match '^needs_reset$' all
