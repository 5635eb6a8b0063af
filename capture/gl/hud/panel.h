/* The HUD's OpenGL objects, and the copies between them and the window. These work in the current context, whose state
 * must be as a new one's in all that bears on them. They change the bindings of framebuffers, of the renderbuffer and
 * of the 2D texture. */
#pragma once

#include "capture/core/hud.h"
#include "capture/gl/driver/driver.h"

/* What it takes to hold each of a window's values exactly. */
typedef struct GlPanelFormat {
    GLenum format;
    GLint samples;
} GlPanelFormat;

enum { GL_PANEL_PICTURE, GL_PANEL_COVERED };

typedef struct GlPanel {
    GLuint texture, renderbuffer, framebuffers[2];
    GlPanelFormat format;
} GlPanel;

/* Of the window, which must be the draw framebuffer. */
GlPanelFormat gl_panel_window_format(bool desktop);
/* Makes objects of the panel's names. False if the HUD cannot be drawn, or what it covers not be put back. */
bool gl_panel_create(GlPanel *panel, GlPanelFormat format);
/* Takes these rows of the picture, keeps what the area holds, and draws over it. */
void gl_panel_show(const GlPanel *panel, HudArea area, HudRows rows, const uint32_t *pixels);
/* `side` is GL_BACK or GL_FRONT. */
void gl_panel_hide(const GlPanel *panel, HudArea area, GLenum side);
/* The same in a context that shares with the panel's, and so lacks its framebuffers. */
void gl_panel_hide_shared(const GlPanel *panel, HudArea area, GLenum side);
