/* Where a format with depth stands in for VK_FORMAT_S8_UINT (depth_formats.h), keeps that depth from mattering: it
 * follows the stencil through barriers and render passes, and is never tested. */
#pragma once

/* Intercepts the commands that it follows. Call once, after depth_formats_track(). */
void stencil_format_track(void);
