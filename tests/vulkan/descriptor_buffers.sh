# shellcheck shell=bash disable=SC2154
# Descriptors are pointers on lavapipe, so any whose bytes were stored would differ between two runs.
expect 0 frame2c capture -o again --no-hud --frame "$frame" -- "$program" "$variant"
diff -r "$project/src" again/*/src >&2 || fail "two captures of one frame differ in their source"
diff -r "$project/blobs" again/*/blobs >&2 || fail "two captures of one frame differ in their data"

if [[ $variant == video* ]]; then
    # Nor are they among the results of a submission that copies them.
    expect 0 frame2c capture -o submits --no-hud --frame-end submit --frame "$(seq -s, 8 13)" -- "$program" "$variant"
    copying=$(grep -l vkCmdUpdateBuffer submits/*/src/frame.c | sed -n '1s,/src/frame.c,,p')
    assert_match check_buffer "$copying/src"
    assert_no_match 'check_buffer(_range)?\(buf_(table|staged|spare)' "$copying/src"
    link_replay "$copying"
    check_loops "$copying/replay" expect 0

    # A device that binds one buffer of resources has samplers in it too.
    STRICT_DESCRIPTOR_BUFFERS=1 check_loops "$project/build/replay" strictly validated one-buffer
    assert_no_new_complaints one-buffer
else
    expect 0 frame2c report "$project" -o report.html
    assert_match '"name":"img_[0-9]+","sampler":"[a-z_]+","binding":"set 0, binding 0"' report.html
    assert_match '\["block [A-Za-z]+","buf_[0-9]+ at [0-9]+"\]' report.html

    # An edit of a descriptor is seen by diff, and by the replay.
    cp -r "again/${project##*/}" edited
    sed -i 's/\.offset = 512, \.range = 16/.offset = 768, .range = 16/' edited/src/setup.c
    expect 1 frame2c diff "$project" edited
    assert_match '512.*768' "$WORK/out"
    link_replay edited
    expect 1 env -u DISPLAY edited/replay --headless --check
fi
