#!/bin/bash
# The manual lists each warning code once, and its links lead somewhere.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

sed -nE 's/^ +CODE\([A-Z_]+, "([a-z-]+)"\).*/\1/p' "$SOURCE/common/wire/warnings.h" | sort >given
# shellcheck disable=SC2016
sed -n 's/^| `\([a-z-]*\)` |.*/\1/p' "$SOURCE/docs/warnings.md" | sort >listed
assert_match unsupported-call given
diff given listed >&2 || fail "the codes in the source (<) are not those of docs/warnings.md (>)"

for page in "$SOURCE/README.md" "$SOURCE"/docs/*.md; do
    while read -r target; do
        assert_exists "${page%/*}/$target"
    done < <(grep -oE '\]\([a-zA-Z0-9_./-]+[)#]' "$page" | sed 's/^](//; s/.$//')
done
