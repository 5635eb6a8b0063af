#include "analysis/inspector.h"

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
