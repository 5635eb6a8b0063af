#include "analysis/replay/buffer_reads.h"

#include "analysis/util/hash.h"
#include "common/ir/print.h"
#include "common/util/files.h"

enum { PAGE_BYTES = 2048, MOST_VALUE_BYTES = 32 };

typedef struct RangeRead {
    const Object *buffer;
    uint64_t event, offset, size;
    bool done;
    ReadBytes found;
} RangeRead;

static guint hash_range(const void *key)
{
    const RangeRead *range = key;
    return (guint)hash_mix(hash_mix(hash_pointer(range->event, range->buffer), range->offset), range->size);
}

static gboolean is_same_range(const void *left, const void *right)
{
    const RangeRead *a = left, *b = right;
    return a->buffer == b->buffer && a->event == b->event && a->offset == b->offset && a->size == b->size;
}

void buffer_reads_init(BufferReads *reads)
{
    *reads = (BufferReads){.known = g_hash_table_new(hash_range, is_same_range),
                           .waiting = g_ptr_array_new(),
                           .files = g_ptr_array_new_with_free_func(g_free)};
}

void buffer_reads_finish(BufferReads *reads)
{
    g_hash_table_unref(reads->known);
    g_ptr_array_unref(reads->waiting);
    g_ptr_array_unref(reads->files);
    arena_finish(&reads->arena);
}

bool buffer_reads_get(BufferReads *reads, uint32_t event, const Object *buffer, uint64_t offset, uint64_t size,
                      ReadBytes *found)
{
    RangeRead wanted = {buffer, event, offset, size, .done = !buffer || !size};
    RangeRead *range = wanted.done ? &wanted : g_hash_table_lookup(reads->known, &wanted);
    if (!range) {
        range = ARENA_NEW(&reads->arena, RangeRead, 1);
        *range = wanted;
        g_hash_table_add(reads->known, range);
        g_ptr_array_add(reads->waiting, range);
    }
    *found = range->found;
    return range->done;
}

bool buffer_reads_get_value(BufferReads *reads, uint32_t event, const Object *buffer, uint64_t offset, size_t size,
                            const uint8_t **value)
{
    size_t within = offset % PAGE_BYTES;
    ReadBytes page;
    bool done = buffer_reads_get(reads, event, buffer, offset - within, PAGE_BYTES + MOST_VALUE_BYTES, &page);
    *value = within + size <= page.size ? page.bytes + within : NULL;
    return done;
}

static int by_event(const void *left, const void *right)
{
    const RangeRead *a = *(RangeRead *const *)left, *b = *(RangeRead *const *)right;
    return (a->event > b->event) - (a->event < b->event);
}

static bool write_plan(BufferReads *reads, const char *path, GError **error)
{
    g_autoptr(GString) plan = g_string_new("");
    g_ptr_array_sort(reads->waiting, by_event);
    for (guint i = 0; i < reads->waiting->len; i++) {
        RangeRead *range = reads->waiting->pdata[i];
        g_string_append_printf(plan, "%" G_GUINT64_FORMAT "\t", range->event);
        print_object(plan, range->buffer);
        g_string_append_printf(plan, "\t%" G_GUINT64_FORMAT "\t%" G_GUINT64_FORMAT "\n", range->offset, range->size);
        range->done = true;
    }
    return files_replace(path, plan->str, plan->len, error);
}

bool buffer_reads_run(BufferReads *reads, Replay *replay, GError **error)
{
    g_autofree char *plan = replay_file(replay, "reads"), *results = replay_file(replay, "reads.bin");
    char *bytes;
    size_t size;
    if (!write_plan(reads, plan, error) || !replay_run(replay, (const char *[]){"--reads", plan, NULL}, error) ||
        !files_read(results, &bytes, &size, error))
        return false;
    g_ptr_array_add(reads->files, bytes);
    g_autoptr(GPtrArray) records = replay_records(replay, "read", 4);
    for (guint i = 0; i < records->len; i++) {
        char **record = records->pdata[i];
        uint64_t index = g_ascii_strtoull(record[1], NULL, 10) - 1, start = g_ascii_strtoull(record[2], NULL, 10),
                 length = g_ascii_strtoull(record[3], NULL, 10);
        if (index < reads->waiting->len && start <= size && length <= size - start)
            ((RangeRead *)reads->waiting->pdata[index])->found = (ReadBytes){(uint8_t *)bytes + start, length};
    }
    g_ptr_array_set_size(reads->waiting, 0);
    return true;
}
