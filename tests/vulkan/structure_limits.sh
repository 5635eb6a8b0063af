# shellcheck shell=bash disable=SC2154
assert_match 'left empty: it was deserialized' "$project/manifest.json"
assert_match 'left empty: if it was built, that was through a handle' "$project/manifest.json"
