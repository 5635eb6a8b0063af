#include "capture/gl/record/deleted_vertices.h"

#include "capture/gl/driver/arrays.h"
#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/driver/type.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/shaders/own_draw.h"
#include "capture/gl/snapshot/names.h"
#include "capture/gl/track/deleted_buffers.h"
#include "capture/gl/track/feedback.h"
#include "capture/gl/vertices/draw_range.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct GlDeletedVertices {
    GLuint programs[GL_ARRAY_SLOTS]; /* that pass one array on; by attribute, or by slot if it is fixed-function */
    Range elements;                  /* that glArrayElement has read within the open primitive */
} GlDeletedVertices;

const GlContextPart gl_deleted_vertices_part = GL_PART(GlContext, deleted_vertices, NULL);

/* Where an array's elements lie in its stand-in. */
typedef struct ElementLayout {
    size_t offset, step, size;
} ElementLayout;

typedef struct StandInContents {
    uint8_t *bytes; /* zero where nothing was read */
    size_t size, capacity;
    ElementLayout layout; /* of the last array that was read */
    Ranges known;         /* that array's elements which `bytes` has */
} StandInContents;

/* By key_of(). They outlive a context that the frame destroys. */
static Map contents;
static pthread_mutex_t contents_lock = PTHREAD_MUTEX_INITIALIZER;

/* What a shader passes on for one element. */
typedef GLuint PassedValue[4];

/* One array's part in one draw. */
typedef struct ArrayRead {
    GlContext *context;
    const GlArray *array;
    GlDrawRange range;
    GLuint stand_in, divisor;
    ElementLayout layout;
    Range elements;
} ArrayRead;

static uint64_t key_of(const ArrayRead *read)
{
    return (uint64_t)read->context->number << 32 | read->stand_in;
}

static bool is_known(const ArrayRead *read)
{
    pthread_mutex_lock(&contents_lock);
    const StandInContents *kept = map_get(&contents, key_of(read));
    bool known = kept && memcmp(&kept->layout, &read->layout, sizeof read->layout) == 0 &&
                 range_is_empty(ranges_first_gap(&kept->known, read->elements));
    pthread_mutex_unlock(&contents_lock);
    return known;
}

/* With the lock held. Null if memory runs out. */
static StandInContents *contents_with_room(const ArrayRead *read)
{
    StandInContents *kept = map_get(&contents, key_of(read));
    if (!kept && (!(kept = calloc(1, sizeof *kept)) || !map_put(&contents, key_of(read), kept))) {
        free(kept);
        return NULL;
    }
    size_t size = read->layout.offset + (read->elements.end - 1) * read->layout.step + read->layout.size;
    if (size > kept->capacity) {
        size_t capacity = size > 2 * kept->capacity ? size : 2 * kept->capacity;
        uint8_t *bytes = realloc(kept->bytes, capacity);
        if (!bytes)
            return NULL;
        memset(bytes + kept->capacity, 0, capacity - kept->capacity);
        kept->bytes = bytes;
        kept->capacity = capacity;
    }
    kept->size = size > kept->size ? size : kept->size;
    return kept;
}

/* `elements` holds them one after another. */
static bool keep(const ArrayRead *read, const uint8_t *elements)
{
    ElementLayout layout = read->layout;
    pthread_mutex_lock(&contents_lock);
    StandInContents *kept = gl_context_joined_capture(read->context) ? contents_with_room(read) : NULL;
    if (kept) {
        for (uint64_t i = read->elements.begin; i < read->elements.end; i++, elements += layout.size)
            memcpy(kept->bytes + layout.offset + i * layout.step, elements, layout.size);
        if (memcmp(&kept->layout, &layout, sizeof layout) != 0)
            ranges_finish(&kept->known);
        kept->layout = layout;
        ranges_add(&kept->known, read->elements);
    }
    pthread_mutex_unlock(&contents_lock);
    return kept;
}

/* A program takes long to make, so each is kept as long as its context. */
static GLuint passing_program(GlContext *context, const GlArray *array)
{
    GLuint *program = &context->deleted_vertices->programs[array->kind ? gl_array_slot(array) : array->index];
    if (*program)
        return *program;
    char unit[16] = "", text[192];
    if (gl_array_selects_unit(array))
        snprintf(unit, sizeof unit, "%u", array->index);
    snprintf(text, sizeof text,
             "in uvec4 given; flat out %s passed;\nvoid main() { passed = %s(%s%s%s); gl_Position = vec4(0); }\n",
             array->kind ? "vec4" : "uvec4", array->kind ? "vec4" : "uvec4", array->kind ? array->kind->input : "given",
             unit, array->kind && array->kind->fixed_size == 3 ? ", 0" : "");
    *program = gl_own_draw_program(context, text);
    glBindAttribLocation(*program, array->kind ? 1 : array->index, "given");
    glTransformFeedbackVaryings(*program, 1, (const char *[]){"passed"}, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(*program);
    return *program;
}

static size_t point_count(const ArrayRead *read)
{
    return (size_t)(read->divisor ? read->range.instances : read->range.last - read->range.first + 1);
}

/* Draws no vertex or instance that the program's own draw lacks, since the other arrays may end there. */
static bool pass_on(const ArrayRead *read, PassedValue *values)
{
    const GlContext *context = read->context;
    GLuint their_feedback = gl_feedback_bound(context), feedback, buffer;
    GLuint their_buffer = (GLuint)gl_get_integer(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING);
    GLsizei count = (GLsizei)point_count(read);
    GLint first = (GLint)read->range.first;
    glGenTransformFeedbacks(1, &feedback);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, buffer);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, (GLsizeiptr)(count * sizeof *values), NULL, GL_STREAM_READ);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glBeginTransformFeedback(GL_POINTS);
    if (!read->divisor)
        glDrawArrays(GL_POINTS, first, count);
    else if (read->range.base_instance)
        glDrawArraysInstancedBaseInstance(GL_POINTS, first, 1, count, (GLuint)read->range.base_instance);
    else
        glDrawArraysInstanced(GL_POINTS, first, 1, count);
    glEndTransformFeedback();
    bool done =
        glGetError() == GL_NO_ERROR &&
        gl_buffer_read(context->flavour & ON_DESKTOP, GL_TRANSFORM_FEEDBACK_BUFFER, 0, count * sizeof *values, values);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, their_feedback);
    glDeleteTransformFeedbacks(1, &feedback);
    glDeleteBuffers(1, &buffer);
    glBindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, their_buffer);
    return done;
}

static GLuint relative_offset(const GlArray *array)
{
    return (GLuint)gl_get_parameter(CMD_glGetVertexAttribiv, array->index, GL_VERTEX_ATTRIB_RELATIVE_OFFSET);
}

static void restore_format(const GlArray *array, GLuint offset)
{
    if (array->is_long)
        glVertexAttribLFormat(array->index, array->size, array->type, offset);
    else if (array->integer)
        glVertexAttribIFormat(array->index, array->size, array->type, offset);
    else
        glVertexAttribFormat(array->index, array->size, array->type, array->normalized, offset);
}

/* Four components at a time, each of at most 4 bytes. */
static bool read_elements(const ArrayRead *read, PassedValue *values, uint8_t *elements)
{
    const GlArray *array = read->array;
    size_t size = read->layout.size,
           unit = array->kind || gl_type_size(array->type) > 4 ? 4 : gl_type_size(array->type);
    GLenum type = unit == 1 ? GL_UNSIGNED_BYTE : unit == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
    GLuint offset = array->kind ? 0 : relative_offset(array);
    bool done = unit > 0;
    for (size_t at = 0; done && at < size; at += 4 * unit) {
        size_t components = (size - at) / unit < 4 ? (size - at) / unit : 4;
        glGetError();
        if (!array->kind)
            glVertexAttribIFormat(array->index, (GLint)components, type, offset + (GLuint)at);
        done = pass_on(read, values);
        for (size_t i = 0; done && i < read->elements.end - read->elements.begin; i++)
            for (size_t component = 0; component < components; component++)
                memcpy(elements + i * size + at + component * unit,
                       &values[read->divisor ? i * read->divisor : i][component], unit);
    }
    if (!array->kind)
        restore_format(array, offset);
    return done;
}

static ArrayRead plan_read(GlContext *context, const GlArray *array, GLuint stand_in, GlDrawRange range)
{
    ArrayRead read = {context, array, range, stand_in, .elements = {(uint64_t)range.first, (uint64_t)range.last + 1}};
    if (array->kind) {
        GlArray floats = gl_array_as_floats(array);
        read.layout = (ElementLayout){0, gl_array_step(&floats), gl_array_step(&floats)};
        return read;
    }
    GLuint binding = gl_array_slot(array);
    read.layout =
        (ElementLayout){(size_t)gl_get_integer64_at(GL_VERTEX_BINDING_OFFSET, binding) + relative_offset(array),
                        (size_t)gl_get_integer_at(GL_VERTEX_BINDING_STRIDE, binding), gl_array_element_size(array)};
    read.divisor = (GLuint)gl_get_integer_at(GL_VERTEX_BINDING_DIVISOR, binding);
    if (read.divisor)
        read.elements = (Range){(uint64_t)range.base_instance,
                                (uint64_t)(range.base_instance + (range.instances - 1) / read.divisor + 1)};
    return read;
}

static bool read_array(GlContext *context, const GlArray *array, GLuint stand_in, GlDrawRange range)
{
    if (range.last < range.first || range.instances <= 0)
        return true;
    ArrayRead read = plan_read(context, array, stand_in, range);
    if (range.first < 0 || is_known(&read))
        return range.first >= 0;
    PassedValue *values = gl_memory_for_capture(point_count(&read) * (sizeof *values + read.layout.size));
    GlOwnDraw saved;
    bool done = values && gl_own_draw_begin(context, passing_program(context, array), &saved);
    if (done) {
        uint8_t *elements = (uint8_t *)(values + point_count(&read));
        done = read_elements(&read, values, elements) && keep(&read, elements);
        gl_own_draw_end(&saved);
    }
    free(values);
    return done;
}

/* `elements` is what the draw reads if `call` is null. */
static void read_arrays(GlContext *context, const GlCall *call, Range elements)
{
    const GlObject *object =
        gl_objects_find(context, CLASS_vertex_array, (GLuint)gl_get_integer(GL_VERTEX_ARRAY_BINDING));
    if (!gl_deleted_buffers_has_stand_ins(context, object))
        return;
    GlArrays arrays;
    gl_arrays_read(context, &arrays, true);
    GlDrawRange range = {.first = (int64_t)elements.begin, .last = (int64_t)elements.end - 1, .instances = 1};
    bool is_sought = !call, is_found = !call;
    for (const GlArray *array = arrays.at; array < arrays.at + arrays.count; array++) {
        GLuint stand_in = gl_deleted_buffers_stand_in(context, object, gl_array_slot(array), array->buffer);
        if (stand_in && !is_sought)
            is_found = gl_draw_range_find(call, &range);
        is_sought |= stand_in != 0;
        if (stand_in && !(is_found && read_array(context, array, stand_in, range)))
            gl_names_warn_lost(context->frame, CLASS_buffer, array->buffer);
    }
}

void gl_deleted_vertices_follow(const GlCall *call)
{
    GlContext *context = call->context;
    Range *elements = &context->deleted_vertices->elements;
    if (!gl_deleted_buffers_any_stand_ins(context))
        return;
    if (gl_call_canonical(call) == CMD_glArrayElement) {
        uint64_t element = (GLuint)((const glArrayElement_args *)call->args)->i;
        *elements = range_around(*elements, (Range){element, element + 1});
    }
    bool is_draw = call->command->traits & TRAIT_vertices;
    if (context->in_primitive || (!is_draw && range_is_empty(*elements)))
        return;
    gl_errors_suppress(context);
    read_arrays(context, is_draw ? call : NULL, *elements);
    gl_errors_restore(context);
    *elements = (Range){0};
}

void gl_deleted_vertices_record(void)
{
    pthread_mutex_lock(&contents_lock);
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(&contents, &cursor)); free(entry->value)) {
        StandInContents *kept = entry->value;
        GLuint name = (GLuint)entry->key;
        GlContext numbered = {.number = (uint32_t)(entry->key >> 32)};
        GlRecorder recorder = gl_recorder_for(&numbered, CLASS_buffer, name, PHASE_CONTENTS);
        RECORD_AS(&recorder, CALL_PREAMBLE, glBindBuffer, GL_ARRAY_BUFFER, name);
        RECORD(&recorder, glBufferData, GL_ARRAY_BUFFER, (GLsizeiptr)kept->size, kept->bytes, GL_STATIC_DRAW);
        free(kept->bytes);
        ranges_finish(&kept->known);
    }
    map_finish(&contents);
    contents = (Map){0};
    pthread_mutex_unlock(&contents_lock);
}
