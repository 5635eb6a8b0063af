#!/bin/bash
# The page of frame2c diff --html, in each browser.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/kit/crowd.sh
. "$SOURCE/tests/kit/crowd.sh"

EVIL='</script><script>alert(1)</script><img src=x onerror=alert(2)>'

# Edits of every kind, with hostile text, in projects that are named by absolute paths.
make_edited_page() {
    copy_a
    sed -i "s|</script><script>alert(1)</script>|$EVIL|" b/src/setup.c
    sed -i "s/glViewport(\([0-9]*\), 0, 16/glViewport(\1, 0, 12/; $(($(draw_line 19) + 1)),$(draw_line 20)s/.*//" b/src/frame.c
    sed -i "s|+ glow;|- glow; // $EVIL|" b/shaders/*.frag
    jq '.warnings = [{code: "unsupported-call", message: "none"}]' a/manifest.json >b/manifest.json
    picture line a/reference.png 800 600 0 0 0
    picture line b/reference.png 800 600 100 301 600
    mv b '<b>'
    expect 1 frame2c diff "$PWD/a" "$PWD/<b>" --html page.html
    assert_match "Note: $PWD/<b> was captured with warnings" "$WORK/out"
    assert_no_match "${WORK##*/}" page.html
    # The terminal's lines of changes, less their places.
    sed -nE 's/^  ([-+~>] .*)  [AB]:.*/\1/p; s/^ +\.\.\. (and .* like it)/\1/p' "$WORK/out" >printed
    assert_equal "$(wc -l <printed)" 5
}

make_large_page() {
    local side
    for side in 1 2; do
        cp -r a "large-$side"
        { echo '#include "objects.h"' && echo 'void frame(void) {' &&
            seq -f "glDrawArrays(GL_TRIANGLES, %.0f, $((3 * side)));" 25000 && echo '}'; } >"large-$side/src/frame.c"
    done
    expect 1 frame2c diff large-1 large-2 --html large.html
}

# want ANSWER EXPRESSION: adds a step, and what it must print.
want() {
    wanted+=("$1")
    steps+=(js "$2")
}

text() {
    echo "document.querySelector('$1').textContent"
}

ROWS='[...document.querySelectorAll("[role=option]")]'
CHOSEN=$(text '[aria-selected=true]')
FITS='document.documentElement.scrollWidth <= innerWidth'

check_head_and_list() {
    want 'a against <b>' document.title
    want true "$(text '#notes').startsWith('B was captured with warnings')"
    want "$(cat printed)" "$ROWS.map(row => row.textContent).join('\n')"
    want "$(($(draw_line 1) - 7))    glViewport(0, 0, 12, 16);" "$(text .line-b)"
    steps+=(click .line-b key ArrowDown key Enter key ArrowDown)
    want '9 #change=2' "$ROWS.length + ' ' + location.hash"
    steps+=(reload)
    want '~ event 3: glViewport width: 16 -> 12' "$CHOSEN"
    steps+=(click '#filter' type 'event 4: glview')
    want '["~ event 4: glViewport width: 16 -> 12"]' "$ROWS.map(row => row.textContent)"
    steps+=(open 'page.html#filter=more+calls')
    want '1 true' "$ROWS.length + ' ' + $(text '#change').includes('with 5 more calls')"
    steps+=(open 'page.html#change=nonsense&filter=label')
    want 3 "$(text '#change').split('$EVIL').length"
}

check_pictures() {
    want 'Pictures: 600 of 480000 pixels differ, by up to 255 of 255, at x 100..699, y 301' "$(text '#pixels').split(' (')[0]"
    want '600 pixels at x 100..699, y 301' "$(text '#regions')"
    local divider='Math.round(document.querySelector("#edge").offsetLeft / document.querySelector("#wipe").clientWidth * 10)'
    steps+=(drag '#wipe' '#wipe@0.8,0.9')
    want '8 true' "$divider + ' ' + getSelection().isCollapsed"
    steps+=(drag '#wipe@0.3,0.5' '.mark')
    want '10 true' "$divider + ' ' + getSelection().isCollapsed"
    steps+=(click .mark)
    want true 'document.querySelector("#heat").width > document.querySelector("#wipe").clientWidth'
    steps+=(click '#regions button' size 720x900 screenshot page.png)
    want true "$FITS"
    steps+=(js '[document.querySelector(".mark").getBoundingClientRect()].map(box => ["mark", box.x + 50 | 0, box.y | 0].join(" "))[0]')
}

check_large() {
    steps+=(open large.html#change=20000)
    want '~ event 20000: glDrawArrays count: 3 -> 6 true' "$CHOSEN + ' ' + (document.querySelectorAll('*').length < 1000)"
    steps+=(key End key ArrowUp)
    want '#change=24999' location.hash
    steps+=(wheel '#changes' -5000 click '#filter' type 'event 1234')
    want '11 of 25000' "$(text '#found')"
}

check_browser() {
    local steps=() wanted=() x y
    check_head_and_list
    check_pictures
    check_large
    browser page.html "${steps[@]}" >answers
    assert_equal "$(grep -v '^mark ' answers)" "$(printf '%s\n' "${wanted[@]}")"
    # The line is on the screen, though the heat map is shown at less than half its size.
    read -r _ x y < <(grep '^mark ' answers)
    for y in $((y - 1)) "$y" $((y + 1)); do picture pixel page.png "$x" "$y"; done >colours
    assert_match '^255 0 0' colours
}

check() {
    make_edited_page
    make_large_page
    for_each_browser check_browser
    assert_equal "$(browser --dark page.html js 'getComputedStyle(document.body).backgroundColor')" 'rgb(20, 23, 28)'
}

APIS=gl for_each_crowd check
