#include "analysis/tracking/effects.h"

#include "analysis/reader/arguments.h"

void effects_init(Effects *effects, const Source *source)
{
    *effects = (Effects){
        .source = source,
        .accesses = g_array_new(false, false, sizeof(BufferAccess)),
        .dependencies = g_array_new(false, false, sizeof(CallDependency)),
    };
    effects->objects = ARENA_NEW(&effects->arena, ObjectEffects, source->objects->len);
    for (Part part = 0; part < PART_COUNT; part++) {
        effects->parts[part] = ARENA_NEW(&effects->arena, CallEffect, source->parts[part]->len);
        for (guint i = 0; i < source->parts[part]->len; i++)
            effects->parts[part][i].statement = source_statement(source, part, i);
    }
}

void effects_finish(Effects *effects)
{
    g_clear_pointer(&effects->accesses, g_array_unref);
    g_clear_pointer(&effects->dependencies, g_array_unref);
    arena_finish(&effects->arena);
    *effects = (Effects){0};
}

void effects_add_dependency(Effects *effects, const Statement *later, const Statement *earlier)
{
    if (earlier && earlier != later && later->part == PART_SETUP)
        g_array_append_vals(effects->dependencies, &(CallDependency){later, earlier}, 1);
}

static void add_access(Effects *effects, BufferAccess access)
{
    access.after_device_read = effects->device_has_read;
    g_array_append_val(effects->accesses, access);
}

static void add_store(Effects *effects, CallEffect *effect, BufferAccess access)
{
    effects_on(effects, access.buffer)->rewritten |= effect->statement->part == PART_FRAME;
    effect->offset = access.offset;
    effect->size = access.size;
    add_access(effects, access);
}

void effects_add_write(Effects *effects, CallEffect *effect, Object *buffer, uint64_t offset, uint64_t size,
                       Value *data)
{
    add_store(effects, effect,
              (BufferAccess){BUFFER_WRITE, effect, buffer, .offset = offset, .size = size, .value = data});
}

void effects_add_copy(Effects *effects, CallEffect *effect, Object *buffer, uint64_t offset, uint64_t size,
                      Object *from, uint64_t from_offset)
{
    add_store(effects, effect,
              (BufferAccess){BUFFER_COPY, effect, buffer, from, offset, size, .from_offset = from_offset});
}

void effects_add_reads(Effects *effects, const CallEffect *action, const GArray *reads)
{
    for (guint i = 0; i < reads->len; i++) {
        const BufferRead *read = &g_array_index(reads, BufferRead, i);
        ObjectEffects *buffer = effects_on(effects, read->buffer);
        if (!read->block) {
            buffer->read_anywhere = true;
            continue;
        }
        /* Storage that the frame did not upload may hold what a shader wrote, so there the offset has meaning. */
        bool computed = read->block->kind == BLOCK_STORAGE && !buffer->rewritten;
        buffer->read_anywhere |= computed || read->block->guessed || !action->statement->event;
        add_access(effects, (BufferAccess){BUFFER_READ, action, read->buffer, .offset = read->offset,
                                           .size = read->size, .block = read->block});
    }
}

void effects_add_offset(Effects *effects, const CallEffect *effect, Object *buffer, Value *argument)
{
    add_access(effects, (BufferAccess){BUFFER_OFFSET, effect, buffer, .value = argument});
}

void effects_mark_read_anywhere(Effects *effects, const Object *buffer)
{
    if (buffer)
        effects_on(effects, buffer)->read_anywhere = true;
}

void effects_mark_named_read_anywhere(Effects *effects, Call *call, const ObjectClass *buffers)
{
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    arguments_find_objects(call, buffers, named);
    for (guint i = 0; i < named->len; i++)
        effects_mark_read_anywhere(effects, named->pdata[i]);
}

void effects_mark_all_read_anywhere(Effects *effects)
{
    for (guint i = 0; i < effects->source->objects->len; i++)
        effects->objects[i].read_anywhere = true;
}
