/* --dump: every window, renderbuffer, texture and buffer. */
#include "inspect/dump.h"
#include "gl/pixels.h"
#include "inspect/api.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* OpenGL cannot list its objects, but drivers hand out names from 1 up, and a gap this long is taken for the end. */
enum { LONGEST_GAP = 1 << 14, MOST_LEVELS = 16 };

/* Share groups after the first repeat its names. */
static char group_suffix[24];
static int dumped_group;

static bool dump_surface(HarnessSurface surface)
{
    HarnessImage image;
    bool read = harness_pixels_read(&surface, &image);
    if (read) {
        size_t length = strlen(image.name);
        snprintf(image.name + length, sizeof image.name - length, "%s", group_suffix);
        harness_dump_image(&image);
    } else if (image.width > 0) {
        fprintf(stderr, "replay: %s is left out of the dump: the driver does not let it be read\n", image.name);
    }
    free(image.texels);
    return read;
}

static bool dump_aspects(HarnessSurface surface)
{
    bool read = dump_surface(surface);
    surface.stencil = true;
    return dump_surface(surface) || read;
}

static bool dump_texture(GLuint texture)
{
    if (harness_drawables_own(dumped_group, GL_TEXTURE, texture))
        return true;
    for (GLint level = 0; glIsTexture(texture) && level < MOST_LEVELS; level++)
        for (GLint layer = 0; dump_aspects((HarnessSurface){.texture = texture, .level = level, .layer = layer});)
            layer++;
    return glIsTexture(texture);
}

static bool dump_renderbuffer(GLuint renderbuffer)
{
    if (!harness_drawables_own(dumped_group, GL_RENDERBUFFER, renderbuffer))
        dump_aspects((HarnessSurface){.renderbuffer = renderbuffer});
    return glIsRenderbuffer(renderbuffer);
}

static bool dump_buffer(GLuint buffer)
{
    if (!glIsBuffer(buffer))
        return false;
    char name[128];
    snprintf(name, sizeof name, "%s%s", harness_pixels_object_name("buf_", buffer), group_suffix);
    if (!harness_pixels_read_buffer(name, buffer, harness_dump_bytes))
        fprintf(stderr, "replay: %s is left out of the dump: it is mapped\n", name);
    return true;
}

static void dump_all(bool (*dump)(GLuint object))
{
    for (GLuint object = 1, last = 0; object < last + LONGEST_GAP; object++)
        if (dump(object))
            last = object;
}

static bool is_oldest_of_its_group(ReplayContext context)
{
    for (ReplayContext older = context->next; older; older = older->next)
        if (older->share_group == context->share_group)
            return false;
    return true;
}

void harness_api_dump(void)
{
    *group_suffix = '\0';
    for (ReplayWindow window = harness_drawables; window; window = window->next) {
        harness_contexts_enter_reader(NULL, window);
        dump_surface((HarnessSurface){.window = window});
        if (window->info.depth_bits)
            dump_surface((HarnessSurface){.window = window, .window_depth = true});
        if (window->info.stencil_bits)
            dump_surface((HarnessSurface){.window = window, .stencil = true});
        harness_contexts_leave_reader();
    }
    for (ReplayContext context = harness_contexts.contexts; context; context = context->next) {
        if (!is_oldest_of_its_group(context))
            continue;
        *group_suffix = '\0';
        if (context->next)
            snprintf(group_suffix, sizeof group_suffix, ".group%d", context->share_group);
        dumped_group = context->share_group;
        harness_contexts_enter_reader(context, NULL);
        dump_all(dump_texture);
        dump_all(dump_renderbuffer);
        dump_all(dump_buffer);
        harness_contexts_leave_reader();
    }
}
