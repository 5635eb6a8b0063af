#!/bin/bash
# The replay's own options.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/kit/tiles.sh
. "$SOURCE/tests/kit/tiles.sh"

# The first values of a portable float map, which has three lines of header.
floats() {
    tail -n +4 "$1" | od -An -tf4 -N"$((4 * $2))" | xargs
}

check_stops() {
    screenshot p 3.png --stop-at 3
    assert_equal "$(picture pixel 3.png 56 8)" "0 0 255"
    screenshot p 6.png --stop-at 6 --loop 2
    assert_equal "$(picture pixel 6.png 40 8)" "$(picture pixel frame-3.png 40 8)"
    assert_equal "$(picture pixel 6.png 56 8)" "0 0 255"
    screenshot p 28.png --stop-at 28
    assert_same_picture 28.png frame-3.png
    screenshot p 1.png --stop-at 1
    assert_equal "$(picture size 1.png | tr x ' ')" "16 16"
    assert_equal "$(picture pixel 1.png 3 3)" "255 128 64"

    screenshot p skipped.png --skip 7,28
    assert_equal "$(picture pixel skipped.png 56 8)" "0 0 255"
    assert_same_picture skipped.png frame-3.png 48 0 16 16
}

check_dumps() {
    expect 0 p/build/replay --stop-at 1 --dump 1
    expect 0 p/build/replay --stop-at 2 --dump 2
    assert_match 'writes no image' "$WORK/err"
    expect 0 p/build/replay --dump end
    assert_equal "$(floats 1/*glow.pfm 3)" "2 0.5 0.25"
    assert_equal "$(stat -c %s end/*counts.bin)" 1024
    cmp 2/*counts.bin end/*counts.bin
    ! cmp -s 1/*counts.bin 2/*counts.bin || fail "the dump after event 1 has the work of event 2"
    picture varied end/*secret.png
    assert_same_picture end/picture.png frame-3.png
    [[ $api == vulkan ]] || return 0
    assert_equal "$(floats "$(find end -name '*.pfm' ! -name '*glow*')" 1)" 1

    # An image that is yet to be cleared does not show what the allocator left.
    MALLOC_PERTURB_=1 expect 0 p/build/replay --stop-at 2 --dump one
    MALLOC_PERTURB_=200 expect 0 p/build/replay --stop-at 2 --dump other
    expect 0 diff -r one other
}

check_bad_input() {
    local blob option
    expect 2 p/build/replay --headless --stop-at 29
    assert_match 'the frame has 28 events' "$WORK/err"
    for option in --loop=0 --loop=1x --stop-at=-1 --skip=5-3 --skip=29,1 --pixel=3 --print=all --device=99 --nothing \
        stray --screenshot=no/such/folder.png --pixel=96,0; do
        expect 2 p/build/replay --headless "$option"
        assert_match '^replay: ' "$WORK/err"
    done
    expect 0 p/build/replay --headless --skip 28-99
    expect 2 sh -c 'p/build/replay --print events >/dev/full'
    blob=$(echo p/blobs/*secret*)
    mv "$blob" kept
    expect 2 p/build/replay --headless
    assert_match "cannot read .*${blob#p/}" "$WORK/err"
    head -c -5 kept >"$blob"
    expect 2 p/build/replay --headless
    assert_match 'is damaged' "$WORK/err"
    { head -c -1 kept && tail -c 1 kept | tr '\0-\377' '\1-\377\0'; } >"$blob"
    expect 2 p/build/replay --headless
    assert_match 'is damaged' "$WORK/err"
    mv kept "$blob"
}

check_edited_blob() {
    local blob size
    blob=$(echo p/blobs/*secret*)
    cp "$blob" p/blob-sizes.txt .
    zstd -qd "$blob" -o texels
    size=$(stat -c %s texels)
    head -c -1 texels | zstd -qf -o "$blob"
    expect 2 p/build/replay --headless
    assert_match "${blob#p/} holds $((size - 1)) bytes, .* $size; .*blob-sizes.txt" "$WORK/err"
    sed -i "/secret/s/ $size\$/ $((size - 1))/; 1s/^/\xef\xbb\xbf/; s/\$/\r/" p/blob-sizes.txt
    expect 0 p/build/replay --headless
    head -c -2 texels | zstd -qf -o "$blob"
    expect 2 p/build/replay --headless
    assert_match "holds $((size - 2)) bytes" "$WORK/err"
    echo 'no size' >p/blob-sizes.txt
    expect 2 p/build/replay --headless
    assert_match 'blob-sizes.txt is damaged' "$WORK/err"
    mv blob-sizes.txt p

    head -c "$((size + 1))" /dev/zero | zstd -qf -o "$blob"
    screenshot p black.png
    assert_different_picture black.png frame-3.png
    mv "${blob##*/}" "$blob"
}

check_folders() {
    cp -a p "a copy"
    meson setup outside "a copy" >log
    ninja -C outside >log
    (cd / && expect 0 "$WORK/$api/outside/replay" --check)
    # A copy reads its own files, though it was built as part of the original.
    sed -i 's/ [0-9a-f]*$/ 0123456789abcdef/' "a copy/checksums.txt"
    expect 1 "a copy/build/replay" --check
    sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' p/checksums.txt
    expect 0 p/build/replay --check
}

check() {
    assert_replays p frame-3.png
    assert_match '^renderer: .*llvmpipe' "$WORK/out"
    check_stops
    check_dumps
    check_bad_input
    check_edited_blob
    check_folders

    # Watching changes nothing, and takes no call that is not valid.
    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation expect 0 p/build/replay --check --print checksums --pixel 56,8 \
        --profile --loop 1 --dump watched
    assert_no_match 'VUID|Validation Error' "$WORK/out" "$WORK/err"
    assert_equal "$(awk '$1 == "checksum" { print $6 }' "$WORK/out" | sort -u | wc -l)" 27

    start p/build/replay
    local replay=$! window
    wait_until xdotool search --onlyvisible --name 'frame2c replay' >window
    window=$(<window)
    xdotool windowfocus "$window" key Escape
    wait "$replay"
}

for_each_api check
