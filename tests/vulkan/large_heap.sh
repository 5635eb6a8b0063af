# shellcheck shell=bash disable=SC2154
# A copy of each descriptor would take 23 MB.
native=$(TELL_GROWTH=1 "$program" "$variant")
TELL_GROWTH=1 expect 0 frame2c capture -o measured --no-hud --frame 3 -- "$program" "$variant"
added=$(($(grep -x '[0-9][0-9]*' "$WORK/out") - native))
((added < 8000)) || fail "the layer takes $added kB for heaps that name one buffer"
