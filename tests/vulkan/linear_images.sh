# shellcheck shell=bash disable=SC2154
STRICT_COUNT_READS=1 expect 0 frame2c capture -o counted --no-hud --frame "$frame" -- "$program" "$variant"
assert_match 'strict: 0 bytes of uncached memory were read' "$WORK/err"
