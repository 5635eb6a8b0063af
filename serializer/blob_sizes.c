#include "serializer/blob_sizes.h"

#include "common/project/format.h"
#include "common/util/files.h"

typedef struct BlobList {
    GString *text;
    GHashTable *listed; /* names */
} BlobList;

static void list_blob(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *user)
{
    const BlobList *listing = user;
    const Asset *asset = value->kind == VALUE_DATA ? value->asset : NULL;
    if (asset && asset->kind == ASSET_BLOB && asset->name && g_hash_table_add(listing->listed, (char *)asset->name))
        g_string_append_printf(listing->text, "%s %zu\n", asset->name, asset->size);
}

bool blob_sizes_write(const Plan *plan, const char *folder, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (Routine, routine, plan->routines)
        EACH_STATEMENT (statement, routine)
            if (statement->call)
                call_visit(statement->call, list_blob, &(BlobList){text, listed});
    return files_write(folder, FORMAT_BLOB_SIZES, text->str, text->len, error);
}
