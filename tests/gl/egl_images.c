/* Objects that share an EGL image share their storage in the replay too. Each tile shows one sibling before and after
 * the frame draws into another. */
// variants: egl+es egl+core
#include "tests/kit/gl_tiles.h"

typedef struct Pair {
    GLuint framebuffer, shown; /* the first draws into a sibling of the second */
} Pair;

enum { PLAIN, RENDERBUFFER, FROM_RENDERBUFFER, SOURCE_GONE, WITH_LEVELS, ORPHAN, PAIRS };

static Pair pairs[PAIRS];
static GLuint late_source, late_framebuffer, external, lone_external, external_painter, other_framebuffer, from_other;
static EGLImage kept, unbound;
static KitContext other;

static EGLImage image_of(EGLenum target, GLuint object)
{
    EGLImage image = eglCreateImage(kit.egl_display, eglGetCurrentContext(), target, (void *)kit_offset(object),
                                    (EGLAttrib[]){EGL_IMAGE_PRESERVED, EGL_TRUE, EGL_NONE});
    KIT_CHECK(image);
    return image;
}

static GLuint new_source(unsigned seed)
{
    return kit_texture(KIT_TILE, KIT_TILE, seed);
}

static GLuint texture_of(GLenum target, EGLImage image)
{
    GLuint texture = kit_new_texture(target);
    glEGLImageTargetTexture2DOES(target, image);
    return texture;
}

static GLuint new_renderbuffer(GLuint *framebuffer)
{
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    *framebuffer = kit_framebuffer(0);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    return renderbuffer;
}

/* Draws a band that no earlier frame has. */
static void mark(GLuint framebuffer, int frame)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 3 * frame, KIT_TILE, 2);
    glClearColor(1, 0.2F * (float)frame, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
    glFinish();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void make_pairs(void)
{
    GLuint source = new_source(1);
    kept = image_of(EGL_GL_TEXTURE_2D, source);
    pairs[PLAIN] = (Pair){kit_framebuffer(source), texture_of(GL_TEXTURE_2D, kept)};

    pairs[RENDERBUFFER].shown = new_source(2);
    EGLImage image = image_of(EGL_GL_TEXTURE_2D, pairs[RENDERBUFFER].shown);
    new_renderbuffer(&pairs[RENDERBUFFER].framebuffer);
    glEGLImageTargetRenderbufferStorageOES(GL_RENDERBUFFER, image);

    source = new_renderbuffer(&pairs[FROM_RENDERBUFFER].framebuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, KIT_TILE, KIT_TILE);
    glClearColor(0, 0.4F, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    pairs[FROM_RENDERBUFFER].shown = texture_of(GL_TEXTURE_2D, image_of(EGL_GL_RENDERBUFFER, source));

    source = new_source(3);
    image = image_of(EGL_GL_TEXTURE_2D, source);
    pairs[SOURCE_GONE] = (Pair){kit_framebuffer(texture_of(GL_TEXTURE_2D, image)), texture_of(GL_TEXTURE_2D, image)};
    glDeleteTextures(1, &source);
    eglDestroyImage(kit.egl_display, image);

    source = new_source(4);
    glGenerateMipmap(GL_TEXTURE_2D);
    pairs[WITH_LEVELS] =
        (Pair){kit_framebuffer(texture_of(GL_TEXTURE_2D, image_of(EGL_GL_TEXTURE_2D, source))), source};

    source = new_source(5);
    pairs[ORPHAN] = (Pair){kit_framebuffer(source), texture_of(GL_TEXTURE_2D, image_of(EGL_GL_TEXTURE_2D, source))};
    glBindTexture(GL_TEXTURE_2D, source);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 20, 20, 0, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(20 * 20 * 4, 6));
}

static EGLImage image_with_no_sibling(unsigned seed)
{
    GLuint source = new_source(seed);
    EGLImage image = image_of(EGL_GL_TEXTURE_2D, source);
    glFinish();
    glDeleteTextures(1, &source);
    return image;
}

static void setup(void)
{
    kit_require("GL_OES_EGL_image");
    make_pairs();
    late_source = new_source(7);
    late_framebuffer = kit_framebuffer(late_source);
    unbound = image_with_no_sibling(8);
    if (kit_is_es()) {
        external = texture_of(GL_TEXTURE_EXTERNAL_OES, kept);
        lone_external = texture_of(GL_TEXTURE_EXTERNAL_OES, image_with_no_sibling(9));
        external_painter = kit_program(NULL, "#version 320 es\n#extension GL_OES_EGL_image_external_essl3 : require\n"
                                             "precision highp float;\nuniform samplerExternalOES image;\n"
                                             "in vec2 uv;\nout vec4 colour;\n"
                                             "void main() { colour = vec4(texture(image, uv).rgb, 1.0); }\n");
    }
    other = kit_context_create(NULL);
    kit_make_current((KitWindow){0}, other);
    GLuint source = new_source(10);
    EGLImage image = image_of(EGL_GL_TEXTURE_2D, source);
    other_framebuffer = kit_framebuffer(source);
    glFinish();
    kit_make_current(kit.window, kit.context);
    from_other = texture_of(GL_TEXTURE_2D, image);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void show_around_mark(Pair pair, int frame)
{
    kit_show_texture(pair.shown);
    glFinish();
    mark(pair.framebuffer, frame);
    kit_show_texture(pair.shown);
}

static void share_within_frame(int frame)
{
    EGLImage image = image_of(EGL_GL_TEXTURE_2D, late_source);
    GLuint textures[] = {texture_of(GL_TEXTURE_2D, image), texture_of(GL_TEXTURE_2D, kept),
                         texture_of(GL_TEXTURE_2D, unbound)};
    eglDestroyImage(kit.egl_display, image);
    show_around_mark((Pair){late_framebuffer, textures[0]}, frame);
    kit_show_texture(textures[1]);
    kit_show_texture(textures[2]);
    glDeleteTextures(3, textures);
}

static void draw(int frame)
{
    kit_tiles_begin();
    for (int i = 0; i < PAIRS; i++)
        show_around_mark(pairs[i], frame);
    share_within_frame(frame);
    kit_show_texture(from_other);
    glFinish();
    kit_make_current((KitWindow){0}, other);
    mark(other_framebuffer, frame);
    kit_make_current(kit.window, kit.context);
    kit_show_texture(from_other);
    if (kit_is_es()) {
        kit_paint(external_painter);
        glBindTexture(GL_TEXTURE_EXTERNAL_OES, external);
        kit_paint(external_painter);
        glBindTexture(GL_TEXTURE_EXTERNAL_OES, lone_external);
    }
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
