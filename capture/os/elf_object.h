/* The symbols and relocations of the program, or of a library that the loader has mapped. Nothing here allocates or
 * takes a lock, so the caller must see to it that the object stays loaded. */
#pragma once

#include <link.h>
#include <stdbool.h>

typedef struct ElfRelocations {
    const Elf64_Rela *at;
    size_t count;
} ElfRelocations;

typedef struct ElfObject {
    uintptr_t base;
    const Elf64_Dyn *dynamic;
    Elf64_Sym *symbols;
    const char *strings;
    const char *soname; /* null if it has none */
    const uint32_t *gnu_hash, *hash;
    ElfRelocations data, calls; /* without the leading ones that name no symbol */
} ElfObject;

/* An object with no dynamic section has no symbols and no relocations. */
ElfObject elf_object_read(uintptr_t base, const Elf64_Dyn *dynamic);
ElfObject elf_object_read_loaded(const struct dl_phdr_info *info);

size_t elf_object_symbol_count(const ElfObject *object);
/* Whether the symbol is a function that its object defines. */
bool elf_object_is_function(const Elf64_Sym *symbol);
/* The function that the object itself defines under this name, or null. */
Elf64_Sym *elf_object_function(const ElfObject *object, const char *name);

/* Makes bytes of one segment writable, or gives them the loader's protection again. False if the kernel refuses. */
bool elf_object_set_writable(const struct dl_phdr_info *info, const void *bytes, size_t size, bool writable);
