#!/bin/bash
# A release archive builds, installs to any prefix, and passes the demo with its source gone and no display.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

mkdir checkout
tar -C "$SOURCE" --exclude=./.git --exclude='./build*' --exclude=./frames --exclude=./.cache -c . | tar -C checkout -x
git -C checkout init -q
git -C checkout add .
git -C checkout -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm release
expect 0 meson setup checkout/build checkout -Dtests=disabled
expect 0 meson dist -C checkout/build --no-tests --formats gztar
mkdir source
tar -C source --strip-components 1 -xf checkout/build/meson-dist/frame2c-*.tar.gz

prefix="$WORK/a prefix"
expect 0 meson setup source/build source --prefix "$prefix" -Dtests=disabled -Doptimization=0 -Ddebug=false
expect 0 ninja -C source/build -j 2 install
rm -rf checkout source

PATH="$prefix/bin:${PATH#"$BUILD/cli:"}"
assert_equal "$(command -v frame2c)" "$prefix/bin/frame2c"
expect 0 frame2c demo
assert_exists frames/demo/frame2c-demo-4/build/replay
assert_exists "$prefix/share/man/man1/frame2c.1"
assert_exists "$prefix/share/doc/frame2c/docs/capture.md"
assert_exists "$prefix/share/doc/frame2c/CHANGELOG.md"
assert_exists "$prefix/share/bash-completion/completions/frame2c.bash"

# pkg-config's answer escapes the space for a shell to read, as xargs does too.
printf '#include <frame2c.h>\nint main(void) { frame2c_begin(); frame2c_end(); return 0; }\n' >user.c
PKG_CONFIG_LIBDIR=$(dirname "$(find "$prefix" -name frame2c.pc)") pkg-config --cflags --libs frame2c | xargs cc user.c -o user
expect 0 ./user
