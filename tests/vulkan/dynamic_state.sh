# shellcheck shell=bash disable=SC2154
# Its push constants are for every stage, though it has no compute pipeline. A profile must survive that.
expect 0 env -u DISPLAY "$project/build/replay" --profile --loop 1
