#include "os/variables.h"

#include "os/base.h"

#include <fcntl.h>
#include <link.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Its address and its symbol tell where the others were loaded. */
const char harness_variables_anchor = 1;

typedef struct {
    const char *name;
    const void *value;
    size_t size;
} Variable;

static Variable *variables;
static size_t variable_count;

static int by_address(const void *first, const void *second)
{
    const char *a = ((const Variable *)first)->value, *b = ((const Variable *)second)->value;
    return (a > b) - (a < b);
}

static void read_symbols(const ElfW(Sym) * symbols, size_t count, const char *names)
{
    const char *base = NULL;
    for (size_t i = 0; i < count; i++)
        if (!strcmp(names + symbols[i].st_name, "harness_variables_anchor"))
            base = &harness_variables_anchor - symbols[i].st_value;
    variables = harness_allocate(count * sizeof *variables);
    for (const ElfW(Sym) *symbol = symbols; base && symbol < symbols + count; symbol++)
        if (symbol->st_info == ELF64_ST_INFO(STB_GLOBAL, STT_OBJECT) && symbol->st_shndx != SHN_UNDEF)
            variables[variable_count++] =
                (Variable){.name = names + symbol->st_name, .value = base + symbol->st_value, .size = symbol->st_size};
    qsort(variables, variable_count, sizeof *variables, by_address);
}

static const Variable *all_variables(size_t *count)
{
    static bool read;
    int file = read ? -1 : open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    read = true;
    if (file >= 0) {
        const char *elf = mmap(NULL, (size_t)lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
        close(file);
        const ElfW(Ehdr) *header = (const void *)elf;
        for (size_t i = 0; elf != MAP_FAILED && i < header->e_shnum; i++) {
            const ElfW(Shdr) *sections = (const void *)(elf + header->e_shoff), *table = &sections[i];
            if (table->sh_type == SHT_SYMTAB)
                read_symbols((const void *)(elf + table->sh_offset), table->sh_size / sizeof(ElfW(Sym)),
                             elf + sections[table->sh_link].sh_offset);
        }
    }
    *count = variable_count;
    return variables;
}

const char *harness_variables_at(const void *address)
{
    size_t count;
    const Variable *all = all_variables(&count);
    const Variable *found = count ? bsearch(&(Variable){.value = address}, all, count, sizeof *all, by_address) : NULL;
    return found ? found->name : NULL;
}

const char *harness_variables_holding(const char *prefix, const void *handle, size_t size)
{
    size_t count, length = strlen(prefix);
    const Variable *all = all_variables(&count);
    const char *found = NULL;
    for (const Variable *variable = all; variable < all + count; variable++) {
        if (variable->size < size || *(const char *)variable->value != *(const char *)handle ||
            memcmp(variable->value, handle, size) != 0 || strncmp(variable->name, prefix, length) != 0 ||
            !strncmp(variable->name, "harness_", strlen("harness_")))
            continue;
        if (found)
            return NULL;
        found = variable->name;
    }
    return found;
}
