/* Probes a draw at a pixel and catches its mesh, by making its call again just before the frame does: with a variant of
 * its shaders (programs.h), within a query, and with nothing written. */
#pragma once

/* Intercepts every command that runs shaders. Call once, before the instance is made. */
void repeats_track(void);
/* Follows readback_deliver(). */
void repeats_end_frame(void);
