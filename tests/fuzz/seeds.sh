#!/bin/bash
# seeds.sh FOLDER PROGRAM...: fills FOLDER/spool and FOLDER/blob with real ones, from a frame of each program.
seeds=$(realpath "$1")
mapfile -t programs < <(realpath "${@:2}")
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

start_x
for program in "${programs[@]}"; do
    # frame2c removes a spool once it has read it, so it is held still until the spool has been split.
    # shellcheck disable=SC2016
    frame2c capture --no-hud --frame 3 -- sh -c \
        'kill -STOP $PPID; "$1"; find frames -name "*.spool" -exec "$2" "$3" {} +; kill -CONT $PPID' \
        sh "$program" "$BUILD/tests/fuzz/split" "$seeds/spool" >/dev/null 2>&1 || true
done
find frames -name '*.zst' -size -16k -exec cp -t "$seeds/blob" --backup=numbered {} +
