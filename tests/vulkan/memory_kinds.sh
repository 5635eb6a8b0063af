# shellcheck shell=bash disable=SC2154
kind_of() {
    grep -zo "bind_buffer_memory(buf_$1,[^;]*" "$project/src/setup.c" | grep -ao 'LOCAL\|VISIBLE\|COHERENT\|CACHED' | xargs
}
assert_equal "$(kind_of mapped_video)" "LOCAL VISIBLE COHERENT"
assert_equal "$(kind_of uncached)" "VISIBLE COHERENT"
assert_equal "$(kind_of cached)" "VISIBLE COHERENT CACHED"
assert_equal "$(kind_of not_coherent)" "VISIBLE CACHED"

STRICT_COUNT_READS=1 expect 0 env -u DISPLAY "$project/build/replay" --check --dump all
assert_match '^strict: 0 bytes of uncached memory were read' "$WORK/err"

expect 0 env -u DISPLAY "$project/build/replay" --stop-at 1 --dump strict
expect 0 env -u DISPLAY -u VK_LOADER_LAYERS_ENABLE -u VK_INSTANCE_LAYERS "$project/build/replay" --stop-at 1 --dump plain
assert_exists strict/img_late.png
diff -r strict plain || fail "what is undefined is dumped otherwise on another driver"
