# shellcheck shell=bash disable=SC2154
# A look at an event ends the rendering and begins it again, which must keep its locations and input indices.
expect 0 frame2c report "$project" -o page.html
expect 0 "$project/build/replay" --dump whole --check
assert_exists whole/img_alpha.png
expect 0 "$project/build/replay" --stop-at 2 --dump at-2
assert_same_picture at-2/img_scene.png whole/img_scene.png
strictly validated looks "$project/build/replay" --print checksums --dump looked
assert_no_new_complaints looks
assert_same_picture looked/img_lit.png whole/img_lit.png
expect 0 frame2c profile "$project" --json
assert_json "$WORK/out" '[.events[:4][].target] == ["img_scene", "img_scene", "img_lit", "img_lit"]'

# The members of push constants have their names, though the stage has its code in its chain.
expect 1 frame2c diff "$project" "with-hud/${program##*/}-4"
assert_match 'value' "$WORK/out"
