# shellcheck shell=bash disable=SC2154
assert_equal "$(cut -d' ' -f1 "$project/checksums.txt" | sort | xargs)" \
    "img_chain.level2.layer1 img_tests.depth.level0.layer0 img_tests.stencil.level0.layer0"
cp "$project/src/frame.c" frame.c
sed -i 's/0\.375/0.5/; s/\b77\b/78/; s/0\.625/0.5/' "$project/src/frame.c"
build_project "$project"
expect 1 env -u DISPLAY "$project/build/replay" --headless --check
assert_equal "$(grep -c 'differs from the reference' "$WORK/out")" 3
cp frame.c "$project/src/frame.c"
