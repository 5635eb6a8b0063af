#include "capture/gl/entry/rebind.h"

#include "capture/gl/driver/libraries.h"
#include "common/util/map.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#if defined(__x86_64__)
enum { JUMP_SLOT = R_X86_64_JUMP_SLOT, GLOBAL_DATA = R_X86_64_GLOB_DAT };
#else
enum { JUMP_SLOT = R_AARCH64_JUMP_SLOT, GLOBAL_DATA = R_AARCH64_GLOB_DAT };
#endif

typedef struct LoadedLibrary {
    uintptr_t base, protected_begin, protected_end;
    const Elf64_Dyn *dynamic;
    const Elf64_Sym *symbols;
    const char *strings;
    const Elf64_Rela *data, *jumps;
    size_t data_count, relative_count, jump_count;
} LoadedLibrary;

/* Never held across a call to the loader, whose own lock may be held by a thread that waits for this one. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Map visited;
static uint64_t visited_at_unloads;

/* glibc relocates the dynamic section in place, except where it is read-only. */
static const void *address_in(const LoadedLibrary *library, uintptr_t value)
{
    return (const void *)(value < library->base ? library->base + value : value);
}

static void read_dynamic(LoadedLibrary *library)
{
    for (const Elf64_Dyn *entry = library->dynamic; entry->d_tag != DT_NULL; entry++) {
        const void *address = address_in(library, entry->d_un.d_ptr);
        switch (entry->d_tag) {
        case DT_SYMTAB:
            library->symbols = address;
            break;
        case DT_STRTAB:
            library->strings = address;
            break;
        case DT_RELA:
            library->data = address;
            break;
        case DT_JMPREL:
            library->jumps = address;
            break;
        case DT_RELASZ:
            library->data_count = entry->d_un.d_val / sizeof(Elf64_Rela);
            break;
        case DT_RELACOUNT:
            library->relative_count = entry->d_un.d_val;
            break;
        case DT_PLTRELSZ:
            library->jump_count = entry->d_un.d_val / sizeof(Elf64_Rela);
            break;
        default:
            break;
        }
    }
}

static int find_protected(struct dl_phdr_info *info, size_t size, void *user)
{
    (void)size;
    LoadedLibrary *library = user;
    for (size_t i = 0; info->dlpi_addr == library->base && i < info->dlpi_phnum; i++) {
        if (info->dlpi_phdr[i].p_type == PT_GNU_RELRO) {
            library->protected_begin = library->base + info->dlpi_phdr[i].p_vaddr;
            library->protected_end = library->protected_begin + info->dlpi_phdr[i].p_memsz;
        }
    }
    return info->dlpi_addr == library->base;
}

static void write_slot(LoadedLibrary *library, void **slot, void *value)
{
    dl_iterate_phdr(find_protected, library);
    size_t page_size = getauxval(AT_PAGESZ);
    uintptr_t page = (uintptr_t)slot & -page_size;
    bool is_protected = page >= (library->protected_begin & -page_size) && page < (library->protected_end & -page_size);
    if (is_protected && mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) != 0)
        return;
    *slot = value;
    if (is_protected)
        mprotect((void *)page, page_size, PROT_READ);
}

static void rebind_slots(LoadedLibrary *library, const Elf64_Rela *relocations, size_t first, size_t count,
                         GlResolver *resolve)
{
    for (size_t i = first; relocations && i < count; i++) {
        uint32_t type = ELF64_R_TYPE(relocations[i].r_info);
        const Elf64_Sym *symbol = &library->symbols[ELF64_R_SYM(relocations[i].r_info)];
        if ((type != JUMP_SLOT && type != GLOBAL_DATA) || symbol->st_shndx != SHN_UNDEF ||
            ELF64_ST_TYPE(symbol->st_info) != STT_FUNC)
            continue;
        void **slot = (void **)(library->base + relocations[i].r_offset);
        void *wanted = resolve(library->strings + symbol->st_name);
        if (wanted && *slot != wanted)
            write_slot(library, slot, wanted);
    }
}

static bool is_first_visit(void *handle)
{
    uint64_t unloads = gl_libraries_loads().closed;
    pthread_mutex_lock(&lock);
    if (unloads != visited_at_unloads) {
        map_finish(&visited);
        visited = (Map){0};
        visited_at_unloads = unloads;
    }
    bool first = !map_get(&visited, (uintptr_t)handle) && map_put(&visited, (uintptr_t)handle, handle);
    pthread_mutex_unlock(&lock);
    return first;
}

static bool rebind_library(const struct link_map *map, LoadedLibrary *library, GlResolver *resolve)
{
    *library = (LoadedLibrary){.base = map->l_addr, .dynamic = map->l_ld};
    if (library->dynamic)
        read_dynamic(library);
    if (!library->symbols || !library->strings)
        return false;
    rebind_slots(library, library->data, library->relative_count, library->data_count, resolve);
    rebind_slots(library, library->jumps, 0, library->jump_count, resolve);
    return true;
}

void gl_rebind_one(const struct link_map *map, GlResolver *resolve)
{
    rebind_library(map, &(LoadedLibrary){0}, resolve);
}

/* Only what a handle leads to is touched: any other library may be half loaded by another thread. */
void gl_rebind(void *handle, GlResolver *resolve)
{
    struct link_map *map = NULL;
    Lmid_t space = LM_ID_BASE;
    if (!is_first_visit(handle) || dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0 ||
        dlinfo(handle, RTLD_DI_LMID, &space) != 0 || space != LM_ID_BASE || !map->l_name[0] || !map->l_ld)
        return;
    LoadedLibrary library;
    if (!rebind_library(map, &library, resolve))
        return;
    for (const Elf64_Dyn *entry = library.dynamic; entry->d_tag != DT_NULL; entry++) {
        void *needed = NULL;
        if (entry->d_tag == DT_NEEDED)
            needed = dlopen(library.strings + entry->d_un.d_val, RTLD_LAZY | RTLD_NOLOAD);
        if (needed) {
            gl_rebind(needed, resolve);
            dlclose(needed);
        }
    }
}
