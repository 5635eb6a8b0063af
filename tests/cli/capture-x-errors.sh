#!/bin/bash
# Neither the HUD nor a capture touches the program's X error handler, or changes what it hears.
# shellcheck source=tests/kit/capturing.sh
. "$(dirname "$0")/../kit/capturing.sh"

start_x
"$PROGRAMS/x_errors" >native
assert_equal "$(grep -c 'error 3 of request 8' native)" 4
expect 0 frame2c capture --frame 2 -- "$PROGRAMS/x_errors"
diff native out
assert_projects x_errors-2
