# shellcheck shell=bash disable=SC2154
# Only the strict layer has a tail. The project holds the bound pages alone.
! has_strict_layer || assert_match 'bind_image_levels\(' "strict-frames/${project##*/}/src"
(($(du -sk "$project/blobs" | cut -f 1) < 1024)) || fail "the project holds pages that are not bound"
expect 0 frame2c info "$project"
expect 0 frame2c diff "$project" "$project"
