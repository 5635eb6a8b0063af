# shellcheck shell=bash disable=SC2154
# Nor does the HUD change the size at which a frame is drawn, or blank it.

mkdir hud
KIT_OUTPUT=$PWD/hud expect 0 frame2c capture -o hud -- "$program" "$variant"
for number in 3 4; do
    assert_same_picture "native/frame-$number.png" "hud/frame-$number.png" 4 4 200 100
done
