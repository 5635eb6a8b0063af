/* split FOLDER SPOOL...: writes a spool of one record for each command and size in these. The fuzzer runs such seeds
 * many times faster than whole frames, and its changes fall on the record. */
#include "common/wire/spool.h"

#include <glib.h>

enum { LARGEST_RECORD = 2048, LARGEST_WHOLE = 65536 };

static void write_seed(const char *folder, const char *spool, const RecordHeader *record)
{
    g_autoptr(GString) seed = g_string_new_len(spool, sizeof(SpoolHeader));
    g_string_append_len(seed, (const char *)record, (gssize)record->size);
    g_autofree char *path =
        g_strdup_printf("%s/%u-%u-%u-%u", folder, record->api, record->kind, record->command, (unsigned)record->size);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        g_file_set_contents_full(path, seed->str, (gssize)seed->len, G_FILE_SET_CONTENTS_NONE, 0644, NULL);
}

static void split(const char *folder, const char *spool, size_t size)
{
    size_t at = sizeof(SpoolHeader);
    for (const RecordHeader *record; at + sizeof *record <= size; at += record->size) {
        record = (const RecordHeader *)(spool + at);
        if (!record->size)
            break;
        if (record->size <= LARGEST_RECORD)
            write_seed(folder, spool, record);
    }
    /* Only whole ones have calls that refer to stashed data. */
    g_autofree char *path = g_strdup_printf("%s/whole-%zu", folder, at);
    if (at <= MIN(size, LARGEST_WHOLE))
        g_file_set_contents(path, spool, (gssize)at, NULL);
}

int main(int argc, char **argv)
{
    for (int i = 2; i < argc; i++) {
        g_autofree char *spool = NULL;
        size_t size = 0;
        if (!g_file_get_contents(argv[i], &spool, &size, NULL))
            return 1;
        split(argv[1], spool, size);
    }
    return 0;
}
