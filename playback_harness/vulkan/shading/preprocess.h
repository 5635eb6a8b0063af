/* Gives each execution of generated commands that names no preprocess buffer one of the size that this device asks for.
 * It is used again once its command buffer has been begun again. */
#pragma once

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void preprocess_track(void);
