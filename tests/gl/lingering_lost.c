/* A buffer is deleted where that does not unbind it: by another context, or while its transform feedback object is
 * not the bound one. A new one then takes its name. The capture says so. */
// variants: glx+uniforms glx+indirect glx+feedback
// warnings: deleted-object
// picture: differs
#include "tests/kit/gl_tiles.h"

enum { NAME = 40 };

static GLuint painter, feedback;

static void make_buffer(const void *bytes)
{
    glBindBuffer(GL_COPY_WRITE_BUFFER, NAME);
    glBufferData(GL_COPY_WRITE_BUFFER, 16, bytes, GL_STATIC_DRAW);
    glBindBuffer(GL_COPY_WRITE_BUFFER, 0);
}

static void setup(void)
{
    KitContext other = kit_variant("feedback") ? kit.context : kit_context_create(kit.context);
    painter = kit_painter("uniform Block { uint word; };",
                          kit_variant("uniforms") ? "unpackUnorm4x8(word).rgb, 1.0" : "uv, 0.5, 1.0");
    make_buffer(kit_variant("indirect") ? (const void *)(GLuint[]){3, 1, 0, 0} : kit_bytes(16, 1));
    if (kit_variant("indirect"))
        glBindBuffer(GL_DRAW_INDIRECT_BUFFER, NAME);
    else if (kit_variant("uniforms"))
        glBindBufferBase(GL_UNIFORM_BUFFER, 0, NAME);
    else {
        glGenTransformFeedbacks(1, &feedback);
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, NAME);
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
    }

    kit_make_current(kit.window, other);
    glDeleteBuffers(1, (GLuint[]){NAME});
    make_buffer((GLuint[]){2, 1, 0, 0});
    kit_make_current(kit.window, kit.context);
}

static void draw(int frame)
{
    (void)frame;
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
    kit_tiles_begin();
    kit_paint(painter);
    if (!kit_variant("indirect"))
        return;
    kit_tile();
    glDrawArraysIndirect(GL_TRIANGLES, NULL);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
