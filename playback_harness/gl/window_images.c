#include "gl/window_images.h"

#include "gl/planes.h"

#include <stdlib.h>
#include <string.h>

enum { COLOUR, DEPTH_STENCIL, PARTS };
/* The window's own buffers, their copy with one sample, and such a copy whose colours are floats. */
typedef enum { DRAWN, RESOLVED, UNROUNDED, COPIES } WindowCopy;

/* Framebuffer objects are not shared, so each context has its own. */
typedef struct ContextFramebuffers {
    struct ContextFramebuffers *next;
    EGLContext context;
    GLuint names[COPIES];
    unsigned generations[COPIES]; /* of the storage that each has attached */
} ContextFramebuffers;

typedef struct {
    bool exists;
    GLint samples;
    GLuint renderbuffers[PARTS];
    GLuint view; /* a texture, in place of the colour renderbuffer; or 0 */
} WindowStorage;

struct HarnessWindowImages {
    WindowInfo wanted, made;
    GLenum formats[PARTS]; /* 0 for no depth or stencil */
    bool for_es, flipped;
    HarnessReader reader; /* keeps the share group alive */
    int share_group;
    WindowStorage storage[COPIES];
    unsigned generation; /* from 1 */
    ContextFramebuffers *framebuffers;
};

typedef struct {
    EGLContext context;
    EGLSurface draw, read;
} EglBinding;

static GLenum colour_format(const WindowInfo *info)
{
    if (info->srgb)
        return info->alpha_bits ? GL_SRGB8_ALPHA8 : GL_SRGB8;
    static const struct {
        int most_red, most_green;
        GLenum opaque, with_alpha;
    } FORMATS[] = {
        {4, 4, GL_RGB4, GL_RGBA4}, {5, 5, GL_RGB5, GL_RGB5_A1},     {5, 6, GL_RGB565, GL_RGBA8},
        {8, 8, GL_RGB8, GL_RGBA8}, {10, 10, GL_RGB10, GL_RGB10_A2},
    };
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (info->red_bits <= FORMATS[i].most_red && info->green_bits <= FORMATS[i].most_green)
            return info->alpha_bits ? FORMATS[i].with_alpha : FORMATS[i].opaque;
    return info->alpha_bits ? GL_RGBA16 : GL_RGB16;
}

static GLenum depth_stencil_format(const WindowInfo *info)
{
    if (info->stencil_bits)
        return !info->depth_bits       ? GL_STENCIL_INDEX8
               : info->depth_bits > 24 ? GL_DEPTH32F_STENCIL8
                                       : GL_DEPTH24_STENCIL8;
    if (info->depth_bits > 16)
        return info->depth_bits > 24 ? GL_DEPTH_COMPONENT32 : GL_DEPTH_COMPONENT24;
    return info->depth_bits ? GL_DEPTH_COMPONENT16 : 0;
}

static EglBinding enter_reader(const HarnessWindowImages *images)
{
    EglBinding before = {eglGetCurrentContext(), eglGetCurrentSurface(EGL_DRAW), eglGetCurrentSurface(EGL_READ)};
    harness_display_bind(images->reader.egl, EGL_NO_SURFACE, EGL_NO_SURFACE);
    return before;
}

static void leave_reader(EglBinding before)
{
    glFinish();
    harness_display_bind(before.context, before.draw, before.read);
}

/* Mesa keeps an sRGB window in linear storage, and only draws through an sRGB view; glCopyPixels shows the difference.
 */
static GLuint new_srgb_view(const HarnessWindowImages *images, GLint samples)
{
    const WindowInfo *info = &images->wanted;
    GLenum target = samples ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D, linear = info->alpha_bits ? GL_RGBA8 : GL_RGB8;
    GLuint storage, view;
    glGenTextures(1, &storage);
    glGenTextures(1, &view);
    glBindTexture(target, storage);
    if (samples)
        glTexStorage2DMultisample(target, samples, linear, info->width, info->height, GL_TRUE);
    else
        glTexStorage2D(target, 1, linear, info->width, info->height);
    glTextureView(view, target, storage, images->formats[COLOUR], 0, 1, 0, 1);
    glDeleteTextures(1, &storage);
    return view;
}

/* In the reader, as is the next. */
static void release(HarnessWindowImages *images, WindowCopy copy)
{
    WindowStorage *storage = &images->storage[copy];
    if (storage->exists) {
        glDeleteRenderbuffers(PARTS, storage->renderbuffers);
        glDeleteTextures(1, &storage->view);
    }
    *storage = (WindowStorage){0};
}

static void allocate(HarnessWindowImages *images, WindowCopy copy)
{
    const WindowInfo *info = &images->wanted;
    WindowStorage *storage = &images->storage[copy];
    GLint most = harness_driver_integer(GL_MAX_SAMPLES), samples = info->samples < most ? info->samples : most;
    release(images, copy);
    *storage = (WindowStorage){.exists = true, .samples = copy == DRAWN && samples > 1 ? samples : 0};
    if (info->srgb && copy != UNROUNDED && !images->for_es && epoxy_has_gl_extension("GL_ARB_texture_view"))
        storage->view = new_srgb_view(images, storage->samples);
    for (int part = storage->view ? DEPTH_STENCIL : COLOUR; part < PARTS && images->formats[part]; part++) {
        glGenRenderbuffers(1, &storage->renderbuffers[part]);
        glBindRenderbuffer(GL_RENDERBUFFER, storage->renderbuffers[part]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, storage->samples,
                                         copy == UNROUNDED && part == COLOUR ? GL_RGBA32F : images->formats[part],
                                         info->width, info->height);
    }
    glBindRenderbuffer(GL_RENDERBUFFER, 0);
    images->generation++;
}

/* The command that flips, or null. The extension's own is ignored in Mesa's compatibility profile. */
static PFNGLFRAMEBUFFERPARAMETERIPROC flip_command(void)
{
    if (epoxy_gl_version() >= (epoxy_is_desktop_gl() ? 43 : 31) ||
        epoxy_has_gl_extension("GL_ARB_framebuffer_no_attachments"))
        return glFramebufferParameteri;
    return epoxy_has_gl_extension("GL_MESA_framebuffer_flip_y") ? glFramebufferParameteriMESA : NULL;
}

/* In the reader. It tries, since below OpenGL 4.3 Mesa flips without listing the extension. */
static bool can_flip(void)
{
    if (!flip_command())
        return false;
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    harness_driver_clear_errors();
    flip_command()(GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, GL_TRUE);
    bool flips = glGetError() == GL_NO_ERROR;
    glDeleteFramebuffers(1, &framebuffer);
    return flips;
}

/* Leaves the current context's bindings as they were. */
static void attach_copy(const HarnessWindowImages *images, WindowCopy copy, GLuint *framebuffer)
{
    const WindowStorage *storage = &images->storage[copy];
    const GLuint *parts = storage->renderbuffers;
    GLuint draw = (GLuint)harness_driver_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    GLuint read = (GLuint)harness_driver_integer(GL_READ_FRAMEBUFFER_BINDING);
    if (!*framebuffer)
        glGenFramebuffers(1, framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer);
    if (storage->view)
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                               storage->samples ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D, storage->view, 0);
    else
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, parts[COLOUR]);
    if (images->wanted.depth_bits)
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, parts[DEPTH_STENCIL]);
    if (images->wanted.stencil_bits)
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, parts[DEPTH_STENCIL]);
    if (images->flipped)
        flip_command()(GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, GL_TRUE);
    glBindFramebuffer(GL_FRAMEBUFFER, draw);
    if (read != draw)
        glBindFramebuffer(GL_READ_FRAMEBUFFER, read);
}

static ContextFramebuffers **place_of(HarnessWindowImages *images, EGLContext context)
{
    ContextFramebuffers **place = &images->framebuffers;
    while (*place && (*place)->context != context)
        place = &(*place)->next;
    return place;
}

static GLuint framebuffer_of(HarnessWindowImages *images, WindowCopy copy)
{
    ContextFramebuffers **place = place_of(images, eglGetCurrentContext());
    if (!*place) {
        *place = harness_allocate(sizeof **place);
        (*place)->context = eglGetCurrentContext();
    }
    ContextFramebuffers *own = *place;
    if (own->generations[copy] == images->generation)
        return own->names[copy];
    own->generations[copy] = images->generation;
    /* Only Mesa flips, and not in ES 1. But there a framebuffer object is shared, so the reader can make it. */
    if (images->flipped && !flip_command()) {
        EglBinding before = enter_reader(images);
        attach_copy(images, copy, &own->names[copy]);
        leave_reader(before);
    } else {
        attach_copy(images, copy, &own->names[copy]);
    }
    return own->names[copy];
}

GLuint harness_window_images_framebuffer(HarnessWindowImages *images)
{
    return framebuffer_of(images, DRAWN);
}

void harness_window_images_forget(HarnessWindowImages *images, EGLContext context)
{
    ContextFramebuffers **place = place_of(images, context), *found = *place;
    if (found)
        *place = found->next;
    free(found);
}

static void blit_all(const WindowInfo *info)
{
    glBlitFramebuffer(0, 0, info->width, info->height, 0, 0, info->width, info->height,
                      GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT, GL_NEAREST);
}

/* From the bound framebuffer, in the reader. */
static size_t read_planes(const HarnessWindowImages *images, HarnessPlane planes[HARNESS_MOST_PLANES])
{
    WindowInfo info = images->made;
    info.width = images->wanted.width;
    info.height = images->wanted.height;
    return harness_planes_read(&info, images->formats[COLOUR], images->formats[DEPTH_STENCIL], planes);
}

/* llvmpipe's glReadPixels gives a window's first sample, and not the average. */
static void take_first_sample(HarnessWindowImages *images, GLuint to)
{
    HarnessPlane planes[HARNESS_MOST_PLANES] = {0};
    size_t count = read_planes(images, planes);
    glBindFramebuffer(GL_FRAMEBUFFER, to);
    planes[0].samples = 0;
    harness_fill(&images->reader.programs, &planes[0]);
    for (size_t i = 0; i < count; i++)
        free((void *)planes[i].texels);
}

/* The reader blits, since the frame's scissor, conditions and colour space would bear on a blit of its own. */
GLuint harness_window_images_resolved(HarnessWindowImages *images, HarnessWindowRead read)
{
    if (!images->made.samples)
        return framebuffer_of(images, DRAWN);
    /* ES copies only between like formats. */
    WindowCopy copy = read == HARNESS_COPY_TO_TEXTURE && !images->for_es ? UNROUNDED : RESOLVED;
    glFinish();
    EglBinding before = enter_reader(images);
    GLuint bound = (GLuint)harness_driver_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    if (!images->storage[copy].exists)
        allocate(images, copy);
    GLuint from = framebuffer_of(images, DRAWN), to = framebuffer_of(images, copy);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    blit_all(&images->wanted);
    if (read == HARNESS_READ_PIXELS && !strncmp((const char *)glGetString(GL_RENDERER), "llvmpipe", strlen("llvmpipe")))
        take_first_sample(images, to);
    glBindFramebuffer(GL_FRAMEBUFFER, bound);
    leave_reader(before);
    return framebuffer_of(images, copy);
}

/* Of the bound framebuffer. */
static GLint size_of(GLenum point, GLenum name)
{
    GLint size = 0;
    glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, point, name, &size);
    return size;
}

/* In the reader, which it leaves bound to them. What a frame does not draw should be the same on every run. */
static bool allocate_cleared(HarnessWindowImages *images)
{
    allocate(images, DRAWN);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_of(images, DRAWN));
    bool complete = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    glClearBufferfv(GL_COLOR, 0, (GLfloat[4]){0});
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 0, 0);
    glFinish();
    return complete;
}

/* Makes the reader and the storage, and leaves them bound. False if they cannot be drawn to. */
static bool open_in_group(HarnessWindowImages *images, EGLContext share, int share_group)
{
    images->reader = (HarnessReader){.egl = harness_display_new_reader(share)};
    images->share_group = share_group;
    enter_reader(images);
    if (epoxy_gl_version() < 30)
        return false;
    images->flipped = can_flip();
    return allocate_cleared(images);
}

static void close_in_group(HarnessWindowImages *images)
{
    enter_reader(images);
    release(images, DRAWN);
    release(images, RESOLVED);
    release(images, UNROUNDED);
    harness_window_images_forget(images, images->reader.egl);
    harness_display_bind(EGL_NO_CONTEXT, EGL_NO_SURFACE, EGL_NO_SURFACE);
    eglDestroyContext(harness_display, images->reader.egl);
}

HarnessWindowImages *harness_window_images_create(const WindowInfo *info, bool for_es, EGLContext share,
                                                  int share_group)
{
    HarnessWindowImages *images = harness_allocate(sizeof *images);
    *images = (HarnessWindowImages){
        .wanted = *info, .for_es = for_es, .formats = {colour_format(info), depth_stencil_format(info)}};
    if (!open_in_group(images, share, share_group)) {
        harness_window_images_destroy(images);
        return NULL;
    }
    GLint samples = harness_driver_integer(GL_SAMPLES);
    images->made = (WindowInfo){
        .red_bits = size_of(GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE),
        .green_bits = size_of(GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE),
        .blue_bits = size_of(GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE),
        .alpha_bits = size_of(GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE),
        .depth_bits = info->depth_bits ? size_of(GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE) : 0,
        .stencil_bits = info->stencil_bits ? size_of(GL_STENCIL_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) : 0,
        .samples = samples > 1 ? samples : 0,
        .srgb = info->srgb,
    };
    return images;
}

void harness_window_images_destroy(HarnessWindowImages *images)
{
    if (!images)
        return;
    close_in_group(images);
    while (images->framebuffers)
        harness_window_images_forget(images, images->framebuffers->context);
    free(images);
}

WindowInfo harness_window_images_describe(const HarnessWindowImages *images)
{
    return images->made;
}

bool harness_window_images_are_flipped(const HarnessWindowImages *images)
{
    return images->flipped;
}

bool harness_window_images_own(const HarnessWindowImages *images, int share_group, GLenum kind, GLuint object)
{
    for (int copy = 0; share_group == images->share_group && copy < COPIES; copy++) {
        const WindowStorage *storage = &images->storage[copy];
        if (kind == GL_TEXTURE
                ? storage->view == object
                : storage->renderbuffers[COLOUR] == object || storage->renderbuffers[DEPTH_STENCIL] == object)
            return true;
    }
    return false;
}

HarnessReader *harness_window_images_reader(HarnessWindowImages *images)
{
    return &images->reader;
}

void harness_window_images_resize(HarnessWindowImages *images, int width, int height)
{
    images->wanted.width = width;
    images->wanted.height = height;
    enter_reader(images);
    release(images, RESOLVED);
    release(images, UNROUNDED);
    allocate_cleared(images);
}

void harness_window_images_move(HarnessWindowImages *images, EGLContext share, int share_group)
{
    if (share_group == images->share_group)
        return;
    enter_reader(images);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_of(images, DRAWN));
    HarnessPlane planes[HARNESS_MOST_PLANES];
    size_t count = read_planes(images, planes);
    close_in_group(images);
    if (!open_in_group(images, share, share_group))
        harness_fail("the driver cannot give one window to contexts that share nothing; try another with --device");
    for (size_t i = 0; i < count; i++) {
        harness_fill(&images->reader.programs, &planes[i]);
        free((void *)planes[i].texels);
    }
}
