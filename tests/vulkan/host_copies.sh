# shellcheck shell=bash disable=SC2154
# A device whose host cannot copy to these images makes the same picture with its queue.
rm -rf by-queue && mkdir by-queue
cp -r "$project"/{src,harness,blobs,shaders,checksums.txt,manifest.json} by-queue
sed -i 's/VK_IMAGE_USAGE_HOST_TRANSFER_BIT/0/' by-queue/src/*.c
link_replay by-queue
check_loops by-queue/replay strictly validated by-queue
assert_no_new_complaints by-queue

# Watching events zeroes what a transition discards, and changes no picture.
expect 0 "$project/build/replay" --dump dump --check

if [[ $variant == core ]]; then
    expect 1 frame2c diff "$project" "with-hud/${program##*/}-4"
    assert_match '16 of 16 texels differ, at x 4.*11, y' "$WORK/out"
fi
