#!/bin/bash
# Every command of every OpenGL version replays, and docs/coverage.md is what the model says.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

"$BUILD/capture/gl/print-coverage" >coverage.md
assert_match '^\| .GL_VERSION_4_6. \| 4 \| 0 \| 0 \|$' coverage.md
sed -n '/^## Unsupported/,$p' coverage.md >unsupported
assert_match glImportMemoryFdEXT unsupported
assert_no_match 'VERSION_' unsupported

# No version is hidden, nor an extension that became part of one.
sed -n '/^## Hidden/,/^## Unsupported/p' coverage.md >hidden
assert_match GL_ARB_bindless_texture hidden
assert_no_match 'VERSION_|GL_KHR_' hidden
assert_equal "$(grep -o '^| .GL_ARB_[a-z_0-9]*' hidden | cut -c 11- | xargs)" \
    "bindless_texture imaging matrix_palette sample_locations sparse_buffer sparse_texture sparse_texture2 sparse_texture_clamp vertex_blend"

counted() {
    grep -o 'each of the [0-9]* commands' "$1"
}
[[ $(counted coverage.md) == "$(counted "$SOURCE/docs/coverage.md")" ]] || skip "the page was made from another gl.xml"
diff -u "$SOURCE/docs/coverage.md" coverage.md || fail "docs/coverage.md is stale; its first lines say how to make it"
