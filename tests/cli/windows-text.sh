#!/bin/bash
# A project is the same after a checkout with CRLF, and after an editor that adds a byte-order mark.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/kit/tiles.sh
. "$SOURCE/tests/kit/tiles.sh"

check() {
    cp -r p saved
    grep -rIlZ . saved | xargs -0 sed -i 's/$/\r/'
    grep -rIlZ . saved/src saved/shaders saved/*.txt saved/*.json | xargs -0 sed -i '1s/^/\xef\xbb\xbf/'
    expect 0 frame2c diff p saved
    expect 0 frame2c verify saved
}

for_each_api check
