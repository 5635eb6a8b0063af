/* Images that are drawn at start-up and then only read, of the kinds that no call simply hands back. */
// variants: glx+core egl+es
#include "tests/kit/gl_tiles.h"

enum { SAMPLES = 4 };

static GLuint wedge, flat, plain_target, sampled_target, resolved, probe, stencil_only;
static GLuint samples, layered_samples, sampled_depth, depth_stencil, float_depth, gappy, integers;
static GLuint sample_painter, layer_painter, depth_painter, stencil_painter, level_painter, integer_painter;

static GLuint attach_renderbuffer(GLenum point, GLenum format, GLsizei sample_count)
{
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, sample_count, format, KIT_TILE, KIT_TILE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, renderbuffer);
    return renderbuffer;
}

static GLuint attach_texture(GLenum point, GLenum format, GLsizei sample_count)
{
    GLenum target = sample_count ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    GLuint texture = kit_new_texture(target);
    if (sample_count)
        glTexStorage2DMultisample(target, sample_count, format, KIT_TILE, KIT_TILE, GL_TRUE);
    else
        glTexStorage2D(target, 1, format, KIT_TILE, KIT_TILE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, point, target, texture, 0);
    return texture;
}

/* Slanted edges, so that the samples of a pixel differ in colour, depth and stencil. */
static void fill(void)
{
    KIT_CHECK(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE);
    glViewport(0, 0, KIT_TILE, KIT_TILE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glUseProgram(wedge);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_ALWAYS, 0xa5, 0xff);
    glStencilOp(GL_KEEP, GL_INCR, GL_REPLACE);
    glDrawArrays(GL_TRIANGLES, 0, 9);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
}

static GLuint filled_renderbuffers(GLenum depth_point, GLenum depth_format, GLsizei sample_count)
{
    GLuint framebuffer = kit_framebuffer(0);
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, sample_count);
    attach_renderbuffer(depth_point, depth_format, sample_count);
    fill();
    return framebuffer;
}

static void fill_textures(void)
{
    kit_framebuffer(0);
    samples = attach_texture(GL_COLOR_ATTACHMENT0, GL_RGBA16F, SAMPLES);
    sampled_depth = attach_texture(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, SAMPLES);
    fill();
    kit_framebuffer(0);
    layered_samples = kit_new_texture(GL_TEXTURE_2D_MULTISAMPLE_ARRAY);
    glTexStorage3DMultisample(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, SAMPLES, GL_RGBA8, KIT_TILE, KIT_TILE, 2, GL_TRUE);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, layered_samples, 0, 1);
    fill();
    kit_framebuffer(0);
    depth_stencil = attach_texture(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 0);
    fill();
    float_depth = attach_texture(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH32F_STENCIL8, 0);
    fill();
    kit_framebuffer(0);
    integers = attach_texture(GL_COLOR_ATTACHMENT0, GL_RG16I, SAMPLES);
    glClearBufferiv(GL_COLOR, 0, (GLint[]){-12345, 321, 0, 0});

    /* No level 0, none at 3, and one at 4 that fits no chain. */
    gappy = kit_new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(256, 1));
    glTexImage2D(GL_TEXTURE_2D, 2, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(64, 2));
    glTexImage2D(GL_TEXTURE_2D, 4, GL_RGB8, 5, 3, 0, GL_RGB, GL_UNSIGNED_BYTE, kit_bytes(64, 3));
}

static void setup(void)
{
    wedge = kit_program("out vec4 tint;\n"
                        "void main() {\n"
                        "    float angle = float(gl_VertexID) * 2.3;\n"
                        "    tint = 0.5 + 0.5 * sin(angle * vec4(1.0, 2.0, 3.0, 4.0));\n"
                        "    gl_Position = vec4(1.3 * cos(angle), 1.3 * sin(angle), 0.9 * sin(angle * 5.0), 1.0);\n"
                        "}\n",
                        "in vec4 tint;\nout vec4 colour;\nvoid main() { colour = tint; }\n");
    flat = kit_painter("", "uv, 1.0, 1.0");
    sample_painter = kit_painter("uniform highp sampler2DMS image;\n"
                                 "vec4 at(vec2 uv, int index) { return texelFetch(image, ivec2(uv * 16.0), index); }",
                                 "fract(at(uv, 0) * 3.0 + at(uv, 1) * 5.0 + at(uv, 2) * 7.0 + at(uv, 3) * 11.0)");
    layer_painter = kit_painter("uniform highp sampler2DMSArray image;", "texelFetch(image, ivec3(uv * 16.0, 1), 2)");
    integer_painter =
        kit_painter("uniform highp isampler2DMS image;", "texelFetch(image, ivec2(0), 3) & 255) / vec4(255.0");
    depth_painter =
        kit_painter("uniform highp sampler2D image;", "fract(texture(image, uv).r * vec3(1.0, 256.0, 65536.0)), 1.0");
    stencil_painter = kit_painter("uniform highp usampler2D image;", "vec3(texture(image, uv).r) / 255.0, 1.0");
    level_painter = kit_painter("uniform sampler2D image;", "textureLod(image, uv, uv.x < 0.5 ? 0.0 : 1.0)");

    glClearColor(0.1F, 0.2F, 0.3F, 1);
    plain_target = filled_renderbuffers(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 0);
    sampled_target = filled_renderbuffers(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, SAMPLES);
    stencil_only = filled_renderbuffers(GL_STENCIL_ATTACHMENT, GL_STENCIL_INDEX8, 0);
    fill_textures();
    resolved = kit_framebuffer(kit_texture(KIT_TILE, KIT_TILE, 4));
    probe = kit_framebuffer(0);
    glClearColor(0, 0, 0, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void show_resolved(GLuint framebuffer)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
    glBlitFramebuffer(0, 0, KIT_TILE, KIT_TILE, 0, 0, KIT_TILE, KIT_TILE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
    kit_show_read_framebuffer();
}

/* Shows where a test passes against the framebuffer's depth or stencil, which it leaves as they were. */
static void show_test(GLuint framebuffer, GLenum test, GLsizei sample_count)
{
    GLenum point = test == GL_DEPTH_TEST ? GL_DEPTH_ATTACHMENT : GL_STENCIL_ATTACHMENT;
    GLint tested;
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &tested);
    glBindFramebuffer(GL_FRAMEBUFFER, probe);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, tested);
    GLuint colour = attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, sample_count);
    glClear(GL_COLOR_BUFFER_BIT);
    glViewport(0, 0, KIT_TILE, KIT_TILE);
    glUseProgram(flat);
    glEnable(test);
    glDepthMask(GL_FALSE);
    glStencilFunc(GL_EQUAL, 0xa5, 0xff);
    kit_draw_cover();
    glDepthMask(GL_TRUE);
    glDisable(test);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, 0);
    show_resolved(probe);
    glDeleteRenderbuffers(1, &colour);
}

static void show_depth_and_stencil(GLuint texture)
{
    glBindTexture(GL_TEXTURE_2D, texture);
    kit_paint(depth_painter);
    glTexParameteri(GL_TEXTURE_2D, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);
    kit_paint(stencil_painter);
    glTexParameteri(GL_TEXTURE_2D, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_DEPTH_COMPONENT);
}

static void show_levels(GLint base, GLint most)
{
    glBindTexture(GL_TEXTURE_2D, gappy);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, base);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, most);
    kit_paint(level_painter);
}

static void draw(int frame)
{
    (void)frame;
    kit_tiles_begin();
    for (GLsizei sample_count = 0; sample_count <= SAMPLES; sample_count += SAMPLES) {
        GLuint framebuffer = sample_count ? sampled_target : plain_target;
        show_resolved(framebuffer);
        show_test(framebuffer, GL_DEPTH_TEST, sample_count);
        show_test(framebuffer, GL_STENCIL_TEST, sample_count);
    }
    show_test(stencil_only, GL_STENCIL_TEST, 0);

    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, samples);
    kit_paint(sample_painter);
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, sampled_depth);
    kit_paint(sample_painter);
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, integers);
    kit_paint(integer_painter);
    kit_paint(layer_painter);
    show_depth_and_stencil(depth_stencil);
    show_depth_and_stencil(float_depth);

    show_levels(1, 2);
    show_levels(4, 4);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 0);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
