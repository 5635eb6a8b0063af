# shellcheck shell=bash
# shellcheck source=tests/gl/state.sh
. "$SOURCE/tests/gl/state.sh"
