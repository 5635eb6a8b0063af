#!/bin/bash
# Any word in a rule makes a trait or an attribute, so a misspelt one builds. It shows as one that no code names.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

names='\b([A-Z]+_)?(TRAIT|ATTRIBUTE)_[a-z][a-z0-9_]*'
grep -ohE "$names" "$BUILD"/common/model/*_model.h | sort -u >made
grep -rohE --include='*.[ch]' "$names" "$SOURCE"/{analysis,capture,cli,common,serializer} | sort -u >used
assert_match '^TRAIT_draws$' made
comm -23 made used >unused
assert_no_match . unused
