#include "inspect/renderdoc.h"

#include "core/api.h"
#include "core/output.h"
#include "inspect/events.h"
#include "os/base.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { VERSION_1_0_0 = 10000 };

/* RenderDoc's table of functions, in which later versions keep these places. A null device and window stand for any. */
typedef struct {
    void (*unused_options[13])(void);
    uint32_t (*count_captures)(void);
    uint32_t (*get_capture)(uint32_t index, char *path, uint32_t *path_size, uint64_t *time);
    void (*unused_triggers[4])(void);
    void (*start_frame_capture)(void *device, void *window);
    uint32_t (*is_frame_capturing)(void);
    uint32_t (*end_frame_capture)(void *device, void *window);
} RenderDoc;

static const RenderDoc *find_renderdoc(void)
{
    void *library = dlopen("librenderdoc.so", RTLD_NOW | RTLD_NOLOAD), *table = NULL;
    int (*get_api)(int version, void **table) =
        library ? (int (*)(int, void **))dlsym(library, "RENDERDOC_GetAPI") : NULL;
    return get_api && get_api(VERSION_1_0_0, &table) ? table : NULL;
}

static void print_path(const RenderDoc *renderdoc, uint32_t index)
{
    uint32_t size = 0;
    renderdoc->get_capture(index, NULL, &size, NULL);
    char *path = harness_allocate((size_t)size + 1);
    if (renderdoc->get_capture(index, path, &size, NULL))
        fprintf(stderr, "replay: RenderDoc has the frame in %s\n", path);
    free(path);
}

void harness_renderdoc_capture(void)
{
    const RenderDoc *renderdoc = find_renderdoc();
    if (!renderdoc)
        return;
    uint32_t earlier = renderdoc->count_captures();
    harness_output_begin(false);
    renderdoc->start_frame_capture(NULL, NULL);
    harness_events_run_frame(HARNESS_PLAIN);
    harness_api_wait();
    if (renderdoc->end_frame_capture(NULL, NULL) && renderdoc->count_captures() > earlier)
        print_path(renderdoc, earlier);
    else
        fprintf(stderr, "replay: RenderDoc made no capture. It takes only core OpenGL from 3.2, OpenGL ES from 2.0, "
                        "and Vulkan with its layer installed\n");
}
