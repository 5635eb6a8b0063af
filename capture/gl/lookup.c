#include "capture/gl/lookup.h"

#include "capture/core/session.h"
#include "capture/gl/dispatch.h"
#include "capture/gl/stubs.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>

typedef void *Dlsym(void *handle, const char *name);

extern char gl_stubs[];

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
HOOK_EARLY static Dlsym *libc_dlsym(void)
{
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.17", "GLIBC_2.2.5"};
    static Dlsym *_Atomic known;
    for (size_t i = 0; !known && i < COUNT_OF(versions); i++)
        known = (Dlsym *)dlvsym(RTLD_NEXT, "dlsym", versions[i]);
    return known;
}

/* An overlay's, if one was preloaded after us. */
HOOK_EARLY static GlAnswer pass_on(void)
{
    static GlFunction *_Atomic next;
    if (!next)
        next = (GlFunction *)libc_dlsym()(RTLD_NEXT, "dlsym");
    return (GlAnswer){.jump = next};
}

/* Not a tail call, which would make RTLD_NEXT count from our caller's library. */
static void *find(void *handle, const char *name)
{
    void *volatile found = libc_dlsym()(handle, name);
    return found;
}

static const struct link_map *library_of(const void *address)
{
    Dl_info info;
    struct link_map *map = NULL;
    return address && dladdr1(address, &info, (void **)&map, RTLD_DL_LINKMAP) ? map : NULL;
}

static bool is_ours(const void *address)
{
    /* Both are the linker's. dladdr() would search all our symbols for each of a loader's thousands of look-ups. */
    extern const char __ehdr_start[] __attribute__((visibility("hidden"))),
        _end[] __attribute__((visibility("hidden")));
    return (uintptr_t)address >= (uintptr_t)__ehdr_start && (uintptr_t)address < (uintptr_t)_end;
}

static GlEntry *find_entry(const char *name)
{
    for (GlEntry *entry = name[0] == 'e' ? gl_egl_entries : gl_glx_entries; entry->name; entry++)
        if (strcmp(entry->name, name) == 0)
            return entry;
    return NULL;
}

static bool is_window_system(const char *name)
{
    return strncmp(name, "glX", 3) == 0 || strncmp(name, "egl", 3) == 0;
}

GlFunction *gl_lookup_hook(const char *name)
{
    if (is_window_system(name)) {
        const GlEntry *entry = find_entry(name);
        return entry ? entry->hook : NULL;
    }
    const Command *command = strncmp(name, "gl", 2) == 0 ? model_command(&gl_api, name) : NULL;
    if (!command || !gl_hooks[model_index(&gl_api, command)].invoke)
        return NULL;
    return (GlFunction *)(gl_stubs + GL_STUB_SIZE * model_index(&gl_api, command));
}

/* Of an overlay that comes before us; set at load. */
static Dlsym *overlay_dlsym;

static void *stub_in_front(const char *name)
{
    return overlay_dlsym && strcmp(name, "dlsym") == 0 ? (void *)gl_dlsym_in_front : NULL;
}

static void *global_definition(const char *name)
{
    if (stub_in_front(name))
        return stub_in_front(name);
    return strcmp(name, "dlsym") == 0 || gl_lookup_hook(name) ? find(RTLD_DEFAULT, name) : NULL;
}

/* The handles are never closed, so what we found in a library stays valid when the program closes it. */
static void open_libraries(void)
{
    static _Atomic uint64_t tried;
    uint64_t loaded = gl_rebind_loads().opened;
    if (tried == loaded)
        return;
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        if (!libraries[i].handle)
            libraries[i].handle = dlopen(libraries[i].soname, RTLD_LAZY | RTLD_NOLOAD);
    tried = loaded;
}

/* With `wanted`, only that address will do. */
static void *find_in_libraries(const char *name, const void *wanted)
{
    open_libraries();
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        void *found = libraries[i].handle ? find(libraries[i].handle, name) : NULL;
        if (found && (!wanted || found == wanted))
            return found;
    }
    return NULL;
}

static GlFunction *find_in_system(const char *name)
{
    int saved = errno;
    void *found = find_in_libraries(name, NULL);
    const GlContext *context = gl_thread.context;
    bool egl = is_window_system(name) ? name[0] == 'e' : context && context->platform == &gl_egl_platform;
    void *(*ask)(const char *) = NULL;
    if (!found && name[0] != 'X')
        ask = (void *(*)(const char *))find_in_libraries(egl ? "eglGetProcAddress" : "glXGetProcAddressARB", NULL);
    if (ask)
        found = ask(name);
    dlerror();
    errno = saved;
    return is_ours(found) ? NULL : (GlFunction *)found;
}

GlFunction *gl_lookup_system(const char *name)
{
    GlFunction *found = find_in_system(name);
    return found ? found : (GlFunction *)gl_driver_absent;
}

GlFunction *gl_lookup_below(const char *name)
{
    GlFunction *next = (GlFunction *)find(RTLD_NEXT, name), *system = find_in_system(name);
    return next ? next : system;
}

GlFunction *gl_lookup_enter(const char *name)
{
    session_enter_driver();
    if (gl_thread.depth++)
        return gl_lookup_system(name);
    GlEntry *entry = find_entry(name);
    if (!entry->next)
        entry->next = gl_lookup_below(name);
    return entry->next ? entry->next : (GlFunction *)gl_driver_absent;
}

bool gl_lookup_leave(void)
{
    session_leave_driver();
    return --gl_thread.depth == 0;
}

GlFunction *gl_lookup_wrap(const char *name, GlFunction *found)
{
    if (!found || is_ours((void *)found))
        return found;
    GlFunction *hook = gl_lookup_hook(name);
    const Command *command = model_command(&gl_api, name);
    /* With no context current, we could not tell whose GetProcAddress to ask later. */
    if (hook && command && !gl_driver_functions[model_index(&gl_api, command)])
        gl_driver_functions[model_index(&gl_api, command)] = found;
    if (hook)
        return hook;
    return command || is_window_system(name) || strncmp(name, "gl", 2) != 0 ? found : gl_strangers_wrap(name, found);
}

/* These two leave dlerror() as the real dlsym would. */
static GlAnswer answer(void *symbol)
{
    dlerror();
    return (GlAnswer){.symbol = symbol};
}

static GlAnswer refuse(const char *name)
{
    return (GlAnswer){.symbol = find(RTLD_NEXT, name)};
}

static bool comes_before_us(const void *caller)
{
    const struct link_map *theirs = library_of(caller), *map = library_of(gl_stubs);
    while (map && map != theirs)
        map = map->l_prev;
    return map != NULL;
}

/* RTLD_DEFAULT goes on from the global scope to what the caller's own library was loaded with. */
static void *find_near_caller(const char *name, const void *caller)
{
    const struct link_map *map = library_of(caller);
    void *handle = map && map->l_name[0] ? dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *found = handle ? find(handle, name) : NULL;
    if (handle)
        dlclose(handle);
    return is_ours(found) ? NULL : found;
}

static GlAnswer look_up_hooked(void *handle, const char *name, const void *caller, void *hook)
{
    void *below = find(RTLD_NEXT, name);
    if (handle == RTLD_NEXT)
        return below || !comes_before_us(caller) ? pass_on() : refuse(name);
    void *found = find(handle, name);
    if (is_ours(found) && !below) {
        found = handle == RTLD_DEFAULT ? find_near_caller(name, caller) : NULL;
        if (!found)
            return refuse(name);
    }
    if (!found)
        return pass_on();
    /* An overlay that we call is looking for the function that it calls in turn. */
    if (below && !find_in_libraries(name, below) && library_of(below) == library_of(caller))
        return is_ours(found) ? answer(below) : pass_on();
    return answer(find_in_libraries(name, found) ? hook : found);
}

HOOK_EARLY static bool may_be_hooked(const char *name)
{
    name += name[0] == 'e';
    return name[0] == 'g' && name[1] == 'l' && name[2] >= 'A' && name[2] <= 'Z';
}

HOOK_EARLY GlAnswer gl_lookup_dlsym(void *handle, const char *name, const void *caller)
{
    if ((handle == RTLD_NEXT || handle == RTLD_DEFAULT) && name && !may_be_hooked(name))
        return pass_on();
    int saved = errno;
    /* A plug-in is entered through dlsym, so this comes before its first call. */
    if (handle != RTLD_NEXT && handle != RTLD_DEFAULT)
        gl_rebind(handle, global_definition);
    void *hook = name ? (void *)gl_lookup_hook(name) : NULL;
    GlAnswer result = hook ? look_up_hooked(handle, name, caller, hook) : pass_on();
    errno = saved;
    return result;
}

GlAnswer gl_lookup_in_front(void *handle, const char *name, const void *caller)
{
    (void)caller;
    GlAnswer result = {.jump = (GlFunction *)overlay_dlsym};
    /* These two find our exports by themselves. */
    if (handle == RTLD_NEXT || handle == RTLD_DEFAULT)
        return result;
    int saved = errno;
    gl_rebind(handle, global_definition);
    void *hook = name ? (void *)gl_lookup_hook(name) : NULL;
    void *found = hook ? overlay_dlsym(handle, name) : NULL;
    if (found)
        result = answer(find_in_libraries(name, found) ? hook : found);
    errno = saved;
    return result;
}

__attribute__((constructor)) static void get_in_front_of_overlay(void)
{
    void *first = find(RTLD_DEFAULT, "dlsym");
    const struct link_map *ours = library_of(gl_stubs), *map = ours;
    if (!ours || is_ours(first) || first == (void *)libc_dlsym() || !comes_before_us(first))
        return;
    overlay_dlsym = (Dlsym *)first;
    while (map->l_prev)
        map = map->l_prev;
    gl_rebind_one(map, stub_in_front);
    for (map = ours->l_next; map; map = map->l_next)
        gl_rebind_one(map, stub_in_front);
}
