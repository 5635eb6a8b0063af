#include "analysis/reduce/checks.h"

static void note_shader(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *shaders)
{
    if (value->kind == VALUE_DATA && value->asset->kind == ASSET_SHADER)
        g_hash_table_add(shaders, value->asset);
}

/* `gone` may be null. */
static void uses_init(DriverUses *uses, const Units *units, const bool *gone)
{
    *uses = (DriverUses){g_hash_table_new(NULL, NULL), g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
    g_autoptr(GHashTable) shaders = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < units->list->len; i++) {
        const Statement *statement = units_at(units, i)->statement;
        if (statement->call && !(gone && gone[i])) {
            g_hash_table_add(uses->commands, (Command *)statement->written);
            call_visit(statement->call, note_shader, shaders);
        }
    }
    GHashTableIter walk;
    g_hash_table_iter_init(&walk, shaders);
    for (void *shader; g_hash_table_iter_next(&walk, &shader, NULL);) {
        GBytes *text = project_read_asset(units->source->project, shader, NULL);
        if (text)
            g_ptr_array_add(uses->shaders, text);
    }
}

static void uses_finish(DriverUses *uses)
{
    g_hash_table_unref(uses->commands);
    g_ptr_array_unref(uses->shaders);
}

/* A check that nothing in the original explains was added by hand, and stays. */
GArray *checks_find_needless(const Units *units, const bool *gone)
{
    const Analyzer *analyzer = analyzer_of(units->source->project->api);
    DriverUses before, now;
    uses_init(&before, units, NULL);
    uses_init(&now, units, gone);
    GArray *needless = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; i < units->list->len; i++) {
        const Call *call = units_at(units, i)->statement->call;
        if (call && !gone[i] && analyzer->is_needed_check(call, &before) && !analyzer->is_needed_check(call, &now))
            g_array_append_val(needless, i);
    }
    uses_finish(&before);
    uses_finish(&now);
    return needless;
}
