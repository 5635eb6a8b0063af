/* Tells inspect/targets.h of what writes textures, other than events in their targets. */
#pragma once

#include "gl/driver.h"

/* Intercepts the commands that do. Call once. */
void harness_uploads_track(void);
/* An event writes this texture: in more than its targets, or else only there. Its views change with it. */
void harness_uploads_note_event(GLuint texture, bool beyond_targets);
