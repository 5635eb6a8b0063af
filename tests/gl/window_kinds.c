/* All that tells a window from a framebuffer object, on the windows that some drivers have no pbuffer for: which way up
 * it is drawn, its buffers' names, reads from its samples, and calls that it refuses. */
// variants: egl+compat+msaa egl+compat+opaque egl+core+depthless egl+core+msaa+opaque
// variants: egl+es+msaa egl+es+srgb egl+es+srgb+msaa+opaque
// display: needed
#include "tests/kit/gl_tiles.h"

#include <string.h>

static GLuint slanted, textured, texture, pixels, deep, copier, magnifier;
static KitWindow other_window;

static void setup(void)
{
    other_window = kit_window_create(16, 16);
    /* Edges through the centres of pixels, and derivatives, are what a flip changes. */
    slanted = kit_program(
        "uniform float turn;\n"
        "out vec2 at;\n"
        "void main() {\n"
        "    at = vec2[](vec2(-0.75, -0.5), vec2(0.75, -0.5), vec2(turn, 0.8))[gl_VertexID];\n"
        "    gl_Position = vec4(at + vec2(0.0, 1.0 / 64.0), 0.0, 1.0);\n"
        "}\n",
        "in vec2 at;\nout vec4 colour;\n"
        "void main() { colour = vec4(gl_FragCoord.y / 64.0, dFdy(at.y * at.y) * 9.0 + 0.5, gl_FrontFacing, 1); }\n");
    textured = kit_program(NULL, "in vec2 uv;\nuniform sampler2D image;\nout vec4 colour;\n"
                                 "void main() { colour = texture(image, uv).gbra; }\n");
    texture = kit_texture(32, 32, 1);
    if (kit.options.srgb)
        glTexImage2D(GL_TEXTURE_2D, 0, kit.options.no_alpha ? GL_SRGB8 : GL_SRGB8_ALPHA8, 32, 32, 0,
                     kit.options.no_alpha ? GL_RGB : GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes((size_t)4 * 32 * 32, 3));
    else if (kit.options.no_alpha)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 32, 32, 0, GL_RGB, GL_UNSIGNED_BYTE, kit_bytes((size_t)3 * 32 * 32, 3));
    pixels = kit_buffer(GL_PIXEL_PACK_BUFFER, 64, kit_bytes(64, 2));
    if (kit.options.profile != KIT_COMPAT)
        return;
    /* A display list copies the samples' average into a texture of more bits than the window has. */
    magnifier = kit_painter("uniform sampler2D image;", "fract(texture(image, uv).rgb * 61.0), 1.0");
    deep = kit_new_texture(GL_TEXTURE_2D);
    copier = glGenLists(1);
    glNewList(copier, GL_COMPILE);
    glBindTexture(GL_TEXTURE_2D, deep);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 24, 12, 32, 32, 0);
    glEndList();
    glBindTexture(GL_TEXTURE_2D, texture);
}

static void draw_slanted(float turn)
{
    glUseProgram(slanted);
    glUniform1f(glGetUniformLocation(slanted, "turn"), turn);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void call_what_a_window_refuses(void)
{
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
    KIT_CHECK(glGetError() != GL_NO_ERROR);
    glDrawBuffers(2, (GLenum[]){GL_NONE, GL_COLOR_ATTACHMENT1});
    KIT_CHECK(glGetError() != GL_NO_ERROR);
    glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, GL_FALSE);
    KIT_CHECK(glGetError() != GL_NO_ERROR);
    if (kit.options.profile != KIT_COMPAT)
        return;
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glDrawBuffer(GL_COLOR_ATTACHMENT1);
    glPushAttrib(GL_COLOR_BUFFER_BIT);
    glDeleteFramebuffers(1, &framebuffer);
    glPopAttrib();

    /* The reverse: this clear must not reach the texture. */
    glPushAttrib(GL_COLOR_BUFFER_BIT);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glDrawBuffer(GL_NONE);
    glPopAttrib();
    glClear(GL_COLOR_BUFFER_BIT);
    glDeleteFramebuffers(1, &framebuffer);
    glGetError();
}

static void draw(int frame)
{
    bool desktop = kit.options.profile != KIT_ES;
    GLenum back = desktop ? GL_BACK_LEFT : GL_BACK;
    glViewport(0, 0, KIT_WIDTH, KIT_HEIGHT);
    glClearColor(0.1F * (float)frame, 0.3F, 0.4F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    if (desktop) {
        glDrawBuffer(GL_BACK);
        glEnable(GL_FRAMEBUFFER_SRGB);
        glClearNamedFramebufferfv(0, GL_COLOR, 0, (GLfloat[]){0.5F, 0.1F * (float)frame, 0.2F, 1});
        glDisable(GL_FRAMEBUFFER_SRGB);
    }

    /* To delete the bound framebuffer object binds the window. */
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glDeleteFramebuffers(1, &framebuffer);
    glDrawBuffers(1, &(GLenum){GL_NONE});
    draw_slanted(-0.9F);
    /* The draw buffer belongs to the context, and not to the window. */
    kit_make_current(other_window, kit.context);
    glDrawBuffers(1, &back);
    kit_make_current(kit.window, kit.context);
    glReadBuffer(GL_BACK);
    call_what_a_window_refuses();
    draw_slanted(0.1F * (float)frame);

    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 24, 20, 24, 24);
    if (!kit.options.no_alpha) {
        glReadPixels(28, 28, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, pixels);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 26, 26, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    }
    if (kit.options.profile == KIT_COMPAT) {
        /* With a scale, Mesa 22 copies garbage from several samples. */
        glPixelTransferf(GL_RED_SCALE, strstr((const char *)glGetString(GL_VERSION), "Mesa 22.") ? 1 : 0.5F);
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 24, 24, 28, 24, 8);
        glPixelTransferf(GL_RED_SCALE, 1);
        glUseProgram(0);
        glWindowPos2i(64, 36);
        glPixelZoom(2, 1);
        glCopyPixels(36, 20, 14, 24, GL_COLOR);
        glCallList(copier);
        glViewport(0, 0, 32, 32);
        glUseProgram(magnifier);
        kit_draw_cover();
        glBindTexture(GL_TEXTURE_2D, texture);
    }
    glViewport(0, 32, 32, 32);
    glUseProgram(textured);
    kit_draw_cover();
}

int main(int argc, char **argv)
{
    bool depthless = argc > 1 && strstr(argv[1], "depthless");
    return kit_gl_main(argc, argv, (KitCase){.no_depth = depthless, .setup = setup, .draw = draw});
}
