/* What dlopen() and dlsym() find depends on who calls them, and a hook must not become the caller. */
#include "tests/loading/loading.h"

#include <dlfcn.h>

int main(int argc, char **argv)
{
    /* This one is on the program's RUNPATH, and the one that it links is only on its own. */
    void *library = dlopen("libcaller.so", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        kit_fail("%s", dlerror());
    KIT_CHECK(!dlopen("libhidden.so", RTLD_NOW) && dlerror());
    KIT_CHECK(!dlsym(RTLD_DEFAULT, "whose") && dlerror());

    const char *(*first_fault)(void) = (const char *(*)(void))dlsym(library, "caller_first_fault");
    KIT_CHECK(first_fault && !dlerror());
    const char *fault = first_fault();
    if (fault)
        kit_fail("%s", fault);

    /* An error that has not been read yet is cleared by a success, of a hooked name as of any other. */
    void *gl = dlopen("libGL.so.1", RTLD_LAZY | RTLD_LOCAL);
    KIT_CHECK(gl && !dlsym(gl, "no_such_function"));
    KIT_CHECK(dlsym(gl, "glXSwapBuffers") && !dlerror());
    KIT_CHECK(!dlsym(gl, "eglSwapBuffers") && dlerror() && !dlerror());
    KIT_CHECK(dlsym(gl, "glClear") && !dlerror());
    return frames_run(argc, argv, loading_find);
}
