/* glXUseXFont makes display lists inside the driver, where no hook sees their calls. So the glyphs are drawn again, by
 * the X server, and logged as the glBitmap calls that the GLX specification says each list holds. */
#pragma once

/* Put these around the driver's call. */
void gl_x_font_before(void);
void gl_x_font_after(unsigned long font, int first, int count, int base);
