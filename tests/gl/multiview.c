/* One draw fills two layers of a texture that was attached before the frame, and blends with what they held. */
// variants: egl+es
// expect: glFramebufferTextureMultiviewOVR\(.*, 0, 1, 2\)
#include "tests/kit/gl_tiles.h"

enum { SIDE = 8, LAYERS = 3 };

static GLuint views, show, framebuffer;

static void setup(void)
{
    kit_require("GL_OVR_multiview2");
    views = kit_program("#version 300 es\n#extension GL_OVR_multiview2 : require\n"
                        "layout(num_views = 2) in;\nout float view;\n"
                        "void main() {\n"
                        "    view = float(gl_ViewID_OVR);\n"
                        "    gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1);\n"
                        "}\n",
                        "#version 300 es\nprecision highp float;\nin float view;\nout vec4 colour;\n"
                        "void main() { colour = vec4(view, 1.0 - view, 0.5, 0.25); }\n");
    show = kit_painter("uniform highp sampler2DArray layers;\n", "texture(layers, vec3(uv, floor(uv.x * 3.0)))");
    GLuint texture = kit_new_texture(GL_TEXTURE_2D_ARRAY);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, SIDE, SIDE, LAYERS, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 kit_bytes((size_t)SIDE * SIDE * LAYERS * 4, 1));
    framebuffer = kit_framebuffer(0);
    glFramebufferTextureMultiviewOVR(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, 1, 2);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

static void draw(int frame)
{
    (void)frame;
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, SIDE, SIDE);
    glEnable(GL_BLEND);
    glUseProgram(views);
    kit_draw_cover();
    glDisable(GL_BLEND);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    kit_tiles_begin();
    kit_paint(show);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
