#include "analysis/gl/programs.h"

#include "analysis/reader/arguments.h"
#include "analysis/shader/spirv_layout.h"
#include "common/model/gl_model.h"

#include <string.h>

void gl_programs_init(GlPrograms *programs, Arena *arena, const Source *source)
{
    guint count = source->objects->len + 1;
    *programs = (GlPrograms){arena, source, g_new0(const Value *, count), g_new0(GlProgramState, count)};
}

void gl_programs_finish(GlPrograms *programs)
{
    for (guint i = 0; i < programs->source->objects->len; i++) {
        g_clear_pointer(&programs->programs[i].shaders, g_ptr_array_unref);
        g_clear_pointer(&programs->programs[i].blocks, g_ptr_array_unref);
    }
    g_free(programs->programs);
    g_free(programs->texts);
}

GlProgramState *gl_programs_get(GlPrograms *programs, const Object *program)
{
    GlProgramState *state = &programs->programs[program->index];
    if (!state->shaders) {
        state->shaders = g_ptr_array_new();
        state->blocks = g_ptr_array_new();
    }
    return state;
}

void gl_programs_set_source(GlPrograms *programs, const Object *shader, const Call *call)
{
    const Value *texts = call_arg(call, call_arg(call, FIELD_binary) ? FIELD_binary : FIELD_string);
    /* A block may be split between several strings. */
    programs->texts[shader->index] = texts->kind != VALUE_LIST ? texts : texts->count == 1 ? texts->items : NULL;
}

static void link_shader(GlPrograms *programs, GlProgramState *program, const Object *shader)
{
    g_autoptr(GBytes) text = arguments_bytes(programs->source, programs->texts[shader->index]);
    size_t size = 0;
    const void *bytes = text ? g_bytes_get_data(text, &size) : NULL;
    if (!layout_find_blocks(programs->arena, text, program->blocks))
        program->all_blocks = false;
    /* A shader may choose its own units. */
    if (!bytes || spirv_layout_is_module(bytes, size) || memmem(bytes, size, "binding", strlen("binding")))
        program->units = UINT64_MAX;
}

/* Several stages may declare the same block. */
static void drop_repeated_blocks(GPtrArray *blocks)
{
    for (guint i = blocks->len; i-- > 0;) {
        for (guint j = 0; j < i; j++) {
            const Block *later = blocks->pdata[i], *earlier = blocks->pdata[j];
            if (*later->root.name && g_str_equal(later->root.name, earlier->root.name) &&
                later->size == earlier->size) {
                g_ptr_array_remove_index(blocks, i);
                break;
            }
        }
    }
}

void gl_programs_link(GlPrograms *programs, const Object *program)
{
    GlProgramState *state = gl_programs_get(programs, program);
    g_ptr_array_set_size(state->blocks, 0);
    state->all_blocks = true;
    state->stages = state->shaders->len;
    for (guint i = 0; i < state->shaders->len; i++)
        link_shader(programs, state, state->shaders->pdata[i]);
    drop_repeated_blocks(state->blocks);
}

void gl_programs_bind_block(GlPrograms *programs, const Object *program, const Call *call)
{
    GlProgramState *state = gl_programs_get(programs, program);
    const Object *named = value_object(&call->args[1]);
    bool found = false;
    for (guint i = 0; named && i < state->blocks->len; i++) {
        if (g_strcmp0(((Block *)state->blocks->pdata[i])->root.name, named->label) != 0)
            continue;
        Block *block = ARENA_NEW(programs->arena, Block, 1);
        *block = *(Block *)state->blocks->pdata[i];
        block->binding = (uint32_t)value_bits(&call->args[2]);
        state->blocks->pdata[i] = block;
        found = true;
    }
    state->all_blocks = state->all_blocks && found;
    /* A bare number may be the index of any block. */
    if (!named)
        g_ptr_array_set_size(state->blocks, 0);
}

/* Any integer may be a sampler's unit. */
static void note_unit(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *units)
{
    if (value->kind == VALUE_DATA || (value->kind == VALUE_NUMBER && value->type->kind != KIND_FLOAT))
        *(uint64_t *)units |= value->kind == VALUE_DATA ? UINT64_MAX : UINT64_C(1) << MIN(value->bits, 63);
}

void gl_programs_set_uniform(GlPrograms *programs, const Object *program, Call *call)
{
    if (call->command->traits & TRAIT_may_set_sampler)
        call_visit(call, note_unit, &gl_programs_get(programs, program)->units);
}
