# shellcheck shell=bash disable=SC2154
assert_match 1999999001 "$project/manifest.json"
