# shellcheck shell=bash disable=SC2154
# The terminal has the codes too, and says how to find out whether the picture suffers.

expect 0 frame2c capture -o again --no-hud --frame "$frame" -- "$program" "$variant"
for code in "${warnings[@]}"; do
    assert_match "$code" "$WORK/err"
    assert_match "^\| .$code. \|" "$SOURCE/docs/warnings.md"
done
assert_match "frame2c verify .*again/gl-warned-$frame" "$WORK/err"
