# shellcheck shell=bash disable=SC2154
assert_equal "$(cut -d' ' -f1 "$project/checksums.txt" | sort | xargs)" \
    "$(echo img_chain.level2.layer1 img_samples.{depth,stencil}.level0.layer1 img_tests.{depth,stencil}.level0.layer0)"
cp "$project/src/frame.c" frame.c
sed -i 's/0\.375/0.5/; s/\b77\b/78/; s/0\.625/0.5/' "$project/src/frame.c"
build_project "$project"
# shellcheck disable=SC2016
validated checked env -u DISPLAY sh -c '! "$0" --check' "$project/build/replay"
assert_no_new_complaints checked
assert_equal "$(grep -c 'differs from the reference' checked.log)" 5
cp frame.c "$project/src/frame.c"
