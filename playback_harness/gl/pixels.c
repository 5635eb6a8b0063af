#include "gl/pixels.h"

#include "os/variables.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An image's storage, and how it is to be read. */
typedef struct {
    GLenum target; /* of a texture; a cube map's is that of the face */
    GLint width, height, layers, samples, internal_format;
    GLint red_bits, luminance_bits, intensity_bits, alpha_bits, depth_bits, stencil_bits, type;
    GLenum read_format, read_type;
} Storage;

static const GLenum BINDINGS[][2] = {
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
    {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
    {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY},
    {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D},
    {GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY},
};

/* What a read in the frame's own context has changed. */
static struct {
    bool in_place, srgb;
    GLuint draw, read, renderbuffer, texture;
    GLenum target; /* of that texture, or 0 */
} borrowed;

const char *harness_pixels_object_name(const char *prefix, GLuint object)
{
    static char numbered[64];
    const char *variable = object ? harness_variables_holding(prefix, &object, sizeof object) : "none";
    snprintf(numbered, sizeof numbered, "%sid%u", prefix, object);
    return variable ? variable : numbered;
}

void harness_pixels_name_surface(const HarnessSurface *surface, char *name, size_t size)
{
    const char *object = "";
    if (surface->window) {
        object = harness_drawables->next ? harness_variables_holding("", &surface->window, sizeof(void *)) : NULL;
        object = object ? object : "window";
    } else if (surface->renderbuffer) {
        object = harness_pixels_object_name("rbo_", surface->renderbuffer);
    } else if (surface->texture) {
        object = harness_pixels_object_name("tex_", surface->texture);
    }
    harness_image_name(name, size, object, surface->level, surface->layer);
    if (surface->window_depth || surface->stencil)
        strncat(name, surface->stencil ? ".stencil" : ".depth", size - strlen(name) - 1);
}

static bool is_face(GLenum target)
{
    return target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
}

GLenum harness_pixels_binding_of(GLenum target)
{
    for (size_t i = 0; i < COUNT_OF(BINDINGS); i++)
        if (BINDINGS[i][0] == (is_face(target) ? GL_TEXTURE_CUBE_MAP : target))
            return BINDINGS[i][1];
    return 0;
}

static void return_texture(void)
{
    if (borrowed.target)
        glBindTexture(borrowed.target, borrowed.texture);
    borrowed.target = 0;
}

GLenum harness_pixels_bind_texture(GLuint texture)
{
    return_texture();
    for (size_t i = 0; glIsTexture(texture) && i < COUNT_OF(BINDINGS); i++) {
        borrowed.texture = (GLuint)harness_driver_integer(BINDINGS[i][1]);
        harness_driver_clear_errors();
        glBindTexture(BINDINGS[i][0], texture);
        if (glGetError() != GL_NO_ERROR)
            continue;
        borrowed.target = borrowed.in_place ? BINDINGS[i][0] : 0;
        return BINDINGS[i][0];
    }
    return 0;
}

static Storage texture_storage(const HarnessSurface *surface)
{
    Storage s = {.target = harness_pixels_bind_texture(surface->texture)};
    if (!s.target || (s.target == GL_TEXTURE_CUBE_MAP && surface->layer >= 6))
        return s;
    if (s.target == GL_TEXTURE_CUBE_MAP)
        s.target = GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)surface->layer;
    const struct {
        GLenum name;
        GLint *value;
    } asked[] = {
        {GL_TEXTURE_WIDTH, &s.width},
        {GL_TEXTURE_HEIGHT, &s.height},
        {GL_TEXTURE_DEPTH, &s.layers},
        {GL_TEXTURE_SAMPLES, &s.samples},
        {GL_TEXTURE_INTERNAL_FORMAT, &s.internal_format},
        {GL_TEXTURE_RED_SIZE, &s.red_bits},
        {GL_TEXTURE_DEPTH_SIZE, &s.depth_bits},
        {GL_TEXTURE_LUMINANCE_SIZE, &s.luminance_bits},
        {GL_TEXTURE_INTENSITY_SIZE, &s.intensity_bits},
        {GL_TEXTURE_ALPHA_SIZE, &s.alpha_bits},
        {GL_TEXTURE_STENCIL_SIZE, &s.stencil_bits},
    };
    for (size_t i = 0; i < sizeof asked / sizeof *asked; i++)
        glGetTexLevelParameteriv(s.target, surface->level, asked[i].name, asked[i].value);
    GLenum first_channel = s.red_bits         ? GL_TEXTURE_RED_TYPE
                           : s.luminance_bits ? GL_TEXTURE_LUMINANCE_TYPE
                           : s.intensity_bits ? GL_TEXTURE_INTENSITY_TYPE
                                              : GL_TEXTURE_ALPHA_TYPE;
    glGetTexLevelParameteriv(s.target, surface->level, first_channel, &s.type);
    if (!is_face(s.target) && surface->layer >= s.layers)
        s.width = 0;
    return s;
}

static Storage renderbuffer_storage(GLuint renderbuffer)
{
    Storage s = {0};
    if (!glIsRenderbuffer(renderbuffer))
        return s;
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH, &s.width);
    glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_HEIGHT, &s.height);
    glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_SAMPLES, &s.samples);
    glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_INTERNAL_FORMAT, &s.internal_format);
    glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_RED_SIZE, &s.red_bits);
    glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_DEPTH_SIZE, &s.depth_bits);
    glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_STENCIL_SIZE, &s.stencil_bits);
    glBindRenderbuffer(GL_RENDERBUFFER, 0);
    return s;
}

static GLenum attachment_of(const Storage *s)
{
    return s->depth_bits ? GL_DEPTH_ATTACHMENT : s->stencil_bits ? GL_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0;
}

static GLuint bind_new_framebuffer(GLenum target)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(target, framebuffer);
    return framebuffer;
}

/* False if the image is of a kind that cannot be rendered to. */
static bool attach(const HarnessSurface *surface, Storage *s)
{
    GLenum point = attachment_of(s);
    /* A driver that renders to these may read them as the sum of their channels. */
    if (!s->red_bits && (s->luminance_bits || s->intensity_bits) && !s->samples && epoxy_is_desktop_gl())
        return false;
    if (surface->renderbuffer)
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, surface->renderbuffer);
    else if (s->target == GL_TEXTURE_2D || s->target == GL_TEXTURE_RECTANGLE ||
             s->target == GL_TEXTURE_2D_MULTISAMPLE || is_face(s->target))
        glFramebufferTexture2D(GL_FRAMEBUFFER, point, s->target, surface->texture, surface->level);
    else if (s->target != GL_TEXTURE_1D && s->target != GL_TEXTURE_1D_ARRAY)
        glFramebufferTextureLayer(GL_FRAMEBUFFER, point, surface->texture, surface->level, surface->layer);
    if (point != GL_COLOR_ATTACHMENT0) {
        glReadBuffer(GL_NONE);
        glDrawBuffers(1, &(GLenum){GL_NONE});
    }
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return false;
    glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, point, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE, &s->type);
    return true;
}

/* Leaves a single-sampled copy to be read, in a framebuffer and a renderbuffer that are the caller's to delete. */
static void resolve(const Storage *s, HarnessArea area, GLuint *framebuffer, GLuint *renderbuffer)
{
    glGenRenderbuffers(1, renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, *renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, (GLenum)s->internal_format, s->width, s->height);
    *framebuffer = bind_new_framebuffer(GL_DRAW_FRAMEBUFFER);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, attachment_of(s), GL_RENDERBUFFER, *renderbuffer);
    GLint right = area.x + area.width, top = s->height - area.y, bottom = top - area.height;
    GLbitfield mask = s->depth_bits     ? GL_DEPTH_BUFFER_BIT
                      : s->stencil_bits ? GL_STENCIL_BUFFER_BIT
                                        : GL_COLOR_BUFFER_BIT;
    glBlitFramebuffer(area.x, bottom, right, top, area.x, bottom, right, top, mask, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer);
}

/* A driver reads texels several times as fast in the order that it stores them. Nearly every window is blue first,
 * though Mesa does not say so of one that can be sRGB. */
static bool prefers_blue_first(const HarnessSurface *surface)
{
    return (surface->window && epoxy_is_desktop_gl()) ||
           (harness_driver_integer(GL_IMPLEMENTATION_COLOR_READ_FORMAT) == GL_BGRA &&
            harness_driver_integer(GL_IMPLEMENTATION_COLOR_READ_TYPE) == GL_UNSIGNED_BYTE);
}

static void choose_reading(const HarnessSurface *surface, Storage *s, bool attached, HarnessRawImage *raw)
{
    if (s->stencil_bits) {
        s->read_format = GL_STENCIL_INDEX;
        s->read_type = GL_UNSIGNED_INT;
        raw->image.kind = HARNESS_STENCIL;
        raw->coding = HARNESS_UINT32;
        return;
    }
    GLint bits = s->red_bits ? s->red_bits : s->luminance_bits ? s->luminance_bits : s->intensity_bits | s->alpha_bits;
    bool integer = !s->depth_bits && (s->type == GL_INT || s->type == GL_UNSIGNED_INT);
    bool bytes = !s->depth_bits && bits <= 8 && (s->type == GL_UNSIGNED_NORMALIZED || s->type == GL_NONE);
    s->read_format = s->depth_bits ? GL_DEPTH_COMPONENT : integer ? GL_RGBA_INTEGER : GL_RGBA;
    s->read_type = integer ? (GLenum)s->type : bytes ? GL_UNSIGNED_BYTE : GL_FLOAT;
    raw->image.kind = s->depth_bits ? HARNESS_DEPTH : bytes ? HARNESS_RGBA8 : HARNESS_RGBA_FLOAT;
    if (integer)
        raw->coding = s->type == GL_INT ? HARNESS_SINT32 : HARNESS_UINT32;
    if (bytes && attached && prefers_blue_first(surface)) {
        s->read_format = GL_BGRA;
        raw->coding = HARNESS_BLUE_FIRST;
    }
}

/* The memory is kept, since the system would take longer to give it again than the driver takes to fill it. */
static char *room_for_texels(size_t size)
{
    static char *room;
    static size_t room_size;
    if (size > room_size) {
        free(room);
        room = harness_allocate(room_size = size);
    }
    return room;
}

/* A shader finds a luminance or an intensity in several channels, where a read has it in red alone. */
static void spread_red(const Storage *s, HarnessRawImage *raw)
{
    size_t channel = harness_image_raw_texel_size(raw) / 4, copies = s->intensity_bits ? 3 : s->luminance_bits ? 2 : 0;
    char *texel = raw->image.texels;
    for (size_t left = copies ? (size_t)raw->image.width * (size_t)raw->image.height : 0; left--; texel += 4 * channel)
        for (size_t i = 1; i <= copies; i++)
            memcpy(texel + i * channel, texel, channel);
}

static bool read_texels(const HarnessSurface *surface, Storage *s, bool attached, HarnessArea area,
                        HarnessRawImage *raw)
{
    choose_reading(surface, s, attached, raw);
    bool by_parts = !attached && epoxy_gl_version() >= 45,
         is_whole = area.width == s->width && area.height == s->height;
    if (!attached && (!(is_whole || by_parts) || !s->target || s->samples || !epoxy_is_desktop_gl()))
        return false;
    size_t layers = attached || by_parts ? 1 : (size_t)s->layers;
    size_t layer_size = (size_t)area.width * (size_t)area.height * harness_image_raw_texel_size(raw);
    char *rows = room_for_texels(layer_size * layers);
    GLint bottom = s->height - area.y - area.height;
    harness_driver_clear_errors();
    if (attached)
        glReadPixels(area.x, bottom, area.width, area.height, s->read_format, s->read_type, rows);
    else if (by_parts)
        glGetTextureSubImage(surface->texture, surface->level, area.x, bottom, surface->layer, area.width, area.height,
                             1, s->read_format, s->read_type, (GLsizei)layer_size, rows);
    else
        glGetTexImage(s->target, surface->level, s->read_format, s->read_type, rows);
    if (glGetError() != GL_NO_ERROR)
        return false;
    raw->image.texels = rows + (layers > 1 ? (size_t)surface->layer : 0) * layer_size;
    spread_red(s, raw);
    return true;
}

/* A swap averages the samples, and glReadPixels need not. */
static bool read_window(const HarnessSurface *surface, Storage *s, HarnessArea area, HarnessRawImage *raw)
{
    const WindowInfo *info = &surface->window->info;
    GLuint framebuffer = 0, resolved = 0;
    s->internal_format = info->alpha_bits ? GL_RGBA8 : GL_RGB8;
    if (info->samples && !info->offscreen && attachment_of(s) == GL_COLOR_ATTACHMENT0)
        resolve(s, area, &framebuffer, &resolved);
    bool read = read_texels(surface, s, true, area, raw);
    if (framebuffer) {
        glDeleteFramebuffers(1, &framebuffer);
        glDeleteRenderbuffers(1, &resolved);
    }
    return read;
}

/* What a context does not have reads as 0, or for a scale as 1. */
static bool transfers_plainly(void)
{
    static const GLenum ZEROES[] = {
        GL_PIXEL_PACK_BUFFER_BINDING,
        GL_PACK_ROW_LENGTH,
        GL_PACK_SKIP_ROWS,
        GL_PACK_SKIP_PIXELS,
        GL_PACK_SWAP_BYTES,
        GL_PACK_INVERT_MESA,
        GL_PACK_REVERSE_ROW_ORDER_ANGLE,
        GL_MAP_COLOR,
        GL_RED_BIAS,
        GL_GREEN_BIAS,
        GL_BLUE_BIAS,
        GL_ALPHA_BIAS,
        GL_DEPTH_BIAS,
        GL_MAP_STENCIL,
        GL_INDEX_SHIFT,
        GL_INDEX_OFFSET,
        GL_PACK_IMAGE_HEIGHT,
        GL_PACK_SKIP_IMAGES,
    };
    static const GLenum SCALES[] = {GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE, GL_ALPHA_SCALE, GL_DEPTH_SCALE};
    for (size_t i = 0; i < COUNT_OF(ZEROES) + COUNT_OF(SCALES); i++) {
        bool is_scale = i >= COUNT_OF(ZEROES);
        GLfloat value = is_scale;
        glGetFloatv(is_scale ? SCALES[i - COUNT_OF(ZEROES)] : ZEROES[i], &value);
        if (value != (GLfloat)is_scale)
            return false;
    }
    /* The imaging subset has tables, filters and a matrix besides. */
    return harness_driver_integer(GL_PACK_ALIGNMENT) <= 4 && harness_driver_integer(GL_CLAMP_READ_COLOR) != GL_TRUE &&
           !harness_driver_integer(GL_MAX_COLOR_MATRIX_STACK_DEPTH);
}

static bool can_read_in_place(const HarnessSurface *surface)
{
    if (!harness_contexts.current || epoxy_gl_version() < 31 || !transfers_plainly())
        return false;
    ReplayWindow window = surface->window;
    bool desktop = epoxy_is_desktop_gl();
    /* OpenGL ES reads fewer formats. */
    if (!window)
        return desktop;
    return window == harness_contexts.read && window->info.red_bits <= 8 &&
           (desktop || !(surface->window_depth || surface->stencil));
}

/* The frame may have chosen to read from no buffer, or from another. */
static bool reads_usual_buffer(void)
{
    GLint buffer = harness_driver_integer(GL_READ_BUFFER);
    bool has_back = !epoxy_is_desktop_gl() || harness_driver_integer(GL_DOUBLEBUFFER);
    return buffer == GL_COLOR_ATTACHMENT0 || buffer == GL_BACK_LEFT || buffer == (has_back ? GL_BACK : GL_FRONT);
}

void harness_pixels_enter(const HarnessSurface *surface, bool multisampled)
{
    borrowed.in_place = !multisampled && can_read_in_place(surface);
    if (borrowed.in_place) {
        borrowed.draw = (GLuint)harness_driver_integer(GL_DRAW_FRAMEBUFFER_BINDING);
        borrowed.read = (GLuint)harness_driver_integer(GL_READ_FRAMEBUFFER_BINDING);
        borrowed.renderbuffer = (GLuint)harness_driver_integer(GL_RENDERBUFFER_BINDING);
        borrowed.srgb = epoxy_is_desktop_gl() && glIsEnabled(GL_FRAMEBUFFER_SRGB);
        if (borrowed.srgb)
            glDisable(GL_FRAMEBUFFER_SRGB);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
        if (!surface->window || reads_usual_buffer())
            return;
        harness_pixels_leave();
    }
    harness_contexts_enter_reader(harness_contexts.current, surface->window);
}

void harness_pixels_leave(void)
{
    if (!borrowed.in_place) {
        harness_contexts_leave_reader();
        return;
    }
    borrowed.in_place = false;
    return_texture();
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, borrowed.draw);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, borrowed.read);
    glBindRenderbuffer(GL_RENDERBUFFER, borrowed.renderbuffer);
    if (borrowed.srgb)
        glEnable(GL_FRAMEBUFFER_SRGB);
}

/* Only one of its depth and its stencil has bits: the one that the surface means. */
static Storage storage_of(const HarnessSurface *surface, HarnessExtent *extent)
{
    Storage s = {0};
    if (surface->window)
        s = (Storage){.width = surface->window->info.width,
                      .height = surface->window->info.height,
                      .depth_bits = surface->window_depth,
                      .stencil_bits = surface->stencil};
    else if (surface->renderbuffer)
        s = renderbuffer_storage(surface->renderbuffer);
    else if (surface->texture)
        s = texture_storage(surface);
    if (s.height <= 0 || (surface->stencil ? !s.stencil_bits : s.stencil_bits && !s.depth_bits))
        s.width = 0;
    *extent = (HarnessExtent){s.width, s.height, surface->window ? surface->window->info.samples : s.samples,
                              s.depth_bits, s.stencil_bits};
    *(surface->stencil ? &s.depth_bits : &s.stencil_bits) = 0;
    return s;
}

HarnessExtent harness_pixels_measure(const HarnessSurface *surface)
{
    HarnessExtent extent;
    storage_of(surface, &extent);
    return extent;
}

bool harness_pixels_read_raw(const HarnessSurface *surface, const HarnessArea *wanted, HarnessRawImage *raw)
{
    Storage s = storage_of(surface, &(HarnessExtent){0});
    HarnessArea area = wanted ? *wanted : (HarnessArea){0, 0, s.width, s.height};
    *raw = (HarnessRawImage){.image = {.width = area.width, .height = area.height}, .bottom_first = true};
    if (s.width <= 0)
        return false;
    harness_pixels_name_surface(surface, raw->image.name, sizeof raw->image.name);
    if (surface->window)
        return read_window(surface, &s, area, raw);

    GLuint framebuffers[2] = {bind_new_framebuffer(GL_FRAMEBUFFER)}, resolved = 0;
    bool attached = attach(surface, &s);
    if (attached && s.samples)
        resolve(&s, area, &framebuffers[1], &resolved);
    bool read = read_texels(surface, &s, attached, area, raw);
    glDeleteFramebuffers(2, framebuffers);
    glDeleteRenderbuffers(1, &resolved);
    return read;
}

bool harness_pixels_read(const HarnessSurface *surface, HarnessImage *image)
{
    HarnessRawImage raw;
    bool read = harness_pixels_read_raw(surface, NULL, &raw);
    *image = read ? harness_image_decode(&raw) : raw.image;
    return read;
}

/* Through a copy, since the frame may hold the buffer mapped, or have made it unreadable. */
bool harness_pixels_read_buffer(const char *name, GLuint buffer, void (*take)(const char *, const void *, size_t))
{
    GLint64 size = 0;
    GLuint copy;
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glGetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &size);
    glGenBuffers(1, &copy);
    glBindBuffer(GL_COPY_WRITE_BUFFER, copy);
    glBufferData(GL_COPY_WRITE_BUFFER, size, NULL, GL_STREAM_READ);
    glGetError();
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, size);
    const void *bytes = size && !glGetError() ? glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, size, GL_MAP_READ_BIT) : NULL;
    if (bytes)
        take(name, bytes, (size_t)size);
    glBindBuffer(GL_COPY_READ_BUFFER, 0);
    glDeleteBuffers(1, &copy);
    return bytes || !size;
}
