#include "capture/gl/vertices/draw_range.h"

#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/driver/type.h"
#include "capture/gl/encode/measures.h"
#include "capture/gl/track/mappings.h"
#include "capture/gl/track/objects.h"

#include <stdlib.h>
#include <string.h>

void gl_draw_range_add_run(GlRuns *runs, int64_t first, int64_t last)
{
    if (last < first || runs->failed)
        return;
    if (runs->count == runs->capacity) {
        GlRun *more = realloc(runs->at, (2 * runs->capacity + 1) * sizeof *more);
        runs->failed = !more;
        if (!more)
            return;
        runs->at = more;
        runs->capacity = 2 * runs->capacity + 1;
    }
    runs->at[runs->count++] = (GlRun){first, last};
}

void gl_draw_range_finish(GlDrawElements *exact)
{
    free(exact->vertices.at);
    free(exact->instances.at);
}

/* Neighbouring indices mostly name neighbouring vertices, which then share a run. */
static void add_vertices(GlDrawRange *range, int64_t first, int64_t last)
{
    GlRuns *runs = range->exact ? &range->exact->vertices : NULL;
    GlRun *latest = runs && runs->count ? &runs->at[runs->count - 1] : NULL;
    if (latest && first >= latest->first && first <= latest->last + 1)
        latest->last = last > latest->last ? last : latest->last;
    else if (runs)
        gl_draw_range_add_run(runs, first, last);
}

static void add_instances(GlDrawRange *range, int64_t first, int64_t count)
{
    if (range->exact)
        gl_draw_range_add_run(&range->exact->instances, first, first + count - 1);
}

static void widen(GlDrawRange *range, int64_t first, int64_t last)
{
    if (last < first)
        return;
    bool empty = range->last < range->first;
    range->first = empty || first < range->first ? first : range->first;
    range->last = empty || last > range->last ? last : range->last;
}

static void include(GlDrawRange *range, int64_t first, int64_t last)
{
    widen(range, first, last);
    add_vertices(range, first, last);
}

/* -1 if there is none. */
static int64_t restart_index(size_t index_size)
{
    if (glIsEnabled(GL_PRIMITIVE_RESTART_FIXED_INDEX))
        return (INT64_C(1) << (8 * index_size)) - 1;
    if (glIsEnabled(GL_PRIMITIVE_RESTART) || glIsEnabled(GL_PRIMITIVE_RESTART_NV)) {
        GLint64 index = (GLuint)gl_get_integer(GL_PRIMITIVE_RESTART_INDEX_NV);
        glGetInteger64v(GL_PRIMITIVE_RESTART_INDEX, &index);
        return (GLuint)index;
    }
    return -1;
}

/* To be freed; null on failure. A deleted buffer can be read only where it is bound, and its name may be another's. */
static void *read_bound(GlContext *context, GLenum target, GLuint name, size_t offset, size_t size)
{
    const GlObject *live = gl_objects_find(context, CLASS_buffer, name);
    void *bytes = !live || live->created ? malloc(size ? size : 1) : NULL;
    if (bytes && gl_buffer_read(context->flavour & ON_DESKTOP, target, offset, size, bytes))
        return bytes;
    free(bytes);
    return live ? gl_mappings_read(context, name, offset, size) : NULL;
}

/* The range that glDrawRangeElements promises is not trusted: drivers do not hold programs to it. */
static bool include_indices(const GlCall *call, GlDrawRange *range, const void *indices, int64_t count, int64_t base)
{
    size_t size = gl_type_size((GLenum)gl_call_number(call, FIELD_type));
    if (count <= 0 || size == 0 || size > sizeof(uint32_t))
        return true;
    GLuint buffer = (GLuint)gl_get_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING);
    void *copy =
        buffer ? read_bound(call->context, GL_ELEMENT_ARRAY_BUFFER, buffer, (uintptr_t)indices, (size_t)count * size)
               : NULL;
    const char *bytes = buffer ? copy : indices;
    if (!bytes || (!buffer && !gl_memory_is_readable(bytes, (size_t)count * size)))
        return false;
    range->index_bytes =
        range_around(range->index_bytes, (Range){(uintptr_t)indices, (uintptr_t)indices + count * size});
    int64_t restart = restart_index(size), lowest = INT64_MAX, highest = -1;
    for (int64_t i = 0; i < count; i++) {
        uint32_t index = 0;
        memcpy(&index, bytes + i * size, size);
        if (index == restart)
            continue;
        add_vertices(range, index + base, index + base);
        lowest = index < lowest ? index : lowest;
        highest = index > highest ? index : highest;
    }
    if (highest >= 0)
        widen(range, lowest + base, highest + base);
    free(copy);
    return true;
}

static int64_t draw_count(const GlCall *call)
{
    static const FieldId names[] = {FIELD_maxdrawcount, FIELD_drawcount, FIELD_primcount};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (gl_call_field(call, names[i]))
            return gl_call_number(call, names[i]);
    return 1;
}

Range gl_draw_range_commands(const GlCall *call)
{
    uintptr_t offset = (uintptr_t)gl_call_pointer(call, FIELD_indirect);
    return (Range){
        offset, offset + gl_measure_indirect_size(call->command, draw_count(call), gl_call_number(call, FIELD_stride))};
}

static bool include_indirect(const GlCall *call, GlDrawRange *range)
{
    int64_t count = draw_count(call), stride = gl_call_number(call, FIELD_stride);
    const void *indirect = gl_call_pointer(call, FIELD_indirect);
    GLuint buffer = (GLuint)gl_get_integer(GL_DRAW_INDIRECT_BUFFER_BINDING);
    size_t size = gl_measure_indirect_size(call->command, count, stride),
           one = gl_measure_indirect_size(call->command, 1, 0);
    void *copy = buffer ? read_bound(call->context, GL_DRAW_INDIRECT_BUFFER, buffer, (uintptr_t)indirect, size) : NULL;
    const char *commands = buffer ? copy : indirect;
    size_t index_size = gl_type_size((GLenum)gl_call_number(call, FIELD_type));
    bool known = commands != NULL;
    for (int64_t i = 0; known && size && i < count; i++) {
        GLint words[5] = {0};
        memcpy(words, commands + i * (stride ? stride : (int64_t)one), one);
        if (index_size)
            known = include_indices(call, range, (const void *)(words[2] * index_size), words[0], words[3]);
        else
            include(range, words[2], (int64_t)words[2] + words[0] - 1);
        int64_t base = (GLuint)words[index_size ? 4 : 3];
        add_instances(range, base, words[1]);
        range->instances = words[1] > range->instances ? words[1] : range->instances;
        range->last_base_instance = base > range->last_base_instance ? base : range->last_base_instance;
    }
    free(copy);
    return known;
}

static bool include_several(const GlCall *call, GlDrawRange *range)
{
    const GLsizei *counts = gl_call_pointer(call, FIELD_count);
    const GLint *firsts = gl_call_pointer(call, FIELD_first), *bases = gl_call_pointer(call, FIELD_basevertex);
    const void *const *indices = gl_call_pointer(call, FIELD_indices);
    bool known = true;
    for (int64_t i = 0, count = counts ? draw_count(call) : 0; i < count && known; i++) {
        if (indices)
            known = include_indices(call, range, indices[i], counts[i], bases ? bases[i] : 0);
        else if (firsts)
            include(range, firsts[i], (int64_t)firsts[i] + counts[i] - 1);
    }
    return known;
}

static bool include_direct(const GlCall *call, GlDrawRange *range)
{
    const Field *count_field = gl_call_field(call, FIELD_count);
    if (!count_field)
        return false;
    if (count_field->shape != SHAPE_VALUE)
        return include_several(call, range);
    if (gl_call_field(call, FIELD_instancecount) || gl_call_field(call, FIELD_primcount))
        range->instances = gl_call_number(call, FIELD_instancecount) + gl_call_number(call, FIELD_primcount);
    int64_t count = gl_call_number(call, FIELD_count);
    if (gl_call_field(call, FIELD_indices))
        return include_indices(call, range, gl_call_pointer(call, FIELD_indices), count,
                               gl_call_number(call, FIELD_basevertex));
    int64_t first = gl_call_number(call, gl_call_field(call, FIELD_first) ? FIELD_first : FIELD_start);
    include(range, first, first + count - 1);
    return true;
}

bool gl_draw_range_find_exact(const GlCall *call, GlDrawRange *range, GlDrawElements *exact)
{
    *range = (GlDrawRange){.last = -1, .instances = 1, .exact = exact};
    range->base_instance = range->last_base_instance = gl_call_number(call, FIELD_baseinstance);
    if (gl_call_field(call, FIELD_indirect))
        return include_indirect(call, range);
    bool known = include_direct(call, range);
    add_instances(range, range->base_instance, range->instances);
    return known;
}

bool gl_draw_range_find(const GlCall *call, GlDrawRange *range)
{
    return gl_draw_range_find_exact(call, range, NULL);
}
