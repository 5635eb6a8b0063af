#include "inspect/gl/looks.h"

#include "inspect/api.h"
#include "inspect/reads.h"
#include "os/variables.h"

#include <string.h>

/* In HarnessTarget.object[1]. Its first word is the window or the object's number. */
enum { IS_WINDOW = 1, IS_RENDERBUFFER = 2, IS_MULTISAMPLED = 4 };
enum { MOST_TEXTURE_LEVELS = 16 };

/* In the reader. */
static bool describe_surface(const HarnessSurface *surface, HarnessTarget *target)
{
    HarnessExtent extent = harness_pixels_measure(surface);
    *target = (HarnessTarget){
        .width = extent.width,
        .height = extent.height,
        .aspect = surface->stencil   ? HARNESS_ASPECT_STENCIL
                  : extent.has_depth ? HARNESS_ASPECT_DEPTH
                                     : HARNESS_ASPECT_COLOUR,
        .level = surface->level,
        .layer = surface->layer,
        .from_bottom = true,
        .object = {surface->window ? (uintptr_t)surface->window : surface->renderbuffer | surface->texture,
                   (surface->window         ? IS_WINDOW
                    : surface->renderbuffer ? IS_RENDERBUFFER
                                            : 0) |
                       (extent.samples ? IS_MULTISAMPLED : 0)},
    };
    if (extent.width > 0)
        harness_pixels_name_surface(surface, target->name, sizeof target->name);
    return extent.width > 0;
}

bool harness_looks_target(const HarnessSurface *surface, HarnessTarget *target)
{
    if (surface->window)
        return describe_surface(surface, target);
    if (!surface->texture && !surface->renderbuffer)
        return false;
    harness_pixels_enter(surface, false);
    bool exists = describe_surface(surface, target);
    harness_pixels_leave();
    return exists;
}

static HarnessSurface surface_of_target(const HarnessTarget *target)
{
    uintptr_t object = target->object[0], flags = target->object[1];
    return (HarnessSurface){
        .window = flags & IS_WINDOW ? (ReplayWindow)object : NULL,
        .window_depth = flags & IS_WINDOW && target->aspect == HARNESS_ASPECT_DEPTH,
        .stencil = target->aspect == HARNESS_ASPECT_STENCIL,
        .renderbuffer = flags & IS_RENDERBUFFER ? (GLuint)object : 0,
        .texture = flags & (IS_WINDOW | IS_RENDERBUFFER) ? 0 : (GLuint)object,
        .level = target->level,
        .layer = target->layer,
    };
}

static GLuint object_in(const char *variable, const char *prefix)
{
    const GLuint *object = strncmp(variable, prefix, strlen(prefix)) ? NULL : harness_variables_named(variable);
    return object && harness_contexts.current ? *object : 0;
}

HarnessTarget *harness_api_images_of(const char *variable, size_t *count)
{
    HarnessSurface surface = {.texture = object_in(variable, "tex_"), .renderbuffer = object_in(variable, "rbo_")};
    HarnessTarget *images = NULL, image;
    *count = 0;
    if (!surface.texture && !surface.renderbuffer)
        return NULL;
    harness_pixels_enter(&surface, false);
    for (int part = 0; part < (surface.texture ? 2 * MOST_TEXTURE_LEVELS : 2); part++) {
        surface.level = part / 2;
        surface.stencil = part % 2;
        for (surface.layer = 0; (surface.texture || !surface.layer) && describe_surface(&surface, &image);
             surface.layer++) {
            images = harness_grow(images, *count, sizeof *images);
            images[(*count)++] = image;
        }
    }
    harness_pixels_leave();
    return images;
}

/* Looks at one object share a stay in the reader. */
void harness_api_look(const HarnessLook *looks, size_t count)
{
    if (epoxy_gl_version() >= (epoxy_is_desktop_gl() ? 42 : 31))
        glMemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
    for (size_t i = 0; i < count; i++) {
        const HarnessTarget *target = &looks[i].target;
        HarnessSurface surface = surface_of_target(target);
        if (!i || surface.window || memcmp(target->object, looks[i - 1].target.object, sizeof target->object) != 0) {
            if (i)
                harness_pixels_leave();
            harness_pixels_enter(&surface, target->object[1] & IS_MULTISAMPLED);
        }
        HarnessRawImage raw;
        bool read = harness_pixels_read_raw(&surface, &looks[i].area, &raw);
        looks[i].take(&looks[i], read ? &raw : NULL);
    }
    if (count)
        harness_pixels_leave();
}

static struct {
    int number;
    uint64_t offset, size;
} wanted_part;

static void take_part(const char *name, const void *bytes, size_t size)
{
    (void)name;
    size_t offset = wanted_part.offset < size ? wanted_part.offset : size;
    harness_reads_take(wanted_part.number, (const char *)bytes + offset,
                       wanted_part.size < size - offset ? wanted_part.size : size - offset);
    wanted_part.number = 0;
}

void harness_api_read_buffer(int number, const char *variable, uint64_t offset, uint64_t size)
{
    GLuint buffer = object_in(variable, "buf_");
    wanted_part.number = number;
    wanted_part.offset = offset;
    wanted_part.size = size;
    if (buffer) {
        harness_contexts_enter_reader(harness_contexts.current, NULL);
        if (glIsBuffer(buffer))
            harness_pixels_read_buffer(variable, buffer, take_part);
        harness_contexts_leave_reader();
    }
    if (wanted_part.number)
        harness_reads_take(number, NULL, 0);
}
