#!/bin/bash
# The hook is preloaded into every child, so it may ask nothing of glibc that 2.17 lacks. With OLD_GLIBC set to the
# root of a system that has such a version, a program of that system is run with it as well.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

hook=$BUILD/capture/libframe2c.so
readelf -W --dynamic "$hook" >dynamic
readelf -W --version-info "$hook" >versions
readelf -W --dyn-syms "$hook" >symbols

newer='GLIBC_(2\.(1[89]|[2-9][0-9])|[3-9]|[A-Z])'
assert_match 'GLIBC_2\.17' versions
assert_no_match "$newer" symbols versions
assert_no_match RELR dynamic
# An old loader wants each function in the very library that the hook names for it.
sed -n '/File: libdl/,/File:/p' versions >of-libdl
assert_match "Version: $(grep -oP '\bdlvsym@GLIBC\S+ \(\K[0-9]+' symbols)\$" of-libdl
assert_equal "$(grep -oP 'NEEDED.*\[\K[^]]+' dynamic | grep -vE 'lib(a|t|ub)san' | sort | xargs)" \
    "libc.so.6 libdl.so.2 libpthread.so.0"

if [[ -n ${OLD_GLIBC:-} ]]; then
    expect 0 frame2c capture -- env LD_BIND_NOW=1 "$OLD_GLIBC"/lib64/ld-linux*.so.? --library-path "$OLD_GLIBC/lib64" \
        "$OLD_GLIBC/usr/bin/getconf" GNU_LIBC_VERSION
    assert_match '^glibc 2\.' out
    assert_no_match libframe2c err
fi
