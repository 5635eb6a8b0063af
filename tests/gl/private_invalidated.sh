# shellcheck shell=bash disable=SC2154
# shellcheck source=tests/gl/secrets.sh
. "${case_file%/*}/secrets.sh"
