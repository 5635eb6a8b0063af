#include "capture/gl/driver/libraries.h"

#include "capture/gl/driver/context.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

/* Found by soname, so that a program's private libEGL.so (ANGLE, say) is not taken for the system's. */
static struct {
    const char *soname;
    bool is_vendor;                     /* the program may bind to it, but the hook calls it only through the others */
    const struct link_map *_Atomic map; /* once the hook has opened it */
} libraries[] = {
    {.soname = "libGL.so.1"},
    {.soname = "libGLX.so.0"},
    {.soname = "libOpenGL.so.0"},
    {.soname = "libEGL.so.1"},
    {.soname = "libGLESv2.so.2"},
    {.soname = "libGLESv1_CM.so.1"},
    {.soname = "libX11.so.6"},
    /* In older versions this exports OpenGL too, and makes itself global. */
    {.soname = "libGLX_mesa.so.0", .is_vendor = true},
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

static int read_loads(struct dl_phdr_info *info, size_t size, void *user)
{
    (void)size;
    *(uint64_t *)user = info->dlpi_adds;
    return 1;
}

uint64_t gl_libraries_loads(void)
{
    uint64_t loads = 0;
    dl_iterate_phdr(read_loads, &loads);
    return loads;
}

int gl_libraries_index(const char *soname)
{
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        if (strcmp(libraries[i].soname, soname) == 0)
            return (int)i;
    return -1;
}

/* The loader does not need a function's size, so that field keeps the original. It then lasts just as long as the
 * library, and takes no memory that would have to be allocated before the program's malloc has been constructed. */
void gl_libraries_redirect(const ElfObject *library, Elf64_Sym *symbol, GlFunction *hook)
{
    symbol->st_size = symbol->st_value;
    __atomic_store_n(&symbol->st_value, (uintptr_t)hook - library->base, __ATOMIC_RELEASE);
}

bool gl_libraries_is_redirected(const ElfObject *library, const Elf64_Sym *symbol)
{
    return gl_libraries_is_ours((void *)(library->base + __atomic_load_n(&symbol->st_value, __ATOMIC_ACQUIRE)));
}

GlFunction *gl_libraries_original(const ElfObject *library, const Elf64_Sym *symbol)
{
    uintptr_t address = library->base + __atomic_load_n(&symbol->st_value, __ATOMIC_ACQUIRE);
    return (GlFunction *)(gl_libraries_is_ours((void *)address) ? library->base + symbol->st_size : address);
}

intptr_t gl_libraries_absent(void)
{
    return 0;
}

/* The handles are never closed, so what we found in a library stays valid when the program closes it. */
static void open_libraries(void)
{
    static _Atomic uint64_t tried;
    uint64_t loads = gl_libraries_loads();
    if (tried == loads)
        return;
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        void *handle =
            libraries[i].map || libraries[i].is_vendor ? NULL : dlopen(libraries[i].soname, RTLD_LAZY | RTLD_NOLOAD);
        struct link_map *map = NULL;
        if (handle && dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0)
            libraries[i].map = map;
    }
    dlerror();
    tried = loads;
}

static GlFunction *find_exported(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        const struct link_map *map = libraries[i].map;
        ElfObject library = map ? elf_object_read(map->l_addr, map->l_ld) : (ElfObject){0};
        const Elf64_Sym *symbol = elf_object_function(&library, name);
        if (symbol)
            return gl_libraries_original(&library, symbol);
    }
    return NULL;
}

GlFunction *gl_libraries_system(const char *name)
{
    int saved = errno;
    open_libraries();
    GlFunction *found = find_exported(name), *(*ask)(const char *) = NULL;
    const GlContext *context = gl_thread.context;
    bool egl = gl_libraries_is_winsys_name(name) ? name[0] == 'e' : context && context->platform->is_egl;
    if (!found && name[0] != 'X')
        ask = (GlFunction * (*)(const char *)) find_exported(egl ? "eglGetProcAddress" : "glXGetProcAddressARB");
    if (ask)
        found = ask(name);
    errno = saved;
    return found && !gl_libraries_is_ours((void *)found) ? found : (GlFunction *)gl_libraries_absent;
}
