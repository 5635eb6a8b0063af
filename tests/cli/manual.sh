#!/bin/bash
# The man page and the completion say what --help says.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

expect 0 env MANWIDTH=200 man --warnings --no-hyphenation -l "$BUILD/cli/manual/frame2c.1"
[[ ! -s err ]] || fail "the man page has faults" err
mv out page

# shellcheck source=/dev/null
. "$BUILD/cli/manual/frame2c.bash"

# offered WORD...: what Tab offers for the last word. compopt works only under readline.
offered() {
    COMP_WORDS=(frame2c "$@") COMP_CWORD=$# COMPREPLY=()
    _frame2c 2>/dev/null || true
    echo "${COMPREPLY[*]}"
}

commands=$(frame2c --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
assert_match '^capture$' - <<<"$commands"
for command in $commands; do
    assert_match "^ +frame2c $command( |$)" page
    assert_match "(^| )$command( |$)" - <<<"$(offered "${command:0:2}")"
    for option in $(frame2c "$command" --help | sed -n '/Options:/,/^$/s/^  \(-., \)\?\(--[a-z-]*\).*/\2/p'); do
        assert_match " $option( |$)" page
        assert_match "(^| )$option( |$)" - <<<"$(offered "$command" --)"
    done
done

assert_match '^ +FRAME2C_PROJECT, FRAME2C_REPLAY$' page

mkdir "a project"
touch "a file"
assert_equal "$(offered verify a)" "a project"
assert_equal "$(offered capture -o a)" "a project"
assert_equal "$(offered capture --timeline 'a f')" "a file"
assert_equal "$(offered capture --api v)" vulkan
assert_equal "$(offered capture --api = v)" vulkan
assert_equal "$(offered capture --frame '')" ""
assert_match '(^| )printf( |$)' - <<<"$(offered capture --frame 3 -- print)"
assert_equal "$(offered capture -- true --no-h)" ""
