/* Lets a shader read a uniform or storage block where this driver cannot take the buffer as the program bound it: the
 * block's members lie elsewhere (layouts.h), or the range begins at an offset that is not aligned enough.
 *
 * The frame's buffers stay as the program had them. For each event, such a range is copied to a buffer of the harness's
 * own, which is bound in its place; what a shader changes there is copied back afterwards. That is slow, and right
 * however the buffer got its contents. A driver that needs none of it pays nothing. */
#pragma once

/* Call when a context has first been made current. */
void harness_blocks_check_alignments(void);
