/* Deleted textures that several things still hold: framebuffers, views, and the units of another context. What the
 * frame draws through one shows through the others, whichever context joins the capture first. */
// variants: glx+compat glx+core+late egl+es
#include "tests/kit/gl_tiles.h"

#include <stdio.h>

enum { PLAIN_UNIT = 1, ARRAY_UNIT, VIEW_UNIT, ALONE_UNIT, SAMPLES_UNIT, DEPTH_UNIT = SAMPLES_UNIT + 4, SAMPLES = 4 };
enum { HALF_UNIT = DEPTH_UNIT + 2, LONE_VIEW_UNIT, PASSING_TEXTURES = 1100 };
enum { PLAIN, LAYER, OTHER_LAYER, VIEWED, OF_VIEW, MULTISAMPLE, OF_ORIGIN, DEPTH, DEPTH_SAMPLES, FRAMEBUFFERS };

static KitContext other;
static GLuint framebuffers[FRAMEBUFFERS], view, origin, shader, plain_painter, array_painter, depth_painter;
static GLuint samples_painter, integer_painter, stencil_painter, doomed[20], passing[PASSING_TEXTURES];
static int doomed_count;

static GLuint doom(GLuint texture)
{
    return doomed[doomed_count++] = texture;
}

static GLuint make_array(unsigned seed)
{
    GLuint texture = kit_new_texture(GL_TEXTURE_2D_ARRAY);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 2, GL_RGBA8, 2 * KIT_TILE, 2 * KIT_TILE, 3);
    for (int level = 0, side = 2 * KIT_TILE; level < 2; level++, side /= 2)
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, level, 0, 0, 0, side, side, 3, GL_RGBA, GL_UNSIGNED_BYTE,
                        kit_bytes((size_t)side * side * 12, seed + level));
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    return texture;
}

static GLuint make_view(GLuint of, GLuint layer)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glTextureView(texture, GL_TEXTURE_2D, of, GL_RGBA8, 1, 1, layer, 1);
    return texture;
}

/* Each sample gets values of its own. It is left bound on that unit. */
static GLuint make_multisample(GLuint unit, GLenum format, GLenum point, GLuint program)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    GLuint texture = kit_new_texture(GL_TEXTURE_2D_MULTISAMPLE), framebuffer = kit_framebuffer(0);
    glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, SAMPLES, format, KIT_TILE, KIT_TILE, GL_TRUE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D_MULTISAMPLE, texture, 0);
    glViewport(0, 0, KIT_TILE, KIT_TILE);
    glUseProgram(program);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glDepthFunc(GL_ALWAYS);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    glStencilFunc(GL_ALWAYS, 150, 0xff);
    kit_draw_cover();
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_STENCIL_TEST);
    glDeleteFramebuffers(1, &framebuffer);
    return doom(texture);
}

static GLuint make_multisamples(GLuint *depth)
{
    GLuint floats = kit_program(NULL, "in vec2 uv; out vec4 colour;\n"
                                      "void main() {\n"
                                      "    colour = vec4(uv, float(gl_SampleID) / 4.0, 1.0);\n"
                                      "    gl_FragDepth = uv.x * 0.5 + float(gl_SampleID) / 8.0;\n"
                                      "}\n");
    GLuint integers = kit_program(NULL, "in vec2 uv; out uvec4 colour;\n"
                                        "void main() { colour = uvec4(uv * 255.0, gl_SampleID * 60, 1); }\n");
    make_multisample(SAMPLES_UNIT + 1, GL_SRGB8_ALPHA8, GL_COLOR_ATTACHMENT0, floats);
    glTexParameteri(GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_SWIZZLE_R, GL_BLUE);
    make_multisample(SAMPLES_UNIT + 2, GL_RGBA16F, GL_COLOR_ATTACHMENT0, floats);
    make_multisample(SAMPLES_UNIT + 3, GL_RGBA8UI, GL_COLOR_ATTACHMENT0, integers);
    make_multisample(DEPTH_UNIT, GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL_ATTACHMENT, floats);
    *depth = make_multisample(DEPTH_UNIT + 1, GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL_ATTACHMENT, floats);
    glTexParameteri(GL_TEXTURE_2D_MULTISAMPLE, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);
    return make_multisample(SAMPLES_UNIT, GL_RGBA8, GL_COLOR_ATTACHMENT0, floats);
}

static void attach_layer(int index, GLuint texture, GLint layer)
{
    framebuffers[index] = kit_framebuffer(0);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 1, layer);
}

/* Its unit shows both planes, and a framebuffer is to have only the depth. */
static GLuint make_depth_and_stencil(void)
{
    glActiveTexture(GL_TEXTURE0 + HALF_UNIT);
    GLuint texture = kit_new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_DEPTH24_STENCIL8, KIT_TILE, KIT_TILE);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, KIT_TILE, KIT_TILE, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8,
                    kit_bytes(4 * KIT_TILE * KIT_TILE, 9));
    return doom(texture);
}

static void attach_depth(int index, GLuint texture)
{
    framebuffers[index] = kit_framebuffer(0);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, texture, 0);
}

/* More than the hook remembers. */
static void delete_passing_textures(void)
{
    GLuint framebuffer = kit_framebuffer(0);
    for (int i = 0; i < PASSING_TEXTURES; i++) {
        glBindTexture(GL_TEXTURE_2D, passing[i]);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, passing[i], 0);
        glDeleteTextures(1, &passing[i]);
    }
    glDeleteFramebuffers(1, &framebuffer);
}

static void setup(void)
{
    shader = kit_painter("", "0.5, uv, 1.0");
    plain_painter = kit_painter("uniform sampler2D image;", "texture(image, uv).rgb, 1.0");
    array_painter = kit_painter("uniform highp sampler2DArray image;",
                                "textureLod(image, vec3(uv, floor(uv.y * 3.0)), step(0.25, uv.x)).rgb, 1.0");
    stencil_painter = kit_painter("uniform highp usampler2D image;", "float(texture(image, uv).r) / 255.0, 0, 0.5, 1");
    const char *fetch = "texelFetch(image, ivec2(uv * 16.0), int(uv.x * 16.0) & 3)";
    char colour[128];
    snprintf(colour, sizeof colour, "%s.rgb, 1.0", fetch);
    samples_painter = kit_painter("uniform highp sampler2DMS image;", colour);
    snprintf(colour, sizeof colour, "vec3(%s.rgb) / 255.0, 1.0", fetch);
    integer_painter = kit_painter("uniform highp usampler2DMS image;", colour);
    snprintf(colour, sizeof colour, "%s.r, 0.5, 0.5, 1.0", fetch);
    depth_painter = kit_painter("uniform highp sampler2DMS image;", colour);

    GLuint depth_samples, multisample = make_multisamples(&depth_samples), viewed = 0, deleted_view = 0;
    glActiveTexture(GL_TEXTURE0 + PLAIN_UNIT);
    GLuint plain = doom(kit_texture(KIT_TILE, KIT_TILE, 1));
    glActiveTexture(GL_TEXTURE0 + ALONE_UNIT);
    doom(kit_texture(KIT_TILE, KIT_TILE, 2));
    glActiveTexture(GL_TEXTURE0 + ARRAY_UNIT);
    GLuint array = doom(make_array(3)), depth = make_depth_and_stencil();
    if (!kit_is_es()) {
        glActiveTexture(GL_TEXTURE0);
        view = make_view(viewed = doom(make_array(5)), 2);
        deleted_view = doom(make_view(origin = make_array(7), 1));
        glBindTextureUnit(VIEW_UNIT, deleted_view);
        glBindTextureUnit(LONE_VIEW_UNIT, doom(make_view(origin, 0)));
    }
    glGenTextures(PASSING_TEXTURES, passing);
    glActiveTexture(GL_TEXTURE0);
    glFinish();

    other = kit_context_create(kit.context);
    kit_make_current(kit.window, other);
    GLuint vertices;
    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    framebuffers[PLAIN] = kit_framebuffer(plain);
    attach_layer(LAYER, array, 1);
    attach_layer(OTHER_LAYER, array, 2);
    if (viewed) {
        attach_layer(VIEWED, viewed, 2);
        framebuffers[OF_VIEW] = kit_framebuffer(deleted_view);
        attach_layer(OF_ORIGIN, origin, 0);
    }
    attach_depth(DEPTH, depth);
    attach_depth(DEPTH_SAMPLES, depth_samples);
    framebuffers[MULTISAMPLE] = kit_framebuffer(0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D_MULTISAMPLE, multisample, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (kit_variant("compat"))
        glNewList(1, GL_COMPILE);
    glDeleteTextures(doomed_count, doomed);
    if (kit_variant("compat"))
        glEndList();
    delete_passing_textures();
    /* A new texture takes the name of one that the first context still has. */
    if (kit.options.profile != KIT_CORE)
        glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, doomed[0]);
    glBlendFunc(GL_ONE_MINUS_DST_COLOR, GL_ZERO);
    glEnable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    /* The copies of the attachments must leave the other viewports' tests off. */
    if (!kit_is_es())
        glEnablei(GL_SCISSOR_TEST, 0);
    glUseProgram(shader);
    kit_make_current(kit.window, kit.context);
}

static void show_unit(GLuint painter, GLint unit)
{
    glProgramUniform1i(painter, glGetUniformLocation(painter, "image"), unit);
    kit_paint(painter);
}

static void draw(int frame)
{
    if (!kit_variant("late"))
        glFlush();
    kit_make_current(kit.window, other);
    glViewport(frame * 2, frame, 6, 10);
    KIT_CHECK(kit_is_es() || !glIsEnabledi(GL_SCISSOR_TEST, 1));
    for (int i = 0; i < FRAMEBUFFERS; i++) {
        if (!framebuffers[i])
            continue;
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[i]);
        kit_draw_cover();
    }
    glFinish();
    kit_make_current(kit.window, kit.context);

    kit_tiles_begin();
    show_unit(plain_painter, PLAIN_UNIT);
    show_unit(plain_painter, ALONE_UNIT);
    show_unit(array_painter, ARRAY_UNIT);
    for (GLint unit = SAMPLES_UNIT; unit < SAMPLES_UNIT + 3; unit++)
        show_unit(samples_painter, unit);
    show_unit(integer_painter, SAMPLES_UNIT + 3);
    show_unit(depth_painter, DEPTH_UNIT);
    show_unit(integer_painter, DEPTH_UNIT + 1);
    glActiveTexture(GL_TEXTURE0 + HALF_UNIT);
    glTexParameteri(GL_TEXTURE_2D, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);
    show_unit(stencil_painter, HALF_UNIT);
    glTexParameteri(GL_TEXTURE_2D, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_DEPTH_COMPONENT);
    show_unit(plain_painter, HALF_UNIT);
    glActiveTexture(GL_TEXTURE0);
    if (!view)
        return;
    show_unit(plain_painter, LONE_VIEW_UNIT);
    show_unit(plain_painter, VIEW_UNIT);
    show_unit(array_painter, 0);
    kit_show_texture(view);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
