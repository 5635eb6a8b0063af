#include "capture/gl/driver/libraries.h"

#include "capture/gl/driver/context.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>

/* Found by soname, so that a program's private libEGL.so (ANGLE, say) is not taken for the system's. */
static struct {
    const char *soname;
    void *_Atomic handle;
} libraries[] = {
    {.soname = "libGL.so.1"},  {.soname = "libGLX.so.0"},    {.soname = "libOpenGL.so.0"},
    {.soname = "libEGL.so.1"}, {.soname = "libGLESv2.so.2"}, {.soname = "libGLESv1_CM.so.1"},
    {.soname = "libX11.so.6"},
};

/* dlsym itself has been in libc since 2.34, and before that in libdl under each architecture's first version. */
HOOK_EARLY GlDlsym *gl_libraries_libc_dlsym(void)
{
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.17", "GLIBC_2.2.5"};
    static GlDlsym *_Atomic known;
    for (size_t i = 0; !known && i < COUNT_OF(versions); i++)
        known = (GlDlsym *)dlvsym(RTLD_NEXT, "dlsym", versions[i]);
    return known;
}

/* Not a tail call, which would make RTLD_NEXT count from our caller's library. */
void *gl_libraries_symbol(void *handle, const char *name)
{
    void *volatile found = gl_libraries_libc_dlsym()(handle, name);
    return found;
}

bool gl_libraries_is_ours(const void *address)
{
    /* The linker defines both. dladdr() would search all our symbols for each of a loader's thousands of look-ups. */
    extern const char __ehdr_start[] __attribute__((visibility("hidden"))),
        _end[] __attribute__((visibility("hidden")));
    return (uintptr_t)address >= (uintptr_t)__ehdr_start && (uintptr_t)address < (uintptr_t)_end;
}

bool gl_libraries_is_winsys_name(const char *name)
{
    return strncmp(name, "glX", 3) == 0 || strncmp(name, "egl", 3) == 0;
}

static int read_counts(struct dl_phdr_info *info, size_t size, void *user)
{
    (void)size;
    *(GlLoads *)user = (GlLoads){info->dlpi_adds, info->dlpi_subs};
    return 1;
}

GlLoads gl_libraries_loads(void)
{
    GlLoads loads = {0};
    dl_iterate_phdr(read_counts, &loads);
    return loads;
}

intptr_t gl_libraries_absent(void)
{
    return 0;
}

/* The handles are never closed, so what we found in a library stays valid when the program closes it. */
static void open_libraries(void)
{
    static _Atomic uint64_t tried;
    uint64_t loaded = gl_libraries_loads().opened;
    if (tried == loaded)
        return;
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        if (!libraries[i].handle)
            libraries[i].handle = dlopen(libraries[i].soname, RTLD_LAZY | RTLD_NOLOAD);
    tried = loaded;
}

void *gl_libraries_find(const char *name, const void *wanted)
{
    open_libraries();
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        void *found = libraries[i].handle ? gl_libraries_symbol(libraries[i].handle, name) : NULL;
        if (found && (!wanted || found == wanted))
            return found;
    }
    return NULL;
}

static GlFunction *find_in_system(const char *name)
{
    int saved = errno;
    void *found = gl_libraries_find(name, NULL);
    const GlContext *context = gl_thread.context;
    bool egl = gl_libraries_is_winsys_name(name) ? name[0] == 'e' : context && context->platform->is_egl;
    void *(*ask)(const char *) = NULL;
    if (!found && name[0] != 'X')
        ask = (void *(*)(const char *))gl_libraries_find(egl ? "eglGetProcAddress" : "glXGetProcAddressARB", NULL);
    if (ask)
        found = ask(name);
    dlerror();
    errno = saved;
    return gl_libraries_is_ours(found) ? NULL : (GlFunction *)found;
}

GlFunction *gl_libraries_system(const char *name)
{
    GlFunction *found = find_in_system(name);
    return found ? found : (GlFunction *)gl_libraries_absent;
}

GlFunction *gl_libraries_next(const char *name)
{
    GlFunction *next = (GlFunction *)gl_libraries_symbol(RTLD_NEXT, name), *system = find_in_system(name);
    return next ? next : system;
}
