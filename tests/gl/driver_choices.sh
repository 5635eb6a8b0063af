# shellcheck shell=bash disable=SC2154

# As if the program's driver had taken any offset. One that this driver takes too is no reason to stop.
assert_match '"texel_alignment"' "$project/manifest.json"
cp "$project/manifest.json" manifest.json
sed -i -E 's/("texel_alignment":\s*"?)[0-9]+/\11/' "$project/manifest.json"
screenshot "$project" aligned.png
assert_same_picture "native/frame-$frame.png" aligned.png

# A framebuffer of another format has another format for reading.
sed -i -E 's/(glTexBufferRange\(.*), 256,/\1, 257,/; s/GL_R8,/GL_RGBA8,/' "$project/src/setup.c"
build_project "$project"
expect 2 "$project/build/replay" --headless
assert_match 'buffer texture begins at offset 257' "$WORK/err"

# Now the program's driver refused that offset too.
cp manifest.json "$project/manifest.json"
expect 2 "$project/build/replay" --headless
assert_match 'reads pixels in format 0x1903 and type 0x1401' "$WORK/err"
