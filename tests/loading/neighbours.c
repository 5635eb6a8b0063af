/* Libraries that have OpenGL's names and are not the system's OpenGL. Each must bind as it does without frame2c. */
// variants: glx egl+lazy+deep
#include "tests/loading/loading.h"

#include <dlfcn.h>
#include <stdio.h>

void glFlush(void) __attribute__((weak));
void eglSwapBuffers(void) __attribute__((weak));

static void report(const char *name)
{
    int flags = (kit_variant("lazy") ? RTLD_LAZY : RTLD_NOW) | (kit_variant("deep") ? RTLD_DEEPBIND : 0);
    void *library = dlopen(name, flags);
    if (!library)
        kit_fail("%s", dlerror());
    printf("%s: %d calls\n", name, ((int (*)(void))dlsym(library, "count_calls"))());
    KIT_CHECK(dlclose(library) == 0);
}

int main(int argc, char **argv)
{
    kit_init(argc, argv);
    KIT_CHECK(!glFlush && !eglSwapBuffers && !dlsym(RTLD_DEFAULT, "vkNegotiateLoaderLayerInterfaceVersion"));
    report("libvariables.so");
    report("libprivate_user.so");

    /* The same beside the system's library. That has not been called, so it may go, and is hooked when it is back. */
    void *gl = dlopen("libOpenGL.so.0", RTLD_LAZY);
    KIT_CHECK(gl && dlsym(gl, "glClear"));
    report("libvariables.so");
    report("libprivate_user.so");
    KIT_CHECK(dlclose(gl) == 0);
    printf("still loaded: %d\n", dlopen("libOpenGL.so.0", RTLD_LAZY | RTLD_NOLOAD) != NULL);

    return frames_run(argc, argv, loading_find);
}
