#include "gl/blocks.h"

#include "core/stage.h"
#include "gl/contexts.h"
#include "gl/layouts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    GLenum interface, target, binding, start, size, alignment;
    const char *key; /* of the program's alignment, in the manifest */
} BlockKind;

static const BlockKind BLOCK_KINDS[] = {
    {GL_UNIFORM_BLOCK, GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE,
     GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT, "uniform_alignment"},
    {GL_SHADER_STORAGE_BLOCK, GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING,
     GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE, GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT,
     "storage_alignment"},
};

static HarnessAlignment alignments[COUNT_OF(BLOCK_KINDS)];

/* A binding point whose range was made to begin `lead` bytes early, at an offset that the driver takes. */
typedef struct EarlyRange {
    struct EarlyRange *next;
    ReplayContext context;
    GLenum target;
    GLuint point;
    size_t lead;
} EarlyRange;

/* A block of a program that is in use. */
typedef struct {
    GLuint program, index, point;
    const BlockKind *kind;
    const HarnessLayout *layout; /* null if it lies as it did */
} UsedBlock;

/* A binding point that holds a copy, for the length of one event. */
typedef struct BlockCopy {
    struct BlockCopy *next;
    const BlockKind *kind;
    GLuint point, buffer, copy;
    GLint64 start, bound_size; /* as the driver has them */
    size_t lead, size, copy_size;
    unsigned char *original, *given, *found; /* the buffer's range; the copy before and after the event */
    bool agrees;
} BlockCopy;

static EarlyRange *early_ranges;
static UsedBlock *used_blocks;
static size_t used_count;
static BlockCopy *block_copies;
static enum { OUTSIDE_PRIMITIVE, WITHIN_PRIMITIVE, ENDING_PRIMITIVE } primitive_stage;

static EarlyRange *early_range(GLenum target, GLuint point)
{
    EarlyRange *range = early_ranges;
    while (range && (range->context != harness_contexts.current || range->target != target || range->point != point))
        range = range->next;
    return range;
}

static void list_blocks(GLuint program, const BlockKind *kind)
{
    GLint count = 0;
    if (kind->interface == GL_UNIFORM_BLOCK)
        glGetProgramiv(program, GL_ACTIVE_UNIFORM_BLOCKS, &count);
    else if (harness_driver_integer(kind->alignment))
        glGetProgramInterfaceiv(program, kind->interface, GL_ACTIVE_RESOURCES, &count);
    used_blocks = harness_resize(used_blocks, (used_count + (size_t)count) * sizeof *used_blocks);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        GLint point = 0;
        if (kind->interface == GL_UNIFORM_BLOCK)
            glGetActiveUniformBlockiv(program, i, GL_UNIFORM_BLOCK_BINDING, &point);
        else
            glGetProgramResourceiv(program, kind->interface, i, 1, &(GLenum){GL_BUFFER_BINDING}, 1, NULL, &point);
        used_blocks[used_count++] =
            (UsedBlock){program, i, (GLuint)point, kind, harness_layouts_find(program, kind->interface, i)};
    }
}

static void list_used_blocks(void)
{
    used_count = 0;
    GLuint programs[HARNESS_STAGES];
    for (size_t stage = 0; stage < HARNESS_STAGES; stage++) {
        programs[stage] = harness_driver_program_of(harness_driver_stages[stage]);
        bool is_new = programs[stage];
        for (size_t earlier = 0; earlier < stage; earlier++)
            is_new &= programs[earlier] != programs[stage];
        for (size_t i = 0; is_new && i < COUNT_OF(BLOCK_KINDS); i++)
            list_blocks(programs[stage], &BLOCK_KINDS[i]);
    }
}

/* The three functions below use the two copy targets. They go through a new buffer, since the frame's may be mapped, or
 * have storage that cannot be. */

static GLuint new_buffer(size_t size, const void *bytes)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, bytes, GL_STREAM_READ);
    return buffer;
}

static unsigned char *read_range(GLuint buffer, size_t start, size_t size)
{
    GLuint between = new_buffer(size, NULL);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)start, 0, (GLsizeiptr)size);
    const void *mapped = glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)size, GL_MAP_READ_BIT);
    if (!mapped)
        harness_fail("the driver has no room for a copy of a block of %zu bytes; try another with --device", size);
    unsigned char *bytes = memcpy(harness_allocate(size), mapped, size);
    glDeleteBuffers(1, &between);
    return bytes;
}

static void write_range(GLuint buffer, size_t start, size_t size, const void *bytes)
{
    GLuint between = new_buffer(size, bytes);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glCopyBufferSubData(GL_COPY_WRITE_BUFFER, GL_COPY_READ_BUFFER, 0, (GLintptr)start, (GLsizeiptr)size);
    glDeleteBuffers(1, &between);
}

static void give_vector(size_t captured, size_t here, size_t size, void *user)
{
    BlockCopy *copy = user;
    memcpy(copy->given + here, copy->original + captured, size);
}

static void check_vector(size_t captured, size_t here, size_t size, void *user)
{
    BlockCopy *copy = user;
    copy->agrees &= memcmp(copy->given + here, copy->original + captured, size) == 0;
}

static void take_vector(size_t captured, size_t here, size_t size, void *user)
{
    BlockCopy *copy = user;
    for (size_t i = 0; i < size; i++)
        if (copy->found[here + i] != copy->given[here + i])
            copy->original[captured + i] = copy->found[here + i];
}

static bool reads_copy(const UsedBlock *block, const BlockCopy *copy)
{
    return block->kind == copy->kind && block->point == copy->point;
}

/* Several blocks may share a binding point. One copy serves them if it can hold what each expects. */
static void visit_readers(BlockCopy *copy, HarnessLayoutVisitor *visit)
{
    for (const UsedBlock *block = used_blocks; block < used_blocks + used_count; block++) {
        if (!reads_copy(block, copy))
            continue;
        if (block->layout)
            harness_layouts_visit(block->layout, copy->size, visit, copy);
        else
            visit(0, 0, copy->size, copy);
        if (!copy->agrees)
            harness_driver_fail_for_block(block->program, block->kind->interface, block->index,
                                          "shares its binding point with a block that has other offsets here");
    }
}

/* Returns false if the binding point has no bytes. */
static bool measure_binding(BlockCopy *copy)
{
    GLint buffer = 0;
    GLint64 whole = 0;
    glGetIntegeri_v(copy->kind->binding, copy->point, &buffer);
    if (!buffer)
        return false;
    copy->buffer = (GLuint)buffer;
    glGetInteger64i_v(copy->kind->start, copy->point, &copy->start);
    glGetInteger64i_v(copy->kind->size, copy->point, &copy->bound_size);
    glBindBuffer(GL_COPY_READ_BUFFER, copy->buffer);
    glGetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &whole);
    const EarlyRange *early = copy->bound_size ? early_range(copy->kind->target, copy->point) : NULL;
    copy->lead = early ? early->lead : 0;
    GLint64 end = copy->bound_size && copy->start + copy->bound_size < whole ? copy->start + copy->bound_size : whole;
    copy->size = (size_t)(end - copy->start) - copy->lead;
    return end > copy->start + (GLint64)copy->lead;
}

static void bind_copy(const UsedBlock *first)
{
    BlockCopy made = {.next = block_copies, .kind = first->kind, .point = first->point, .agrees = true};
    if (!measure_binding(&made) || (!made.lead && !first->layout))
        return;
    for (const UsedBlock *block = used_blocks; block < used_blocks + used_count; block++) {
        size_t size = block->layout ? harness_layouts_size(block->layout, made.size) : made.size;
        made.copy_size = reads_copy(block, &made) && size > made.copy_size ? size : made.copy_size;
    }
    made.original = read_range(made.buffer, (size_t)made.start + made.lead, made.size);
    made.given = harness_allocate(made.copy_size);
    visit_readers(&made, give_vector);
    visit_readers(&made, check_vector);
    made.copy = new_buffer(made.copy_size, made.given);
    glBindBufferBase(made.kind->target, made.point, made.copy);
    block_copies = memcpy(harness_allocate(sizeof made), &made, sizeof made);
}

static void bind_copies(void)
{
    for (const UsedBlock *block = used_blocks; block < used_blocks + used_count; block++) {
        const BlockCopy *copy = block_copies;
        while (copy && !reads_copy(block, copy))
            copy = copy->next;
        if (!copy && (block->layout || early_range(block->kind->target, block->point)))
            bind_copy(block);
    }
}

/* The buffer is read again, since the event may have written to it by another way. */
static void take_changes(BlockCopy *copy)
{
    copy->found = read_range(copy->copy, 0, copy->copy_size);
    if (!memcmp(copy->found, copy->given, copy->copy_size))
        return;
    free(copy->original);
    copy->original = read_range(copy->buffer, (size_t)copy->start + copy->lead, copy->size);
    visit_readers(copy, take_vector);
    write_range(copy->buffer, (size_t)copy->start + copy->lead, copy->size, copy->original);
}

static void bind_originals(void)
{
    for (BlockCopy *copy; (copy = block_copies); free(copy)) {
        block_copies = copy->next;
        if (copy->kind->interface == GL_SHADER_STORAGE_BLOCK)
            take_changes(copy);
        if (copy->bound_size)
            glBindBufferRange(copy->kind->target, copy->point, copy->buffer, copy->start, copy->bound_size);
        else
            glBindBufferBase(copy->kind->target, copy->point, copy->buffer);
        if (copy->lead)
            early_range(copy->kind->target, copy->point)->lead = copy->lead;
        glDeleteBuffers(1, &copy->copy);
        free(copy->original);
        free(copy->given);
        free(copy->found);
    }
}

/* Runs the step after all that shaders have written, and leaves the frame's plain bindings as they were. */
static void run_aside(void (*step)(void))
{
    static const GLenum TARGETS[][2] = {{GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING},
                                        {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING},
                                        {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING},
                                        {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING}};
    bool has_storage = harness_driver_integer(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT);
    GLuint bound[COUNT_OF(TARGETS)];
    for (size_t i = 0; i < COUNT_OF(TARGETS); i++)
        bound[i] = (GLuint)harness_driver_integer(TARGETS[i][1]);
    if (has_storage)
        glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    step();
    for (size_t i = 0; i < COUNT_OF(TARGETS) - !has_storage; i++)
        glBindBuffer(TARGETS[i][0], bound[i]);
    harness_driver_clear_errors();
}

static bool only_compiles(void)
{
    return harness_driver_integer(GL_LIST_INDEX) && harness_driver_integer(GL_LIST_MODE) == GL_COMPILE;
}

static void before_event(const char *call)
{
    if (primitive_stage != OUTSIDE_PRIMITIVE) {
        primitive_stage = strcmp(call, "glEnd") ? WITHIN_PRIMITIVE : ENDING_PRIMITIVE;
        return;
    }
    if (!harness_contexts.current || !harness_driver_integer(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT) || only_compiles())
        return;
    list_used_blocks();
    if (used_count)
        run_aside(bind_copies);
}

static void after_event(void)
{
    if (primitive_stage == WITHIN_PRIMITIVE)
        return;
    primitive_stage = OUTSIDE_PRIMITIVE;
    if (block_copies)
        run_aside(bind_originals);
}

static void begin_with_copies(GLenum mode)
{
    before_event("glBegin");
    primitive_stage = WITHIN_PRIMITIVE;
    glBegin(mode);
}

/* What a display list draws with a program of its own choice is no event. */
static void check_listed_program(GLuint program)
{
    if (!program || !harness_driver_integer(GL_LIST_INDEX))
        return;
    used_count = 0;
    for (size_t i = 0; i < COUNT_OF(BLOCK_KINDS); i++)
        list_blocks(program, &BLOCK_KINDS[i]);
    for (const UsedBlock *block = used_blocks; block < used_blocks + used_count; block++)
        if (block->layout)
            harness_driver_fail_for_block(program, block->kind->interface, block->index,
                                          "has other offsets here, and a display list chooses its program");
}

NAMED_INTERCEPTOR(begin_for_blocks, epoxy_glBegin, begin_with_copies(mode), GLenum mode)
NAMED_INTERCEPTOR(use_for_blocks, epoxy_glUseProgram, check_listed_program(program);
                  glUseProgram(program), GLuint program)

static void start_copying(const char *cause)
{
    if (harness_stage_wrapper.before)
        return;
    fprintf(stderr, "replay: on this driver %s, so such blocks are copied for each event, which takes time\n", cause);
    harness_stage_wrap_events((HarnessWrapper){before_event, after_event});
    NAMED_INTERCEPT(begin_for_blocks, epoxy_glBegin);
    NAMED_INTERCEPT(use_for_blocks, epoxy_glUseProgram);
}

void block_layout(GLuint program, GLenum interface, const char *name, int count, const MemberLayout *members)
{
    if ((harness_stage != HARNESS_REPEATING || harness_stage_wrapper.before) &&
        harness_layouts_compare(program, interface, name, count, members))
        start_copying("a shared or packed block has other offsets");
}

/* An offset that the program's driver refused too binds nothing. */
static void bind_range(GLenum target, GLuint point, GLuint buffer, GLintptr offset, GLsizeiptr size)
{
    long lead = 0;
    for (size_t i = 0; i < COUNT_OF(BLOCK_KINDS); i++) {
        if (BLOCK_KINDS[i].target != target || !alignments[i].here || !buffer)
            continue;
        if (offset < 0 || size <= 0 || offset % alignments[i].captured)
            return;
        lead = offset % alignments[i].here;
    }
    EarlyRange *range = early_range(target, point);
    if (lead && !range) {
        range = harness_allocate(sizeof *range);
        *range = (EarlyRange){early_ranges, harness_contexts.current, target, point, 0};
        early_ranges = range;
        start_copying("a block's range must begin at a rounder offset");
    }
    if (range)
        range->lead = (size_t)lead;
    glBindBufferRange(target, point, buffer, offset - lead, size + lead);
}

INTERCEPTOR(epoxy_glBindBufferRange, bind_range(a, b, c, d, e), GLenum a, GLuint b, GLuint c, GLintptr d, GLsizeiptr e)

static void bind_ranges(GLenum target, GLuint first, GLsizei count, const GLuint *buffers, const GLintptr *offsets,
                        const GLsizeiptr *sizes)
{
    glBindBuffersRange(target, first, count, buffers, offsets, sizes);
    for (size_t kind = 0; buffers && kind < COUNT_OF(BLOCK_KINDS); kind++) {
        if (BLOCK_KINDS[kind].target != target)
            continue;
        GLuint bound = (GLuint)harness_driver_integer(BLOCK_KINDS[kind].binding);
        for (GLsizei i = 0; i < count; i++)
            glBindBufferRange(target, first + (GLuint)i, buffers[i], offsets[i], sizes[i]);
        glBindBuffer(target, bound);
    }
}

INTERCEPTOR(epoxy_glBindBuffersRange, bind_ranges(a, b, c, d, e, f), GLenum a, GLuint b, GLsizei c, const GLuint *d,
            const GLintptr *e, const GLsizeiptr *f)

void harness_blocks_check_alignments(void)
{
    static bool intercepted;
    bool is_needed = false;
    for (size_t i = 0; i < COUNT_OF(BLOCK_KINDS); i++) {
        HarnessAlignment alignment = harness_driver_coarser_alignment(BLOCK_KINDS[i].alignment, BLOCK_KINDS[i].key);
        if (!alignment.here)
            continue;
        alignments[i] = alignment;
        is_needed = true;
    }
    if (!is_needed || intercepted)
        return;
    intercepted = true;
    INTERCEPT(epoxy_glBindBufferRange);
    INTERCEPT(epoxy_glBindBuffersRange);
}
