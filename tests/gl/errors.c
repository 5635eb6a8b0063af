/* The program sees its own errors and debug messages, and none of the hook's; a call that failed changes nothing.
 * The warning is for the upload whose type is no type, so that nobody can tell how much it reads. */
// variants: glx+compat egl+es
// warnings: inexact-call
#include "tests/kit/gl_tiles.h"

#include <stdio.h>

static GLuint texture, other, buffer;

static void GLAPIENTRY report(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                              const GLchar *text, const void *user)
{
    (void)id;
    printf("%s: %#x %#x %#x %.*s\n", (const char *)user, source, type, severity, length, text);
}

static void setup(void)
{
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageControl(GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_FALSE);
    glDebugMessageCallback(report, "callback");
    texture = kit_texture(4, 4, 1);
    other = kit_new_texture(GL_TEXTURE_3D);
    buffer = kit_pattern_buffer(GL_UNIFORM_BUFFER, KIT_SHOWN_BYTES, 2);
}

static void print_errors(const char *when)
{
    for (GLenum error; (error = glGetError()) != GL_NO_ERROR;)
        printf("%s: error %#x\n", when, error);
    GLint logged;
    glGetIntegerv(GL_DEBUG_LOGGED_MESSAGES, &logged);
    printf("%s: %d messages in the log\n", when, logged);
}

static void fail_in_many_ways(void)
{
    void *unreadable = (char *)kit_guarded_copy("", 1) + 1;
    glBindTexture(GL_TEXTURE_2D, other);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, -1, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, unreadable);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RGBA, GL_TRIANGLES, unreadable);
    glBufferSubData(GL_UNIFORM_BUFFER, 0, -4, unreadable);
    glUniform4fv(0, -1, unreadable);
    glDeleteTextures(-1, unreadable);
    glDrawArrays(GL_TRIANGLES, 0, -3);
    glUseProgram(12345);
    KIT_CHECK(!glMapBufferRange(GL_UNIFORM_BUFFER, 0, 2 * KIT_SHOWN_BYTES, GL_MAP_WRITE_BIT));
}

static void draw(int frame)
{
    printf("frame %d\n", frame);
    kit_tiles_begin();
    kit_show_buffer(buffer);
    kit_show_texture(texture);
    print_errors("from before the swap");

    fail_in_many_ways();
    /* The failed bind has left the first texture bound. */
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, frame % 4, 4, 1, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(16, 10 + frame));
    kit_tile();
    kit_draw_cover();
    print_errors("from the frame");
    glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, 1, GL_DEBUG_SEVERITY_HIGH, -1, "a marker");

    if (frame % 2)
        glEnable(GL_TRIANGLES);
    else
        glLineWidth(-1);
}

KIT_TILED_CASE(.debug = true, .leaves_error = true, .setup = setup, .draw = draw)
