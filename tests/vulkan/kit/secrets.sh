# shellcheck shell=bash
# assert_no_secret PROJECT: it holds no word of a kit_secret_buffer(), in a blob or as a literal.
assert_no_secret() {
    find "$1" -name '*.zst' -exec zstdcat {} + >blobs.bin
    expect 1 grep -q HIDE blobs.bin
    assert_no_match '3092\.5|72, 73, 68, 69|0x48, 0x49, 0x44, 0x45' "$1/src"
}
