/* Commands whose effect the snapshot cannot read back: the unsupported ones, and those of extensions that it does not
 * know. Every command's first call passes through its hook, so noting which have been called costs nothing. */
#pragma once

#include <stdint.h>

void gl_blind_spots_note(uint32_t command);
/* Warns of those that the program has called so far. */
void gl_blind_spots_report(void);
