#include "capture/gl/vertices/array_bytes.h"

#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/shaders/resources.h"

#include <stdlib.h>
#include <string.h>

/* An array that cannot be read may be stale, and ignored by this driver but not by the next. It is given zeros, unless
 * an index is so far out that they would be more than this. */
enum { MOST_UNREADABLE_BYTES = 64 << 20 };

static const GlRuns *runs_of(const GlArray *array, const GlDrawElements *elements)
{
    return array->divisor ? &elements->instances : &elements->vertices;
}

/* A run of instances reads one element for each `divisor` of them. */
static GlRun elements_in(const GlArray *array, GlRun run)
{
    return array->divisor ? (GlRun){run.first, run.first + (run.last - run.first) / array->divisor} : run;
}

static GlArrayBytes span_of(const GlArray *array, GlRun elements)
{
    uintptr_t pointer = (uintptr_t)array->pointer;
    int64_t step = (int64_t)gl_array_step(array);
    return (GlArrayBytes){.begin = pointer + elements.first * step,
                          .end = pointer + elements.last * step + gl_array_element_size(array)};
}

static GlArrayBytes whole_span_of(const GlArray *array, const GlRuns *runs)
{
    GlRun all = {INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < runs->count; i++) {
        GlRun run = elements_in(array, runs->at[i]);
        all = (GlRun){run.first < all.first ? run.first : all.first, run.last > all.last ? run.last : all.last};
    }
    return span_of(array, all);
}

static bool is_readable(GlArrayBytes span)
{
    return gl_memory_is_readable((const void *)span.begin, span.end - span.begin);
}

static void merge_spans(const GlArrays *arrays, GlArrayBytes *spans)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < arrays->count * arrays->count; i++) {
            GlArrayBytes *a = &spans[i / arrays->count], *b = &spans[i % arrays->count];
            if (arrays->at[a - spans].buffer != arrays->at[b - spans].buffer || a->begin >= b->end ||
                b->begin >= a->end || (a->begin <= b->begin && a->end >= b->end))
                continue;
            a->begin = b->begin < a->begin ? b->begin : a->begin;
            a->end = b->end > a->end ? b->end : a->end;
            changed = true;
        }
    }
}

/* `source` holds the same bytes as the copy does. */
static void copy_elements(const GlArray *array, const GlRuns *runs, const GlArrayBytes *bytes, const uint8_t *source,
                          bool is_all_readable)
{
    size_t step = gl_array_step(array), size = gl_array_element_size(array);
    for (size_t i = 0; i < runs->count; i++) {
        GlArrayBytes run = span_of(array, elements_in(array, runs->at[i]));
        size_t at = run.begin - bytes->begin, end = run.end - bytes->begin;
        if (!is_all_readable && !is_readable(run))
            continue;
        if (step <= size)
            memcpy(bytes->copy + at, source + at, end - at);
        for (; step > size && at < end; at += step)
            memcpy(bytes->copy + at, source + at, size);
    }
}

/* A bit for each generic attribute that the draw may read. A display list may be called with any program. */
static uint32_t attributes_read(const GlContext *context)
{
    GLuint program = context->list || !(context->flavour & ON_SHADERS) ? 0 : (GLuint)gl_get_integer(GL_CURRENT_PROGRAM);
    return program ? gl_resources_attributes(context, program) : UINT32_MAX;
}

static bool fill_copy(GlContext *context, const GlArray *array, const GlRuns *runs, const GlArrayBytes *bytes,
                      bool is_all_readable)
{
    uint8_t *stored =
        array->buffer ? gl_buffer_copy(context, array->buffer, bytes->begin, bytes->end - bytes->begin) : NULL;
    if (array->buffer && !stored)
        return false;
    copy_elements(array, runs, bytes, stored ? stored : (const uint8_t *)bytes->begin, is_all_readable);
    free(stored);
    return true;
}

/* The first array that has the same bytes. */
static size_t owner_of(const GlArrayCopies *copies, size_t index)
{
    size_t first = 0;
    while (copies->bytes[first].begin != copies->bytes[index].begin ||
           copies->bytes[first].end != copies->bytes[index].end ||
           copies->arrays.at[first].buffer != copies->arrays.at[index].buffer)
        first++;
    return first;
}

/* Leaves the arrays whose bytes must be recorded. */
static void find_spans(const GlRecorder *recorder, const GlDrawElements *elements, GlArrayCopies *copies,
                       bool *is_all_readable)
{
    GlArrays *arrays = &copies->arrays;
    gl_arrays_read(recorder->context, arrays, true);
    size_t kept = 0;
    for (const GlArray *array = arrays->at; array < arrays->at + arrays->count; array++) {
        if (array->buffer && !recorder->self_contained)
            continue;
        GlArrayBytes span = whole_span_of(array, runs_of(array, elements));
        is_all_readable[kept] = array->buffer || is_readable(span);
        if (span.end <= span.begin || (!is_all_readable[kept] && span.end - span.begin > MOST_UNREADABLE_BYTES))
            continue;
        arrays->at[kept] = *array;
        copies->bytes[kept++] = span;
    }
    arrays->count = kept;
    merge_spans(arrays, copies->bytes);
}

void gl_array_bytes_copy(GlRecorder *recorder, const GlDrawElements *elements, GlArrayCopies *copies)
{
    bool is_all_readable[COUNT_OF(copies->bytes)], are_copied = true;
    find_spans(recorder, elements, copies, is_all_readable);
    uint32_t attributes = attributes_read(recorder->context);
    for (size_t i = 0; i < copies->arrays.count; i++) {
        const GlArray *array = &copies->arrays.at[i];
        GlArrayBytes *bytes = &copies->bytes[i];
        bytes->owns_copy = owner_of(copies, i) == i;
        bytes->copy = bytes->owns_copy ? calloc(1, bytes->end - bytes->begin) : copies->bytes[owner_of(copies, i)].copy;
        bool is_read = array->kind || array->index >= GL_MOST_ATTRIBUTES || (attributes >> array->index & 1);
        are_copied &= bytes->copy && (!is_read || fill_copy(recorder->context, array, runs_of(array, elements), bytes,
                                                            is_all_readable[i]));
    }
    for (size_t i = 0; i < copies->arrays.count && !recorder->self_contained; i++) {
        GlArrayBytes *bytes = &copies->bytes[i];
        bytes->hash = bytes->owns_copy && bytes->copy ? gl_memory_hash(bytes->copy, bytes->end - bytes->begin)
                                                      : copies->bytes[owner_of(copies, i)].hash;
    }
    if (!are_copied)
        gl_recorder_warn(recorder, WARNING_CONTENTS_NOT_READ, "the vertices of a draw could not be copied");
}

void gl_array_bytes_finish(GlArrayCopies *copies)
{
    for (size_t i = 0; i < copies->arrays.count; i++) {
        if (copies->bytes[i].owns_copy)
            free(copies->bytes[i].copy);
        copies->bytes[i].copy = NULL;
    }
}
