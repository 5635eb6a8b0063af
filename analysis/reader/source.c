#include "analysis/reader/source.h"

#include <string.h>

void source_finish(Source *source)
{
    for (Part part = 0; part < PART_COUNT; part++)
        g_clear_pointer(&source->parts[part], g_array_unref);
    g_clear_pointer(&source->objects, g_ptr_array_unref);
    g_clear_pointer(&source->functions, g_ptr_array_unref);
    g_clear_pointer(&source->files, g_ptr_array_unref);
    arena_finish(&source->arena);
    *source = (Source){0};
}

const Object *source_variable(const Object *object)
{
    while (object && object->parent)
        object = object->parent;
    return object;
}

/* A second function of one name ends in _2, and the pieces of a long one in _part_2. */
static const Object *owner_by_name(GHashTable *variables, const char *function)
{
    static const char *const VERBS[] = {"create_", "fill_", "set_up_"};
    for (size_t i = 0; i < COUNT_OF(VERBS); i++) {
        if (!g_str_has_prefix(function, VERBS[i]))
            continue;
        g_autofree char *name = g_strdup(function + strlen(VERBS[i]));
        char *last = strrchr(name, '_');
        if (!g_hash_table_contains(variables, name) && last && !last[1 + strspn(last + 1, "0123456789")])
            *last = '\0';
        return g_hash_table_lookup(variables, name);
    }
    return NULL;
}

const Object **source_owners(const Source *source, Part part)
{
    g_autoptr(GHashTable) variables = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < source->objects->len; i++) {
        Object *object = source->objects->pdata[i];
        if (!object->parent)
            g_hash_table_insert(variables, (char *)object->c_name, object);
    }
    const Object **owners = g_new0(const Object *, source->parts[part]->len + 1);
    for (guint i = 0; part != PART_FRAME && i < source->parts[part]->len; i++)
        for (const Invocation *in = source_statement(source, part, i)->within; in && !owners[i]; in = in->caller)
            owners[i] = owner_by_name(variables, in->function->name);
    return owners;
}
