#!/bin/bash
# A project holds exactly the elements that a command of an extension reads, where a rule gives their number.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

expect 0 frame2c capture -o frames --no-hud --frame 1 -- "$PROGRAMS/gl_lengths"
assert_warnings frames/gl_lengths-1
tr -d ' \n' <frames/gl_lengths-1/src/frame.c | sed 's/,}/}/g; s/;/;\n/g' >calls
assert_match 'glWindowRectanglesEXT.*\{1,2,3,4,5,6,7,8\}' calls
assert_match 'glScissorExclusiveArrayvNV.*\{1,2,3,4\}' calls
assert_match 'glFramebufferSampleLocationsfvARB.*\{0.25f,0.5f,0.75f,0.125f\}' calls
assert_match 'glCombinerParameterivNV.*\{1,2,3,4\}' calls
assert_match 'glTexBumpParameterivATI.*\{1,2,3,4\}' calls
assert_match 'glColorTable.*\{1,2,3,4,5,6,7,8,9,10,11,12\}' calls
assert_match 'glColorSubTable.*\{1,2,3,4,5,6\}' calls
assert_match 'glSeparableFilter2D.*\{1,2,3,4,5,6,7,8,9\}.*\{1,2,3\}' calls
