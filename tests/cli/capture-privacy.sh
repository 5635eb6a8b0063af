#!/bin/bash
# Another user cannot trigger a capture, and a project tells nothing of the machine or its user.
# shellcheck source=tests/kit/capturing.sh
. "$(dirname "$0")/../kit/capturing.sh"

export HOME=$WORK/home-of-somebody SECRET_NAME=secret-value
mkdir "$HOME"
cp "$PROGRAMS/scene" "$HOME"
begin_capture --frame 3 -- "$HOME/scene" pbuffer --token=secret-argument
assert_equal "$(stat -c %a frames/.frame2c-run-*)" 700
if [[ $UID == 0 ]]; then
    cp "$BUILD/cli/frame2c" .
    chmod 755 .
    assert_refused 2 "is another user's" setpriv --reuid 65534 --regid 65534 --clear-groups ./frame2c trigger "$capture"
fi
await_frames 5
end_capture 0
assert_projects scene-3

find frames/scene-3 -name '*.zst' -exec zstd -qdc {} + >blobs
assert_no_match "secret-|SECRET_NAME|home-of-somebody|$WORK|$BUILD|LD_PRELOAD" frames/scene-3 blobs
host=$(uname -n)
((${#host} < 6)) || assert_no_match "\\b$host\\b" frames/scene-3 blobs
