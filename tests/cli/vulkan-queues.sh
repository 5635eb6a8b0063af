#!/bin/bash
# The hook uses the program's queues from other threads, so every command on a queue takes the queue's lock.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

start_x
use_strict_layer
for variant in labels sparse; do
    STRICT_LINGER_MS=10 expect 0 frame2c capture -o $variant --all-extensions --frame-end submit --frame 3,4 -- \
        "$PROGRAMS/vulkan_busy_queue" $variant
    assert_no_match '^strict:' err
done
