# shellcheck shell=bash disable=SC2154
# For the private_* cases, which fill what must not be in a project with runs of one capital letter, not F.
find "$project" -name '*.zst' -exec zstd -qdc {} + >blobs
[[ -s blobs ]] || fail "the project has no blobs to search"
found=$(LC_ALL=C grep -rahoE '([A-EG-Z])\1{7}' blobs "$project/src" "$project/manifest.json" | sort -u | xargs || true)
[[ -z $found ]] || fail "the project holds $found"
