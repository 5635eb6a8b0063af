# shellcheck shell=bash disable=SC2154
if grep -q vkDestroySemaphore "$project/src/frame.c"; then
    fail "the frame destroys a semaphore that the driver may still be using"
fi
