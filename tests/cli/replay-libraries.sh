#!/bin/bash
# A replay names the library that it cannot open, and its package.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

expect 0 frame2c capture --frame 3 -- "$PROGRAMS/scene" pbuffer+es
build_project frames/scene-3

# lacks LIBRARY PACKAGE: an empty file of that name hides the real one.
lacks() {
    mkdir "$2"
    touch "$2/$1"
    LD_LIBRARY_PATH=$WORK/$2 expect 2 frames/scene-3/build/replay --headless
    assert_match "^replay: $1 is missing.* install $2" err
}

lacks libEGL.so.1 libegl1
lacks libGLESv2.so.2 libgles2
