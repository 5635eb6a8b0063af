#include "gl/layouts.h"

#include "gl/contexts.h"

#include <stdlib.h>
#include <string.h>

enum { LAYOUT_BUCKETS = 1 << 10, MOST_SUBROUTINE_UNIFORMS = 1024 };

typedef struct {
    MemberLayout captured, here; /* without names; the counts are in the first */
    size_t vectors, vector_size;
} MemberMove;

struct HarnessLayout {
    HarnessLayout *next;
    int share_group;
    GLuint program;
    GLenum interface; /* of a block; for a subroutine uniform, its stage */
    GLuint index;     /* the block's here; the subroutine uniform's location for the program */
    GLint location;   /* the subroutine uniform's here */
    size_t size;      /* the block's here */
    int count;
    MemberMove members[];
};

static HarnessLayout *layouts[LAYOUT_BUCKETS];

static bool is_of(const HarnessLayout *layout, GLuint program)
{
    return layout->program == program && layout->share_group == harness_contexts.current->share_group;
}

static void keep_layout(HarnessLayout *layout, GLuint program, GLenum interface, GLuint index)
{
    layout->share_group = harness_contexts.current->share_group;
    layout->program = program;
    layout->interface = interface;
    layout->index = index;
    layout->next = layouts[program % LAYOUT_BUCKETS];
    layouts[program % LAYOUT_BUCKETS] = layout;
}

void harness_layouts_forget(GLuint program)
{
    for (HarnessLayout **place = &layouts[program % LAYOUT_BUCKETS], *layout; (layout = *place);) {
        if (is_of(layout, program)) {
            *place = layout->next;
            free(layout);
        } else {
            place = &layout->next;
        }
    }
}

const HarnessLayout *harness_layouts_find(GLuint program, GLenum interface, GLuint index)
{
    const HarnessLayout *layout = layouts[program % LAYOUT_BUCKETS];
    while (layout && !(is_of(layout, program) && layout->interface == interface && layout->index == index))
        layout = layout->next;
    return layout;
}

/* Returns false for a type that is not known here. */
static bool measure_type(GLenum type, bool row_major, MemberMove *move)
{
    static const struct {
        size_t size, columns;
        GLenum by_rows[4];
    } TYPES[] = {
        {4, 1, {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4}},
        {4, 1, {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4}},
        {4, 1, {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4}},
        {4, 1, {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4}},
        {8, 1, {GL_DOUBLE, GL_DOUBLE_VEC2, GL_DOUBLE_VEC3, GL_DOUBLE_VEC4}},
        {8, 1, {GL_INT64_ARB, GL_INT64_VEC2_ARB, GL_INT64_VEC3_ARB, GL_INT64_VEC4_ARB}},
        {8,
         1,
         {GL_UNSIGNED_INT64_ARB, GL_UNSIGNED_INT64_VEC2_ARB, GL_UNSIGNED_INT64_VEC3_ARB, GL_UNSIGNED_INT64_VEC4_ARB}},
        {4, 2, {0, GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4}},
        {4, 3, {0, GL_FLOAT_MAT3x2, GL_FLOAT_MAT3, GL_FLOAT_MAT3x4}},
        {4, 4, {0, GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4}},
        {8, 2, {0, GL_DOUBLE_MAT2, GL_DOUBLE_MAT2x3, GL_DOUBLE_MAT2x4}},
        {8, 3, {0, GL_DOUBLE_MAT3x2, GL_DOUBLE_MAT3, GL_DOUBLE_MAT3x4}},
        {8, 4, {0, GL_DOUBLE_MAT4x2, GL_DOUBLE_MAT4x3, GL_DOUBLE_MAT4}},
    };
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        for (size_t rows = 1; rows <= 4; rows++) {
            if (TYPES[i].by_rows[rows - 1] != type)
                continue;
            bool by_rows = row_major && TYPES[i].columns > 1;
            move->vectors = by_rows ? rows : TYPES[i].columns;
            move->vector_size = TYPES[i].size * (by_rows ? TYPES[i].columns : rows);
            return true;
        }
    }
    return false;
}

enum { ASK_TYPE, ASK_ROW_MAJOR, ASK_OFFSET, ASK_STRIDE, ASK_MATRIX_STRIDE, ASK_COUNT, ASK_OUTER_STRIDE, ASKED };

/* Returns false if the member is not active here, as may be in a packed block. */
static bool ask_member(GLuint program, GLenum interface, const char *name, GLint answers[ASKED])
{
    static const GLenum OF_UNIFORM[] = {GL_UNIFORM_TYPE,         GL_UNIFORM_IS_ROW_MAJOR,  GL_UNIFORM_OFFSET,
                                        GL_UNIFORM_ARRAY_STRIDE, GL_UNIFORM_MATRIX_STRIDE, GL_UNIFORM_SIZE};
    static const GLenum OF_VARIABLE[ASKED] = {
        GL_TYPE,       GL_IS_ROW_MAJOR,          GL_OFFSET, GL_ARRAY_STRIDE, GL_MATRIX_STRIDE,
        GL_ARRAY_SIZE, GL_TOP_LEVEL_ARRAY_STRIDE};
    GLuint index = GL_INVALID_INDEX;
    if (interface == GL_UNIFORM_BLOCK)
        glGetUniformIndices(program, 1, &name, &index);
    else
        index = glGetProgramResourceIndex(program, GL_BUFFER_VARIABLE, name);
    if (index == GL_INVALID_INDEX)
        return false;
    for (size_t i = 0; interface == GL_UNIFORM_BLOCK && i < COUNT_OF(OF_UNIFORM); i++)
        glGetActiveUniformsiv(program, 1, &index, OF_UNIFORM[i], &answers[i]);
    if (interface != GL_UNIFORM_BLOCK)
        glGetProgramResourceiv(program, GL_BUFFER_VARIABLE, index, ASKED, OF_VARIABLE, ASKED, NULL, answers);
    return true;
}

static bool lies_elsewhere(const MemberMove *move)
{
    const MemberLayout *a = &move->captured, *b = &move->here;
    return a->offset != b->offset || (a->count && a->stride != b->stride) ||
           (a->matrix_stride && a->matrix_stride != b->matrix_stride) ||
           (a->outer_count && a->outer_stride != b->outer_stride);
}

static bool is_well_formed(const MemberLayout *member)
{
    return member->name && member->offset >= 0 && member->matrix_stride >= 0 &&
           (!member->count || member->stride > 0) && (!member->outer_count || member->outer_stride > 0);
}

bool harness_layouts_compare(GLuint program, GLenum interface, const char *name, int count, const MemberLayout *members)
{
    GLuint index = interface == GL_UNIFORM_BLOCK ? glGetUniformBlockIndex(program, name)
                                                 : glGetProgramResourceIndex(program, interface, name);
    if (index == GL_INVALID_INDEX || count <= 0)
        return false;
    HarnessLayout *layout = harness_allocate(sizeof *layout + (size_t)count * sizeof *layout->members);
    bool differs = false, is_known = true;
    for (int i = 0; i < count; i++) {
        GLint answers[ASKED] = {0};
        if (!is_well_formed(&members[i]))
            harness_fail("block_layout() has a member with no name, or a bad offset or stride; undo the edit to it");
        if (!ask_member(program, interface, members[i].name, answers))
            continue;
        MemberMove *move = &layout->members[layout->count++];
        move->captured = members[i];
        move->captured.name = NULL;
        /* A packed array ends with its last active element. */
        if (answers[ASK_COUNT] > 0 && members[i].count > answers[ASK_COUNT])
            move->captured.count = answers[ASK_COUNT];
        move->here = (MemberLayout){.offset = answers[ASK_OFFSET],
                                    .stride = answers[ASK_STRIDE],
                                    .matrix_stride = answers[ASK_MATRIX_STRIDE],
                                    .outer_stride = answers[ASK_OUTER_STRIDE]};
        is_known &= measure_type((GLenum)answers[ASK_TYPE], answers[ASK_ROW_MAJOR], move);
        differs |= lies_elsewhere(move);
    }
    if (!differs) {
        free(layout);
        return false;
    }
    if (!is_known)
        harness_driver_fail_for_block(program, interface, index,
                                      "has other offsets here, and a type that cannot be moved");
    GLint size = 0;
    if (interface == GL_UNIFORM_BLOCK)
        glGetActiveUniformBlockiv(program, index, GL_UNIFORM_BLOCK_DATA_SIZE, &size);
    else
        glGetProgramResourceiv(program, interface, index, 1, &(GLenum){GL_BUFFER_DATA_SIZE}, 1, NULL, &size);
    layout->size = (size_t)size;
    keep_layout(layout, program, interface, index);
    return true;
}

/* A storage block may end in an array that has as many elements as there is room for. */
typedef struct {
    size_t count, end; /* the end is in the layout here, and is 0 if there is no such array */
} OpenArray;

static OpenArray open_array(const HarnessLayout *layout, size_t size)
{
    const MemberMove *first = NULL;
    for (const MemberMove *move = layout->members; move < layout->members + layout->count; move++)
        if ((move->captured.count < 0 || move->captured.outer_count < 0) &&
            (!first || move->captured.offset < first->captured.offset))
            first = move;
    if (!first)
        return (OpenArray){0};
    bool outer = first->captured.outer_count < 0;
    size_t start = (size_t)first->captured.offset,
           count = size > start
                       ? (size - start) / (size_t)(outer ? first->captured.outer_stride : first->captured.stride)
                       : 0;
    return (OpenArray){count, (size_t)first->here.offset +
                                  count * (size_t)(outer ? first->here.outer_stride : first->here.stride)};
}

size_t harness_layouts_size(const HarnessLayout *layout, size_t size)
{
    size_t end = open_array(layout, size).end;
    return end ? end : layout->size;
}

static size_t elements(int count, OpenArray open)
{
    return count < 0 ? open.count : count ? (size_t)count : 1;
}

static size_t vector_offset(const MemberLayout *member, size_t outer, size_t inner, size_t vector)
{
    return (size_t)member->offset + outer * (size_t)member->outer_stride + inner * (size_t)member->stride +
           vector * (size_t)member->matrix_stride;
}

void harness_layouts_visit(const HarnessLayout *layout, size_t size, HarnessLayoutVisitor *visit, void *user)
{
    OpenArray open = open_array(layout, size);
    size_t room = harness_layouts_size(layout, size);
    for (const MemberMove *move = layout->members; move < layout->members + layout->count; move++) {
        size_t inners = elements(move->captured.count, open), each = inners * move->vectors;
        for (size_t i = 0; i < elements(move->captured.outer_count, open) * each; i++) {
            size_t outer = i / each, inner = i % each / move->vectors, vector = i % move->vectors;
            size_t captured = vector_offset(&move->captured, outer, inner, vector),
                   here = vector_offset(&move->here, outer, inner, vector);
            if (captured + move->vector_size <= size && here + move->vector_size <= room)
                visit(captured, here, move->vector_size, user);
        }
    }
}

static const GLuint *reorder_subroutines(GLenum stage, GLsizei count, const GLuint *indices)
{
    static GLuint reordered[MOST_SUBROUTINE_UNIFORMS];
    if (!indices || count <= 0 || count > MOST_SUBROUTINE_UNIFORMS)
        return indices;
    GLuint program = harness_driver_program_of(stage);
    memcpy(reordered, indices, (size_t)count * sizeof *indices);
    for (GLsizei i = 0; i < count; i++) {
        const HarnessLayout *moved = harness_layouts_find(program, stage, (GLuint)i);
        if (moved && moved->location < count)
            reordered[moved->location] = indices[i];
    }
    return reordered;
}

INTERCEPTOR(epoxy_glUniformSubroutinesuiv,
            glUniformSubroutinesuiv(stage, count, reorder_subroutines(stage, count, indices)), GLenum stage,
            GLsizei count, const GLuint *indices)

void subroutine_location(GLuint program, GLenum stage, const char *name, GLint location)
{
    static bool intercepted;
    GLint here = glGetSubroutineUniformLocation(program, stage, name);
    if (here < 0 || here == location)
        return;
    HarnessLayout *moved = harness_allocate(sizeof *moved);
    moved->location = here;
    keep_layout(moved, program, stage, (GLuint)location);
    if (!intercepted)
        INTERCEPT(epoxy_glUniformSubroutinesuiv);
    intercepted = true;
}
