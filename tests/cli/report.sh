#!/bin/bash
# frame2c report, in a browser.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/kit/tiles.sh
. "$SOURCE/tests/kit/tiles.sh"

# ask STEP...: the answers of tests/kit/browser.c, on one line.
ask() {
    expect 0 "$BUILD/tests/kit/browser" page.html js '""' "$@"
    tail -n +2 "$WORK/out" | paste -sd'|'
}

text() {
    echo "document.querySelector('$1').textContent"
}

chosen='document.querySelector("[aria-selected=true] .number").textContent'
tile_3='document.getElementById("target").getContext("2d").getImageData(56, 8, 1, 1).data.join()'

check() {
    jq '.program = "</title><script>alert(1)</script>" | .warnings = [{code: "x", message: "<img src=x onerror=alert(2)>"}]' \
        p/manifest.json >manifest && mv manifest p/manifest.json
    expect 0 frame2c report "$PWD/p" -o page.html
    assert_no_match "$WORK" page.html

    assert_equal "$(ask js "$chosen" js "$tile_3" key Home js "$chosen" js 'document.getElementById("target").width' \
        key ArrowDown key ArrowDown js "$tile_3" key End key ArrowUp js "$chosen")" "28|255,0,0,255|1|16|0,0,255,255|27"
    assert_match '^</title><script>alert\(1\)</script>, frame 3\|<img src=x' <(ask js "$(text h1)" js "$(text .warning)")

    ask key Home key j key j key j js "$(text '#textures')" js "$(text '#source .here')" js "$(text '#state')" \
        js 'document.querySelector("#textures img").naturalWidth' \
        js 'document.querySelectorAll("details").forEach(one => one.open = true), new Promise(go => setTimeout(go, 200, 0))' \
        js "$(text '#shaders')" >answers
    assert_match "^[a-z]*_secret16×16.*\| *$(event_lines | sed -n 4p) +(glDrawArrays|vkCmdDraw)\(.*(VIEWPORT|Viewport)" answers
    assert_match '\|16\|0\|.*(sampler2D|OpImageSample)' answers

    assert_equal "$(ask key / key d key i key s key p key Enter js "$chosen" \
        js 'document.querySelectorAll("[role=option]").length')" "2|1"
    assert_match '^event 3[0, ]*255event 7.*event 28255, 0, 0$' <(ask \
        js 0 click '#pixel' type 56,8 \
        js "$(text '#history')" | cut -d'|' -f2)

    CC=false expect 2 frame2c report p -o no/such/page.html
    assert_match 'cannot write' "$WORK/err"
    expect 2 frame2c report p
}

for_each_api check
