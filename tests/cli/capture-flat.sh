#!/bin/bash
# 200 captures leave the program's memory, mappings and descriptors as they were, on each API and with the HUD.
# shellcheck source=tests/kit/capturing.sh
. "$(dirname "$0")/../kit/capturing.sh"

unset KIT_OUTPUT
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:quarantine_size_mb=0
start_x

for program in unruly vulkan_unruly; do
    afresh
    KIT_FRAMES=430 expect 0 frame2c capture --frame "$(seq -s, 10 2 408)" -- "$PROGRAMS/$program" usage
    assert_equal "$(projects | wc -w)" 200

    # Drivers fill their own caches over the first captures.
    read -r _ _ descriptors mappings kilobytes < <(grep '^usage 149 ' out)
    read -r _ _ descriptors_after mappings_after kilobytes_after < <(grep '^usage 409 ' out)
    assert_equal "$descriptors_after" "$descriptors"
    assert_match "^usage 5 $descriptors " out
    ((mappings_after <= mappings + 4)) || fail "$program's mappings grew from $mappings to $mappings_after"
    ((kilobytes_after <= kilobytes + 512)) || fail "$program's memory grew from $kilobytes kB to $kilobytes_after kB"
done
