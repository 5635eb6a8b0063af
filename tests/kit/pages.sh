# shellcheck shell=bash
# A browser is slow to start, so a test gathers its steps, and the answers that it wants, for one launch.

steps=() questions=() answers=()

# act STEP...: steps of browser.c, which print nothing.
act() {
    steps+=("$@")
}

# want EXPRESSION PATTERN: its value, on one line, must match as in `case`.
want() {
    steps+=(js "\`\${$1}\`.replace(/\\s+/g, ' ').trim()")
    questions+=("${BASH_SOURCE[1]##*/}:${BASH_LINENO[0]}: $1") answers+=("$2")
}

# text SELECTOR: an expression for the texts of all that matches, parted by bars.
text() {
    echo "[...document.querySelectorAll('$1')].map(one => one.textContent).join('|')"
}

# take_steps [OPTION...] PAGE: launches the browser, checks every answer, and forgets the steps.
take_steps() {
    local got i wrong=0
    expect 0 browser "$@" "${steps[@]}"
    mapfile -t got <"$WORK/out"
    for i in "${!answers[@]}"; do
        # shellcheck disable=SC2053
        [[ ${got[i]} != ${answers[i]} ]] || continue
        printf "%s\n    got '%s'\n    not '%s'\n" "${questions[i]}" "${got[i]:0:600}" "${answers[i]}" >&2
        wrong=$((wrong + 1))
    done
    [[ $wrong == 0 ]] || fail "$wrong of ${#answers[@]} answers are wrong in ${BROWSER:-chromium}"
    steps=() questions=() answers=()
}
