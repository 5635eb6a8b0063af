# shellcheck shell=bash disable=SC2154
find "$project" -name '*.zst' -exec zstd -qdc {} + | od -An -v -tx1 | tr -d ' \n' >stored
assert_no_match 'cdcdcdcdcdcdcdcd' stored
