# shellcheck shell=bash
# A small deferred renderer's frame, on both APIs, for the tests of the report. Its images are 96x64. Its events:
#
#   1   clears the depth and stencil of "far". Vulkan's pass has cleared "albedo" and the float image "glow" to dark
#       blue; OpenGL never clears them
#   2   draws the floor into all four, from 24,40 and 72,40 to a corner behind the eye
#   3   the kart, with corners at 24,48, 72,48 and 48,16: its texture is "paint", its glow 11.625, 8, 5.625, its stencil 11
#   4   the wall, from 48,16 and 48,48 to 96,32, behind the kart
#   5   fills "lit" from "glow"
#   6   draws the sign, over the kart at 46,28: its glow is 3, 0, 0
#   7   blits "lit" to "half", upside down and at half the size
#   8   fills the window from "half"
#
# "paint" is 16x16, with two levels. On OpenGL it is luminance and alpha; events 2 and 4 sample "poster", which is 8x8 and
# then 4x4; and an upload puts 1, 2, 3, 4 at 0,0 of "lit" before event 7.

# capture_deferred API: makes the project API/.
capture_deferred() {
    local program=$PROGRAMS/deferred
    [[ $1 == gl ]] || program=$PROGRAMS/$1_deferred
    expect 0 frame2c capture --no-hud --frame 3 -o "frames-$1" -- "$program"
    mv "frames-$1"/*-3 "$1"
}

# image_prefix API: what its images' variables begin with.
image_prefix() {
    [[ $1 == gl ]] && echo tex_ || echo img_
}
