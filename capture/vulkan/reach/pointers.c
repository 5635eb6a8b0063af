#include "capture/vulkan/reach/pointers.h"

#include "capture/vulkan/base/hash.h"
#include "capture/vulkan/contents/buffers.h"
#include "capture/vulkan/contents/contents.h"
#include "capture/vulkan/contents/fetch.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/reach/claims.h"
#include "capture/vulkan/reach/structures.h"

#include <string.h>

enum { WORD = sizeof(uint32_t), ADDRESS = sizeof(VkDeviceAddress), LARGEST_KEPT_BLOCK = 4096 };

/* A value of Shadow.shader_wrote has the DataKinds in which the writer may have read an address, whether it may have
 * copied one as floats, and whether it may have added to it. Above those is the hash of its PointerRules, or 0 for
 * several writers. */
enum { WRITER_KINDS = 0x3f, WRITER_COPIES_FLOATS = 0x40, WRITER_COMPUTES = 0x80, WRITER_BITS = 0xff };

/* What a pointer leads to. */
typedef struct Block {
    LayerResource *buffer;
    VkDeviceSize offset;
    const DataType *type;
    Evidence evidence;
} Block;

typedef struct Search {
    LayerDevice *device;
    const Interface *pipeline;
    PointerRules rules;
    bool passes_on;    /* the shaders may store the pointers that they find */
    bool of_writers;   /* it goes through the inputs of shaders that write, and `rules.casts` is what was expected */
    bool tries_floats; /* it takes them for addresses too, subject to proof (claims.h) */
    Writer blocks;     /* yet to be reached; a stack, since a linked list may be of any length */
    /* The pointers that lay in bytes which other shaders wrote: what they point to, and WRITER_BITS of those shaders.
     */
    const TypeList *expected;
    unsigned writers;
} Search;

/* One input being searched. */
typedef struct Scan {
    Search *search;
    const ShaderInput *input;
    const uint8_t *bytes;
    unsigned kinds;
    Evidence evidence;  /* but for the doubt, which grows within the input */
    bool may_be_stored; /* a shader may put addresses there that are not there yet */
} Scan;

typedef struct KeptInput {
    LayerDevice *device;
    const Interface *pipeline;
    ShaderInput input;
} KeptInput;

static struct {
    Arena arena;
    Writer of_writers, awaited; /* KeptInput */
    Writer passed;              /* Block: where the pointers led that shaders which store pointers were given */
    Map kept;                   /* hashes of those in of_writers and passed */
    Map visited;                /* hashes of what has been searched since a command changed any of it */
    uint64_t generation;
    const TypeList *stored; /* what the pointers point to in the blocks that shaders write, as those declare it */
    bool is_expected;
} state;

static uint64_t hash_evidence(Evidence evidence)
{
    return HASH(evidence.is_doubtful, evidence.is_by_value, evidence.proof);
}

void pointers_forget_searches(void)
{
    map_finish(&state.visited);
    state.generation++;
}

static uint64_t remember(Map *map, uint64_t key, uint64_t value)
{
    uint64_t before = (uintptr_t)map_get(map, key);
    if (value > before && !map_put(map, key, (void *)(uintptr_t)value)) {
        spool_abandon("memory ran out; try again with more");
        return UINT64_MAX;
    }
    return before;
}

/* 0 unless one call gave all of the word. */
static uint64_t position_of(const ShaderInput *input, uint64_t offset)
{
    Range word = {offset, offset + ADDRESS};
    Span origin = input->origin;
    if (input->buffer) {
        word = shadow_range(input->buffer, word);
        origin = spans_first(&input->buffer->memory->shadow->origin, word);
    }
    return origin.value && origin.range.end >= word.end ? origin.value + word.begin : 0;
}

/* Where the address can be relocated. The host's word is recorded anew if it came in halves, or if its value was there
 * before the target was. */
static uint64_t trace(const Scan *scan, uint64_t offset, const LayerResource *target)
{
    LayerResource *buffer = scan->input->buffer;
    uint64_t position = position_of(scan->input, offset);
    if (claims_can_hold(position, target))
        return position;
    Range word = {offset, offset + ADDRESS};
    const Shadow *shadow = buffer ? buffer->memory->shadow : NULL;
    if (buffer && !spans_any(&shadow->device_wrote, shadow_range(buffer, word))) {
        buffers_record_again(buffer, word);
        return position_of(scan->input, offset);
    }
    if (!buffer || (spans_any(&shadow->origin, shadow_range(buffer, word)) &&
                    !spans_any(&shadow->shader_wrote, shadow_range(buffer, word))))
        spool_warn(&vulkan_api, WARNING_DEVICE_ADDRESSES,
                   "a device address is not relocated: it was given in halves, or before its buffer had it");
    return 0;
}

static bool is_alike(const DataType *a, const DataType *b)
{
    return a->size == b->size && a->holds == b->holds;
}

static bool has_alike(const TypeList *list, const DataType *type)
{
    while (list && !is_alike(list->type, type))
        list = list->next;
    return list != NULL;
}

/* Whether a pointer in a writer's input may be the one that a reader expects. A shader that only passes one on may
 * declare it to point to anything, so a type that no writer stores may come from any that one does. */
static bool may_become(const DataType *pointee, const DataType *expected)
{
    return is_alike(pointee, expected) || (has_alike(state.stored, pointee) && !has_alike(state.stored, expected));
}

/* The input that has the pointer may be overwritten before a reader is seen, so where it led is kept. */
static void note_passed(Block block)
{
    uint64_t key = HASH(block.buffer->object.id, block.offset, block.type->hash, hash_evidence(block.evidence));
    if (!remember(&state.kept, key, true) && shadow_keep(block.buffer))
        frame_append(&state.passed, &block, sizeof block);
}

static void scan_word(const Scan *scan, const DataType *type, uint64_t offset, bool is_doubtful)
{
    const ShaderInput *input = scan->input;
    Search *search = scan->search;
    if (offset + ADDRESS > input->range.end ||
        (!input->buffer && (offset < input->origin.range.begin || offset >= input->origin.range.end)))
        return;
    const DataType *pointee = type->kind == DATA_POINTER ? type->element : NULL;
    Evidence evidence = scan->evidence;
    evidence.is_doubtful = is_doubtful;
    if (pointee && scan->may_be_stored)
        claims_add((Claim){input->buffer, offset, .evidence = {is_doubtful, .proof = evidence.proof}});
    VkDeviceAddress address;
    memcpy(&address, scan->bytes + offset, sizeof address);
    /* The address of a structure is known exactly, so its value is proof enough. Its storage is not to be read. */
    unsigned traits = search->rules.traits;
    LayerResource *target = pointee ? NULL : structures_at_address(search->device, address);
    if (target && traits & POINTERS_TO_STRUCTURES) {
        structures_reach_address(target);
        claims_add((Claim){input->buffer, offset, trace(scan, offset, target), target, address, evidence});
    }
    bool may_point = pointee || search->of_writers || traits & POINTERS_FROM_INTEGERS;
    target = may_point && !target ? resource_at_address(search->device, address) : NULL;
    if (!target)
        return;
    if (search->tries_floats && type->kind == DATA_OTHER)
        evidence.proof = address;
    else
        evidence.is_by_value |= !pointee;
    Block block = {target, address - target->address, pointee, evidence};
    claims_add((Claim){input->buffer, offset, trace(scan, offset, target), target, address, evidence});
    if (pointee)
        frame_append(&search->blocks, &block, sizeof block);
    if (pointee && search->passes_on)
        note_passed(block);
    /* An integer may also reach the casts that are not traced. */
    bool is_recast = search->rules.traits & POINTERS_RECAST || type->holds & DATA_CAST;
    for (const TypeList *cast = search->rules.casts; cast; cast = cast->next) {
        if (pointee && !(search->of_writers ? may_become(pointee, cast->type) : is_recast))
            continue;
        Block other = {target, block.offset, cast->type, evidence};
        other.evidence.is_by_value |= !search->of_writers;
        if (cast->type != pointee)
            frame_append(&search->blocks, &other, sizeof other);
    }
}

static void scan_type(const Scan *scan, const DataType *type, uint64_t offset, bool is_doubtful);

/* To the end of the input. Many pointers may lead into one array, so what an earlier one covered is left out. */
static void scan_elements(const Scan *scan, const DataType *element, uint64_t stride, uint64_t offset, bool is_doubtful)
{
    const ShaderInput *input = scan->input;
    uint64_t end = input->range.end;
    is_doubtful |= input->is_open;
    if (input->buffer) {
        uint64_t key = HASH(input->buffer->object.id, end, element->hash, stride, offset % stride,
                            scan->search->rules.hash, is_doubtful, hash_evidence(scan->evidence), scan->may_be_stored);
        uint64_t covered = remember(&state.visited, key, end - offset);
        end -= covered < end ? covered : end;
    }
    for (; offset < end; offset += stride)
        scan_type(scan, element, offset, is_doubtful);
}

static void scan_type(const Scan *scan, const DataType *type, uint64_t offset, bool is_doubtful)
{
    uint64_t end = scan->input->range.end;
    if (!(type->holds & scan->kinds) || offset >= end)
        return;
    if (type->kind == DATA_STRUCT) {
        for (uint32_t i = 0; i < type->count; i++)
            scan_type(scan, type->members[i].type, offset + type->members[i].offset, is_doubtful);
    } else if (type->kind == DATA_ARRAY && !type->count && type->stride) {
        scan_elements(scan, type->element, type->stride, offset, is_doubtful);
    } else if (type->kind == DATA_ARRAY) {
        for (uint32_t i = 0; i < type->count && offset < end; i++, offset += type->stride)
            scan_type(scan, type->element, offset, is_doubtful);
    } else if (type->kind != DATA_OTHER) {
        scan_word(scan, type, offset, is_doubtful);
    } else {
        for (uint64_t at = offset; at % WORD == 0 && at < end && at - offset < type->size; at += WORD)
            scan_word(scan, type, at, is_doubtful);
    }
}

static void list_pointees(const TypeList **list, const DataType *type)
{
    if (!(type->holds & DATA_POINTER))
        return;
    if (type->kind == DATA_POINTER && type->element)
        *list = spirv_list_type(&state.arena, *list, type->element);
    else if (type->kind == DATA_ARRAY)
        list_pointees(list, type->element);
    for (uint32_t i = 0; type->kind == DATA_STRUCT && i < type->count; i++)
        list_pointees(list, type->members[i].type);
}

/* A shader with the same rules that reads and writes the same type has followed the addresses as this one would. */
static uint64_t writer_id(const PointerRules *rules, const DataType *type)
{
    return HASH(rules->hash, type ? type->hash : 0) & ~(uint64_t)WRITER_BITS;
}

static void note_writers(Search *search, const ShaderInput *input)
{
    unsigned writers = 0;
    Range range = shadow_range(input->buffer, input->range);
    EACH_SPAN (wrote, &input->buffer->memory->shadow->shader_wrote, range)
        if ((wrote.value & ~(uint64_t)WRITER_BITS) != writer_id(&search->rules, input->type))
            writers |= wrote.value & WRITER_BITS;
    if (!writers)
        return;
    search->writers |= writers;
    if (writers & WRITER_COPIES_FLOATS)
        claims_watch(input->buffer, input->range);
    if (input->type)
        list_pointees(&search->expected, input->type);
    for (const TypeList *cast = search->rules.casts; cast; cast = cast->next)
        search->expected = spirv_list_type(&state.arena, search->expected, cast->type);
}

/* `step` is as in a DataType. */
static void scan_input(Search *search, const ShaderInput *input, uint32_t step, Evidence evidence)
{
    static const DataType ANY_WORD = {.kind = DATA_INT64, .holds = DATA_INT64, .size = ADDRESS};
    Scan scan = {search, input, input->bytes, input->type ? search->rules.kinds : DATA_INT64, evidence, false};
    bool holds_addresses = !input->type || input->type->holds & scan.kinds;
    scan.kinds |= search->tries_floats ? DATA_OTHER : 0;
    if (input->buffer) {
        uint64_t key = HASH(input->buffer->object.id, input->range.begin, input->range.end, search->rules.hash,
                            input->type ? input->type->hash : 0, hash_evidence(evidence), input->is_written);
        Shadow *shadow = input->buffer->memory->shadow;
        if (!shadow || range_is_empty(input->range) || remember(&state.visited, key, true))
            return;
        if (input->type && !evidence.proof)
            claims_note_block(input->buffer, input->range, holds_addresses);
        if (input->type && !(input->type->holds & scan.kinds))
            return;
        Range range = shadow_range(input->buffer, input->range);
        spans_set(&shadow->scanned, range, shadow_now());
        scan.bytes = buffers_read(input->buffer, input->range);
        scan.may_be_stored = input->is_written || spans_any(&shadow->shader_wrote, range);
        if (!search->of_writers)
            note_writers(search, input);
    }
    if (!scan.bytes)
        return;
    if (!input->type)
        scan_elements(&scan, &ANY_WORD, search->rules.kinds & DATA_INT32 || !input->buffer ? WORD : ADDRESS,
                      input->range.begin, evidence.is_doubtful);
    else if (step)
        scan_elements(&scan, input->type, step, input->range.begin, evidence.is_doubtful);
    else
        scan_type(&scan, input->type, input->range.begin, evidence.is_doubtful);
}

/* A pointer that the code adds to may lead anywhere in its buffer. */
static void reach_block(Search *search, Block block)
{
    const DataType *type = block.type;
    uint64_t key =
        HASH(block.buffer->object.id, block.offset, type->hash, search->rules.hash, hash_evidence(block.evidence));
    if (remember(&state.visited, key, true))
        return;
    bool is_computed = search->rules.traits & POINTERS_COMPUTED, moves = is_computed || type->step;
    Range whole = {0, block.buffer->size},
          own = resource_clip(whole.end, block.offset, moves ? VK_WHOLE_SIZE : type->size);
    Range reached = moves ? whole : own;
    contents_reach_range(block.buffer, reached, USE_READ | USE_GUESSED);
    ShaderInput input = {type, own, .is_open = true, .is_written = type->written, .buffer = block.buffer};
    scan_input(search, &input, type->step, block.evidence);
    if (is_computed && !search->of_writers && type->holds & search->rules.kinds)
        scan_input(search, &(ShaderInput){.range = whole, .is_open = true, .buffer = block.buffer}, 0,
                   (Evidence){true, true, block.evidence.proof});
    if (type->written && !range_is_empty(reached)) {
        contents_reach_range(block.buffer, reached, USE_READ | USE_WRITE | USE_GUESSED);
        pointers_note_store(search->pipeline, block.buffer, reached, type);
    }
}

static void reach_blocks(Search *search)
{
    while (search->blocks.size > 0) {
        search->blocks.size -= sizeof(Block);
        reach_block(search, *(Block *)(search->blocks.bytes + search->blocks.size));
    }
}

static void search_from(Search *search, const ShaderInput *input)
{
    scan_input(search, input, 0, (Evidence){0});
    reach_blocks(search);
}

static void search_passed(Search *search)
{
    const Block *passed = (Block *)state.passed.bytes;
    size_t count = state.passed.size / sizeof *passed;
    for (size_t i = remember(&state.visited, HASH(search->rules.hash, true), count); i < count; i++) {
        Block block = passed[i];
        if (block.buffer->object.device != search->device || !resource_is_usable(block.buffer))
            continue;
        for (const TypeList *cast = search->rules.casts; cast; cast = cast->next) {
            block.type = cast->type;
            if (may_become(passed[i].type, cast->type))
                frame_append(&search->blocks, &block, sizeof block);
        }
    }
    reach_blocks(search);
}

/* A buffer is reached again, since the host may have written to it since the input was kept. */
static bool renew_input(const KeptInput *kept, const LayerDevice *device)
{
    if (kept->device != device || (kept->input.buffer && !resource_is_usable(kept->input.buffer)))
        return false;
    contents_reach_range(kept->input.buffer, kept->input.range, USE_READ | USE_GUESSED);
    return true;
}

static void search_writers(const Search *reader)
{
    Search search = {reader->device, reader->pipeline, .of_writers = true};
    search.rules = (PointerRules){(reader->rules.traits & (POINTERS_COMPUTED | POINTERS_TO_STRUCTURES)) |
                                      (reader->writers & WRITER_COMPUTES ? POINTERS_COMPUTED : 0),
                                  reader->writers & WRITER_KINDS, reader->expected, 0};
    search.tries_floats = reader->writers & WRITER_COPIES_FLOATS && !(search.rules.kinds & DATA_OTHER);
    interface_hash_rules(&search.rules);
    search.rules.hash = HASH(search.rules.hash, (uintptr_t)state.stored, search.tries_floats);
    const KeptInput *kept = (KeptInput *)state.of_writers.bytes;
    size_t count = state.of_writers.size / sizeof *kept;
    for (size_t i = remember(&state.visited, HASH(search.rules.hash), count); i < count; i++)
        if (renew_input(&kept[i], search.device))
            search_from(&search, &kept[i].input);
    search_passed(&search);
    record_writer_finish(&search.blocks);
}

static void follow(LayerDevice *device, const Interface *pipeline, const ShaderInput *input)
{
    Search search = {device, pipeline, pipeline->pointers, .passes_on = pipeline->pointers.traits & POINTERS_STORED};
    search_from(&search, input);
    record_writer_finish(&search.blocks);
    if (search.writers)
        search_writers(&search);
}

static void keep(Writer *list, KeptInput kept)
{
    ShaderInput *input = &kept.input;
    uint8_t *copy = input->buffer ? NULL : arena_try_alloc(&state.arena, input->range.end - input->range.begin);
    if (input->buffer ? !shadow_keep(input->buffer) : !copy) {
        spool_abandon("memory ran out; try again with more");
        return;
    }
    if (copy) {
        uint64_t begin = input->range.begin;
        input->bytes = memcpy(copy, input->bytes + begin, input->range.end - begin);
        input->range = (Range){0, input->range.end - begin};
        input->origin = (Span){{input->origin.range.begin - begin, input->origin.range.end - begin},
                               input->origin.value ? input->origin.value + begin : 0};
    }
    frame_append(list, &kept, sizeof kept);
}

/* A small block may well be overwritten before a reader is seen, so each version of it is kept. */
static void keep_version(KeptInput kept)
{
    LayerResource *buffer = kept.input.buffer;
    const Shadow *shadow = buffer->memory->shadow;
    Range range = shadow_range(buffer, kept.input.range);
    if (!shadow || range.end - range.begin > LARGEST_KEPT_BLOCK || !fetch_is_ready(shadow, range))
        return;
    kept.input.bytes = buffers_read(buffer, kept.input.range);
    kept.input.buffer = NULL;
    EACH_SPAN (origin, &shadow->origin, range) {
        Range own = {origin.range.begin - buffer->offset, origin.range.end - buffer->offset};
        kept.input.origin = (Span){own, origin.value + buffer->offset};
        if (origin.value && kept.input.bytes &&
            !remember(&state.kept, HASH(origin.value, range.begin, own.begin, own.end, kept.input.type->hash), true))
            keep(&state.of_writers, kept);
    }
}

bool pointers_concern(const LayerDevice *device, const Interface *pipeline)
{
    return resource_any_address(device) && (pipeline->writes || interface_follows_pointers(pipeline));
}

void pointers_read(LayerDevice *device, const Interface *pipeline, const ShaderInput *input)
{
    bool is_from_integers = pipeline->pointers.traits & POINTERS_FROM_INTEGERS;
    if (is_from_integers)
        claims_warn_by_value();
    if (range_is_empty(input->range) ||
        (!input->type && !is_from_integers && !(pipeline->pointers.traits & POINTERS_TO_STRUCTURES)))
        return;
    KeptInput kept = {device, pipeline, *input};
    if (interface_follows_pointers(pipeline)) {
        follow(device, pipeline, input);
        if (device->stalled)
            keep(&state.awaited, kept);
    }
    if (!pipeline->writes || !input->type)
        return;
    if (input->buffer && !input->is_open)
        keep_version(kept);
    if (!input->buffer ||
        !remember(&state.kept, HASH(input->buffer->object.id, input->range.begin, input->range.end, input->type->hash),
                  true))
        keep(&state.of_writers, kept);
}

void pointers_note_store(const Interface *pipeline, LayerResource *buffer, Range own, const DataType *type)
{
    unsigned holds = type ? type->holds : DATA_INT32, kinds = pipeline->pointers.kinds;
    if (holds & DATA_POINTER)
        kinds |= pipeline->pointers.traits & POINTERS_COMPUTED ? WRITER_COMPUTES : 0;
    if ((holds & DATA_CAST || !(holds & DATA_POINTER)) && holds & (DATA_INT64 | DATA_INT32))
        kinds |= WRITER_COMPUTES | DATA_INT64 | (holds & DATA_INT64 ? 0 : DATA_INT32);
    if (holds & DATA_OTHER && !(holds & DATA_POINTER))
        kinds |= WRITER_COPIES_FLOATS;
    if (type)
        list_pointees(&state.stored, type);
    /* A shader that only copies pointers as integers has followed none. */
    uint64_t writer = (interface_follows_pointers(pipeline) ? writer_id(&pipeline->pointers, type) : 0) | kinds;
    Shadow *shadow = buffer->memory->shadow;
    Range range = shadow_range(buffer, own);
    if (!shadow)
        return;
    EACH_SPAN (wrote, &shadow->shader_wrote, range) {
        uint64_t all = !wrote.value || wrote.value == writer ? writer : (wrote.value | writer) & WRITER_BITS;
        spans_set(&shadow->shader_wrote, wrote.range, all);
        if (all != wrote.value && spans_first(&shadow->scanned, wrote.range).value == shadow_now())
            pointers_forget_searches();
    }
}

uint64_t pointers_generation(void)
{
    return state.generation;
}

void pointers_expect(void)
{
    state.is_expected = true;
}

/* Shaders that run later in the submission find these bytes, which are not in memory yet. */
static void foresee(Shadow *shadow, Range range, const uint8_t *bytes)
{
    fetch_foresee(shadow, range, bytes);
    EACH_SPAN (scanned, &shadow->scanned, range)
        if (scanned.value == shadow_now())
            pointers_forget_searches();
}

/* `shift` leads from the source's offsets to the target's, and `add` is added to each value but 0. */
static void copy_spans(Spans *target, const Spans *source, Range range, uint64_t shift, uint64_t add)
{
    EACH_SPAN (span, source, range)
        spans_set(target, (Range){span.range.begin + shift, span.range.end + shift}, span.value ? span.value + add : 0);
}

void pointers_note_copy(LayerResource *target, Range own, LayerResource *source, VkDeviceSize source_offset)
{
    Shadow *to = target->memory->shadow, *from = source->memory->shadow;
    if (!resource_any_address(target->object.device) || !to || !from)
        return;
    Range read = {source_offset, source_offset + own.end - own.begin}, range = shadow_range(source, read);
    uint64_t shift = shadow_range(target, own).begin - range.begin;
    copy_spans(&to->origin, &from->origin, range, shift, -shift);
    copy_spans(&to->slots, &from->slots, range, shift, 0);
    copy_spans(&to->shader_wrote, &from->shader_wrote, range, shift, 0);
    const uint8_t *bytes = state.is_expected ? buffers_read(source, read) : NULL;
    if (bytes)
        foresee(to, shadow_range(target, own), bytes + source_offset);
}

void pointers_note_update(LayerResource *target, Range own, const uint8_t *bytes, uint64_t position)
{
    Shadow *shadow = target->memory->shadow;
    Range range = shadow_range(target, own);
    if (shadow && position)
        spans_set(&shadow->origin, range, position - range.begin);
    if (shadow)
        foresee(shadow, range, bytes);
}

void pointers_note_plain(LayerResource *buffer, Range range)
{
    if (state.is_expected)
        claims_note_block(buffer, range, false);
}

static void claim_structures(const LayerDevice *device, const ShaderInput *input)
{
    const uint8_t *bytes = input->buffer ? buffers_read(input->buffer, input->range) : input->bytes;
    VkDeviceAddress address;
    for (uint64_t at = input->range.begin; bytes && at + ADDRESS <= input->range.end; at += ADDRESS) {
        memcpy(&address, bytes + at, sizeof address);
        LayerResource *target = address ? structures_at_address(device, address) : NULL;
        uint64_t position = target ? position_of(input, at) : 0;
        if (position && claims_can_hold(position, target))
            claims_add((Claim){.position = position, .target = target, .value = address});
    }
}

void pointers_claim_structures(const LayerDevice *device)
{
    const KeptInput *kept = (KeptInput *)state.of_writers.bytes;
    size_t count = state.of_writers.size / sizeof *kept;
    for (size_t i = remember(&state.visited, HASH(POINTERS_TO_STRUCTURES, (uintptr_t)device), count); i < count; i++) {
        const ShaderInput *input = &kept[i].input;
        if (kept[i].device == device && input->type->holds & (DATA_INT64 | DATA_INT32) &&
            (!input->buffer || (resource_is_usable(input->buffer) && input->buffer->memory->shadow)))
            claim_structures(device, input);
    }
}

void pointers_read_awaited(LayerDevice *device)
{
    KeptInput *kept = (KeptInput *)state.awaited.bytes;
    size_t count = state.awaited.size / sizeof *kept, left = 0;
    for (size_t i = 0; i < count; i++) {
        if (device->busy && renew_input(&kept[i], device))
            follow(device, kept[i].pipeline, &kept[i].input);
        if (device->busy || kept[i].device != device)
            kept[left++] = kept[i];
    }
    state.awaited.size = left * sizeof *kept;
}

void pointers_end_submission(void)
{
    claims_settle();
    map_finish(&state.visited);
    state.is_expected = false;
}

void pointers_end_frame(void)
{
    arena_finish(&state.arena);
    record_writer_finish(&state.of_writers);
    record_writer_finish(&state.awaited);
    record_writer_finish(&state.passed);
    map_finish(&state.kept);
    claims_end_frame();
    memset(&state, 0, sizeof state);
}
