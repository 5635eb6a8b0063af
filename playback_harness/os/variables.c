#include "os/variables.h"

#include "os/base.h"
#include "os/table.h"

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

/* Up to MOST_IN_RUN handles that lie one after another, and what they held when they were last looked at. */
typedef struct {
    const Variable *first;
    size_t count;
    char *seen;
} Run;

enum { MOST_IN_RUN = 1024 };

/* The variables with one prefix, by what they hold. */
typedef struct {
    bool made;
    Run *runs;
    size_t run_count;
    HarnessTable holders;
} Index;

typedef struct {
    size_t count, sum; /* of their places among all variables, which is the place itself while there is one */
} Holders;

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

void *harness_variables_named(const char *name)
{
    static HarnessTable names;
    size_t count;
    const Variable *all = all_variables(&count);
    for (size_t i = names.count ? count : 0; i < count; i++)
        *(const void **)harness_table_get(&names, all[i].name, strlen(all[i].name), sizeof(void *)) = all[i].value;
    void **found = harness_table_find(&names, name, strlen(name));
    return found ? *found : NULL;
}

static void add_to_runs(Index *index, const Variable *variable, size_t size)
{
    Run *last = &index->runs[index->run_count ? index->run_count - 1 : 0];
    if (index->run_count && last->count < MOST_IN_RUN && variable == last->first + last->count &&
        variable->value == (const char *)last->first->value + last->count * size)
        last->count++;
    else
        index->runs[index->run_count++] = (Run){.first = variable, .count = 1};
}

static Index *index_of(const char *prefix, size_t size)
{
    static HarnessTable indices;
    size_t count, length = strlen(prefix);
    Index *index = harness_table_get(&indices, prefix, length, sizeof *index);
    if (index->made)
        return index;
    index->made = true;
    const Variable *all = all_variables(&count);
    index->runs = harness_allocate(count * sizeof *index->runs);
    for (size_t i = 0; i < count; i++)
        if (all[i].size >= size && !strncmp(all[i].name, prefix, length) &&
            strncmp(all[i].name, "harness_", strlen("harness_")) != 0)
            add_to_runs(index, &all[i], size);
    return index;
}

/* The project's code sets its variables unseen, so each look-up compares them with what they were, a run at a time. */
static void update_run(Index *index, Run *run, size_t size)
{
    const char *now = run->first->value;
    if (run->seen && !memcmp(run->seen, now, run->count * size))
        return;
    for (size_t i = 0; i < run->count; i++) {
        size_t place = (size_t)(run->first - variables) + i;
        if (run->seen && !memcmp(run->seen + i * size, now + i * size, size))
            continue;
        Holders *holders = run->seen ? harness_table_find(&index->holders, run->seen + i * size, size) : NULL;
        if (holders)
            *holders = (Holders){holders->count - 1, holders->sum - place};
        holders = harness_table_get(&index->holders, now + i * size, size, sizeof *holders);
        *holders = (Holders){holders->count + 1, holders->sum + place};
    }
    run->seen = memcpy(run->seen ? run->seen : harness_allocate(run->count * size), now, run->count * size);
}

const char *harness_variables_holding(const char *prefix, const void *handle, size_t size)
{
    Index *index = index_of(prefix, size);
    for (size_t i = 0; i < index->run_count; i++)
        update_run(index, &index->runs[i], size);
    const Holders *holders = harness_table_find(&index->holders, handle, size);
    return holders && holders->count == 1 ? variables[holders->sum].name : NULL;
}
