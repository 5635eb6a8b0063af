#include "capture/gl/hud/panel.h"

#include "capture/gl/driver/get.h"

static GLint window_attribute(bool desktop, GLenum name)
{
    GLint value = 0;
    glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, desktop ? GL_BACK_LEFT : GL_BACK, name, &value);
    return value;
}

static GLenum colour_format(bool desktop)
{
    if (window_attribute(desktop, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT)
        return GL_RGBA16F;
    if (window_attribute(desktop, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE) > 8)
        return GL_RGB10_A2;
    return window_attribute(desktop, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB ? GL_SRGB8_ALPHA8 : GL_RGBA8;
}

GlPanelFormat gl_panel_window_format(bool desktop)
{
    return (GlPanelFormat){colour_format(desktop), gl_get_integer(GL_SAMPLES)};
}

/* The window is framebuffer 0; ours hold the area in their corner. */
static void copy(GLuint from, GLuint to, HudArea area)
{
    GLint x = (GLint)area.x, y = (GLint)area.y, width = (GLint)area.width, height = (GLint)area.height;
    GLint from_x = from ? 0 : x, from_y = from ? 0 : y, to_x = to ? 0 : x, to_y = to ? 0 : y;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(from_x, from_y, from_x + width, from_y + height, to_x, to_y, to_x + width, to_y + height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

bool gl_panel_create(GlPanel *panel, GlPanelFormat format)
{
    panel->format = format;
    glBindRenderbuffer(GL_RENDERBUFFER, panel->renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, format.samples, format.format, HUD_MOST_WIDTH, HUD_MOST_HEIGHT);
    glBindFramebuffer(GL_FRAMEBUFFER, panel->framebuffers[GL_PANEL_COVERED]);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, panel->renderbuffer);
    bool can_restore = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE &&
                       gl_get_integer(GL_SAMPLES) == format.samples;

    glBindTexture(GL_TEXTURE_2D, panel->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, format.format == GL_SRGB8_ALPHA8 ? GL_SRGB8_ALPHA8 : GL_RGBA8, HUD_MOST_WIDTH,
                 HUD_MOST_HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glBindFramebuffer(GL_FRAMEBUFFER, panel->framebuffers[GL_PANEL_PICTURE]);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, panel->texture, 0);

    /* Copies of no pixels, which are refused as the real ones would be: ES has more rules on formats and samples. */
    copy(0, panel->framebuffers[GL_PANEL_COVERED], (HudArea){0});
    copy(panel->framebuffers[GL_PANEL_COVERED], 0, (HudArea){0});
    copy(panel->framebuffers[GL_PANEL_PICTURE], 0, (HudArea){0});
    return can_restore && glGetError() == GL_NO_ERROR;
}

void gl_panel_show(const GlPanel *panel, HudArea area, HudRows rows, const uint32_t *pixels)
{
    glBindTexture(GL_TEXTURE_2D, panel->texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)rows.first, (GLsizei)area.width, (GLsizei)rows.count, GL_RGBA,
                    GL_UNSIGNED_BYTE, pixels + (size_t)rows.first * area.width);
    copy(0, panel->framebuffers[GL_PANEL_COVERED], area);
    copy(panel->framebuffers[GL_PANEL_PICTURE], 0, area);
}

static void put_back(GLuint covered, HudArea area, GLenum side)
{
    if (side != GL_BACK)
        glDrawBuffer(side);
    copy(covered, 0, area);
    if (side != GL_BACK)
        glDrawBuffer(GL_BACK);
}

void gl_panel_hide(const GlPanel *panel, HudArea area, GLenum side)
{
    put_back(panel->framebuffers[GL_PANEL_COVERED], area, side);
}

void gl_panel_hide_shared(const GlPanel *panel, HudArea area, GLenum side)
{
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, panel->renderbuffer);
    put_back(framebuffer, area, side);
    glDeleteFramebuffers(1, &framebuffer);
}
