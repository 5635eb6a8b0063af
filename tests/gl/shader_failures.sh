# shellcheck shell=bash disable=SC2154

screenshot "$project" quiet.png
assert_no_match 'cannot' "$WORK/err"

# stops_after_edit PATTERN REPLACEMENT MESSAGE [COMMAND...]: edits the last shader that matches. The replay, or the
# command, then names the file and says that.
stops_after_edit() {
    local file command=("${@:4}")
    [[ ${#command[@]} != 0 ]] || command=("$project/build/replay" --headless)
    file=$(grep -l -- "$1" "$project"/shaders/* | tail -n 1)
    cp "$file" unedited
    sed -i "s|$1|$2|" "$file"
    expect 2 "${command[@]}"
    assert_match "shaders/${file##*/}" "$WORK/err"
    assert_match "$3" "$WORK/err"
    cp unedited "$file"
}

stops_after_edit 'uv, early' 'uv, in_set_up' 'replay: .*in_set_up'
stops_after_edit 'late, uv' 'in_frame, uv' 'replay: .*in_frame'
stops_after_edit 'float early;' 'float early; in vec4 unwritten; float missing(); float got = missing();' 'cannot'
if [[ $variant == *es ]]; then
    stops_after_edit 'in vec2 passed; /\* taken \*/' 'in vec2 other;\n#define passed other' 'in one pipeline'
else
    stops_after_edit 'MOV result' 'MOVE result' 'cannot assemble'
    stops_after_edit 'void main() { colour = vec4(passed' 'void other() { colour = vec4(passed' 'cannot link'
    stops_after_edit 'late, uv' 'in_frame, uv' 'replay: .*in_frame' frame2c profile "$project"

    # A project from before the marks cannot tell which failures are the program's own.
    jq 'del(.failures_marked)' "$project/manifest.json" >unmarked.json
    cp unmarked.json "$project/manifest.json"
    sed -i '/allow_failure/d' "$project"/src/*.c
    assert_replays "$project" "native/frame-$frame.png"
    stops_after_edit 'uv, early' 'uv, in_set_up' 'replay: .*in_set_up'
    stops_after_edit 'late, uv' 'in_frame, uv' 'replay: .*in_frame'
fi
