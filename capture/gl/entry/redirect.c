#include "capture/gl/entry/redirect.h"

#include "capture/core/session.h"
#include "capture/gl/driver/libraries.h"
#include "capture/gl/entry/proc_address.h"
#include "capture/os/elf_object.h"
#include "capture/os/hook.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#if defined(__x86_64__)
enum { COPY_RELOCATION = R_X86_64_COPY };
#else
enum { COPY_RELOCATION = R_AARCH64_COPY };
#endif

enum { MOST_TARGETS = 32 };

/* One pass over the loaded objects. */
typedef struct Update {
    uint64_t loads;       /* how many objects had been loaded as it began */
    const char *preloads; /* LD_PRELOAD; null after the first pass, by which all of those are loaded */
    bool is_done, is_past_hook, has_failed;
    unsigned systems_seen;           /* a bit for each gl_libraries_index() */
    ElfObject targets[MOST_TARGETS]; /* the libraries that this pass has redirected */
    size_t target_count;
} Update;

static _Atomic uint64_t loads_seen;
static atomic_bool is_preloaded;

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Only file names are compared, since the loader searches for some entries and expands others. */
static bool is_listed(const char *list, const char *path)
{
    const char *name = file_name(path);
    size_t length = strlen(name);
    for (const char *at = list; at && length && (at = strstr(at, name)); at++)
        if ((at == list || strchr("/: ", at[-1])) && strchr(": ", at[length]))
            return true;
    return false;
}

/* An overlay wraps only what it needs. A library that has these as well is a whole implementation of its own, such as
 * ANGLE, or a layer that passes every call on to the system's. */
static bool is_overlay(const Update *update, const struct dl_phdr_info *info, const ElfObject *object)
{
    return update->is_past_hook && is_listed(update->preloads, info->dlpi_name) &&
           !elf_object_function(object, "glXGetVisualFromFBConfig") && !elf_object_function(object, "eglChooseConfig");
}

/* The loader gives a soname to the first library that has it, so a later one is private. */
static bool is_system(Update *update, const struct dl_phdr_info *info, const ElfObject *object)
{
    int index = gl_libraries_index(object->soname ? object->soname : "");
    index = index < 0 ? gl_libraries_index(file_name(info->dlpi_name)) : index;
    if (index < 0 || (update->systems_seen & 1U << index))
        return false;
    update->systems_seen |= 1U << index;
    return true;
}

/* Of several overlays that wrap a function, the first is redirected, and it calls the next as it always did. */
static GlFunction *hook_for(const ElfObject *object, const Elf64_Sym *symbol, bool of_overlay)
{
    const char *name = object->strings + symbol->st_name;
    if (!elf_object_is_function(symbol))
        return NULL;
    if (!of_overlay)
        return gl_proc_address_hook(name);
    const GlWinsysHook *entry = gl_proc_address_winsys_hook(name);
    return entry && !entry->overlay ? entry->hook : NULL;
}

static void redirect_symbols(Update *update, const struct dl_phdr_info *info, const ElfObject *object, bool of_overlay)
{
    Elf64_Sym *first = object->symbols, *end = first + elf_object_symbol_count(object);
    while (first < end && !hook_for(object, first, of_overlay))
        first++;
    if (first == end || gl_libraries_is_redirected(object, first) || update->target_count == MOST_TARGETS)
        return;
    size_t size = (size_t)(end - first) * sizeof *first;
    if (!elf_object_set_writable(info, first, size, true)) {
        update->has_failed = true;
        return;
    }
    for (Elf64_Sym *symbol = first; symbol < end; symbol++) {
        GlFunction *hook = hook_for(object, symbol, of_overlay);
        if (hook && of_overlay)
            gl_proc_address_winsys_hook(object->strings + symbol->st_name)->overlay =
                gl_libraries_original(object, symbol);
        if (hook)
            gl_libraries_redirect(object, symbol, hook);
    }
    elf_object_set_writable(info, first, size, false);
    update->targets[update->target_count++] = *object;
}

static int redirect_object(struct dl_phdr_info *info, size_t size, void *user)
{
    (void)size;
    Update *update = user;
    ElfObject object = elf_object_read_loaded(info);
    if (!object.symbols || gl_libraries_is_ours(object.symbols))
        update->is_past_hook |= object.symbols != NULL;
    else if (is_system(update, info, &object))
        redirect_symbols(update, info, &object, false);
    else if (is_overlay(update, info, &object))
        redirect_symbols(update, info, &object, true);
    return 0;
}

/* The symbol of the target's that had this address before it was redirected, or null. The name may be unknown. */
static const Elf64_Sym *find_redirected(const ElfObject *target, uintptr_t address, const char *name)
{
    /* A library's code lies before its dynamic section. */
    if (address < target->base || address >= (uintptr_t)target->dynamic)
        return NULL;
    const Elf64_Sym *symbol = name ? elf_object_function(target, name) : target->symbols;
    for (size_t left = name ? symbol != NULL : elf_object_symbol_count(target); left; left--, symbol++)
        if (gl_libraries_is_redirected(target, symbol) && (uintptr_t)gl_libraries_original(target, symbol) == address)
            return symbol;
    return NULL;
}

static void rebind_slot(Update *update, const struct dl_phdr_info *info, char *slot, const char *name)
{
    uintptr_t address;
    memcpy(&address, slot, sizeof address);
    for (const ElfObject *target = update->targets; target < update->targets + update->target_count; target++) {
        const Elf64_Sym *symbol = find_redirected(target, address, name);
        if (!symbol)
            continue;
        if (!elf_object_set_writable(info, slot, sizeof address, true)) {
            update->has_failed = true;
            return;
        }
        memcpy(slot, &(uintptr_t){target->base + symbol->st_value}, sizeof address);
        elf_object_set_writable(info, slot, sizeof address, false);
    }
}

static void rebind_slots(Update *update, const struct dl_phdr_info *info, const ElfObject *object, ElfRelocations list)
{
    for (size_t i = 0; i < list.count; i++) {
        const Elf64_Sym *symbol = &object->symbols[ELF64_R_SYM(list.at[i].r_info)];
        char *slot = (char *)(object->base + list.at[i].r_offset);
        const char *name = object->strings + symbol->st_name;
        /* The program has its own copy of each library variable that it uses, which may be a table of functions. */
        if (ELF64_R_TYPE(list.at[i].r_info) == COPY_RELOCATION)
            for (size_t offset = 0; offset + sizeof(uintptr_t) <= symbol->st_size; offset += sizeof(uintptr_t))
                rebind_slot(update, info, slot + offset, NULL);
        else if (gl_proc_address_may_be_hooked(name))
            rebind_slot(update, info, slot, name);
    }
}

static int rebind_object(struct dl_phdr_info *info, size_t size, void *user)
{
    (void)size;
    ElfObject object = elf_object_read_loaded(info);
    rebind_slots(user, info, &object, object.data);
    rebind_slots(user, info, &object, object.calls);
    return 0;
}

static int find_hook_in_preloads(struct dl_phdr_info *info, size_t size, void *user)
{
    (void)size;
    return gl_libraries_is_ours(info->dlpi_phdr) && is_listed(((Update *)user)->preloads, info->dlpi_name);
}

/* This is called by dl_iterate_phdr(), whose recursive lock keeps out other updates, and the loading and unloading of
 * objects. */
static int update_under_lock(struct dl_phdr_info *info, size_t size, void *user)
{
    (void)size;
    Update *update = user;
    update->is_done = info->dlpi_adds == update->loads;
    if (!update->is_done || loads_seen == update->loads)
        return 1;
    if (!loads_seen) {
        update->preloads = secure_getenv("LD_PRELOAD");
        is_preloaded = dl_iterate_phdr(find_hook_in_preloads, update);
    }
    if (is_preloaded)
        dl_iterate_phdr(redirect_object, update);
    if (update->target_count)
        dl_iterate_phdr(rebind_object, update);
    loads_seen = update->loads;
    return 1;
}

void gl_redirect_update(void)
{
    if (gl_libraries_loads() == loads_seen)
        return;
    int saved = errno;
    Update update = {0};
    while (!update.is_done) {
        update.loads = gl_libraries_loads();
        /* This waits for any other thread's dlopen to end, so each object that has been counted is bound. */
        dladdr(&update, &(Dl_info){0});
        dl_iterate_phdr(update_under_lock, &update);
    }
    static atomic_bool has_told;
    if (update.has_failed && !atomic_exchange(&has_told, true))
        session_tell("a security policy forbids changing a library in memory, so OpenGL calls may be missed; run the "
                     "program outside that policy");
    errno = saved;
}

static atomic_bool is_constructed;

__attribute__((constructor)) static void update_at_load(void)
{
    is_constructed = true;
    gl_redirect_update();
}

/* A hook that is itself instrumented must wait for its sanitizer's library to start. */
HOOK_EXPORT HOOK_EARLY void __gmon_start__(void)
{
    if (!HOOK_IS_SANITIZED || is_constructed)
        gl_redirect_update();
}
