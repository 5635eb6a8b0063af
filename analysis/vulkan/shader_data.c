#include "analysis/vulkan/shader_data.h"

#include "analysis/reader/arguments.h"
#include "analysis/tracking/draw_blocks.h"
#include "analysis/util/hash.h"

/* Of push constants or an inline block, which no device has more of. */
enum { MOST_INLINE_BYTES = 1 << 22 };

static const char *const SOURCES[] = {
    [BLOCK_UNIFORM] = "uniform block", [BLOCK_STORAGE] = "storage block", [BLOCK_PUSH] = "push constants"};

static GHashTable *new_cache(void)
{
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)g_array_unref);
}

void shader_data_init(ShaderData *shared, DrawData *data, const VulkanTracker *tracker)
{
    *shared = (ShaderData){data, tracker, new_cache(), new_cache()};
}

void shader_data_finish(ShaderData *shared)
{
    g_hash_table_unref(shared->decoded);
    g_hash_table_unref(shared->images);
}

void shader_data_forget_sets(ShaderData *shared)
{
    g_hash_table_remove_all(shared->images);
}

static GArray *new_part(GPtrArray *parts)
{
    GArray *items = g_array_new(false, false, sizeof(DrawItem));
    g_ptr_array_add(parts, items);
    return items;
}

/* Appends the part that has this key. Returns it if it is new, for the caller to fill. */
static GArray *share_part(GHashTable *cache, uint64_t key, GPtrArray *parts)
{
    GArray *items = g_hash_table_lookup(cache, &key);
    if (items) {
        g_ptr_array_add(parts, g_array_ref(items));
        return NULL;
    }
    items = new_part(parts);
    g_hash_table_insert(cache, g_memdup2(&key, sizeof key), g_array_ref(items));
    return items;
}

static void decode(ShaderData *shared, const ShaderResource *resource, BlockContents contents, GPtrArray *parts)
{
    contents.root = &resource->block->root;
    contents.source = SOURCES[resource->block->kind];
    uint64_t key =
        hash_bytes(hash_text(hash_pointer(contents.bound, resource), contents.name), contents.bytes, contents.size);
    GArray *items =
        share_part(shared->decoded, hash_bytes(key, contents.is_set, contents.is_set ? contents.size : 0), parts);
    if (items)
        draw_blocks_add(shared->data, items, &contents);
}

/* Data with addresses in it is as the program had it. */
static GBytes *bytes_of(const Source *source, const Value *value)
{
    return arguments_bytes(source, value && value->kind == VALUE_CALL ? call_arg(value->call, FIELD_data) : value);
}

/* Puts `size` bytes from `from` in the data at `at`. False if the data has none there. */
static bool overwrite(GByteArray *bytes, GByteArray *is_set, uint64_t at, GBytes *data, uint64_t from, uint64_t size)
{
    if (!data || from + size > g_bytes_get_size(data) || at + size > MOST_INLINE_BYTES)
        return false;
    while (bytes->len < at + size) {
        g_byte_array_append(bytes, (const uint8_t[]){0}, 1);
        g_byte_array_append(is_set, (const uint8_t[]){0}, 1);
    }
    if (size) {
        memcpy(bytes->data + at, (const uint8_t *)g_bytes_get_data(data, NULL) + from, size);
        memset(is_set->data + at, 1, size);
    }
    return true;
}

void push_constants_follow(PushConstants *constants, const Source *source, const Call *call)
{
    g_autoptr(GBytes) data = bytes_of(source, call_arg(call, FIELD_pValues));
    for (unsigned bit = 0; bit < VULKAN_STAGE_BITS; bit++) {
        if (!(value_bits(call_arg(call, FIELD_stageFlags)) >> bit & 1))
            continue;
        if (!constants->bytes[bit]) {
            constants->bytes[bit] = g_byte_array_new();
            constants->is_set[bit] = g_byte_array_new();
        }
        constants->hidden |=
            !overwrite(constants->bytes[bit], constants->is_set[bit], value_bits(call_arg(call, FIELD_offset)), data, 0,
                       arguments_number(source, call_arg(call, FIELD_size)));
    }
}

void push_constants_finish(PushConstants *constants)
{
    for (unsigned bit = 0; bit < VULKAN_STAGE_BITS; bit++) {
        g_clear_pointer(&constants->bytes[bit], g_byte_array_unref);
        g_clear_pointer(&constants->is_set[bit], g_byte_array_unref);
    }
}

static void decode_inline(ShaderData *shared, const ShaderResource *resource, const GByteArray *bytes,
                          const GByteArray *is_set, GPtrArray *parts)
{
    if (!bytes || !bytes->len)
        draw_data_add_missing(shared->data, new_part(parts), "%s: no call has given it values", resource->name);
    else
        decode(shared, resource,
               (BlockContents){.name = resource->name,
                               .bound = bytes->len,
                               .bytes = bytes->data,
                               .size = bytes->len,
                               .is_set = is_set->data},
               parts);
}

void shader_data_add_pushed(ShaderData *shared, const PushConstants *constants, uint32_t stage,
                            const ShaderResource *resource, GPtrArray *parts)
{
    int bit = __builtin_ctz(stage | 1U << (VULKAN_STAGE_BITS - 1));
    if (constants->hidden)
        draw_data_add_missing(shared->data, new_part(parts), "%s: some of its values are known only at replay",
                              resource->name);
    else
        decode_inline(shared, resource, constants->bytes[bit], constants->is_set[bit], parts);
}

static void add_inline_block(ShaderData *shared, const TrackedSet *set, const ShaderResource *resource,
                             GPtrArray *parts)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new(), is_set = g_byte_array_new();
    for (const WrittenDescriptor *piece = NULL; (piece = descriptor_set_next(set, resource->binding, piece));) {
        g_autoptr(GBytes) data = bytes_of(shared->data->source, value_member(piece->value, FIELD_pData));
        if (!overwrite(bytes, is_set, piece->element, data, piece->element - piece->origin, piece->count))
            draw_data_add_missing(shared->data, new_part(parts), "%s: some of its values are known only at replay",
                                  resource->name);
    }
    decode_inline(shared, resource, bytes, is_set, parts);
}

/* False if the bind gave too few. */
static bool add_dynamic_offset(const TrackedBinding *set, uint32_t binding, uint32_t element, uint64_t *offset)
{
    const Value *offsets = call_arg(set->call, FIELD_pDynamicOffsets);
    uint64_t index = (uint64_t)set->first_offset + descriptor_set_dynamic_below(set->set, binding) + element;
    if (index < value_length(offsets))
        *offset += value_bits(&offsets->items[index]);
    return index < value_length(offsets);
}

static void add_buffer(ShaderData *shared, const TrackedBinding *set, const WrittenDescriptor *descriptor,
                       uint32_t element, BoundBlock block, GArray *items, GArray *blocks)
{
    block.buffer = descriptor_set_buffer(descriptor);
    block.offset = arguments_member(descriptor->value, FIELD_offset);
    uint64_t whole = arguments_number(shared->data->source,
                                      value_member(vulkan_tracker_info(shared->tracker, block.buffer), FIELD_size));
    block.size = MIN(arguments_member(descriptor->value, FIELD_range), whole - MIN(whole, block.offset));
    if (!block.buffer ||
        (descriptor->is_dynamic && !add_dynamic_offset(set, descriptor->binding, element, &block.offset))) {
        draw_data_add_missing(shared->data, items, "%s: its descriptor has no buffer, or no dynamic offset",
                              block.name);
        return;
    }
    g_autofree char *key = g_strconcat("block ", block.name, NULL);
    g_autofree char *place = g_strdup_printf("%s at %" G_GUINT64_FORMAT, block.buffer->c_name, block.offset);
    draw_data_add_state(shared->data, items, key, place);
    g_array_append_val(blocks, block);
}

static bool is_declared(const ShaderResource *resource, uint64_t element)
{
    return element < MAX(resource->count, 1);
}

static void add_buffers(ShaderData *shared, const TrackedBinding *set, const ShaderResource *resource, GArray *items,
                        GArray *blocks)
{
    size_t room = shared->data->only ? 256 : 4;
    for (const WrittenDescriptor *run = NULL; (run = descriptor_set_next(set->set, resource->binding, run));) {
        /* An array may be padded with null descriptors. */
        for (uint32_t i = 0; i < run->count && is_declared(resource, run->element + i) &&
                             (!resource->count || descriptor_set_buffer(run));
             i++) {
            if (!room--) {
                draw_data_add_missing(shared->data, items, "%s: only its first blocks are listed", resource->name);
                return;
            }
            const char *name = resource->count
                                   ? arena_printf(&shared->data->arena, "%s[%u]", resource->name, run->element + i)
                                   : resource->name;
            add_buffer(shared, set, run, run->element + i, (BoundBlock){.resource = resource, .name = name}, items,
                       blocks);
        }
    }
}

/* False for a null descriptor. */
static bool find_image(const VulkanTracker *tracker, const Value *descriptor, DrawTexture *texture)
{
    const Value *view = vulkan_tracker_info(
        tracker,
        value_object(descriptor->kind == VALUE_OBJECT ? descriptor : value_member(descriptor, FIELD_imageView)));
    const Object *object =
        value_object(value_member(view, value_member(view, FIELD_image) ? FIELD_image : FIELD_buffer));
    const Value *range = value_member(view, FIELD_subresourceRange), *image = vulkan_tracker_info(tracker, object);
    *texture = (DrawTexture){.name = object ? object->c_name : NULL, .levels = 1, .layers = 1};
    if (!range)
        return object;
    texture->level = arguments_member(range, FIELD_baseMipLevel);
    texture->levels =
        MIN(arguments_member(range, FIELD_levelCount), arguments_member(image, FIELD_mipLevels) - texture->level);
    uint64_t slices =
        MAX(arguments_member(value_member(image, FIELD_extent), FIELD_depth) >> MIN(texture->level, 63), 1);
    texture->layer = arguments_member(range, FIELD_baseArrayLayer);
    texture->layers = arguments_member(view, FIELD_viewType) == VK_IMAGE_VIEW_TYPE_3D
                          ? slices
                          : MIN(arguments_member(range, FIELD_layerCount),
                                arguments_member(image, FIELD_arrayLayers) * slices - texture->layer);
    return object;
}

static void add_images(ShaderData *shared, const TrackedSet *set, const ShaderResource *resource, GArray *items)
{
    size_t room = shared->data->only ? SIZE_MAX : draw_data_most_numbers(shared->data);
    const WrittenDescriptor *run = descriptor_set_next(set, resource->binding, NULL);
    while (run && is_declared(resource, run->element)) {
        const WrittenDescriptor *first = run;
        uint64_t end = run->element;
        for (; run && run->element == end && value_equal(run->value, first->value);
             run = descriptor_set_next(set, resource->binding, run))
            end += run->count;
        DrawTexture texture;
        if (!find_image(shared->tracker, first->value, &texture))
            continue;
        if (!room--) {
            draw_data_add_missing(shared->data, items,
                                  "%s: only its first images are listed; `frame2c info --event` has all",
                                  resource->name);
            return;
        }
        g_autoptr(GString) sampler = g_string_new(resource->name);
        uint64_t last = MIN(end, MAX(resource->count, 1)) - 1;
        if (resource->count && last > first->element)
            g_string_append_printf(sampler, "[%u to %" G_GUINT64_FORMAT "]", first->element, last);
        else if (resource->count)
            g_string_append_printf(sampler, "[%u]", first->element);
        g_autofree char *binding = g_strdup_printf("set %u, binding %u", resource->set, resource->binding);
        texture.sampler = sampler->str;
        texture.binding = binding;
        draw_data_add_texture(shared->data, items, &texture);
    }
}

void shader_data_add_descriptors(ShaderData *shared, const BindPointState *bound, const ShaderResource *resource,
                                 GPtrArray *parts, GArray *blocks)
{
    const TrackedBinding *set = vulkan_tracker_binding(bound, resource->set);
    const WrittenDescriptor *first = set ? descriptor_set_next(set->set, resource->binding, NULL) : NULL;
    if (shared->tracker->bindings_hidden || !first) {
        draw_data_add_missing(shared->data, new_part(parts), "%s: %s", resource->name,
                              shared->tracker->bindings_hidden
                                  ? "the C copies or binds descriptors in a way that is not followed"
                                  : "no descriptor is bound for it");
    } else if (!resource->block) {
        GArray *items = share_part(shared->images, hash_pointer(hash_pointer(0, resource), set->set), parts);
        if (items)
            add_images(shared, set->set, resource, items);
    } else if (value_member(first->value, FIELD_pData)) {
        add_inline_block(shared, set->set, resource, parts);
    } else {
        add_buffers(shared, set, resource, new_part(parts), blocks);
    }
}

bool shader_data_add_block(ShaderData *shared, const BoundBlock *block, BufferReads *reads, uint32_t event,
                           GPtrArray *parts)
{
    uint64_t size =
        MIN(block->size, MIN(draw_blocks_extent(&block->resource->block->root), draw_blocks_most_bytes(shared->data)));
    ReadBytes found;
    if (!buffer_reads_get(reads, event, block->buffer, block->offset, size, &found))
        return false;
    if (size && !found.size)
        draw_data_add_missing(shared->data, new_part(parts), "%s: the replay could not read %s at this event",
                              block->name, block->buffer->c_name);
    else
        decode(shared, block->resource,
               (BlockContents){.name = block->name,
                               .bound = found.size < size ? found.size : block->size,
                               .bytes = found.bytes,
                               .size = found.size},
               parts);
    return true;
}
