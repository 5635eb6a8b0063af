#include "capture/vulkan/descriptors/placed.h"

#include "capture/vulkan/base/hash.h"
#include "capture/vulkan/contents/buffers.h"
#include "capture/vulkan/contents/contents.h"
#include "capture/vulkan/contents/shadow.h"
#include "capture/vulkan/descriptors/decode.h"
#include "capture/vulkan/descriptors/moves.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/sync.h"
#include "capture/vulkan/objects/updates.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_HEAP = 256, CHUNK = 64 };

typedef enum PlacedKind { PLACED_SMALL, PLACED_HEAP, PLACED_LATE, PLACED_CANDIDATES } PlacedKind;

/* What is known of one binding of a heap or a late set. */
typedef struct SeenBinding {
    uint32_t types;
    uint64_t compared; /* a hash of when, and for which types */
    uint8_t *bytes;    /* as they were then; null before the first time */
    bool *is_blank;    /* for each chunk: it names no object, and cannot come to while its bytes stay */
} SeenBinding;

typedef struct Placed {
    struct Placed *next, *next_unreached, *next_waiting;
    PlacedKind kind;
    LayerSet *set;
    LayerResource *buffer;
    VkDeviceSize offset;
    uint64_t used_by; /* the last submission */
    bool in_frame;    /* the frame places it, and not the set-up */
    bool is_unreached, is_waiting;
    SeenBinding seen[];
} Placed;

/* A run of one descriptor that is to be written, or all of an inline block. */
typedef struct Change {
    const LayerBinding *binding;
    uint32_t first, count;
    bool is_first; /* no command has used the binding yet */
    bool overwrites;
    LayerDescriptor descriptor;
    const uint8_t *bytes;
} Change;

#define EACH_CHANGE(it)                                                                                                \
    for (const Change *(it) = (const Change *)changes.bytes;                                                           \
         (it) && (const uint8_t *)(it) < changes.bytes + changes.size; (it)++)

static Placed *all, *unreached;
static Placed *waiting; /* late sets, and the heaps of waiting work */
static Map known;       /* by a hash of a set's descriptors or of its place */
static Writer changes;

static void *allocate(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        spool_abandon("memory ran out; try again with more");
    return memory;
}

static bool is_inline(const LayerBinding *binding)
{
    return binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
}

/* Finding what has changed */

static void add_change(Change change)
{
    Change *last = changes.size ? (Change *)(changes.bytes + changes.size) - 1 : NULL;
    if (last && last->binding == change.binding && last->first + last->count == change.first &&
        descriptor_equal(&last->descriptor, &change.descriptor, false)) {
        last->count++;
        last->overwrites |= change.overwrites;
    } else {
        frame_append(&changes, &change, sizeof change);
    }
}

/* Bytes that have not changed may mean something else, once an object has taken the place of another. Returns whether
 * these elements are blank. `seen` is null if the set has no descriptors yet. */
static bool compare_elements(LayerDevice *device, const BindingBytes *it, Range elements, uint32_t types,
                             const LayerSet *set, const uint8_t *seen)
{
    static const LayerDescriptor UNWRITTEN;
    const LayerBinding *binding = it->binding;
    LayerDescriptor now = {0};
    bool is_blank = true;
    for (uint32_t i = (uint32_t)elements.begin; i < elements.end; i++) {
        const LayerDescriptor *before = seen ? sets_descriptor(set, binding->first + i) : &UNWRITTEN;
        bool is_valid = descriptor_is_valid(device, before, binding->immutable);
        if (is_valid && types & catalog_bit(before->type) && decode_is_same(it, i, seen, i, 1)) {
            now = *before;
        } else if (i == elements.begin || !decode_is_same(it, i, it->bytes, i - 1, 1)) {
            now = decode_element(device, it, i, types);
            const uint8_t *bytes = it->bytes + (size_t)i * binding->stride;
            is_blank &= now.written_at || (!*bytes && memcmp(bytes, bytes + 1, binding->stride - 1) == 0);
        }
        is_blank &= !now.written_at || descriptor_is_null(&now, binding->immutable);
        if (now.written_at && !(is_valid && descriptor_equal(before, &now, binding->immutable)))
            add_change((Change){binding, i, 1, !seen, before->written_at != 0, now, NULL});
    }
    return is_blank;
}

static bool read_binding(LayerResource *buffer, BindingBytes *it)
{
    const uint8_t *bytes = it->length ? buffers_read(buffer, it->range) : NULL;
    it->bytes = bytes ? bytes + it->range.begin : NULL;
    return bytes != NULL;
}

static void remember_elements(SeenBinding *seen, const BindingBytes *it, uint32_t first, uint32_t count)
{
    size_t stride = it->binding->stride, samplers = it->samplers + first * it->sampler_size;
    memcpy(seen->bytes + first * stride, it->bytes + first * stride, count * stride);
    memcpy(seen->bytes + samplers, it->bytes + samplers, count * it->sampler_size);
}

static void compare_binding(Placed *placed, uint32_t index)
{
    SeenBinding *seen = &placed->seen[index];
    const LayerBinding *binding = &placed->set->layout->bindings[index];
    BindingBytes it = decode_locate(placed->buffer, placed->offset, binding);
    uint64_t now = HASH(shadow_now(), moves_generation(), seen->types);
    if (seen->compared == now || !moves_are_known(placed->buffer, it.range) || !read_binding(placed->buffer, &it))
        return;
    seen->compared = now;
    bool is_first = !seen->bytes;
    size_t size = it.range.end - it.range.begin;
    if (is_first && !(seen->bytes = allocate(size + it.length / CHUNK + 1)))
        return;
    seen->is_blank = (bool *)(seen->bytes + size);
    if (is_inline(binding)) {
        if (is_first || memcmp(seen->bytes, it.bytes, size) != 0)
            add_change(
                (Change){binding, 0, it.length, is_first, !is_first, .bytes = memcpy(seen->bytes, it.bytes, size)});
        return;
    }
    for (uint32_t first = 0, count; first < it.length; first += count) {
        count = it.length - first < CHUNK ? it.length - first : CHUNK;
        bool is_same = decode_is_same(&it, first, seen->bytes, first, count),
             *is_blank = &seen->is_blank[first / CHUNK];
        if (!is_same || !*is_blank)
            *is_blank = compare_elements(placed->buffer->object.device, &it, (Range){first, first + count}, seen->types,
                                         placed->set, is_first ? NULL : seen->bytes);
        if (!is_same)
            remember_elements(seen, &it, first, count);
    }
}

static void compare(Placed *placed, const uint32_t *types)
{
    changes.size = 0;
    for (uint32_t i = 0; resource_is_usable(placed->buffer) && i < placed->set->layout->count; i++)
        if (types ? types[i] : placed->seen[i].types)
            compare_binding(placed, i);
}

/* Recording */

/* An inline block may hold the address of any buffer. */
static bool is_new(const LayerDevice *device, const Change *change)
{
    return change->bytes ? !range_is_empty(device->new_addresses) : decode_is_new(device, &change->descriptor);
}

static void store(LayerSet *set, const Change *change)
{
    const LayerBinding *binding = change->binding;
    if (change->bytes)
        memcpy(&set->descriptors[binding->first], change->bytes, change->count);
    for (uint32_t i = 0; !change->bytes && i < change->count; i++)
        *sets_place(set, binding->first + change->first + i) = change->descriptor;
    sets_note_store(set, binding, change->first, change->count);
}

/* Neighbours are written in one call. */
static void write_changes(Placed *placed)
{
    LayerSet *set = placed->set;
    Change run = {0};
    bool run_in_frame = false;
    EACH_CHANGE(it)
    {
        bool in_frame = placed->in_frame || !it->is_first || is_new(set->object.device, it);
        if (it->binding != run.binding || it->first != run.first + run.count || in_frame != run_in_frame) {
            if (run.count)
                updates_record_placed(set, run.binding, run.first, run.count, run_in_frame);
            run = (Change){it->binding, it->first, .count = 0};
            run_in_frame = in_frame;
        }
        store(set, it);
        run.count += it->count;
    }
    if (run.count)
        updates_record_placed(set, run.binding, run.first, run.count, run_in_frame);
}

static bool any_overwrites(void)
{
    EACH_CHANGE(it)
    {
        if (it->overwrites)
            return true;
    }
    return false;
}

/* The table of objects has only a name for the set, since the program's own come and go with their pools. */
static bool name_set(LayerSet *set, LayerDevice *device)
{
    const LayerObject *name = decode_invent(device, CLASS_VkDescriptorSet, sizeof *name);
    if (name)
        set->object =
            (LayerObject){.id = name->id, .handle = name->handle, .device = device, .class_index = name->class_index};
    return name != NULL;
}

static Placed *add_placed(PlacedKind kind, LayerSetLayout *layout, uint32_t variable_count, uint64_t key)
{
    Placed *placed = allocate(sizeof *placed + layout->count * sizeof(SeenBinding));
    LayerSet *set = placed ? sets_new(layout, variable_count) : NULL;
    if (!set || !name_set(set, layout->object.device) || !map_put(&known, key, placed)) {
        spool_abandon("memory ran out; try again with more");
        if (set)
            sets_delete(set);
        free(placed);
        return NULL;
    }
    objects_retain(&layout->object);
    placed->next = all;
    placed->kind = kind;
    placed->set = set;
    return all = placed;
}

static Placed *place_set(PlacedKind kind, const SetPlace *place, uint64_t key, bool in_frame)
{
    LayerSetLayout *layout = place->layout;
    const LayerBinding *last = layout->count && place->buffer ? &layout->bindings[layout->count - 1] : NULL;
    Placed *placed = add_placed(kind, layout, last ? decode_locate(place->buffer, place->offset, last).length : 0, key);
    if (!placed)
        return NULL;
    placed->buffer = place->buffer && shadow_keep(place->buffer) ? place->buffer : NULL;
    placed->offset = place->offset;
    placed->in_frame = in_frame || frame_has_made(&layout->object);
    const LayerSet *set = placed->set;
    frame_record_ids(
        frame_tag(&set->object, placed->in_frame ? PHASE_FRAME : PHASE_CREATE), CMD_place_descriptor_set,
        &(place_descriptor_set_args){ID(VkDescriptorSetLayout, layout), set->variable_count, ID(VkDescriptorSet, set)});
    if (kind == PLACED_LATE)
        frame_record_ids(frame_tag(NULL, PHASE_FRAME), CMD_note_gap, &(note_gap_args){set->object.id});
    return placed;
}

static void duplicate(Placed *placed)
{
    LayerSet *set = placed->set;
    VkDescriptorSet original = ID(VkDescriptorSet, set);
    if (name_set(set, set->object.device))
        frame_record_ids(frame_tag(NULL, PHASE_FRAME), CMD_duplicate_descriptor_set,
                         &(duplicate_descriptor_set_args){original, ID(VkDescriptorSet, set)});
    placed->in_frame = true;
}

/* The reset must undo what is overwritten. */
static void note_overwritten(Placed *placed)
{
    if (!placed->in_frame && placed->set->changed != frame_start)
        frame_note(&placed->set->object, CMD_note_change, &(note_change_args){PHASE_STATE});
    placed->set->changed = frame_start;
}

static void note_unreached(Placed *placed)
{
    placed->set->reached = 0;
    if (!placed->is_unreached) {
        placed->is_unreached = true;
        placed->next_unreached = unreached;
        unreached = placed;
    }
}

static void note_waiting(Placed *placed)
{
    if (!placed->is_waiting) {
        placed->is_waiting = true;
        placed->next_waiting = waiting;
        waiting = placed;
    }
}

/* The kinds of set */

static uint64_t hash_change(uint64_t hash, const LayerDevice *device, const Change *change)
{
    const LayerDescriptor *it = &change->descriptor;
    hash = HASH(hash, change->binding->number, change->first, change->count);
    return HASH(hash, change->bytes ? hash_bytes(0, change->bytes, change->count) : descriptor_hash(device, it));
}

static Placed *use_small(const SetPlace *place)
{
    LayerDevice *device = place->layout->object.device;
    changes.size = 0;
    for (uint32_t i = 0; place->buffer && i < place->layout->count; i++) {
        BindingBytes it = decode_locate(place->buffer, place->offset, &place->layout->bindings[i]);
        if (!place->types[i] || !read_binding(place->buffer, &it))
            continue;
        if (is_inline(it.binding))
            add_change((Change){it.binding, 0, it.length, true, .bytes = it.bytes});
        else
            compare_elements(device, &it, (Range){0, it.length}, place->types[i], NULL, NULL);
    }
    uint64_t key = HASH(PLACED_SMALL, place->layout->object.id);
    bool any_new = false;
    EACH_CHANGE(it)
    {
        key = hash_change(key, device, it);
        any_new |= is_new(device, it);
    }
    Placed *placed = map_get(&known, key);
    if (!placed && (placed = place_set(PLACED_SMALL, place, key, any_new)))
        write_changes(placed);
    return placed;
}

static Placed *use_place(PlacedKind kind, const SetPlace *place, uint64_t version)
{
    uint64_t key = HASH(kind, place->layout->object.id, place->buffer->object.id, place->offset, version);
    Placed *placed = map_get(&known, key);
    placed = placed ? placed : place_set(kind, place, key, kind == PLACED_LATE);
    for (uint32_t i = 0; placed && i < place->layout->count; i++)
        placed->seen[i].types |= place->types[i];
    if (placed && (kind == PLACED_LATE || place->buffer->object.device->stalled))
        note_waiting(placed);
    return placed;
}

static Placed *use_heap(const SetPlace *place)
{
    Placed *placed = use_place(PLACED_HEAP, place, 0);
    if (!placed)
        return NULL;
    compare(placed, place->types);
    if (any_overwrites() && placed->used_by == shadow_now()) {
        duplicate(placed);
    } else if (any_overwrites()) {
        note_overwritten(placed);
        sync_record_use(placed->set->object.device, placed->used_by);
    }
    write_changes(placed);
    if (changes.size)
        note_unreached(placed);
    return placed;
}

static Placed *use_candidates(LayerDevice *device)
{
    uint64_t key = HASH(PLACED_CANDIDATES, shadow_now());
    Placed *placed = map_get(&known, key);
    if (placed)
        return placed;
    Writer list = {0};
    catalog_list(device, &list);
    uint32_t count = (uint32_t)(list.size / sizeof(CatalogEntry));
    LayerSetLayout *layout = decode_invent(device, CLASS_VkDescriptorSetLayout, sizeof *layout + sizeof(LayerBinding));
    if (layout) {
        layout->count = 1;
        layout->in_buffers = true;
        layout->bindings[0] = (LayerBinding){.count = count, .type = VK_DESCRIPTOR_TYPE_MUTABLE_EXT};
        placed = add_placed(PLACED_CANDIDATES, layout, 0, key);
    }
    for (uint32_t i = 0; placed && i < count; i++)
        *sets_place(placed->set, i) = decode_entry(device, (const CatalogEntry *)list.bytes + i);
    record_writer_finish(&list);
    return placed;
}

static PlacedKind watch_bindings(const SetPlace *place)
{
    uint64_t count = 0;
    bool is_late = false;
    for (uint32_t i = 0; place->buffer && i < place->layout->count; i++) {
        BindingBytes it = decode_locate(place->buffer, place->offset, &place->layout->bindings[i]);
        count += place->types[i] && !is_inline(it.binding) ? it.length : 0;
        is_late |= place->types[i] && !moves_are_known(place->buffer, it.range);
    }
    for (uint32_t i = 0; place->buffer && i < place->layout->count; i++)
        if (place->types[i])
            moves_watch(place->buffer, decode_locate(place->buffer, place->offset, &place->layout->bindings[i]).range,
                        is_late);
    if (is_late)
        return PLACED_LATE;
    return count >= LEAST_HEAP || (place->buffer && place->buffer->object.device->stalled) ? PLACED_HEAP : PLACED_SMALL;
}

PlacedUse placed_use(const SetPlace *place)
{
    PlacedKind kind = watch_bindings(place);
    /* The candidates' views of texels must be made before the gap for a late set's writes. */
    Placed *candidates = kind == PLACED_LATE ? use_candidates(place->layout->object.device) : NULL;
    Placed *placed = kind == PLACED_SMALL  ? use_small(place)
                     : kind == PLACED_HEAP ? use_heap(place)
                                           : use_place(kind, place, HASH(shadow_now(), moves_generation()));
    Placed *reached = placed && kind == PLACED_LATE ? candidates : placed;
    if (!reached)
        return (PlacedUse){0};
    if (reached->used_by != shadow_now())
        note_unreached(reached);
    reached->used_by = shadow_now();
    return (PlacedUse){placed->set->object.id, reached->set, kind == PLACED_LATE};
}

LayerSet *placed_take_unreached(void)
{
    Placed *placed = unreached;
    if (!placed)
        return NULL;
    unreached = placed->next_unreached;
    placed->is_unreached = false;
    return placed->set;
}

/* Which shaders read it is no longer known. */
static void reach_buffer(const LayerDevice *device, const LayerDescriptor *descriptor)
{
    DescriptorKind kind = descriptor_kind(descriptor->type);
    VkDescriptorBufferInfo part;
    LayerResource *buffer =
        kind == DESCRIPTOR_BUFFER || kind == DESCRIPTOR_TEXELS ? descriptor_buffer(device, descriptor, &part) : NULL;
    bool writes = descriptor->type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ||
                  descriptor->type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    if (buffer)
        contents_reach_range(buffer, resource_clip(buffer->size, part.offset, part.range),
                             USE_READ | USE_GUESSED | (writes ? USE_WRITE : 0));
}

void placed_compare_awaited(LayerDevice *device)
{
    for (Placed *placed = waiting; placed; placed = placed->next_waiting) {
        if (placed->kind != PLACED_HEAP || placed->set->object.device != device)
            continue;
        compare(placed, NULL);
        if (any_overwrites())
            note_overwritten(placed);
        write_changes(placed);
        EACH_CHANGE(it)
        {
            reach_buffer(device, &it->descriptor);
        }
        if (changes.size)
            note_unreached(placed);
    }
}

void placed_note_idle(LayerDevice *device)
{
    for (Placed **link = &waiting, *placed; (placed = *link);) {
        if (placed->set->object.device != device) {
            link = &placed->next_waiting;
            continue;
        }
        *link = placed->next_waiting;
        placed->is_waiting = false;
        if (placed->kind != PLACED_LATE)
            continue;
        compare(placed, NULL);
        frame_record_ids(frame_tag(NULL, PHASE_FRAME), CMD_note_filling, &(note_filling_args){placed->set->object.id});
        write_changes(placed);
        frame_record_ids(frame_tag(NULL, PHASE_FRAME), CMD_note_filling, &(note_filling_args){0});
    }
}

void placed_end_frame(void)
{
    for (Placed *next; all; all = next) {
        next = all->next;
        LayerSetLayout *layout = all->set->layout;
        for (uint32_t i = 0; i < layout->count; i++)
            free(all->seen[i].bytes);
        sets_delete(all->set);
        objects_release(&layout->object);
        free(all);
    }
    unreached = waiting = NULL;
    map_finish(&known);
    record_writer_finish(&changes);
    decode_end_frame();
}
