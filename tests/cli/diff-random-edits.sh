#!/bin/bash
# Seeded edits to captured projects are reported exactly: see kit/edits.c. ROUNDS asks for more of them.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/kit/crowd.sh
. "$SOURCE/tests/kit/crowd.sh"

check() {
    copy_a
    "$BUILD/tests/kit/edits" a b "${ROUNDS:-40}"
}

for_each_crowd check
