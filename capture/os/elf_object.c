#include "capture/os/elf_object.h"

#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

/* A DT_GNU_HASH table begins with this. A Bloom filter, the buckets and the chains follow. */
typedef struct GnuHash {
    uint32_t bucket_count, first_symbol, filter_words, filter_shift;
} GnuHash;

/* glibc relocates the dynamic section in place, except where it is read-only. */
static void *address_in(uintptr_t base, uintptr_t value)
{
    return (void *)(value < base ? base + value : value);
}

ElfObject elf_object_read(uintptr_t base, const Elf64_Dyn *dynamic)
{
    ElfObject object = {.base = base, .dynamic = dynamic};
    size_t relative_count = 0, soname = 0;
    for (const Elf64_Dyn *entry = dynamic; entry && entry->d_tag != DT_NULL; entry++) {
        void *address = address_in(base, entry->d_un.d_ptr);
        switch (entry->d_tag) {
        case DT_SYMTAB:
            object.symbols = address;
            break;
        case DT_STRTAB:
            object.strings = address;
            break;
        case DT_SONAME:
            soname = entry->d_un.d_val;
            break;
        case DT_GNU_HASH:
            object.gnu_hash = address;
            break;
        case DT_HASH:
            object.hash = address;
            break;
        case DT_RELA:
            object.data.at = address;
            break;
        case DT_RELASZ:
            object.data.count = entry->d_un.d_val / sizeof(Elf64_Rela);
            break;
        case DT_RELACOUNT:
            relative_count = entry->d_un.d_val;
            break;
        case DT_JMPREL:
            object.calls.at = address;
            break;
        case DT_PLTRELSZ:
            object.calls.count = entry->d_un.d_val / sizeof(Elf64_Rela);
            break;
        default:
            break;
        }
    }
    if (!object.symbols || !object.strings)
        return (ElfObject){.base = base};
    object.soname = soname ? object.strings + soname : NULL;
    if (relative_count && relative_count <= object.data.count)
        object.data = (ElfRelocations){object.data.at + relative_count, object.data.count - relative_count};
    return object;
}

ElfObject elf_object_read_loaded(const struct dl_phdr_info *info)
{
    const Elf64_Dyn *dynamic = NULL;
    for (size_t i = 0; i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == PT_DYNAMIC)
            dynamic = (const Elf64_Dyn *)(info->dlpi_addr + info->dlpi_phdr[i].p_vaddr);
    return elf_object_read(info->dlpi_addr, dynamic);
}

static const uint32_t *buckets(const GnuHash *table)
{
    return (const uint32_t *)((const uint64_t *)(table + 1) + table->filter_words);
}

static bool ends_chain(const GnuHash *table, uint32_t symbol)
{
    return buckets(table)[table->bucket_count + symbol - table->first_symbol] & 1;
}

size_t elf_object_symbol_count(const ElfObject *object)
{
    const GnuHash *table = (const GnuHash *)object->gnu_hash;
    if (!table)
        return object->hash ? object->hash[1] : 0;
    uint32_t last = 0;
    for (uint32_t i = 0; i < table->bucket_count; i++)
        last = buckets(table)[i] > last ? buckets(table)[i] : last;
    if (!last)
        return table->first_symbol;
    while (!ends_chain(table, last))
        last++;
    return (size_t)last + 1;
}

/* Entry points that are written in assembly may have no type. */
bool elf_object_is_function(const Elf64_Sym *symbol)
{
    unsigned type = ELF64_ST_TYPE(symbol->st_info);
    return symbol->st_shndx != SHN_UNDEF && symbol->st_shndx != SHN_ABS && (type == STT_FUNC || type == STT_NOTYPE);
}

static bool is_function_named(const ElfObject *object, size_t symbol, const char *name)
{
    return elf_object_is_function(&object->symbols[symbol]) &&
           strcmp(object->strings + object->symbols[symbol].st_name, name) == 0;
}

Elf64_Sym *elf_object_function(const ElfObject *object, const char *name)
{
    const GnuHash *table = (const GnuHash *)object->gnu_hash;
    if (!table || !table->bucket_count) {
        for (size_t i = 0, count = elf_object_symbol_count(object); i < count; i++)
            if (is_function_named(object, i, name))
                return &object->symbols[i];
        return NULL;
    }
    uint32_t hash = 5381;
    for (const char *letter = name; *letter; letter++)
        hash = hash * 33 + (unsigned char)*letter;
    for (uint32_t i = buckets(table)[hash % table->bucket_count]; i; i = ends_chain(table, i) ? 0 : i + 1)
        if (is_function_named(object, i, name))
            return &object->symbols[i];
    return NULL;
}

/* As the loader left it. */
static int protection_at(const struct dl_phdr_info *info, uintptr_t address, uintptr_t page_mask)
{
    int protection = PROT_NONE;
    bool is_relro = false;
    for (const Elf64_Phdr *header = info->dlpi_phdr; header < info->dlpi_phdr + info->dlpi_phnum; header++) {
        uintptr_t begin = info->dlpi_addr + header->p_vaddr, end = begin + header->p_memsz;
        if (header->p_type == PT_LOAD && address >= begin && address < end)
            protection =
                PROT_READ | (header->p_flags & PF_W ? PROT_WRITE : 0) | (header->p_flags & PF_X ? PROT_EXEC : 0);
        is_relro |= header->p_type == PT_GNU_RELRO && address >= (begin & page_mask) && address < (end & page_mask);
    }
    return is_relro ? PROT_READ : protection;
}

bool elf_object_set_writable(const struct dl_phdr_info *info, const void *bytes, size_t size, bool writable)
{
    uintptr_t page_mask = -getauxval(AT_PAGESZ), page = (uintptr_t)bytes & page_mask;
    int protection = protection_at(info, (uintptr_t)bytes, page_mask);
    return (protection & PROT_WRITE) ||
           (protection != PROT_NONE &&
            mprotect((void *)page, (uintptr_t)bytes + size - page, protection | (writable ? PROT_WRITE : 0)) == 0);
}
