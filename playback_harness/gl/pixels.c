#include "gl/pixels.h"

#include "os/variables.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An image's storage, and how it is to be read. */
typedef struct {
    GLenum target; /* of a texture; a cube map's is that of the face */
    GLint width, height, layers, samples, internal_format;
    GLint red_bits, depth_bits, type;
    GLenum read_format, read_type;
} Storage;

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
    if (surface->window_depth)
        strncat(name, ".depth", size - strlen(name) - 1);
}

GLenum harness_pixels_bind_texture(GLuint texture)
{
    static const GLenum TARGETS[] = {
        GL_TEXTURE_2D,
        GL_TEXTURE_CUBE_MAP,
        GL_TEXTURE_2D_ARRAY,
        GL_TEXTURE_3D,
        GL_TEXTURE_RECTANGLE,
        GL_TEXTURE_2D_MULTISAMPLE,
        GL_TEXTURE_2D_MULTISAMPLE_ARRAY,
        GL_TEXTURE_CUBE_MAP_ARRAY,
        GL_TEXTURE_1D,
        GL_TEXTURE_1D_ARRAY,
    };
    harness_driver_clear_errors();
    for (size_t i = 0; glIsTexture(texture) && i < sizeof TARGETS / sizeof *TARGETS; i++) {
        glBindTexture(TARGETS[i], texture);
        if (glGetError() == GL_NO_ERROR)
            return TARGETS[i];
    }
    return 0;
}

static bool is_face(GLenum target)
{
    return target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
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
        {GL_TEXTURE_RED_TYPE, &s.type},
    };
    for (size_t i = 0; i < sizeof asked / sizeof *asked; i++)
        glGetTexLevelParameteriv(s.target, surface->level, asked[i].name, asked[i].value);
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
    glBindRenderbuffer(GL_RENDERBUFFER, 0);
    return s;
}

static GLenum attachment_of(const Storage *s)
{
    return s->depth_bits ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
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
    if (surface->renderbuffer)
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, surface->renderbuffer);
    else if (s->target == GL_TEXTURE_2D || s->target == GL_TEXTURE_RECTANGLE ||
             s->target == GL_TEXTURE_2D_MULTISAMPLE || is_face(s->target))
        glFramebufferTexture2D(GL_FRAMEBUFFER, point, s->target, surface->texture, surface->level);
    else if (s->target != GL_TEXTURE_1D && s->target != GL_TEXTURE_1D_ARRAY)
        glFramebufferTextureLayer(GL_FRAMEBUFFER, point, surface->texture, surface->level, surface->layer);
    if (s->depth_bits) {
        glReadBuffer(GL_NONE);
        glDrawBuffers(1, &(GLenum){GL_NONE});
    }
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return false;
    glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, point, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE, &s->type);
    return true;
}

/* Leaves a single-sampled copy to be read, in a framebuffer and a renderbuffer that are the caller's to delete. */
static void resolve(const Storage *s, GLuint *framebuffer, GLuint *renderbuffer)
{
    glGenRenderbuffers(1, renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, *renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, (GLenum)s->internal_format, s->width, s->height);
    *framebuffer = bind_new_framebuffer(GL_DRAW_FRAMEBUFFER);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, attachment_of(s), GL_RENDERBUFFER, *renderbuffer);
    glBlitFramebuffer(0, 0, s->width, s->height, 0, 0, s->width, s->height,
                      s->depth_bits ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT, GL_NEAREST);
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
    bool integer = !s->depth_bits && (s->type == GL_INT || s->type == GL_UNSIGNED_INT);
    bool bytes = !s->depth_bits && s->red_bits <= 8 && (s->type == GL_UNSIGNED_NORMALIZED || s->type == GL_NONE);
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

static bool read_texels(const HarnessSurface *surface, Storage *s, bool attached, const HarnessTexel *only,
                        HarnessRawImage *raw)
{
    choose_reading(surface, s, attached, raw);
    if (only && (only->x >= s->width || only->y >= s->height))
        return true;
    if (!attached && (only || !s->target || s->samples || !epoxy_is_desktop_gl()))
        return false;
    size_t layers = attached ? 1 : (size_t)s->layers;
    size_t layer_size = (only ? 1 : (size_t)s->width * (size_t)s->height) * harness_image_raw_texel_size(raw);
    char *rows = room_for_texels(layer_size * layers);
    harness_driver_clear_errors();
    if (only)
        glReadPixels(only->x, s->height - 1 - only->y, 1, 1, s->read_format, s->read_type, rows);
    else if (attached)
        glReadPixels(0, 0, s->width, s->height, s->read_format, s->read_type, rows);
    else
        glGetTexImage(s->target, surface->level, s->read_format, s->read_type, rows);
    if (glGetError() == GL_NO_ERROR)
        raw->image.texels = rows + (layers > 1 ? (size_t)surface->layer : 0) * layer_size;
    return raw->image.texels;
}

/* A swap averages the samples, and glReadPixels need not. */
static bool read_window(const HarnessSurface *surface, Storage *s, const HarnessTexel *only, HarnessRawImage *raw)
{
    const WindowInfo *info = &surface->window->info;
    GLuint framebuffer = 0, resolved = 0;
    s->internal_format = info->alpha_bits ? GL_RGBA8 : GL_RGB8;
    if (info->samples && !info->offscreen && !s->depth_bits)
        resolve(s, &framebuffer, &resolved);
    bool read = read_texels(surface, s, true, only, raw);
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
    };
    static const GLenum SCALES[] = {GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE, GL_ALPHA_SCALE};
    for (size_t i = 0; i < COUNT_OF(ZEROES) + COUNT_OF(SCALES); i++) {
        bool is_scale = i >= COUNT_OF(ZEROES);
        GLfloat value = is_scale;
        glGetFloatv(is_scale ? SCALES[i - COUNT_OF(ZEROES)] : ZEROES[i], &value);
        if (value != (GLfloat)is_scale)
            return false;
    }
    /* The imaging subset has tables, filters and a matrix besides. */
    return harness_driver_integer(GL_PACK_ALIGNMENT) <= 4 && !harness_driver_integer(GL_MAX_COLOR_MATRIX_STACK_DEPTH);
}

bool harness_pixels_can_read_in_place(const HarnessSurface *surface)
{
    ReplayWindow window = surface->window;
    if (!window || !harness_contexts.current || window != harness_contexts.read || window->images ||
        window->info.samples || window->info.red_bits > 8 || surface->window_depth ||
        harness_driver_integer(GL_READ_FRAMEBUFFER_BINDING))
        return false;
    bool desktop = epoxy_is_desktop_gl();
    GLint usual = !desktop || harness_driver_integer(GL_DOUBLEBUFFER) ? GL_BACK : GL_FRONT;
    return harness_driver_integer(GL_READ_BUFFER) == usual &&
           !(desktop && harness_driver_integer(GL_FRAMEBUFFER_SRGB)) && transfers_plainly();
}

bool harness_pixels_read_raw(const HarnessSurface *surface, const HarnessTexel *only, HarnessRawImage *raw)
{
    Storage s = {0};
    if (surface->window)
        s = (Storage){.width = surface->window->info.width,
                      .height = surface->window->info.height,
                      .depth_bits = surface->window_depth};
    else if (surface->renderbuffer)
        s = renderbuffer_storage(surface->renderbuffer);
    else if (surface->texture)
        s = texture_storage(surface);
    *raw = (HarnessRawImage){.image = {.width = s.width, .height = s.height}, .bottom_first = true};
    if (s.width <= 0 || s.height <= 0)
        return false;
    harness_pixels_name_surface(surface, raw->image.name, sizeof raw->image.name);
    if (surface->window)
        return read_window(surface, &s, only, raw);

    GLuint framebuffers[2] = {bind_new_framebuffer(GL_FRAMEBUFFER)}, resolved = 0;
    bool attached = attach(surface, &s);
    if (attached && s.samples)
        resolve(&s, &framebuffers[1], &resolved);
    bool read = read_texels(surface, &s, attached, only, raw);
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
