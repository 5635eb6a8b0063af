#include "capture/gl/record/buffer_uses.h"

#include "capture/gl/driver/arrays.h"
#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/shaders/uniforms.h"
#include "capture/gl/track/feedback.h"
#include "capture/gl/track/mappings.h"
#include "capture/gl/track/programs.h"
#include "capture/gl/vertices/draw_range.h"

#include <string.h>

enum { READS = 1 << 0, WRITES = 1 << 1 };

typedef struct UseFinder {
    const GlCall *call;
    GlContext *context;
    GlBufferUseVisitor *visit;
} UseFinder;

static Range sized(int64_t offset, int64_t size)
{
    return offset < 0 || size < 0 ? (Range){0} : (Range){(uint64_t)offset, (uint64_t)offset + (uint64_t)size};
}

static void use(const UseFinder *finder, GLuint buffer, Range range, unsigned how)
{
    if (buffer && !range_is_empty(range))
        finder->visit(finder->context, (GlBufferUse){buffer, range, how & READS, how & WRITES});
}

static bool is_followed(const UseFinder *finder, GLuint buffer)
{
    return buffer && gl_mappings_is_followed(finder->context->group, buffer);
}

/* Vertices, indices and indirect commands. */

static Range vertices_of(const GlArray *array, const GlDrawRange *range)
{
    int64_t offset = (int64_t)(uintptr_t)array->pointer, step = (int64_t)gl_array_step(array);
    if (!array->kind && gl_get_supports(GL_MAX_VERTEX_ATTRIB_BINDINGS)) {
        GLuint binding = gl_array_slot(array);
        offset = gl_get_integer64_at(GL_VERTEX_BINDING_OFFSET, binding) +
                 gl_get_parameter(CMD_glGetVertexAttribiv, array->index, GL_VERTEX_ATTRIB_RELATIVE_OFFSET);
        step = gl_get_integer_at(GL_VERTEX_BINDING_STRIDE, binding);
    }
    if (!range)
        return (Range){(uint64_t)offset, UINT64_MAX};
    int64_t first = array->divisor ? range->base_instance : range->first;
    int64_t last = array->divisor ? range->last_base_instance + (range->instances - 1) / array->divisor : range->last;
    int64_t begin = offset + first * step, end = offset + last * step + (int64_t)gl_array_element_size(array);
    if (range->last < range->first || range->instances <= 0 || end <= 0)
        return (Range){0};
    return (Range){begin < 0 ? 0 : (uint64_t)begin, (uint64_t)end};
}

static int64_t array_divisor(const GlArray *array)
{
    return !array->kind && gl_get_supports(GL_MAX_VERTEX_ATTRIB_BINDINGS)
               ? gl_get_integer_at(GL_VERTEX_BINDING_DIVISOR, gl_array_slot(array))
               : (int64_t)array->divisor;
}

/* Interleaved arrays are one use, so that their bytes are recorded by one call. */
static void use_arrays(const UseFinder *finder, GlArrays *arrays, const GlDrawRange *range)
{
    Range ranges[COUNT_OF(arrays->at)];
    for (size_t i = 0; i < arrays->count; i++) {
        arrays->at[i].divisor = (GLuint)array_divisor(&arrays->at[i]);
        ranges[i] = vertices_of(&arrays->at[i], range);
        for (size_t earlier = 0; earlier < i; earlier++) {
            Range *a = &ranges[i], *b = &ranges[earlier];
            if (arrays->at[earlier].buffer != arrays->at[i].buffer || range_is_empty(*b) || a->begin > b->end ||
                b->begin > a->end)
                continue;
            *a = range_around(*a, *b);
            *b = (Range){0};
        }
    }
    for (size_t i = 0; i < arrays->count; i++)
        use(finder, arrays->at[i].buffer, ranges[i], READS);
}

static void use_vertices(const UseFinder *finder)
{
    const GlCall *call = finder->call;
    GlArrays arrays;
    gl_arrays_read(finder->context, &arrays, true);
    size_t kept = 0;
    for (size_t i = 0; i < arrays.count; i++)
        if (is_followed(finder, arrays.at[i].buffer))
            arrays.at[kept++] = arrays.at[i];
    arrays.count = kept;
    bool is_indirect = gl_call_field(call, FIELD_indirect);
    GLuint commands = is_indirect ? gl_buffer_bound_to(GL_DRAW_INDIRECT_BUFFER) : 0;
    GLuint indices = gl_call_field(call, FIELD_type) ? gl_buffer_bound_to(GL_ELEMENT_ARRAY_BUFFER) : 0;
    if (gl_call_field(call, FIELD_maxdrawcount))
        use(finder, gl_buffer_bound_to(GL_PARAMETER_BUFFER),
            sized(gl_call_number(call, FIELD_drawcount), sizeof(GLuint)), READS);
    if (commands)
        use(finder, commands, gl_draw_range_commands(call), READS);
    if (!arrays.count && !is_followed(finder, indices))
        return;
    GlDrawRange range;
    bool is_known = (call->command->traits & TRAIT_vertices) && gl_draw_range_find(call, &range);
    use(finder, indices, is_known ? range.index_bytes : RANGE_EVERYTHING, READS);
    use_arrays(finder, &arrays, is_known ? &range : NULL);
}

/* What shaders reach. */

/* `most` is the size of the block, or 0 if it may have any. */
static void use_binding(const UseFinder *finder, GLenum target, GLuint point, int64_t most, unsigned how)
{
    GLuint buffer = (GLuint)gl_get_integer_at(gl_buffer_binding(target), point);
    if (!is_followed(finder, buffer))
        return;
    const GlIndexedTarget *indexed = gl_buffer_indexed_target(target);
    int64_t start = gl_get_integer64_at(indexed->start, point), size = gl_get_integer64_at(indexed->size, point);
    size = most && (!size || most < size) ? most : size;
    use(finder, buffer, size ? sized(start, size) : RANGE_EVERYTHING, how);
}

static unsigned most_access(GLenum target)
{
    return target == GL_UNIFORM_BUFFER ? READS : READS | WRITES;
}

typedef struct ProgramUse {
    const UseFinder *finder;
    GLuint program;
} ProgramUse;

static bool is_readonly(GlContext *context, GLuint program, GLint block)
{
    char name[256] = "";
    glGetProgramResourceName(program, GL_SHADER_STORAGE_BLOCK, (GLuint)block, sizeof name, NULL, name);
    return gl_programs_is_readonly(context, program, name);
}

static void use_block(const GlUniformResource *block, void *user)
{
    const ProgramUse *in = user;
    bool only_reads =
        block->type == GL_SHADER_STORAGE_BUFFER && is_readonly(in->finder->context, in->program, block->index);
    use_binding(in->finder, block->type, block->point, block->size, only_reads ? READS : most_access(block->type));
}

static void use_texture_store(const UseFinder *finder, GLuint texture, unsigned how)
{
    static const GLenum names[] = {GL_TEXTURE_BUFFER_DATA_STORE_BINDING, GL_TEXTURE_BUFFER_OFFSET,
                                   GL_TEXTURE_BUFFER_SIZE};
    GLint is[COUNT_OF(names)] = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        glGetTextureLevelParameteriv(texture, 0, names[i], &is[i]);
    use(finder, (GLuint)is[0], is[2] > 0 ? sized(is[1], is[2]) : RANGE_EVERYTHING, how);
}

static void use_buffer_texture(const GlUniformResource *uniform, void *user)
{
    const UseFinder *finder = ((const ProgramUse *)user)->finder;
    GLenum type = uniform->type;
    bool is_image = type == GL_IMAGE_BUFFER || type == GL_INT_IMAGE_BUFFER || type == GL_UNSIGNED_INT_IMAGE_BUFFER;
    if (!is_image && type != GL_SAMPLER_BUFFER && type != GL_INT_SAMPLER_BUFFER &&
        type != GL_UNSIGNED_INT_SAMPLER_BUFFER)
        return;
    bool writes = is_image && gl_get_integer_at(GL_IMAGE_BINDING_ACCESS, uniform->point) != GL_READ_ONLY;
    GLuint texture =
        !gl_context_has(finder->context, 45, 0)
            ? 0
            : (GLuint)gl_get_integer_at(is_image ? GL_IMAGE_BINDING_NAME : GL_TEXTURE_BINDING_BUFFER, uniform->point);
    if (texture && glIsTexture(texture))
        use_texture_store(finder, texture, writes ? READS | WRITES : READS);
    else
        use(finder, GL_EVERY_TEXTURE_STORE, RANGE_EVERYTHING, writes ? READS | WRITES : READS);
}

/* For a call whose shaders cannot be asked about. */
static void use_all_bindings(const UseFinder *finder)
{
    for (size_t i = 0; i < GL_CONTEXT_INDEXED_TARGETS; i++) {
        const GlIndexedTarget *indexed = &gl_buffer_indexed_targets[i];
        for (GLint index = gl_get_integer(indexed->limit); index-- > 0;)
            use_binding(finder, indexed->target, (GLuint)index, 0, most_access(indexed->target));
    }
    use(finder, GL_EVERY_TEXTURE_STORE, RANGE_EVERYTHING, READS | WRITES);
}

/* The query is in OpenGL 4.3, and most drivers give it to older contexts too. After a link that failed, the code from
 * the one before runs on. */
static void use_program(const UseFinder *finder, GLuint program)
{
    GLint blocks = GL_UNANSWERED;
    glGetProgramInterfaceiv(program, GL_UNIFORM_BLOCK, GL_ACTIVE_RESOURCES, &blocks);
    if (blocks == GL_UNANSWERED || !gl_get_parameter(CMD_glGetProgramiv, program, GL_LINK_STATUS)) {
        use_all_bindings(finder);
        return;
    }
    ProgramUse in = {finder, program};
    gl_uniforms_visit_blocks(program, use_block, &in);
    if (gl_mappings_any_in_texture(finder->context->group))
        gl_uniforms_visit_units(program, use_buffer_texture, &in);
}

static void use_shaders(const UseFinder *finder, bool are_known)
{
    if (!are_known) {
        use_all_bindings(finder);
    } else if (gl_get_integer(GL_CURRENT_PROGRAM)) {
        use_program(finder, (GLuint)gl_get_integer(GL_CURRENT_PROGRAM));
    } else {
        GLuint pipeline = (GLuint)gl_get_integer(GL_PROGRAM_PIPELINE_BINDING);
        for (int stage = 0; pipeline && stage < GL_STAGES; stage++) {
            GLuint program = (GLuint)gl_get_parameter(CMD_glGetProgramPipelineiv, pipeline, gl_uniforms_stages[stage]);
            if (program)
                use_program(finder, program);
        }
    }
    for (GLint index = gl_feedback_is_running() ? gl_feedback_buffer_count() : 0; index-- > 0;)
        use_binding(finder, GL_TRANSFORM_FEEDBACK_BUFFER, (GLuint)index, 0, WRITES);
}

/* Transfers. */

static void use_pixel_buffer(const UseFinder *finder, GLenum target, unsigned how)
{
    GLuint buffer = gl_buffer_bound_to(target);
    if (!is_followed(finder, buffer))
        return;
    Range range = gl_recorder_transfer(finder->call);
    use(finder, buffer, range.end ? range : RANGE_EVERYTHING, how);
}

static GLuint named_or_bound(const GlCall *call, FieldId buffer, FieldId target)
{
    return gl_call_field(call, buffer) ? (GLuint)gl_call_number(call, buffer)
                                       : gl_buffer_bound_to((GLenum)gl_call_number(call, target));
}

static void use_named_buffers(const UseFinder *finder)
{
    const GlCall *call = finder->call;
    int64_t size = gl_call_field(call, FIELD_size) ? gl_call_number(call, FIELD_size) : (int64_t)sizeof(GLuint64);
    if (gl_call_field(call, FIELD_readOffset)) {
        use(finder, named_or_bound(call, FIELD_readBuffer, FIELD_readTarget),
            sized(gl_call_number(call, FIELD_readOffset), size), READS);
        use(finder, named_or_bound(call, FIELD_writeBuffer, FIELD_writeTarget),
            sized(gl_call_number(call, FIELD_writeOffset), size), WRITES);
    } else {
        use(finder, named_or_bound(call, FIELD_buffer, FIELD_target),
            gl_call_field(call, FIELD_offset) ? sized(gl_call_number(call, FIELD_offset), size) : RANGE_EVERYTHING,
            WRITES);
    }
}

void gl_buffer_uses_visit(const GlCall *call, GlBufferUseVisitor *visit)
{
    UseFinder finder = {call, call->context, visit};
    uint64_t traits = call->command->traits;
    const char *fills = model_attribute(call->command, ATTRIBUTE_fills);
    bool calls_lists = (traits & TRAIT_draws) && !(traits & TRAIT_renders);
    if (traits & (TRAIT_vertices | TRAIT_elements))
        use_vertices(&finder);
    else if ((traits & TRAIT_shades) && gl_call_field(call, FIELD_indirect))
        use(&finder, gl_buffer_bound_to(GL_DISPATCH_INDIRECT_BUFFER),
            sized(gl_call_number(call, FIELD_indirect), sizeof(GLuint[3])), READS);
    if ((traits & (TRAIT_shades | TRAIT_runs_vertex_stage)) || calls_lists || call->id == CMD_glBegin)
        use_shaders(&finder, !calls_lists);
    if (traits & TRAIT_unpacks)
        use_pixel_buffer(&finder, GL_PIXEL_UNPACK_BUFFER, READS);
    if (fills && strcmp(fills, VALUE_fills_pack) == 0)
        use_pixel_buffer(&finder, GL_PIXEL_PACK_BUFFER, WRITES);
    else if (fills)
        use(&finder, gl_buffer_bound_to(GL_QUERY_BUFFER),
            sized((int64_t)(uintptr_t)gl_call_pointer(call, FIELD_params), sizeof(GLuint64)), WRITES);
    else if ((traits & TRAIT_writes_buffer) && !gl_hooks[call->id].frame)
        use_named_buffers(&finder);
}
