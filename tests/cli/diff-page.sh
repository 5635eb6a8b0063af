#!/bin/bash
# The page of frame2c diff --html, in Chromium.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/kit/crowd.sh
. "$SOURCE/tests/kit/crowd.sh"

check() {
    local evil='</script><script>alert(1)</script><img src=x onerror=alert(2)>'
    copy_a
    sed -i "s|</script><script>alert(1)</script>|$evil|" b/src/setup.c
    sed -i 's/glViewport(\([0-9]*\), 0, 16/glViewport(\1, 0, 12/' b/src/frame.c
    sed -i "s|+ glow;|- glow; // $evil|" b/shaders/*.frag
    mv b '<b>'
    expect 1 frame2c diff a '<b>' --html page.html
    assert_match 'and 5 more like it' "$WORK/out"

    local options='document.querySelectorAll("[role=option]").length' shown='document.getElementById("change").innerText'
    browser page.html js "$options" js 'document.querySelector(".line-b").textContent' \
        js 'document.getElementById("changes").focus()' key ArrowDown key Enter js "$options" \
        js 'document.getElementById("slider").focus()' key Home js 'document.getElementById("before").style.clipPath' \
        js '[...document.images].map((image) => image.naturalWidth)' js 'document.getElementById("path-b").textContent' \
        js 'document.getElementById("filter").focus()' key l key a key b js "$options" js "$shown.split('$evil').length" \
        screenshot page.png | grep -v '^undefined$' >answers
    assert_equal "$(sed 's/  */ /g' answers)" "$(printf '%s\n' 4 "$(($(draw_line 1) - 7)) glViewport(0, 0, 12, 16);" 8 \
        'inset(0px 100% 0px 0px)' '[96,96,96]' '<b>' 1 3)"
}

APIS=gl for_each_crowd check
