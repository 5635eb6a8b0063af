#include "capture/gl/entry/lookup.h"

#include "capture/gl/driver/libraries.h"
#include "capture/gl/entry/proc_address.h"
#include "capture/gl/entry/rebind.h"
#include "capture/os/hook.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>

/* dlsym.S */
void *gl_dlsym_in_front(void *handle, const char *name);

/* Leaves the look-up to the next dlsym, which is an overlay's if one was preloaded after us. */
HOOK_EARLY static GlDlsymAnswer pass_on(void)
{
    static GlFunction *_Atomic next;
    if (!next)
        next = (GlFunction *)gl_libraries_libc_dlsym()(RTLD_NEXT, "dlsym");
    return (GlDlsymAnswer){.jump = next};
}

static const struct link_map *library_of(const void *address)
{
    Dl_info info;
    struct link_map *map = NULL;
    return address && dladdr1(address, &info, (void **)&map, RTLD_DL_LINKMAP) ? map : NULL;
}

/* The dlsym of an overlay that comes before us; set at load. */
static GlDlsym *overlay_dlsym;

static void *stub_in_front(const char *name)
{
    return overlay_dlsym && strcmp(name, "dlsym") == 0 ? (void *)gl_dlsym_in_front : NULL;
}

static void *global_definition(const char *name)
{
    if (stub_in_front(name))
        return stub_in_front(name);
    return strcmp(name, "dlsym") == 0 || gl_proc_address_hook(name) ? gl_libraries_symbol(RTLD_DEFAULT, name) : NULL;
}

/* answer() and refuse() leave dlerror() as the real dlsym would. */
static GlDlsymAnswer answer(void *symbol)
{
    dlerror();
    return (GlDlsymAnswer){.symbol = symbol};
}

static GlDlsymAnswer refuse(const char *name)
{
    return (GlDlsymAnswer){.symbol = gl_libraries_symbol(RTLD_NEXT, name)};
}

static bool comes_before_us(const void *caller)
{
    const struct link_map *theirs = library_of(caller), *map = library_of((void *)gl_lookup_dlsym);
    while (map && map != theirs)
        map = map->l_prev;
    return map != NULL;
}

/* RTLD_DEFAULT goes on from the global scope to what the caller's own library was loaded with. */
static void *find_near_caller(const char *name, const void *caller)
{
    const struct link_map *map = library_of(caller);
    void *handle = map && map->l_name[0] ? dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *found = handle ? gl_libraries_symbol(handle, name) : NULL;
    if (handle)
        dlclose(handle);
    return gl_libraries_is_ours(found) ? NULL : found;
}

static GlDlsymAnswer look_up_hooked(void *handle, const char *name, const void *caller, void *hook)
{
    void *below = gl_libraries_symbol(RTLD_NEXT, name);
    if (handle == RTLD_NEXT)
        return below || !comes_before_us(caller) ? pass_on() : refuse(name);
    void *found = gl_libraries_symbol(handle, name);
    if (gl_libraries_is_ours(found) && !below) {
        found = handle == RTLD_DEFAULT ? find_near_caller(name, caller) : NULL;
        if (!found)
            return refuse(name);
    }
    if (!found)
        return pass_on();
    /* An overlay that we call is looking for the function that it calls in turn. */
    if (below && !gl_libraries_find(name, below) && library_of(below) == library_of(caller))
        return gl_libraries_is_ours(found) ? answer(below) : pass_on();
    return answer(gl_libraries_find(name, found) ? hook : found);
}

HOOK_EARLY static bool may_be_hooked(const char *name)
{
    name += name[0] == 'e';
    return name[0] == 'g' && name[1] == 'l' && name[2] >= 'A' && name[2] <= 'Z';
}

HOOK_EARLY GlDlsymAnswer gl_lookup_dlsym(void *handle, const char *name, const void *caller)
{
    if ((handle == RTLD_NEXT || handle == RTLD_DEFAULT) && name && !may_be_hooked(name))
        return pass_on();
    int saved = errno;
    /* A plug-in is entered through dlsym, so this comes before its first call. */
    if (handle != RTLD_NEXT && handle != RTLD_DEFAULT)
        gl_rebind(handle, global_definition);
    void *hook = name ? (void *)gl_proc_address_hook(name) : NULL;
    GlDlsymAnswer result = hook ? look_up_hooked(handle, name, caller, hook) : pass_on();
    errno = saved;
    return result;
}

GlDlsymAnswer gl_lookup_in_front(void *handle, const char *name, const void *caller)
{
    (void)caller;
    GlDlsymAnswer result = {.jump = (GlFunction *)overlay_dlsym};
    /* These two handles find our exports by themselves. */
    if (handle == RTLD_NEXT || handle == RTLD_DEFAULT)
        return result;
    int saved = errno;
    gl_rebind(handle, global_definition);
    void *hook = name ? (void *)gl_proc_address_hook(name) : NULL;
    void *found = hook ? overlay_dlsym(handle, name) : NULL;
    if (found)
        result = answer(gl_libraries_find(name, found) ? hook : found);
    errno = saved;
    return result;
}

__attribute__((constructor)) static void get_in_front_of_overlay(void)
{
    void *first = gl_libraries_symbol(RTLD_DEFAULT, "dlsym");
    const struct link_map *ours = library_of((void *)gl_lookup_dlsym), *map = ours;
    if (!ours || gl_libraries_is_ours(first) || first == (void *)gl_libraries_libc_dlsym() || !comes_before_us(first))
        return;
    overlay_dlsym = (GlDlsym *)first;
    while (map->l_prev)
        map = map->l_prev;
    gl_rebind_one(map, stub_in_front);
    for (map = ours->l_next; map; map = map->l_next)
        gl_rebind_one(map, stub_in_front);
}
