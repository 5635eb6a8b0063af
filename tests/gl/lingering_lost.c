/* A buffer is deleted while its transform feedback object is not the bound one, which does not unbind it. A new one
 * then takes its name. Or a view that a unit has is deleted elsewhere, among too many to remember. The capture says so.
 */
// variants: glx glx+views
// warnings: deleted-object
// picture: differs
#include "tests/kit/gl_tiles.h"

enum { NAME = 40, VIEWS = 1100 };

static GLuint painter, feedback;

static void make_buffer(unsigned seed)
{
    glBindBuffer(GL_COPY_WRITE_BUFFER, NAME);
    glBufferData(GL_COPY_WRITE_BUFFER, 16, kit_bytes(16, seed), GL_STATIC_DRAW);
    glBindBuffer(GL_COPY_WRITE_BUFFER, 0);
}

static void lose_view(void)
{
    painter = kit_painter("uniform sampler2D image;", "uv, texture(image, uv).r, 1.0");
    GLuint origin = kit_texture(4, 4, 1), views[VIEWS];
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(64, 1));
    glGenTextures(VIEWS, views);
    for (int i = 0; i < VIEWS; i++)
        glTextureView(views[i], GL_TEXTURE_2D, origin, GL_RGBA8, 0, 1, 0, 1);
    glBindTexture(GL_TEXTURE_2D, views[0]);
    kit_make_current(kit.window, kit_context_create(kit.context));
    for (int i = 0; i < VIEWS; i++)
        glDeleteTextures(1, &views[i]);
    kit_make_current(kit.window, kit.context);
}

static void setup(void)
{
    if (kit_variant("views")) {
        lose_view();
        return;
    }
    painter = kit_painter("", "uv, 0.5, 1.0");
    make_buffer(1);
    glGenTransformFeedbacks(1, &feedback);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, NAME);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
    glDeleteBuffers(1, (GLuint[]){NAME});
    make_buffer(2);
}

static void draw(int frame)
{
    (void)frame;
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
    kit_tiles_begin();
    kit_paint(painter);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
