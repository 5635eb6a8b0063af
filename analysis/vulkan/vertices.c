#include "analysis/vulkan/vertices.h"

#include "analysis/reader/arguments.h"
#include "analysis/vulkan/vertex_format.h"
#include "common/ir/print.h"

/* With every event, no more indices or indirect draws of one are read. A mesh has no more bytes. */
enum { MOST_READ_FOR_ALL = 1 << 16, MOST_MESH_BYTES = 1 << 30, MOST_LISTED_DRAWS = 8 };

struct FetchedAttribute {
    DrawAttribute shown;
    const ShaderInput *input;
    VertexFormat format;
    BoundRange range; /* from the attribute of the first vertex */
};

/* One of the draws that a call makes. */
typedef struct DrawRange {
    uint32_t count, instances, first;
    int32_t base_vertex;
    uint32_t first_instance;
} DrawRange;

typedef struct VertexReader {
    const VertexFetch *fetch;
    BufferReads *reads;
    uint32_t event;
    DrawData *data;
    DrawVertices vertices;
    uint64_t most_rows;
    uint32_t ordinal;
    bool waits;          /* for a read */
    const char *trouble; /* why there are no vertices */
} VertexReader;

/* By VkPrimitiveTopology. A primitive takes `span` vertices, and the next begins `step` later. */
static const struct {
    uint8_t corners, step, span, at[3];
    bool alternates, is_fan;
} TOPOLOGIES[] = {
    [VK_PRIMITIVE_TOPOLOGY_POINT_LIST] = {1, 1, 1, {0}, false, false},
    [VK_PRIMITIVE_TOPOLOGY_LINE_LIST] = {2, 2, 2, {0, 1}, false, false},
    [VK_PRIMITIVE_TOPOLOGY_LINE_STRIP] = {2, 1, 2, {0, 1}, false, false},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST] = {3, 3, 3, {0, 1, 2}, false, false},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP] = {3, 1, 3, {0, 1, 2}, true, false},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN] = {3, 1, 3, {1, 2, 0}, false, true},
    [VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY] = {2, 4, 4, {1, 2}, false, false},
    [VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY] = {2, 1, 4, {1, 2}, false, false},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY] = {3, 6, 6, {0, 2, 4}, false, false},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY] = {3, 2, 6, {0, 2, 4}, true, false},
};

static uint64_t argument(const Call *call, FieldId name)
{
    return value_bits(call_arg(call, name));
}

static bool reads_indices(const Call *draw)
{
    return vulkan_rules_of(draw->command)->step == VULKAN_STEP_DRAW_INDEXED;
}

static const Value *item_at(const Value *list, uint32_t index)
{
    return index < value_length(list) ? &list->items[index] : NULL;
}

static void bind_vertices(VertexBindings *bindings, const Call *call)
{
    const Value *buffers = call_arg(call, FIELD_pBuffers);
    uint64_t first = argument(call, FIELD_firstBinding);
    for (uint32_t i = 0; i < value_length(buffers) && first + i < VULKAN_VERTEX_BINDINGS; i++) {
        BoundRange *range = &bindings->vertices[first + i];
        const Value *size = item_at(call_arg(call, FIELD_pSizes), i),
                    *stride = item_at(call_arg(call, FIELD_pStrides), i);
        *range = (BoundRange){value_object(&buffers->items[i]), value_bits(item_at(call_arg(call, FIELD_pOffsets), i)),
                              size ? value_bits(size) : VK_WHOLE_SIZE, stride ? value_bits(stride) : range->stride};
    }
}

void vulkan_vertices_follow(VertexBindings *bindings, const Call *call)
{
    VulkanStep step = vulkan_rules_of(call->command)->step;
    if (step == VULKAN_STEP_BIND_VERTICES) {
        bind_vertices(bindings, call);
    } else if (step == VULKAN_STEP_BIND_INDICES) {
        uint64_t type = argument(call, FIELD_indexType);
        bindings->indices = (BoundRange){value_object(call_arg(call, FIELD_buffer)), argument(call, FIELD_offset),
                                         call_arg(call, FIELD_size) ? argument(call, FIELD_size) : VK_WHOLE_SIZE,
                                         type == VK_INDEX_TYPE_UINT32   ? 4
                                         : type == VK_INDEX_TYPE_UINT16 ? 2
                                                                        : 1};
    } else if (step == VULKAN_STEP_SET_VERTEX_INPUT) {
        const Value *described = call_arg(call, FIELD_pVertexBindingDescriptions);
        bindings->input = call;
        for (uint32_t i = 0; i < value_length(described); i++) {
            uint64_t number = arguments_member(&described->items[i], FIELD_binding);
            if (number < VULKAN_VERTEX_BINDINGS)
                bindings->vertices[number].stride = arguments_member(&described->items[i], FIELD_stride);
        }
    }
}

/* The description in that list of the vertex input whose member `key` is `number`, or null. */
static const Value *find_description(const VertexFetch *fetch, const VertexBindings *bindings,
                                     const VulkanPipeline *pipeline, FieldId list, FieldId key, uint64_t number)
{
    const Value *all = fetch->assembly.has_dynamic_input && bindings->input ? call_arg(bindings->input, list) : NULL;
    for (guint i = 0; !fetch->assembly.has_dynamic_input && !value_length(all) && i < pipeline->parts->len; i++)
        all = value_member(value_member(pipeline->parts->pdata[i], FIELD_pVertexInputState), list);
    for (uint32_t i = 0; all && i < value_length(all); i++)
        if (arguments_member(&all->items[i], key) == number)
            return &all->items[i];
    return NULL;
}

static void describe_attribute(FetchedAttribute *attribute, const VertexFetch *fetch, const VertexBindings *bindings,
                               const VulkanPipeline *pipeline, Arena *arena)
{
    const Value *own = find_description(fetch, bindings, pipeline, FIELD_pVertexAttributeDescriptions, FIELD_location,
                                        attribute->input->location);
    uint64_t number = arguments_member(own, FIELD_binding), offset = arguments_member(own, FIELD_offset);
    const Value *binding =
        find_description(fetch, bindings, pipeline, FIELD_pVertexBindingDescriptions, FIELD_binding, number);
    if (!own || !binding || number >= VULKAN_VERTEX_BINDINGS)
        return;
    BoundRange *range = &attribute->range;
    *range = bindings->vertices[number];
    range->offset += offset;
    range->size -= MIN(offset, range->size);
    if (!fetch->assembly.has_dynamic_input && !fetch->assembly.has_dynamic_strides)
        range->stride = arguments_member(binding, FIELD_stride);
    g_autoptr(GString) format = g_string_new("");
    print_value(format, &vulkan_api, value_member(own, FIELD_format), NULL);
    attribute->format = vertex_format_parse(format->str);
    attribute->shown.format = arena_strndup(arena, format->str, format->len);
    attribute->shown.buffer = range->buffer ? range->buffer->c_name : NULL;
    attribute->shown.offset = (int64_t)range->offset;
    attribute->shown.stride = (int64_t)range->stride;
    attribute->shown.per_instance = arguments_member(binding, FIELD_inputRate) == VK_VERTEX_INPUT_RATE_INSTANCE;
}

void vulkan_vertices_prepare(VertexFetch *fetch, const VertexBindings *bindings, const VulkanPipeline *pipeline,
                             const GArray *inputs, DrawData *data, GArray *items)
{
    fetch->indices = reads_indices(fetch->draw) ? bindings->indices : (BoundRange){0};
    if (fetch->indices.buffer) {
        g_autofree char *text =
            g_strdup_printf("%s at %" G_GUINT64_FORMAT ", %" G_GUINT64_FORMAT " bits each",
                            fetch->indices.buffer->c_name, fetch->indices.offset, fetch->indices.stride * 8);
        draw_data_add_state(data, items, "indices", text);
    }
    fetch->attribute_count = inputs->len;
    fetch->attributes = ARENA_NEW(&data->arena, FetchedAttribute, inputs->len + 1);
    for (guint i = 0; i < inputs->len; i++) {
        const ShaderInput *input = &g_array_index(inputs, ShaderInput, i);
        fetch->attributes[i] = (FetchedAttribute){
            .shown = {.name = input->name,
                      .format = "none",
                      .location = input->location,
                      .offset = -1,
                      .stride = -1,
                      .number = {input->kind, input->size},
                      .components = input->components},
            .input = input,
        };
        describe_attribute(&fetch->attributes[i], fetch, bindings, pipeline, &data->arena);
        draw_data_add_attribute(data, items, &fetch->attributes[i].shown);
    }
}

/* Null if it is yet to be read, or cannot be. */
static const uint8_t *read_value(VertexReader *reader, const BoundRange *range, uint64_t index, size_t size)
{
    const uint8_t *value = NULL;
    uint64_t at = index * range->stride;
    if (at + size <= range->size &&
        !buffer_reads_get_value(reader->reads, reader->event, range->buffer, range->offset + at, size, &value))
        reader->waits = true;
    return value;
}

static void read_arguments(VertexReader *reader, FieldId buffer, FieldId offset, uint64_t index, void *words,
                           size_t size)
{
    const Call *draw = reader->fetch->draw;
    BoundRange range = {value_object(call_arg(draw, buffer)), argument(draw, offset), VK_WHOLE_SIZE,
                        argument(draw, FIELD_stride)};
    const uint8_t *value = read_value(reader, &range, index, size);
    if (value)
        memcpy(words, value, size);
    else
        reader->trouble = "the draw's arguments could not be read from their buffer";
}

static void list_indirect(VertexReader *reader, GArray *ranges)
{
    const Call *draw = reader->fetch->draw;
    bool is_indexed = reads_indices(draw);
    uint32_t count = (uint32_t)argument(draw, FIELD_drawCount);
    if (call_arg(draw, FIELD_countBuffer)) {
        read_arguments(reader, FIELD_countBuffer, FIELD_countBufferOffset, 0, &count, sizeof count);
        count = MIN(count, (uint32_t)argument(draw, FIELD_maxDrawCount));
    }
    if (count > MOST_READ_FOR_ALL && !reader->data->only)
        reader->trouble = "the call makes many draws; `frame2c info --event` reads them";
    for (uint32_t i = 0; i < count && (reader->waits || !reader->trouble); i++) {
        uint32_t words[5] = {0};
        read_arguments(reader, FIELD_buffer, FIELD_offset, i, words, sizeof words - (is_indexed ? 0 : sizeof *words));
        DrawRange range = {words[0], words[1], words[2], is_indexed ? (int32_t)words[3] : 0, words[3 + is_indexed]};
        g_array_append_val(ranges, range);
    }
}

/* `own` is a VkMultiDrawInfoEXT or a VkMultiDrawIndexedInfoEXT, or null for the call's own arguments. */
static uint32_t member_or_argument(const Call *draw, const Value *own, FieldId plain, FieldId indexed)
{
    FieldId name = reads_indices(draw) ? indexed : plain;
    return (uint32_t)value_bits(value_member(own, name) ? value_member(own, name) : call_arg(draw, name));
}

static void list_direct(VertexReader *reader, GArray *ranges)
{
    const Call *draw = reader->fetch->draw;
    const Value *many = call_arg(draw, call_arg(draw, FIELD_pIndexInfo) ? FIELD_pIndexInfo : FIELD_pVertexInfo);
    const Value *base = item_at(call_arg(draw, FIELD_pVertexOffset), 0);
    if (many && (many->kind != VALUE_LIST || (many->count > 1 && argument(draw, FIELD_stride) != many->type->size)))
        reader->trouble = "the list of draws is not written out in the C";
    for (uint32_t i = 0; i < (many ? value_length(many) : 1); i++) {
        const Value *own = item_at(many, i);
        DrawRange range = {
            member_or_argument(draw, own, FIELD_vertexCount, FIELD_indexCount),
            (uint32_t)argument(draw, FIELD_instanceCount),
            member_or_argument(draw, own, FIELD_firstVertex, FIELD_firstIndex),
            (int32_t)(base ? value_bits(base) : member_or_argument(draw, own, FIELD_vertexOffset, FIELD_vertexOffset)),
            (uint32_t)argument(draw, FIELD_firstInstance)};
        if (call_arg(draw, FIELD_counterBuffer)) {
            read_arguments(reader, FIELD_counterBuffer, FIELD_counterBufferOffset, 0, &range.count, sizeof range.count);
            range.count -= MIN(range.count, (uint32_t)argument(draw, FIELD_counterOffset));
            range.count /= MAX((uint32_t)argument(draw, FIELD_vertexStride), 1);
        }
        g_array_append_val(ranges, range);
    }
}

static void add_row(VertexReader *reader, uint32_t vertex, uint32_t instance)
{
    DrawVertices *vertices = &reader->vertices;
    guint start = vertices->records->len;
    uint8_t *record = g_byte_array_set_size(vertices->records, start + vertices->record_size)->data + start;
    memcpy(memset(record, 0, vertices->record_size), &vertex, sizeof vertex);
    for (uint32_t i = 0; i < reader->fetch->attribute_count; i++) {
        const FetchedAttribute *attribute = &reader->fetch->attributes[i];
        DrawAttribute *shown = &g_array_index(vertices->attributes, DrawAttribute, i);
        const uint8_t *value =
            attribute->format.size
                ? read_value(reader, &attribute->range, shown->per_instance ? instance : vertex, attribute->format.size)
                : NULL;
        if (!value || !vertex_format_convert(&attribute->format, value, attribute->input, record + shown->place))
            shown->components = 0;
    }
}

/* Of the rows from `first` on, among which there is no restart. */
static void add_faces(VertexReader *reader, uint64_t first)
{
    uint64_t topology = reader->fetch->assembly.topology;
    if (!reader->data->wants_mesh || topology >= COUNT_OF(TOPOLOGIES))
        return;
    reader->vertices.corners = TOPOLOGIES[topology].corners;
    for (uint64_t at = first, i = 0; at + TOPOLOGIES[topology].span <= reader->vertices.count;
         at += TOPOLOGIES[topology].step, i++) {
        bool swaps = TOPOLOGIES[topology].alternates && i % 2;
        DrawFace face = {.ordinal = reader->ordinal++, .may_turn = swaps || TOPOLOGIES[topology].is_fan};
        for (size_t corner = 0; corner < 3; corner++)
            face.vertices[corner] = (uint32_t)at + TOPOLOGIES[topology].at[swaps && corner ? 3 - corner : corner];
        if (TOPOLOGIES[topology].is_fan)
            face.vertices[2] = (uint32_t)first;
        g_array_append_val(reader->vertices.faces, face);
    }
}

static void read_range(VertexReader *reader, const DrawRange *range)
{
    const VertexFetch *fetch = reader->fetch;
    bool is_indexed = reads_indices(fetch->draw), restarts = is_indexed && fetch->assembly.restarts;
    uint64_t *count = &reader->vertices.count, strip = *count;
    uint32_t done = 0, first_ordinal = reader->ordinal;
    for (; done < range->count && (restarts || *count < reader->most_rows); done++) {
        uint32_t index = is_indexed ? 0 : range->first + done;
        const uint8_t *stored =
            is_indexed ? read_value(reader, &fetch->indices, (uint64_t)range->first + done, fetch->indices.stride)
                       : NULL;
        if (stored)
            memcpy(&index, stored, fetch->indices.stride);
        if (is_indexed && !stored) {
            reader->trouble = "the indices could not be read, or run past the end of their buffer";
            if (!reader->waits)
                return;
        } else if (restarts && index == UINT32_MAX >> (32 - 8 * fetch->indices.stride)) {
            add_faces(reader, strip);
            strip = *count;
            continue;
        } else if (*count < reader->most_rows) {
            add_row(reader, index + (uint32_t)range->base_vertex, range->first_instance);
        }
        ++*count;
    }
    *count += range->count - done;
    add_faces(reader, strip);
    reader->ordinal += (reader->ordinal - first_ordinal) * (range->instances - 1);
}

static void read_ranges(VertexReader *reader, const GArray *ranges)
{
    const VertexFetch *fetch = reader->fetch;
    uint64_t total = 0;
    for (guint i = 0; i < ranges->len; i++)
        total += g_array_index(ranges, DrawRange, i).count;
    if (!reader->data->only && fetch->indices.buffer && fetch->assembly.restarts && total > MOST_READ_FOR_ALL)
        reader->trouble = "the draw has many indices; `frame2c info --event` reads them";
    if (reader->data->wants_mesh && total > MOST_MESH_BYTES / reader->vertices.record_size)
        reader->trouble = "the draw has too many for a mesh";
    for (guint i = 0; i < ranges->len && (reader->waits || !reader->trouble); i++)
        if (g_array_index(ranges, DrawRange, i).instances)
            read_range(reader, &g_array_index(ranges, DrawRange, i));
}

/* A shader may index a block by the instance, and an indirect draw's numbers are nowhere in the C. */
static void add_instances(DrawData *data, const GArray *ranges, GArray *items)
{
    g_autoptr(GString) text = g_string_new("");
    for (guint i = 0; i < MIN(ranges->len, MOST_LISTED_DRAWS); i++) {
        const DrawRange *range = &g_array_index(ranges, DrawRange, i);
        g_string_append_printf(text, "%s%u from %u", i ? ", " : "", range->instances, range->first_instance);
    }
    if (ranges->len > MOST_LISTED_DRAWS)
        g_string_append_printf(text, ", and %u more draws", ranges->len - MOST_LISTED_DRAWS);
    if (text->len)
        draw_data_add_state(data, items, "instances", text->str);
}

static void add_vertices(VertexReader *reader, const GArray *ranges, GArray *items)
{
    add_instances(reader->data, ranges, items);
    for (guint i = 0; i < reader->vertices.attributes->len; i++) {
        const DrawAttribute *attribute = &g_array_index(reader->vertices.attributes, DrawAttribute, i);
        if (!attribute->components)
            draw_data_add_missing(reader->data, items, "the values of %s: %s", attribute->name,
                                  reader->fetch->attributes[i].format.size
                                      ? "some lie outside its buffer, or are not of the shader's type"
                                      : "its format is not one that can be decoded");
    }
    draw_data_add_vertices(reader->data, items, &reader->vertices);
    if (reader->data->wants_mesh) {
        draw_vertices_finish(&reader->data->mesh);
        reader->data->mesh = reader->vertices;
        reader->vertices = (DrawVertices){0};
    }
}

bool vulkan_vertices_read(const VertexFetch *fetch, BufferReads *reads, uint32_t event, DrawData *data, GArray *items)
{
    VertexReader reader = {fetch, reads, event, data,
                           .most_rows = data->wants_mesh ? UINT64_MAX : draw_data_most_rows(data)};
    draw_vertices_init(&reader.vertices);
    reader.vertices.numbered = true;
    reader.vertices.later_stages = fetch->later_stages;
    for (uint32_t i = 0; i < fetch->attribute_count; i++) {
        DrawAttribute shown = fetch->attributes[i].shown;
        shown.place = reader.vertices.record_size;
        reader.vertices.record_size += shown.components * shown.number.size;
        g_array_append_val(reader.vertices.attributes, shown);
    }
    g_autoptr(GArray) ranges = g_array_new(false, false, sizeof(DrawRange));
    (call_arg(fetch->draw, FIELD_buffer) ? list_indirect : list_direct)(&reader, ranges);
    if (!reader.trouble)
        read_ranges(&reader, ranges);
    if (!reader.waits && reader.trouble)
        draw_data_add_missing(data, items, "the vertices: %s", reader.trouble);
    else if (!reader.waits)
        add_vertices(&reader, ranges, items);
    draw_vertices_finish(&reader.vertices);
    return !reader.waits;
}
