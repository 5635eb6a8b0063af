# shellcheck shell=bash disable=SC2154
# The program never finds the HUD in its window.

mkdir hud
KIT_OUTPUT=$PWD/hud expect 0 frame2c capture -o hud -- "$program" "$variant"
diff native/stdout "$WORK/out" >&2 || fail "the program reads other pixels under the HUD"
! cmp -s native/frame-3.png hud/frame-3.png || fail "there was no HUD"
