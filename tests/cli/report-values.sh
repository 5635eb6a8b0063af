#!/bin/bash
# For random pixels and events, the report, info --pixel and the replay's dumps give the same values. KIT_SEED=N picks
# other pixels, and ROUNDS asks for more of them.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/kit/deferred.sh
. "$SOURCE/tests/kit/deferred.sh"

RANDOM=${KIT_SEED:-1}
rounds=${ROUNDS:-1}

# Each line of a list is: API, event, image, x, y and the channels. A float is told from the next by nine digits.
tidy() {
    awk '{ for (i = 6; i <= NF; i++) $i = sprintf("%.9g", $i); print }' | sort -u
}

# dumped: for the lines of a list, the same from the dumps.
dumped() {
    local which event image column row
    while read -r which event image column row _; do
        echo "$which $event $image $column $row $(picture texel "$which-$event/$image.png" "$column" "$row")"
    done | tidy
}

# pick IMAGE.png: sets x and y, more often where the triangles are.
pick() {
    local size
    size=$(picture size "$1")
    x=$(((RANDOM % ${size%x*} + RANDOM % ${size%x*}) / 2)) y=$(((RANDOM % ${size#*x} + RANDOM % ${size#*x}) / 2))
}

floats='(text => text.split(", ").map(Math.fround).join(" "))'
steps=()

# Every image that each event writes or samples, as the page shows it. "poster" has two sizes.
ask_values() {
    local event image round
    sed -n 's|^<script id="data" type="application/json">\(.*\)</script>|\1|p' "$api.html" | jq -r '. as $data | .targets | keys[] as $i
        | [$data.draws.items[$data.draws.items[$data.draws.events[$i].textures][]].name] as $sampled
        | ($data.images[.[$i][]], ($data.images[] | select(.object | IN($sampled[]))))
        | "\($i + 1) \(.name)"' | grep -v poster >"$api.used"
    while read -r event image; do
        for ((round = 0; round < rounds; round++)); do
            pick "$api-$event/$image.png"
            steps+=(open "$api.html#event=$event&image=$image&pixel=$x,$y"
                js "'value $api $event $image $x $y ' + $floats(document.getElementById('value').textContent)")
        done
    done <"$api.used"
}

# ask_history EVENT [IMAGE]: every change that an event makes, by the page and by info.
ask_history() {
    pick "$api-$1/${2:-picture}.png"
    expect 0 frame2c info "$api" --pixel "$x,$y" ${2:+--target "$2"} --json
    jq -r --arg api "$api" '.touches[] as $touch | $touch.targets[] | [$api, $touch.event, .target, $touch.x, $touch.y, .value[]] | join(" ")' \
        out >>touched
    jq -r --arg api "$api" '.touches[] as $touch | $touch.targets[] | select(.before != .value)
        | [$api, $touch.event, .target, $touch.x, $touch.y, .value[]] | join(" ")' out >>changed
    steps+=(open "$api.html#${2:+event=$1&image=$2&}pixel=$x,$y"
        js "[...document.querySelectorAll('.step[data-cause=\"0\"]:not([data-event=\"9\"]) .change')].map(one => ['change $api',
            one.closest('.step').dataset.event, one.dataset.image, ...one.dataset.place.split(','),
            $floats(one.lastChild.textContent)].join(' ')).join('\\n')")
}

start_x
for api in gl vulkan; do
    capture_deferred "$api"
    expect 0 frame2c report "$api" -o "$api.html"
    build_project "$api"
    for event in {1..8}; do
        expect 0 "$api/build/replay" --stop-at "$event" --dump "$api-$event"
    done
    # The page gives this command for a target as an event finds it.
    expect 0 "$api/build/replay" --stop-at 6 --skip 6 --dump "$api-found"
    cmp "$api"-{5,found}/"$(image_prefix "$api")glow.pfm" || fail "--skip does not leave the target as the event finds it"
    ask_values
    for ((round = 0; round < rounds; round++)); do
        ask_history 8
        ask_history 8 "$(image_prefix "$api")half"
    done
done
expect 0 browser gl.html "${steps[@]}"

sed -n 's/^value //p' out | tidy >values
sed -n 's/^change //p' out | tidy >changes
(($(wc -l <values) > 50 && $(wc -l <changes) > 10)) || fail "too few values were compared" values changes
diff values <(dumped <values) >&2 || fail "the page's values are not those of the dumps"
diff changes <(tidy <changed) >&2 || fail "the page's histories are not those of info"
diff <(tidy <touched) <(dumped <touched) >&2 || fail "info's values are not those of the dumps"
