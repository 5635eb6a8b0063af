#!/bin/bash
# docs/coverage-vulkan.md is what the model says. With other headers than the page's, the two agree on each extension
# that both know.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

page=$SOURCE/docs/coverage-vulkan.md
"$BUILD/common/print-vulkan-coverage" >coverage.md

# names FROM TO FILE: the extensions and versions between two headings.
names() {
    sed -n "/^## $1/,/^## $2/p" "$3" | grep -oE '(^\| |^|, )`VK_\w+' | grep -o 'VK_.*' | sort
}
names Offered Hidden coverage.md >offered
names Offered Hidden "$page" >page-offered
names 'Hidden ext' 'Hidden feat' "$page" >page-hidden
grep -v 'headers' coverage.md | names 'Hidden ext' 'Hidden feat' - >hidden
assert_match '^VK_VERSION_1_4$' page-offered
assert_match '^VK_KHR_swapchain$' offered
assert_match '^VK_KHR_video_queue$' hidden
assert_no_match '^\| .VK_VERSION.* [1-9][0-9]* \|$' coverage.md

stale="docs/coverage-vulkan.md is stale; its first lines say how to make it"
[[ -z $(comm -12 offered page-hidden) ]] || fail "$stale" <(comm -12 offered page-hidden)
[[ -z $(comm -12 hidden page-offered) ]] || fail "$stale" <(comm -12 hidden page-offered)

headers_of() {
    grep -o 'the headers of [0-9.]*' "$1"
}
[[ $(headers_of coverage.md) != "$(headers_of "$page")" ]] || diff -u "$page" coverage.md || fail "$stale"
