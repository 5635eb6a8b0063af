/* Asks for functions that are not there yet, or at all. The runner holds each answer to the one without frame2c. */
// variants: glx egl
#include "tests/loading/loading.h"

#include <dlfcn.h>
#include <stdio.h>

static const char *const names[] = {
    "glClear",
    "glDrawArraysInstanced",
    "glDrawMeshTasksNV",
    "glNoSuchFunction",
    "glXSwapBuffers",
    "glXSwapBuffersMscOML",
    "glXGetProcAddress",
    "glXCreateContextAttribsARB",
    "glXNoSuchFunction",
    "eglSwapBuffers",
    "eglSwapBuffersWithDamageKHR",
    "eglGetPlatformDisplayEXT",
    "eglGetProcAddress",
    "eglNoSuchFunction",
    "vkGetInstanceProcAddr",
    "vkCreateInstance",
    "malloc",
};

static void probe(const char *title, void *handle)
{
    for (size_t i = 0; i < KIT_COUNT(names); i++) {
        bool found = dlsym(handle, names[i]) != NULL;
        printf("%s %s: found %d, error %d\n", title, names[i], found, dlerror() != NULL);
    }
}

static void probe_process(void)
{
    probe("default", RTLD_DEFAULT);
    probe("next", RTLD_NEXT);
    probe("self", dlopen(NULL, RTLD_LAZY));
    probe("libm", dlopen("libm.so.6", RTLD_LAZY));
}

static void ask_driver(void)
{
    Finder *get = (Finder *)loading_find(kit_variant("egl") ? "eglGetProcAddress" : "glXGetProcAddressARB");
    for (size_t i = 0; i < KIT_COUNT(names); i++)
        printf("GetProcAddress %s: found %d\n", names[i], get(names[i]) != NULL);
}

int main(int argc, char **argv)
{
    kit_init(argc, argv);
    const char *library = kit_variant("egl") ? "libEGL.so.1" : "libGL.so.1";
    KIT_CHECK(!dlopen(library, RTLD_LAZY | RTLD_NOLOAD));
    probe_process();
    probe(library, dlopen(library, RTLD_LAZY | RTLD_LOCAL));
    probe_process();
    ask_driver();

    int status = frames_run(argc, argv, loading_find);
    ask_driver();
    KIT_CHECK(dlopen(library, RTLD_LAZY | RTLD_GLOBAL));
    probe_process();
    return status;
}
