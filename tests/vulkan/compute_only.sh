# shellcheck shell=bash disable=SC2154
# The check is of something: it fails without the dispatch, and without the copy.
for call in vkCmdDispatch vkCmdCopyBufferToImage; do
    cp "$project/src/frame.c" frame.c
    sed -zi "s/$call([^;]*;//" "$project/src/frame.c"
    build_project "$project"
    expect 1 env -u DISPLAY "$project/build/replay" --headless --check
    cp frame.c "$project/src/frame.c"
done
build_project "$project"
