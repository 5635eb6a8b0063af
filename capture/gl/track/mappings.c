#include "capture/gl/track/mappings.h"

#include "capture/core/spool_writer.h"
#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct GlMappings {
    pthread_mutex_t lock; /* zeroed, which is how it begins */
    Map by_buffer, in_textures;
    _Atomic bool any_followed, any_in_texture;
} GlMappings;

const GlGroupPart gl_mappings_part = GL_PART(GlGroup, mappings, gl_mappings_clear);

static void abandon_unless(bool done)
{
    if (!done)
        spool_abandon("the program has no memory left for the capture; close other programs");
}

void gl_mappings_lock(GlGroup *group)
{
    pthread_mutex_lock(&group->mappings->lock);
}

void gl_mappings_unlock(GlGroup *group)
{
    pthread_mutex_unlock(&group->mappings->lock);
}

GlMapping *gl_mappings_find(GlGroup *group, GLuint buffer)
{
    return map_get(&group->mappings->by_buffer, buffer);
}

GlMapping *gl_mappings_add(GlGroup *group, GLuint buffer)
{
    GlMapping *mapping = gl_mappings_find(group, buffer);
    if (mapping)
        return mapping;
    mapping = malloc(sizeof *mapping);
    if (mapping && map_put(&group->mappings->by_buffer, buffer, mapping)) {
        *mapping = (GlMapping){.buffer = buffer};
        return mapping;
    }
    free(mapping);
    abandon_unless(false);
    return NULL;
}

static void free_mapping(GlMapping *mapping)
{
    if (!mapping)
        return;
    free(mapping->copy);
    ranges_finish(&mapping->undefined);
    ranges_finish(&mapping->computed);
    ranges_finish(&mapping->in_use);
    ranges_finish(&mapping->unneeded);
    free(mapping);
}

void gl_mappings_remove(GlGroup *group, GLuint buffer)
{
    map_remove(&group->mappings->in_textures, buffer);
    free_mapping(map_remove(&group->mappings->by_buffer, buffer));
}

const Map *gl_mappings_all(const GlGroup *group)
{
    return &group->mappings->by_buffer;
}

const Map *gl_mappings_in_textures(const GlGroup *group)
{
    return &group->mappings->in_textures;
}

void gl_mappings_follow(GlGroup *group, GlMapping *mapping, bool in_texture)
{
    mapping->followed = true;
    group->mappings->any_followed = true;
    if (!in_texture)
        return;
    abandon_unless(map_put(&group->mappings->in_textures, mapping->buffer, mapping));
    group->mappings->any_in_texture = true;
}

void gl_mappings_keep_copy(GlMapping *mapping, const void *bytes)
{
    size_t size = mapping->map.range.end - mapping->map.range.begin;
    mapping->copy = gl_memory_for_capture(size);
    if (mapping->copy && bytes)
        memcpy(mapping->copy, bytes, size);
    else if (mapping->copy)
        gl_memory_read_mapped(mapping->copy, mapping->map.pointer, size);
}

void gl_mappings_close(GlMapping *mapping)
{
    free(mapping->copy);
    mapping->copy = NULL;
    mapping->map = (GlMap){0};
}

void gl_mappings_add_range(Ranges *ranges, Range range)
{
    abandon_unless(ranges_add(ranges, range));
}

void gl_mappings_remove_range(Ranges *ranges, Range range)
{
    abandon_unless(ranges_remove(ranges, range));
}

void gl_mappings_clear(GlGroup *group)
{
    GlMappings *mappings = group->mappings;
    gl_mappings_lock(group);
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(&mappings->by_buffer, &cursor));)
        free_mapping(entry->value);
    map_finish(&mappings->by_buffer);
    map_finish(&mappings->in_textures);
    mappings->by_buffer = mappings->in_textures = (Map){0};
    mappings->any_followed = false;
    mappings->any_in_texture = false;
    gl_mappings_unlock(group);
}

bool gl_mappings_any_followed(const GlGroup *group)
{
    return group->mappings->any_followed;
}

bool gl_mappings_any_in_texture(const GlGroup *group)
{
    return group->mappings->any_in_texture;
}

bool gl_mappings_is_followed(GlGroup *group, GLuint buffer)
{
    gl_mappings_lock(group);
    const GlMapping *mapping = gl_mappings_find(group, buffer);
    bool followed = mapping && mapping->followed;
    gl_mappings_unlock(group);
    return followed;
}

void *gl_mappings_read(const GlContext *context, GLuint buffer, size_t offset, size_t size)
{
    gl_mappings_lock(context->group);
    const GlMapping *mapping = gl_mappings_find(context->group, buffer);
    GlMap map = mapping && mapping->copy && context->capture == gl_context_open_capture ? mapping->map : (GlMap){0};
    bool is_mapped = (map.access & GL_MAP_PERSISTENT_BIT) && offset >= map.range.begin && offset <= map.range.end &&
                     size <= map.range.end - offset;
    void *bytes = is_mapped ? malloc(size ? size : 1) : NULL;
    if (bytes)
        gl_memory_read_mapped(bytes, map.pointer + (offset - map.range.begin), size);
    gl_mappings_unlock(context->group);
    return is_mapped ? bytes : gl_buffer_copy(context, buffer, offset, size);
}
