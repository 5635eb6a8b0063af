# shellcheck shell=bash
# Bash completion for frame2c. _frame2c_describe, which is made from frame2c's own tables, sets `commands` and, for one
# of them, the kind of its `operands` and the kind of argument that each option `takes`.

_frame2c_offer() {
    local how
    case $1 in
    folder) how=(-d) ;;
    file) how=(-f) ;;
    command) how=(-c) ;;
    pid) how=(-W "$(pgrep -u "$UID" -x frame2c)") ;;
    *'|'*) how=(-W "${1//|/ }") ;;
    *) return 0 ;;
    esac
    mapfile -t COMPREPLY < <(compgen "${how[@]}" -- "$2")
    [[ ${how[0]} == -W ]] || compopt -o filenames
}

_frame2c() {
    local commands='' operands='' word=${COMP_WORDS[COMP_CWORD]} pending='' ended='' i
    local -A takes=()
    _frame2c_describe "${COMP_WORDS[1]}"
    if ((COMP_CWORD == 1)); then
        _frame2c_offer "${commands// /|}" "$word"
        return
    fi

    # Bash makes three words of --option=value.
    for ((i = 2; i < COMP_CWORD; i++)); do
        if [[ -n $pending ]]; then
            [[ ${COMP_WORDS[i]} == = ]] || pending=''
        elif [[ -z $ended && ${COMP_WORDS[i]} == -- ]]; then
            ended=yes
        elif [[ -z $ended && ${COMP_WORDS[i]} == -* ]]; then
            pending=${takes[${COMP_WORDS[i]}]:-}
            pending=${pending#flag}
        elif [[ $operands == command ]]; then
            operands=file ended=yes
        fi
    done

    if [[ -n $pending ]]; then
        _frame2c_offer "$pending" "${word#=}"
    elif [[ -z $ended && $word == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "${!takes[*]}" -- "$word")
    else
        _frame2c_offer "$operands" "$word"
    fi
}

complete -F _frame2c frame2c
