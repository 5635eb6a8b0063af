/* Names are used again among contexts that share, and no binding that the frame uses can hold a deleted object: the
 * context deleted it itself, or binds anew first, or the feedback object is younger. And the deleted buffer of a draw's
 * counts can be read where it is bound, as can a deleted texture, which is also told from a new one of its name. So
 * there is no warning. */
#include "tests/kit/gl_tiles.h"

enum { OWN = 40, REBOUND, REPLACED, DELETED, RENEWED };

static GLuint painter, of_unit, feedbacks[2];

static void make(GLuint name, unsigned seed)
{
    glActiveTexture(GL_TEXTURE0 + name - OWN);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(64, seed));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferData(GL_ARRAY_BUFFER, 16, kit_bytes(16, seed), GL_STATIC_DRAW);
}

static void replace(GLuint name, unsigned seed)
{
    glDeleteTextures(1, &name);
    glDeleteBuffers(1, &name);
    make(name, seed);
}

static void setup(void)
{
    KitContext other = kit_context_create(kit.context);
    painter = kit_painter("layout(binding = 0) uniform sampler2D own;\nlayout(binding = 1) uniform sampler2D rebound;",
                          "mix(texture(own, uv).rgb, texture(rebound, uv).rgb, uv.x), 1.0");
    glGenTransformFeedbacks(1, &feedbacks[0]);
    make(OWN, 1);
    replace(OWN, 2);
    glGenTransformFeedbacks(1, &feedbacks[1]);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedbacks[1]);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, OWN);
    of_unit = kit_painter("uniform sampler2D image;", "texture(image, uv).rgb, 1.0");
    for (GLuint name = REPLACED; name <= RENEWED; name++)
        make(name, name);
    make(REBOUND, 3);
    GLuint counts = kit_buffer(GL_DRAW_INDIRECT_BUFFER, 16, (GLuint[]){3, 1, 0, 0});
    kit_make_current(kit.window, other);
    replace(REBOUND, 4);
    replace(REPLACED, 5);
    replace(RENEWED, 6);
    glDeleteTextures(1, (GLuint[]){DELETED});
    glDeleteBuffers(1, &counts);
    kit_make_current(kit.window, kit.context);
    glBindTextureUnit(RENEWED - OWN, RENEWED);
}

static void draw(int frame)
{
    if (frame == 3)
        glBindTexture(GL_TEXTURE_2D, REBOUND);
    kit_tiles_begin();
    kit_paint(painter);
    kit_tile();
    glDrawArraysIndirect(GL_TRIANGLES, NULL);
    for (GLint unit = REPLACED - OWN; unit <= RENEWED - OWN; unit++) {
        glProgramUniform1i(of_unit, glGetUniformLocation(of_unit, "image"), unit);
        kit_paint(of_unit);
    }
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
