# shellcheck shell=bash
# shellcheck source=tests/gl/hidden_extensions.sh
. "$SOURCE/tests/gl/hidden_extensions.sh"
