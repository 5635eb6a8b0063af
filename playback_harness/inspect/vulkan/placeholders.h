/* Binds pipelines that never run, at the start of each command buffer on a software renderer. When a query of pipeline
 * statistics begins, lavapipe 22 prepares every stage that has been given constants, and crashes if one of them has no
 * pipeline. */
#pragma once

/* Intercepts the commands that it follows, for a profile only. Call once, before the instance is made, and after
 * recordings_track(). */
void placeholders_track(void);
