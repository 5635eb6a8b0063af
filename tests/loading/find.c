#include "tests/loading/loading.h"

#include <dlfcn.h>
#include <string.h>

static void *find_in(const char *library, const char *name)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    KIT_CHECK(handle);
    void *function = dlsym(handle, name);
    KIT_CHECK(function);
    return function;
}

void *loading_find(const char *name)
{
    bool egl = kit_variant("egl");
    const char *system = egl ? "libEGL.so.1" : "libGL.so.1";
    if (kit_variant("getproc"))
        return ((Finder *)find_in(system, egl ? "eglGetProcAddress" : "glXGetProcAddressARB"))(name);
    return find_in(egl && strncmp(name, "gl", 2) == 0 ? "libOpenGL.so.0" : system, name);
}
