#include "analysis/api/inspector.h"

#include <string.h>

const Inspector *inspector_of(const Api *api)
{
    static const Inspector *const inspectors[API_COUNT] = {[API_GL] = &gl_inspector, [API_VULKAN] = &vulkan_inspector};
    return inspectors[api->id];
}

Resources *inspector_resources(const Source *source)
{
    g_autoptr(GArray) all = g_array_new(false, true, sizeof(Resource));
    g_array_set_size(all, source->objects->len);
    inspector_of(source->project->api)->find_resources(source, all);
    Resources *found = g_array_new(false, false, sizeof(Resource));
    for (guint i = 0; i < all->len; i++)
        if (g_array_index(all, Resource, i).object)
            g_array_append_val(found, g_array_index(all, Resource, i));
    return found;
}

Resource *inspector_resource(Resources *resources, const Object *object, const char *kind)
{
    Resource *resource = &g_array_index(resources, Resource, object->index);
    resource->object = object;
    resource->kind = kind;
    return resource;
}

const Object *inspector_variable(const Object *object)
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

const Object **inspector_owners(const Source *source, Part part)
{
    g_autoptr(GHashTable) variables = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < source->objects->len; i++) {
        Object *object = source->objects->pdata[i];
        if (!object->parent)
            g_hash_table_insert(variables, (char *)object->c_name, object);
    }
    const Object **owners = g_new0(const Object *, source->parts[part]->len + 1);
    for (guint i = 0; part != PART_FRAME && i < source->parts[part]->len; i++)
        for (const Invocation *in = inspector_statement(source, part, i)->within; in && !owners[i]; in = in->caller)
            owners[i] = owner_by_name(variables, in->function->name);
    return owners;
}
