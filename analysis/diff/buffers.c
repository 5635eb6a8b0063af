#include "analysis/diff/buffers.h"

#include "analysis/diff/data.h"
#include "analysis/reader/arguments.h"
#include "analysis/util/hash.h"

#define MOST_BUFFER_BYTES (UINT64_C(1) << 28U)
#define MOST_VIEW_BYTES (UINT64_C(1) << 29U)

enum { GRANULE = 4 };

typedef enum BufferTreatment { BY_CALL, BY_BLOCK, BY_RESULT } BufferTreatment;

typedef struct SimulatedBuffer {
    uint64_t size;
    bool read;       /* through a block */
    bool copied_out; /* into a buffer that is read through a block */
    bool mapped;     /* the frame writes it through a mapping */
    bool late;       /* written in the frame in another way, or after the device may have read it */
    bool wanted;     /* its bytes are to be kept */
    uint8_t *bytes;
    uint32_t *writers; /* for each granule, 1 + the index of the access that last wrote it */
    uint32_t version;
} SimulatedBuffer;

static BufferAccess *access_at(const DiffInput *input, guint index)
{
    return &g_array_index(input->effects.accesses, BufferAccess, index);
}

static Item *item_of(const DiffInput *input, const BufferAccess *access)
{
    return input_item(input, access->effect->statement);
}

static SimulatedBuffer *simulated_of(DiffInput *input, const Object *buffer)
{
    ObjectInfo *info = input_object(input, buffer);
    if (!info->simulated)
        info->simulated = ARENA_NEW(&input->arena, SimulatedBuffer, 1);
    return info->simulated;
}

static void note_store(SimulatedBuffer *simulated, const BufferAccess *access)
{
    bool in_frame = access->effect->statement->part == PART_FRAME, mapped = access->effect->flags & EFFECT_HOST_WRITE;
    bool fits = access->offset <= MOST_BUFFER_BYTES && access->size <= MOST_BUFFER_BYTES;
    simulated->size = MAX(simulated->size, fits ? access->offset + access->size : UINT64_MAX);
    simulated->mapped |= in_frame && mapped;
    simulated->late |= (in_frame && (!mapped || access->after_device_read)) || access->kind == BUFFER_COPY;
}

/* Gives each buffer that is accessed a SimulatedBuffer, with no bytes yet. */
static void summarize_accesses(DiffInput *input)
{
    for (guint i = 0; i < input->effects.accesses->len; i++) {
        const BufferAccess *access = access_at(input, i);
        SimulatedBuffer *simulated = simulated_of(input, access->buffer);
        simulated->read |= access->kind == BUFFER_READ;
        if (access->kind == BUFFER_WRITE || access->kind == BUFFER_COPY)
            note_store(simulated, access);
        if (access->from)
            simulated_of(input, access->from);
    }
}

static void store(SimulatedBuffer *simulated, const BufferAccess *access, const uint8_t *bytes, uint64_t size,
                  uint32_t writer)
{
    size = MIN(size, access->size);
    if (size)
        memmove(simulated->bytes + access->offset, bytes, size);
    memset(simulated->bytes + access->offset + size, 0, access->size - size);
    for (uint64_t at = access->offset / GRANULE; at * GRANULE < access->offset + access->size; at++)
        simulated->writers[at] = writer;
    simulated->version++;
}

static const Item *last_writer(const DiffInput *input, const SimulatedBuffer *simulated, uint64_t offset, uint64_t size)
{
    uint32_t last = 0;
    for (uint64_t at = offset / GRANULE; at * GRANULE < offset + size; at++)
        last = MAX(last, simulated->writers[at]);
    return last ? item_of(input, access_at(input, last - 1)) : NULL;
}

typedef struct ViewMaker {
    GHashTable *made; /* a hash of where and when, to the BlockView */
    uint64_t bytes;
} ViewMaker;

static void add_view(DiffInput *input, ViewMaker *maker, const BufferAccess *access)
{
    const SimulatedBuffer *simulated = input_object(input, access->buffer)->simulated;
    uint64_t offset = MIN(access->offset, simulated->size);
    uint64_t size = MIN(MIN(access->size, access->block->size), simulated->size - offset);
    uint64_t key = hash_mix(hash_mix(hash_mix(hash_pointer(0, simulated), simulated->version), offset), size);
    const BlockView *same = g_hash_table_lookup(maker->made, &key);
    if (!same && (maker->bytes += size) > MOST_VIEW_BYTES) {
        input_object(input, access->buffer)->effects->read_anywhere = true;
        return;
    }
    BlockView *view = ARENA_NEW(&input->arena, BlockView, 1);
    if (same) {
        *view = *same;
    } else {
        *view = (BlockView){.buffer = input_object(input, access->buffer), .offset = offset, .size = size};
        view->bytes = memcpy(arena_alloc(&input->arena, size + 1), simulated->bytes + offset, size);
        view->hash = hash_bytes(0, view->bytes, size);
        view->writer = last_writer(input, simulated, offset, size);
        g_hash_table_insert(maker->made, g_memdup2(&key, sizeof key), view);
    }
    view->block = access->block;
    view->next = item_of(input, access)->views;
    item_of(input, access)->views = view;
}

static void simulate(DiffInput *input)
{
    g_autoptr(GHashTable) made = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    ViewMaker maker = {.made = made};
    for (guint i = 0; i < input->effects.accesses->len; i++) {
        const BufferAccess *access = access_at(input, i);
        const ObjectInfo *buffer = input_object(input, access->buffer);
        if (!buffer->simulated->bytes)
            continue;
        if (access->kind == BUFFER_READ) {
            add_view(input, &maker, access);
        } else if (access->kind == BUFFER_WRITE) {
            g_autoptr(GBytes) data = arguments_bytes(input->source, access->value);
            store(buffer->simulated, access, data ? g_bytes_get_data(data, NULL) : NULL,
                  data ? g_bytes_get_size(data) : 0, i + 1);
            buffer->effects->read_anywhere |= !data && !value_is_zero(access->value);
        } else if (access->kind == BUFFER_COPY) {
            const SimulatedBuffer *from = input_object(input, access->from)->simulated;
            uint64_t offset = MIN(access->from_offset, from->size);
            store(buffer->simulated, access, from->bytes ? from->bytes + offset : NULL,
                  from->bytes ? from->size - offset : 0, i + 1);
        }
    }
}

static bool is_host_written_early(const ObjectInfo *info)
{
    const SimulatedBuffer *a = info->simulated, *b = info->partner ? info->partner->simulated : NULL;
    return b && (a->mapped || b->mapped) && !a->late && !b->late;
}

static void allocate_bytes(DiffInput *input)
{
    for (guint i = 0; i < input->effects.accesses->len; i++) {
        const BufferAccess *access = access_at(input, i);
        SimulatedBuffer *simulated = input_object(input, access->buffer)->simulated;
        simulated->wanted =
            simulated->wanted || simulated->read || is_host_written_early(input_object(input, access->buffer));
        if (access->kind == BUFFER_COPY && simulated->read)
            input_object(input, access->from)->simulated->wanted =
                input_object(input, access->from)->simulated->copied_out = true;
    }
    for (ObjectInfo *info = input->objects; info < input->objects + input->source->objects->len; info++) {
        SimulatedBuffer *simulated = info->simulated;
        if (simulated && simulated->wanted && simulated->size <= MOST_BUFFER_BYTES) {
            simulated->bytes = g_malloc0(simulated->size + 1);
            simulated->writers = g_new0(uint32_t, simulated->size / GRANULE + 1);
        }
    }
}

static bool is_read_by_block(const ObjectInfo *info)
{
    const SimulatedBuffer *simulated = info ? info->simulated : NULL;
    return simulated && simulated->bytes && (simulated->read || simulated->copied_out) && !info->effects->read_anywhere;
}

/* A copy passes its source on to whatever reads its target; and a target whose source is not followed is unknown. */
static void follow_copies(DiffInput *input)
{
    for (guint i = 0; i < input->effects.accesses->len; i++) {
        const BufferAccess *access = access_at(input, i);
        if (access->kind != BUFFER_COPY)
            continue;
        const ObjectInfo *target = input_object(input, access->buffer), *from = input_object(input, access->from);
        if (!from->simulated->bytes)
            target->effects->read_anywhere = true;
        if (!target->simulated->read || !is_read_by_block(target) || !is_read_by_block(target->partner))
            from->effects->read_anywhere = true;
    }
}

static BufferTreatment treatment_of(const ObjectInfo *info)
{
    if (is_read_by_block(info) && is_read_by_block(info->partner))
        return BY_BLOCK;
    return is_host_written_early(info) && info->simulated->bytes && info->partner->simulated->bytes ? BY_RESULT
                                                                                                    : BY_CALL;
}

static void mask_accesses(DiffInput *input)
{
    for (guint i = 0; i < input->effects.accesses->len; i++) {
        const BufferAccess *access = access_at(input, i);
        const Statement *statement = access->effect->statement;
        BufferTreatment treatment = treatment_of(input_object(input, access->buffer));
        if (treatment == BY_CALL || !access->value || (treatment == BY_RESULT && access->kind != BUFFER_WRITE) ||
            statement->unread || statement->conditional)
            continue;
        if (access->kind == BUFFER_WRITE && (item_of(input, access)->flags & EFFECT_HOST_WRITE))
            item_of(input, access)->flags |= EFFECT_SKIP;
        item_of(input, access)->flags |= ITEM_HAS_MASKED;
        g_hash_table_add(input->masked, access->value);
    }
}

void buffers_simulate(Comparison *comparison)
{
    for (int side = 0; side < SIDES; side++)
        summarize_accesses(&comparison->sides[side]);
    for (int side = 0; side < SIDES; side++) {
        allocate_bytes(&comparison->sides[side]);
        simulate(&comparison->sides[side]);
    }
    for (int side = 0; side < SIDES; side++)
        follow_copies(&comparison->sides[side]);
    for (int side = 0; side < SIDES; side++)
        mask_accesses(&comparison->sides[side]);
}

static void compare_results(Comparison *comparison, const ObjectInfo *info)
{
    SimulatedBuffer *both[SIDES] = {info->simulated, info->partner->simulated};
    uint64_t size = MAX(both[0]->size, both[1]->size), first = 0;
    NamedBytes sides[SIDES];
    for (int side = 0; side < SIDES; side++) {
        SimulatedBuffer *simulated = both[side];
        simulated->bytes = g_realloc(simulated->bytes, size + 1);
        memset(simulated->bytes + simulated->size, 0, size - simulated->size);
        sides[side] = (NamedBytes){simulated->bytes, size,
                                   comparison_object_name(comparison, (side ? info->partner : info)->object)};
    }
    while (first < size && (sides[0].bytes[first] == sides[1].bytes[first] || data_is_explained(info, first)))
        first++;
    if (first == size)
        return;

    data_compare(comparison, TOPIC_DATA, "contents", NULL, info, sides);
    Change change = {.part = PART_SETUP, .subject = sides[0].name};
    for (int side = 0; side < SIDES; side++) {
        const ObjectInfo *own = side ? info->partner : info;
        const Item *writer =
            first < both[side]->size ? last_writer(&comparison->sides[side], both[side], first, 1) : NULL;
        change.sites[side] = comparison_site(comparison, writer            ? writer
                                                         : own->items->len ? own->items->pdata[0]
                                                                           : NULL);
        change.part = writer && writer->part == PART_FRAME ? PART_FRAME : change.part;
    }
    comparison_add_changed(comparison, change);
}

void buffers_compare(Comparison *comparison)
{
    const DiffInput *input = &comparison->sides[0];
    for (const ObjectInfo *info = input->objects; info < input->objects + input->source->objects->len; info++) {
        if (info->simulated && treatment_of(info) == BY_RESULT)
            compare_results(comparison, info);
    }
}

void buffers_finish(DiffInput *input)
{
    for (guint i = 0; input->objects && i < input->source->objects->len; i++) {
        const SimulatedBuffer *simulated = input->objects[i].simulated;
        if (simulated) {
            g_free(simulated->bytes);
            g_free(simulated->writers);
        }
    }
}
