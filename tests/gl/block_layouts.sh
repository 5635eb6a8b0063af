# shellcheck shell=bash disable=SC2154

# Zink may lay these blocks out differently, and align their ranges more coarsely.
(
    use_gallium_driver zink
    screenshot "$project" zink.png --loop 2
    assert_same_picture "native/frame-$frame.png" zink.png
)

# On any driver, a new first member moves all the others.
sed -i -E 's/(uniform Shared|buffer Particles) \{/& mat4 added;/' "$project"/shaders/*
screenshot "$project" moved.png --loop 2
assert_match 'other offsets' "$WORK/err"
assert_same_picture "native/frame-$frame.png" moved.png
expect 0 "$project/build/replay" --skip 2 --print checksums

# One copy cannot serve two blocks that disagree.
sed -i -E 's/(glUniformBlockBinding\(.*Standard), 2\)/\1, 1)/' "$project/src/setup.c"
build_project "$project"
expect 2 "$project/build/replay" --headless
assert_match 'the block (Shared|Standard) shares its binding point' "$WORK/err"
