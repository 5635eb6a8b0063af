#!/bin/bash
# frame2c report, in both browsers, with the mouse and the keys.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/kit/deferred.sh
. "$SOURCE/tests/kit/deferred.sh"
# shellcheck source=tests/kit/pages.sh
. "$SOURCE/tests/kit/pages.sh"

chosen='document.querySelector("[aria-selected=true]").id.slice(6)'
place='document.getElementById("pixel").value'
value=$(text '#value') caption=$(text '#caption')
box='JSON.stringify(document.getElementById("target").getBoundingClientRect())'
# The history's rows: an event's number, or what else wrote the pixel.
history='[...document.querySelectorAll(".step:not(.covers)")].map(row => +row.dataset.cause ? row.firstChild.firstChild.data : row.dataset.event).join("|")'

# at X Y [WIDTH HEIGHT]: an expression for where that pixel is in the window, while the image fits.
at() {
    echo "(({left, top, width, height}, s = Math.min(width / ${3:-96}, height / ${4:-64})) =>
        [left + width / 2 + ($1 + 0.5 - ${3:-96} / 2) * s, top + height / 2 + ($2 + 0.5 - ${4:-64} / 2) * s])
        (document.getElementById('target').getBoundingClientRect())"
}

# on_screen SIDE X Y [WIDTH HEIGHT]: one for the colours of a square of the canvas around that place.
on_screen() {
    echo "((canvas, [x, y], {left, top} = canvas.getBoundingClientRect()) =>
        [...canvas.getContext('2d').getImageData(x - left - ($1 >> 1), y - top - ($1 >> 1), $1, $1).data])
        (document.getElementById('target'), $(at "${@:2}"))"
}

# is_wired X Y: whether a yellow line passes within a pixel or so.
is_wired() {
    echo "$(on_screen 16 "$1" "$2").some((red, i, all) => i % 4 == 0 && red > 120 && all[i + 1] > 100 && all[i + 2] < 60)"
}

# edit_data API FILTER NAME: a copy of the page, with its data passed through jq.
edit_data() {
    local start='<script id="data" type="application/json">'
    {
        sed "\|^$start|,\$d" "$1.html"
        printf '%s%s</script>\n' "$start" "$(sed -n "s|^$start\(.*\)</script>|\1|p" "$1.html" | jq -c "$2" | sed 's/</\\u003c/g')"
        sed "1,\|^$start|d" "$1.html"
    } >"$3"
}

# From one pixel of the picture to the kart's matrix, vertices, texture and shader.
find_the_kart() {
    act open "$api.html#event=4&image=${p}albedo&pixel=54,36"
    want "$(text '.step.covers[data-event="4"] .changes')" 'covers it, and changes nothing'
    act open "$api.html"
    want "$chosen" 9
    want "(window.was = $box, 0)" 0
    act click "=$(at 46 35)"
    want "[$place, $box == window.was]" 46,35,true
    act click '.step[data-event="8"] .input'
    want "[$place, $caption]" "23,17,${p}half, 48×32 *as event 8 finds it"
    want "$(text '.step[data-event="7"] .source')" "from ${p}lit 47,29"
    act click '.step[data-event="5"] .input'
    want "[$place, $value]" '47,29,11.625, 8, 5.625, 0.4*'
    act click '.step[data-event="3"][data-cause="0"] .cause'
    want "[$chosen, $caption]" "3,${p}glow, 96×64 *as event 3 left it: [1-9]* pixels changed"
    want "$(text '.step[aria-current=true] .change')" "${p}albedo *|${p}glow 11.625, *|${p}far* 0.*|${p}far.stencil 11"
    want "$(text '.matrix tr:nth-child(n+3) td')" '0|0|1|-0.5|0|0|1|0'
    want "$(text '.uniform.changed')" '*tint vec411.625, 8, 5.625, 1'
    want "$(text 'figcaption b')" "${p}paint"
    act click '.thumbnail'
    want "$caption" "${p}paint, 16×16 *as event 3 finds it"
    act click '#tab [value=vertices]'
    want "$(text '#vertices tr > :last-child')" 'position|-1, -1, 2|1, -1, 2|0, 1, 2'
    act click '#tab [value=shaders]'
    want "$(text '#details pre')" '*position*|*albedo*'
    act click '#tab [value=state]' click '#lower [value=source]'
    want "$(text '#details')" '*LESS*'
    want "$(text '#source .here')" '*Draw*3, *'
    want "$(text '#event-3')" '3*Draw* *.frag* *.vert*[0-9] [nµm]s'
}

follow_pixels() {
    local cause=1
    [[ $api == gl ]] || cause=2
    # Neither the first event nor a clear of depth is credited with colour that was there.
    act open "$api.html#event=4&pixel=5,5"
    want "$history" "$([[ $api == gl ]] && echo "The frame's start*" || echo "*The pass's clear*")"
    want "$(text '.step[data-cause="0"] [data-image$=albedo]')" ''
    want "$(text ".step[data-cause=\"$cause\"] [data-image\$=albedo]")" "${p}albedo 0, 0, 64, 255"
    # The wall is behind the kart, however depth is shown.
    act open "$api.html#event=4&pixel=52,44" key t key t
    want "[...document.querySelectorAll('[data-cause=\"0\"] [data-image*=far]:not([data-image\$=stencil])')].map(one => one.closest('.step').dataset.event)" 1,2,3
    act key '['
    want "$chosen" 3
    # What is sampled and then drawn again.
    act open "$api.html#event=5&image=${p}glow&pixel=46,28"
    want "$value" '11.625, 8, 5.625, *'
    act open "$api.html#event=6&image=${p}glow&pixel=46,28"
    want "$value" '3, 0, 0, *'
    act key b
    want "[$value, $caption]" '11.625, *as event 6 finds it'
    # A blit has its own source, and no shaders.
    act click '#event-7'
    want "[$(text 'figcaption b'), $(text '#event-7 .name .dim')]" "${p}lit,"
}

examine_images() {
    act open "$api.html#event=2&image=${p}glow" key w
    want "[$(is_wired 47.5 39.5), $(is_wired 11.5 51.5), $(is_wired 35.5 27.5)]" true,true,false
    act key w key j
    want "$(on_screen 1 46 28)" 255,255,255,255
    act click '#high' type 16 key Enter
    want "$(on_screen 1 46 28)" 185,12[78],90,255
    act click '#channels [value=b]'
    want "$(on_screen 1 46 28)" 90,90,90,255
    act key h
    want "$(on_screen 1 46 28)" 182,44,182,255
    act key h

    # The wheel keeps the pixel under the mouse, and a drag moves the image and chooses nothing.
    act click "=$(at 30 44)" wheel "=$(at 30 44)" -480
    want "[$place, $(text '#hover'), $(text '#scale')]" '30,44,30,44 11.625*,2[0-9][0-9][0-9]%'
    act drag '#marker' '#target@0.8,0.2'
    want "[$place, $(text '#hover'), getSelection().toString()]" '30,44,30,44 11.625*,'
    act move '#caption' reload move '#target@0.8,0.2'
    want "[$chosen, $place, $(text '#hover'), document.getElementById('high').value]" '3,30,44,30,44 11.625*,16'

    act open "$api.html#event=3" click .thumbnail click '#pixel' type 3,2 key Enter
    want "(window.texel = $value.split(', ')).length" 4
    # Luminance is grey.
    [[ $api != gl ]] || want '[texel[0] == texel[1], texel[0] == texel[2], texel[0] == texel[3], texel[3] < 255]' true,true,false,true
    want "$(on_screen 1 3 2 16 16)[1] == texel[1]" false
    act click '#channels [value=rgb]'
    want "$(on_screen 1 3 2 16 16).join() == [...texel.slice(0, 3), 255]" true
    act click '#channels [value=a]'
    want "$(on_screen 1 3 2 16 16).join() == [texel[3], texel[3], texel[3], 255]" true
    want '(document.getElementById("part").focus(), 0)' 0
    act key ArrowDown click "=$(at 7 1 8 8)" reload
    want "[$place, $caption]" "7,1,${p}paint.level1, 8×8 *"
}

use_keys() {
    local costliest='[...DATA.profile.events].sort((a, b) => b.gpu_us - a.gpu_us)'
    act open 'gl.html#event=1' click '#details' key ArrowDown click '#source' key ArrowDown click '#mark' key j
    want "$chosen" 4
    act key c key c key Home key c
    want "$chosen == ${costliest}[2].event" true
    act key / type blit key Enter
    want "[$chosen, document.querySelectorAll('[role=option]').length]" 7,1
    act key / key Backspace key Backspace key Backspace key Backspace key Escape key End key ArrowLeft click '#timeline@0.9999,0.8'
    want "$chosen" '[1-8]'
    want "$(text h1)" '</title><script>alert(1)</script>, frame 3'
    act click '#notes'
    want "$(text '#details .warning')" '<img src=x onerror=alert(2)>*'
    act open 'gl.html#event=99&image=__proto__&pixel=1e9,-1&zoom=0,x&range=1&tab=constructor&left=x'
    want "[$chosen, $place]" 9,
}

# What only the OpenGL frame does.
follow_uploads() {
    act open 'gl.html#event=7&pixel=0,0&image=tex_lit'
    want "$history" '*|An upload*'
    want "$(text '[data-cause="4"] .change')" 'tex_lit 1, 2, 3, 4'
    act open 'gl.html#event=2'
    want "$(text figcaption)" 'tex_poster8×8*'
    act key j key j click .thumbnail
    want "$caption" 'tex_poster, 4×4 *as event 4 finds it'
    act open 'gl.html#event=5&image=tex_paint'
    want "$caption" '*as event 3 finds it, since this event does not use it'
}

say_what_is_not_stored() {
    act open 'thin.html#event=3&image=tex_paint&pixel=6,4'
    want "$value" '[0-9]*, [0-9]*'
    act click "=$(at 7 4 32 32)"
    want "$value" 'not stored: build/replay --stop-at 3 --dump DIR'
    act open 'thin.html#event=3&image=tex_glow&before=1&pixel=46,28'
    want "$value" 'not stored: build/replay --stop-at 3 --skip 3 --dump DIR'
    act open empty.html click '#target' key j key c key t key + key ']'
    want "$(text '#message')" 'The frame has no events.'
}

# What a step costs follows the elements that it makes and the images that it unpacks.
stay_small() {
    act open long.html
    want 'modules["report/frame.js"].images.filter(image => image.moments && image.sizes.length == 1).map(image => image.name)' picture
    act click "=$(at 46 35)" key Home key PageDown key End key k
    want "[$chosen, document.querySelectorAll('*').length < 1000]" 25000,true
    act key / type 24999 key Enter
    want "$chosen" 24999
}

fit_the_window() {
    act size 720x800 open 'gl.html#event=3&pixel=46,28&tab=vertices'
    want '[document.documentElement.scrollWidth <= innerWidth, target.clientWidth > 400, target.clientHeight > 200]' true,true,true
    want '[...document.querySelectorAll(".bar, .tabs")].every(bar => bar.scrollWidth <= bar.clientWidth)' true
    want 'getComputedStyle(document.body).backgroundColor' "$1"
}

check() {
    for api in gl vulkan; do
        p=$(image_prefix "$api")
        find_the_kart
        follow_pixels
    done
    # What is left does not depend on the API, so each browser has one.
    [[ $BROWSER == firefox ]] || api=gl p=$(image_prefix gl)
    examine_images
    use_keys
    follow_uploads
    say_what_is_not_stored
    stay_small
    if [[ $BROWSER == firefox ]]; then
        fit_the_window 'rgb(20, 23, 28)'
        take_steps --dark gl.html
    else
        fit_the_window 'rgb(255, 255, 255)'
        take_steps gl.html
    fi
}

start_x
for api in gl vulkan; do
    capture_deferred "$api"
    jq '.program = "</title><script>alert(1)</script>" | .warnings = [{code: "x", message: "<img src=x onerror=alert(2)>"}]' \
        "$api/manifest.json" >manifest && mv manifest "$api/manifest.json"
    expect 0 frame2c report "$PWD/$api" -o "$api.html"
    assert_no_match "$WORK" "$api.html"
done
edit_data gl '(.images[] | select(.name == "tex_paint")) += {width: 32, height: 32, step: 2}
    | (.images[] | select(.name == "tex_glow")).data = null' thin.html
edit_data gl '(.images, .targets, .copies, .draws.events, .profile.events, .profile.passes) = []' empty.html
# shellcheck disable=SC2016
edit_data gl 'def grow: . + [.[-1] as $last | range(25000 - length) | $last];
    (.targets, .draws.events, .profile.events) |= grow | .profile.events |= [to_entries[] | .value + {event: (.key + 1)}]
    | .profile.passes[-1].last_event = 25000 | .copies[-1].event = 25000' long.html
for_each_browser check

CC=false expect 2 frame2c report gl -o no/such/page.html
assert_match 'cannot write' "$WORK/err"
expect 2 frame2c report gl
