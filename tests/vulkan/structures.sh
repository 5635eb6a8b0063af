# shellcheck shell=bash disable=SC2154
# Of the vertices up to maxVertex, only those from the lowest index to the highest are stored.
assert_match 'build_input\(device_1, 96, 44,' "$project/src/setup.c"

# An instance that is given another structure shows that one.
cp "$project/src/setup.c" setup.c
sed -i 's/\.structure = blas_leaf,/.structure = empty_structure(device_1),/' "$project/src/setup.c"
build_project "$project"
expect 1 env -u DISPLAY "$project/build/replay" --headless --check
cp setup.c "$project/src/setup.c"
build_project "$project"
