#!/bin/bash
# Each strictness of the test layer bites a program that breaks its rule, and spares one that keeps it.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

green=ff00ff00 poison=ffff00ff
ulimit -c 0

# gives VARIANT WORDS [COMPLAINT]
gives() {
    expect 0 "$PROGRAMS/vulkan_careless" "$1"
    assert_equal "$1: $(xargs <out)" "$1: $2"
    assert_equal "$1: $(sed -nE 's/^strict: \[ STRICT-([a-z-]+) .*/\1/p' err | sort -u | xargs)" "$1: ${3:-}"
}

# spoils VARIANT CAREFUL_WORDS CARELESS_WORDS [COMPLAINT]
spoils() {
    gives "$1+careful" "$2"
    gives "$1" "${@:3}"
}

# aborts VARIANT REGEX
aborts() {
    gives "$1+careful" ""
    expect 134 "$PROGRAMS/vulkan_careless" "$1"
    assert_match "^strict: \[ STRICT-fatal \] .*$2" err
}

# uncached_reads VARIANT: in units of 64 kB.
uncached_reads() {
    STRICT_COUNT_READS=1 gives "$1" 1
    echo $(($(sed -nE 's/^strict: ([0-9]+) bytes of uncached memory were read$/\1/p' err) >> 16))
}

start_x
use_strict_layer
gives poll $green
export STRICT_HOLD_MS=3600000

aborts map 'not host-visible'
spoils size "" "" short-memory
aborts memory_type 'does not suit'
aborts format 'which the device lacks'
aborts pending 'before it has run'
aborts threads 'two threads use one queue'

spoils new_memory $green cdcdcdcd
spoils flush 00000001 00000002
spoils invalidate fresh stale
assert_equal "$(uncached_reads uncached+careful) $(uncached_reads uncached)" "0 16"
gives address 3f000000
STRICT_ADDRESSES=0x3f800000 gives address 3f800000

spoils undefined "$green $green" "$poison $green"
spoils layout "$green $green" "$poison $green" wrong-layout
spoils depth 3f800000 3ea00000
for variant in load store load+dynamic store+dynamic; do
    spoils $variant "$green $green" "$poison $green"
done
spoils alias "$green $green" "$poison $green" dead-alias
spoils under_image $green $poison
spoils under_buffer $green $poison dead-alias
spoils image_family $green $poison wrong-family
gives image_family+released $poison wrong-family
spoils buffer_family $green $poison wrong-family

spoils execution $green $poison wrong-layout
spoils wait $green 00000001
spoils semaphore 00000002 00000001
