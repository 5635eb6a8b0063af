#!/bin/bash
# 200 captures leave the program's memory, mappings and descriptors as they were.
# shellcheck source=tests/kit/capturing.sh
. "$(dirname "$0")/../kit/capturing.sh"

unset KIT_OUTPUT
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:quarantine_size_mb=0
KIT_FRAMES=430 expect 0 frame2c capture --frame "$(seq -s, 10 2 408)" -- "$PROGRAMS/unruly" pbuffer+usage
assert_equal "$(projects | wc -w)" 200

read -r _ _ descriptors mappings kilobytes < <(grep '^usage 49 ' out)
read -r _ _ descriptors_after mappings_after kilobytes_after < <(grep '^usage 409 ' out)
assert_equal "$descriptors_after" "$descriptors"
assert_match "^usage 5 $descriptors " out
((mappings_after <= mappings + 4)) || fail "mappings grew from $mappings to $mappings_after"
((kilobytes_after <= kilobytes + 512)) || fail "memory grew from $kilobytes kB to $kilobytes_after kB"
