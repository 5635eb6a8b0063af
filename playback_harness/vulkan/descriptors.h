/* Descriptor sets. Each has a pool to itself, so none runs out on a driver that counts otherwise than the program's. */
#pragma once

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void descriptors_track(void);
