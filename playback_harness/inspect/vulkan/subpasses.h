/* Makes each subpass of a multisampled render pass a pass of its own, for an option that looks. Otherwise a pass that
 * is begun again (passes.h) would repeat its earlier subpasses' resolves, over what has been drawn there since. */
#pragma once

/* Intercepts the commands that it follows. Call once, before the instance is made, and after passes_track() and
 * programs_track(), which then see only the parts. */
void subpasses_track(void);
