/* What buffers hold when they are read.
 *
 * A program that keeps its uniforms in a ring writes them at other offsets each frame, and a capture finds stores to
 * mapped memory by comparison, so their extent is an accident. Comparing those calls would be noise. Instead the writes
 * are played into a copy of the buffer, and each action gets a view of each block that it reads.
 *
 * - A buffer that is read only through such blocks is compared only through them.
 * - Any other whose mapped writes all come before the device reads anything is compared as it stands after them.
 * - The rest are compared call by call. */
#include "analysis/diff/comparison.h"
#include "analysis/util/hash.h"

#define MOST_BUFFER_BYTES (UINT64_C(1) << 28U)
#define MOST_VIEW_BYTES (UINT64_C(1) << 29U)

enum { GRANULE = 4 };

typedef enum AccessKind { ACCESS_WRITE, ACCESS_COPY, ACCESS_READ, ACCESS_LOCATE } AccessKind;

typedef struct Access {
    AccessKind kind;
    Item *item;
    Facts *buffer, *from;
    uint64_t offset, size, from_offset;
    Value *value;
    const Block *block;
} Access;

typedef enum Treatment { BY_CALL, BY_BLOCK, BY_RESULT } Treatment;

typedef struct Shadow {
    uint64_t size;
    bool read, copied_out, mapped; /* through a block; into a buffer that is; written so in the frame */
    bool late;                     /* written in the frame in another way, or after the device may have read it */
    bool wanted;
    Treatment treatment;
    uint8_t *bytes, *explained;
    uint32_t *writers; /* for each granule, 1 + the index of the access that last wrote it */
    uint32_t version;
} Shadow;

void buffers_init(Reading *reading)
{
    reading->accesses = g_array_new(false, false, sizeof(Access));
}

static Facts *shadowed(Reading *reading, const Object *buffer)
{
    Facts *facts = reading_facts(reading, buffer);
    if (!facts->shadow)
        facts->shadow = ARENA_NEW(&reading->arena, Shadow, 1);
    return facts;
}

static void add_write(Reading *reading, Access access)
{
    Shadow *shadow = access.buffer->shadow;
    bool in_frame = access.item->part == PART_FRAME, mapped = access.item->flags & ITEM_HOST_WRITE;
    bool fits = access.offset <= MOST_BUFFER_BYTES && access.size <= MOST_BUFFER_BYTES;
    shadow->size = MAX(shadow->size, fits ? access.offset + access.size : UINT64_MAX);
    shadow->mapped = shadow->mapped || (in_frame && mapped);
    shadow->late = shadow->late || (in_frame && (!mapped || reading->epoch > 0)) || access.kind == ACCESS_COPY;
    access.buffer->rewritten = access.buffer->rewritten || in_frame;
    access.item->offset = access.offset;
    access.item->size = access.size;
    g_array_append_val(reading->accesses, access);
}

void buffers_write(Reading *reading, Item *item, Object *buffer, uint64_t offset, uint64_t size, Value *data)
{
    add_write(reading,
              (Access){ACCESS_WRITE, item, shadowed(reading, buffer), .offset = offset, .size = size, .value = data});
}

void buffers_copy(Reading *reading, Item *item, Object *buffer, uint64_t offset, uint64_t size, Object *from,
                  uint64_t from_offset)
{
    add_write(reading, (Access){ACCESS_COPY, item, shadowed(reading, buffer), shadowed(reading, from), offset, size,
                                .from_offset = from_offset});
}

void buffers_read(Reading *reading, Item *action, Object *buffer, uint64_t offset, uint64_t size, const Block *block)
{
    Access access = {ACCESS_READ, action, shadowed(reading, buffer), .offset = offset, .size = size, .block = block};
    access.buffer->shadow->read = true;
    /* Storage that the frame did not upload may hold what a shader wrote, so there the offset has meaning. */
    bool computed = block->kind == BLOCK_STORAGE && !access.buffer->rewritten;
    access.buffer->exposed = access.buffer->exposed || computed || block->guessed || !item_is_action(action);
    g_array_append_val(reading->accesses, access);
}

void buffers_expose_all(Reading *reading)
{
    for (guint i = 0; i < reading->source->objects->len; i++)
        reading->facts[i].exposed = true;
}

void buffers_locate(Reading *reading, Item *item, Object *buffer, Value *where)
{
    g_array_append_vals(reading->accesses, &(Access){ACCESS_LOCATE, item, shadowed(reading, buffer), .value = where},
                        1);
}

void buffers_consume(Reading *reading)
{
    reading->epoch++;
}

static Access *access_at(const Reading *reading, guint index)
{
    return &g_array_index(reading->accesses, Access, index);
}

static void store(Shadow *shadow, const Access *access, const uint8_t *bytes, uint64_t size, uint32_t writer)
{
    size = MIN(size, access->size);
    if (size)
        memmove(shadow->bytes + access->offset, bytes, size);
    memset(shadow->bytes + access->offset + size, 0, access->size - size);
    for (uint64_t at = access->offset / GRANULE; at * GRANULE < access->offset + access->size; at++)
        shadow->writers[at] = writer;
    shadow->version++;
}

static const Item *last_writer(const Reading *reading, const Shadow *shadow, uint64_t offset, uint64_t size)
{
    uint32_t last = 0;
    for (uint64_t at = offset / GRANULE; at * GRANULE < offset + size; at++)
        last = MAX(last, shadow->writers[at]);
    return last ? access_at(reading, last - 1)->item : NULL;
}

typedef struct Viewer {
    GHashTable *made; /* a hash of where and when, to the View */
    uint64_t bytes;
} Viewer;

static void add_view(Reading *reading, Viewer *viewer, const Access *access)
{
    const Shadow *shadow = access->buffer->shadow;
    uint64_t offset = MIN(access->offset, shadow->size);
    uint64_t size = MIN(MIN(access->size, access->block->size), shadow->size - offset);
    uint64_t key = hash_mix(hash_mix(hash_mix(hash_pointer(0, shadow), shadow->version), offset), size);
    const View *same = g_hash_table_lookup(viewer->made, &key);
    if (!same && (viewer->bytes += size) > MOST_VIEW_BYTES) {
        access->buffer->exposed = true;
        return;
    }
    View *view = ARENA_NEW(&reading->arena, View, 1);
    if (same) {
        *view = *same;
    } else {
        *view = (View){.buffer = access->buffer, .offset = offset, .size = size};
        view->bytes = memcpy(arena_alloc(&reading->arena, size + 1), shadow->bytes + offset, size);
        view->hash = hash_bytes(0, view->bytes, size);
        view->writer = last_writer(reading, shadow, offset, size);
        g_hash_table_insert(viewer->made, g_memdup2(&key, sizeof key), view);
    }
    view->block = access->block;
    view->next = access->item->views;
    access->item->views = view;
}

static void simulate(Reading *reading)
{
    g_autoptr(GHashTable) made = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Viewer viewer = {.made = made};
    for (guint i = 0; i < reading->accesses->len; i++) {
        const Access *access = access_at(reading, i);
        Shadow *shadow = access->buffer->shadow;
        if (!shadow->bytes)
            continue;
        if (access->kind == ACCESS_READ) {
            add_view(reading, &viewer, access);
        } else if (access->kind == ACCESS_WRITE) {
            g_autoptr(GBytes) data = reading_bytes(reading, access->value);
            store(shadow, access, data ? g_bytes_get_data(data, NULL) : NULL, data ? g_bytes_get_size(data) : 0, i + 1);
            access->buffer->exposed = access->buffer->exposed || (!data && !value_is_zero(access->value));
        } else if (access->kind == ACCESS_COPY) {
            const Shadow *from = access->from->shadow;
            uint64_t offset = MIN(access->from_offset, from->size);
            store(shadow, access, from->bytes ? from->bytes + offset : NULL, from->bytes ? from->size - offset : 0,
                  i + 1);
        }
    }
}

static bool is_host_written_early(const Facts *facts)
{
    const Shadow *a = facts->shadow, *b = facts->partner ? facts->partner->shadow : NULL;
    return b && (a->mapped || b->mapped) && !a->late && !b->late;
}

static void make_shadows(Reading *reading)
{
    for (guint i = 0; i < reading->accesses->len; i++) {
        const Access *access = access_at(reading, i);
        Shadow *shadow = access->buffer->shadow;
        shadow->wanted = shadow->wanted || shadow->read || is_host_written_early(access->buffer);
        if (access->kind == ACCESS_COPY && shadow->read)
            access->from->shadow->wanted = access->from->shadow->copied_out = true;
    }
    for (Facts *facts = reading->facts; facts < reading->facts + reading->source->objects->len; facts++) {
        Shadow *shadow = facts->shadow;
        if (shadow && shadow->wanted && shadow->size <= MOST_BUFFER_BYTES) {
            shadow->bytes = g_malloc0(shadow->size + 1);
            shadow->writers = g_new0(uint32_t, shadow->size / GRANULE + 1);
        }
    }
}

static bool is_read_by_block(const Facts *facts)
{
    const Shadow *shadow = facts ? facts->shadow : NULL;
    return shadow && shadow->bytes && (shadow->read || shadow->copied_out) && !facts->exposed;
}

/* A copy passes its source on to whatever reads its target; and a target whose source is not followed is unknown. */
static void expose_copies(Reading *reading)
{
    for (guint i = 0; i < reading->accesses->len; i++) {
        const Access *access = access_at(reading, i);
        if (access->kind != ACCESS_COPY)
            continue;
        if (!access->from->shadow->bytes)
            access->buffer->exposed = true;
        if (!access->buffer->shadow->read || !is_read_by_block(access->buffer) ||
            !is_read_by_block(access->buffer->partner))
            access->from->exposed = true;
    }
}

static Treatment treatment_of(const Facts *facts)
{
    if (is_read_by_block(facts) && is_read_by_block(facts->partner))
        return BY_BLOCK;
    return is_host_written_early(facts) && facts->shadow->bytes && facts->partner->shadow->bytes ? BY_RESULT : BY_CALL;
}

static void absorb(Reading *reading)
{
    for (guint i = 0; i < reading->accesses->len; i++) {
        const Access *access = access_at(reading, i);
        const Statement *statement = access->item->statement;
        Treatment treatment = access->buffer->shadow->treatment = treatment_of(access->buffer);
        if (treatment == BY_CALL || !access->value || (treatment == BY_RESULT && access->kind != ACCESS_WRITE) ||
            statement->unread || statement->conditional)
            continue;
        if (access->kind == ACCESS_WRITE && (access->item->flags & ITEM_HOST_WRITE))
            access->item->flags |= ITEM_SKIP;
        access->item->flags |= ITEM_HAS_MOOT;
        g_hash_table_add(reading->moot, access->value);
    }
}

void buffers_absorb(Comparison *comparison)
{
    for (int side = 0; side < SIDES; side++) {
        make_shadows(&comparison->sides[side]);
        simulate(&comparison->sides[side]);
    }
    for (int side = 0; side < SIDES; side++)
        expose_copies(&comparison->sides[side]);
    for (int side = 0; side < SIDES; side++)
        absorb(&comparison->sides[side]);
}

static void compare_results(Comparison *comparison, const Facts *facts)
{
    Shadow *shadows[SIDES] = {facts->shadow, facts->partner->shadow};
    uint64_t size = MAX(shadows[0]->size, shadows[1]->size), first = 0;
    Bytes sides[SIDES];
    for (int side = 0; side < SIDES; side++) {
        Shadow *shadow = shadows[side];
        shadow->bytes = g_realloc(shadow->bytes, size + 1);
        memset(shadow->bytes + shadow->size, 0, size - shadow->size);
        sides[side] =
            (Bytes){shadow->bytes, size, changes_object_name(comparison, (side ? facts->partner : facts)->object)};
    }
    while (first < size && (sides[0].bytes[first] == sides[1].bytes[first] || buffers_is_explained(facts, first)))
        first++;
    if (first == size)
        return;

    data_compare(comparison, TOPIC_DATA, "contents", NULL, facts, sides);
    Change change = {.part = PART_SETUP, .subject = sides[0].name};
    for (int side = 0; side < SIDES; side++) {
        const Facts *own = side ? facts->partner : facts;
        const Item *writer =
            first < shadows[side]->size ? last_writer(&comparison->sides[side], shadows[side], first, 1) : NULL;
        change.sites[side] = changes_site(comparison, writer ? writer : own->items->len ? own->items->pdata[0] : NULL);
        change.part = writer && writer->part == PART_FRAME ? PART_FRAME : change.part;
    }
    changes_from_details(comparison, change);
}

void buffers_compare(Comparison *comparison)
{
    const Reading *reading = &comparison->sides[0];
    for (const Facts *facts = reading->facts; facts < reading->facts + reading->source->objects->len; facts++) {
        if (facts->shadow && treatment_of(facts) == BY_RESULT)
            compare_results(comparison, facts);
    }
}

void buffers_explain(Facts *buffer, uint64_t offset)
{
    if (!buffer->shadow->explained)
        buffer->shadow->explained = g_malloc0(buffer->shadow->size + 1);
    buffer->shadow->explained[offset] = true;
}

bool buffers_has_explained(const Facts *buffer)
{
    return buffer && buffer->shadow && buffer->shadow->explained;
}

bool buffers_is_explained(const Facts *buffer, uint64_t offset)
{
    return buffers_has_explained(buffer) && offset < buffer->shadow->size && buffer->shadow->explained[offset];
}

void buffers_finish(Reading *reading)
{
    for (guint i = 0; i < reading->source->objects->len; i++) {
        const Shadow *shadow = reading->facts[i].shadow;
        if (shadow) {
            g_free(shadow->bytes);
            g_free(shadow->explained);
            g_free(shadow->writers);
        }
    }
    g_array_unref(reading->accesses);
}
