# shellcheck shell=bash disable=SC2154
# Each build and copy is an event, and rays find nothing where a build is left out.
expect 0 frame2c info --json "$project"
assert_equal "$(grep -o '"vkCmd[A-Za-z]*AccelerationStructures\?KHR"' "$WORK/out" | sort -u | xargs)" \
    'vkCmdBuildAccelerationStructuresKHR vkCmdCopyAccelerationStructureKHR'
expect 1 env -u DISPLAY "$project/build/replay" --headless --check --skip 2

# The structures have other addresses and sizes on the strict layer, and none of that is in a project.
other=strict-frames/${project##*/}
if [[ -d $other ]]; then
    expect 1 frame2c diff "$project" "$other"
    assert_no_match 'addresses|structure:|Acceleration' "$WORK/out"
fi

# diff finds the instance that an edit has changed, and nothing else.
mkdir edited
cp -r "$project"/{src,blobs,shaders,harness,manifest.json,meson.build} edited/
sed -i '0,/\.customIndex = 2,/s//.customIndex = 9,/' edited/src/frame.c
expect 1 frame2c diff "$project" edited
assert_match 'customIndex' "$WORK/out"
