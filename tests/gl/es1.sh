# shellcheck shell=bash disable=SC2154
# No pbuffer has stencil without depth, so such a window is renderbuffers, which ES 1 cannot flip for itself.
cp -r "$project" stencil-only
rm -r stencil-only/build
sed -i '/\.depth_bits = 24/d' stencil-only/src/setup.c
assert_no_match depth_bits stencil-only/src
assert_replays stencil-only "native/frame-$frame.png"
assert_no_match 'may differ' "$WORK/err"
