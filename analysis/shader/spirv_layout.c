#include "analysis/shader/spirv_layout.h"

#include <spirv_cross_c.h>
#include <string.h>

enum { MOST_DEPTH = 32, MOST_LOCATIONS = 64, HEADER_BYTES = 20 };

typedef struct Reflector {
    Arena *arena;
    spvc_compiler compiler;
    const ShaderEntry *entry; /* null if it is not known how the module is used */
    bool whole;               /* every member has been understood */
} Reflector;

bool spirv_layout_is_module(const void *bytes, size_t size)
{
    return size >= HEADER_BYTES && memcmp(bytes, &(uint32_t){SpvMagicNumber}, sizeof(uint32_t)) == 0;
}

static uint32_t specialized(const Reflector *reflector, SpvId id)
{
    const spvc_specialization_constant *constants = NULL;
    size_t count = 0;
    spvc_compiler_get_specialization_constants(reflector->compiler, &constants, &count);
    for (size_t i = 0; i < count; i++) {
        void *given;
        if (constants[i].id != id)
            continue;
        if (g_hash_table_lookup_extended(reflector->entry->constants, GUINT_TO_POINTER(constants[i].constant_id), NULL,
                                         &given))
            return MAX(GPOINTER_TO_UINT(given), 1);
        return MAX(spvc_constant_get_scalar_u32(spvc_compiler_get_constant_handle(reflector->compiler, id), 0, 0), 1);
    }
    return LAYOUT_COMPUTED;
}

static uint32_t length_of(const Reflector *reflector, spvc_type type, unsigned dimension)
{
    SpvId length = spvc_type_get_array_dimension(type, dimension);
    if (length && spvc_type_array_dimension_is_literal(type, dimension))
        return length;
    return length && reflector->entry ? specialized(reflector, length) : LAYOUT_UNSIZED;
}

static void read_struct(Reflector *reflector, BlockMember *into, spvc_type_id id, unsigned depth);

static TypeKind kind_of(spvc_type type)
{
    spvc_basetype base = spvc_type_get_basetype(type);
    bool real = base == SPVC_BASETYPE_FP16 || base == SPVC_BASETYPE_FP32 || base == SPVC_BASETYPE_FP64;
    bool has_sign = base == SPVC_BASETYPE_INT8 || base == SPVC_BASETYPE_INT16 || base == SPVC_BASETYPE_INT32 ||
                    base == SPVC_BASETYPE_INT64;
    return real ? KIND_FLOAT : has_sign ? KIND_INT : KIND_UINT;
}

static void read_number(Reflector *reflector, BlockMember *member, spvc_type holder, unsigned index, spvc_type type)
{
    member->kind = kind_of(type);
    member->size = member->row_step = CLAMP(spvc_type_get_bit_width(type) / 8, 1, 8);
    member->rows = MAX(spvc_type_get_vector_size(type), 1);
    member->columns = MAX(spvc_type_get_columns(type), 1);
    if (member->columns == 1)
        return;
    unsigned stride = 0;
    spvc_compiler_type_struct_member_matrix_stride(reflector->compiler, holder, index, &stride);
    bool row_major = spvc_compiler_has_member_decoration(reflector->compiler, spvc_type_get_base_type_id(holder), index,
                                                         SpvDecorationRowMajor);
    member->row_step = row_major ? stride : member->size;
    member->column_step = row_major ? member->size : stride;
}

static void read_member(Reflector *reflector, BlockMember *member, spvc_type holder, unsigned index, unsigned depth)
{
    spvc_compiler compiler = reflector->compiler;
    spvc_type type = spvc_compiler_get_type_handle(compiler, spvc_type_get_member_type(holder, index));
    const char *name = spvc_compiler_get_member_name(compiler, spvc_type_get_base_type_id(holder), index);
    member->name =
        *name ? arena_printf(reflector->arena, "%s", name) : arena_printf(reflector->arena, "member%u", index);
    spvc_compiler_type_struct_member_offset(compiler, holder, index, &member->offset);

    /* The outermost dimension is the last, and only its stride is told; the inner ones divide it. */
    unsigned dimensions = spvc_type_get_num_array_dimensions(type), stride = 0;
    if (dimensions)
        spvc_compiler_type_struct_member_array_stride(compiler, holder, index, &stride);
    while (dimensions-- > 0) {
        member->count = length_of(reflector, type, dimensions);
        member->stride = stride;
        reflector->whole = reflector->whole && stride;
        if (dimensions) {
            BlockMember *inner = ARENA_NEW(reflector->arena, BlockMember, 1);
            *inner = (BlockMember){.name = ""};
            member->kind = KIND_STRUCT;
            member->member_count = 1;
            member->members = inner;
            member = inner;
            stride /= length_of(reflector, type, dimensions - 1);
        }
    }

    if (spvc_type_get_storage_class(type) == SpvStorageClassPhysicalStorageBuffer) {
        member->kind = KIND_UINT;
        member->size = sizeof(uint64_t);
        member->rows = member->columns = 1;
    } else if (spvc_type_get_basetype(type) == SPVC_BASETYPE_STRUCT) {
        read_struct(reflector, member, spvc_type_get_base_type_id(type), depth + 1);
    } else {
        read_number(reflector, member, holder, index, type);
    }
}

static void read_struct(Reflector *reflector, BlockMember *into, spvc_type_id id, unsigned depth)
{
    spvc_type type = spvc_compiler_get_type_handle(reflector->compiler, id);
    reflector->whole = reflector->whole && depth < MOST_DEPTH;
    into->kind = KIND_STRUCT;
    into->member_count = depth < MOST_DEPTH ? spvc_type_get_num_member_types(type) : 0;
    BlockMember *members = ARENA_NEW(reflector->arena, BlockMember, into->member_count);
    into->members = members;
    for (uint32_t i = 0; i < into->member_count; i++)
        read_member(reflector, &members[i], type, i, depth);
}

static Block *read_block(Reflector *reflector, const spvc_reflected_resource *resource, BlockKind kind)
{
    spvc_compiler compiler = reflector->compiler;
    Block *block = ARENA_NEW(reflector->arena, Block, 1);
    block->kind = kind;
    block->set = spvc_compiler_get_decoration(compiler, resource->id, SpvDecorationDescriptorSet);
    block->binding = spvc_compiler_get_decoration(compiler, resource->id, SpvDecorationBinding);
    const char *name = spvc_compiler_get_name(compiler, resource->base_type_id);
    block->root.name = *name ? arena_printf(reflector->arena, "%s", name)
                             : arena_printf(reflector->arena, "set %u, binding %u", block->set, block->binding);
    read_struct(reflector, &block->root, resource->base_type_id, 0);

    size_t size = 0;
    spvc_compiler_get_declared_struct_size(compiler, spvc_compiler_get_type_handle(compiler, resource->base_type_id),
                                           &size);
    block->size = size && size < LAYOUT_UNSIZED ? (uint32_t)size : LAYOUT_UNSIZED;
    for (uint32_t i = 0; i < block->root.member_count; i++)
        block->size = block->root.members[i].count == LAYOUT_UNSIZED ? LAYOUT_UNSIZED : block->size;
    return block;
}

static void read_blocks(Reflector *reflector, spvc_resources resources, GPtrArray *blocks)
{
    static const spvc_resource_type TYPES[] = {
        [BLOCK_UNIFORM] = SPVC_RESOURCE_TYPE_UNIFORM_BUFFER,
        [BLOCK_STORAGE] = SPVC_RESOURCE_TYPE_STORAGE_BUFFER,
        [BLOCK_PUSH] = SPVC_RESOURCE_TYPE_PUSH_CONSTANT,
    };
    for (BlockKind kind = 0; kind < COUNT_OF(TYPES); kind++) {
        const spvc_reflected_resource *list = NULL;
        size_t count = 0;
        spvc_resources_get_resource_list_for_type(resources, TYPES[kind], &list, &count);
        for (size_t i = 0; i < count; i++) {
            g_ptr_array_add(blocks, read_block(reflector, &list[i], kind));
            /* Only the first of an array of blocks is followed. */
            if (spvc_type_get_num_array_dimensions(spvc_compiler_get_type_handle(reflector->compiler, list[i].type_id)))
                reflector->whole = false;
        }
    }
}

/* Returns a context for the caller to destroy, or null. */
static spvc_context open_module(Reflector *reflector, const void *bytes, size_t size)
{
    g_autofree SpvId *words = g_memdup2(bytes, size);
    spvc_context context = NULL;
    spvc_parsed_ir module = NULL;
    if (spvc_context_create(&context) != SPVC_SUCCESS)
        return NULL;
    if (spvc_context_parse_spirv(context, words, size / sizeof *words, &module) == SPVC_SUCCESS &&
        spvc_context_create_compiler(context, SPVC_BACKEND_NONE, module, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP,
                                     &reflector->compiler) == SPVC_SUCCESS)
        return context;
    spvc_context_destroy(context);
    return NULL;
}

bool spirv_layout_find_blocks(Arena *arena, const void *bytes, size_t size, GPtrArray *blocks)
{
    Reflector reflector = {.arena = arena};
    spvc_context context = open_module(&reflector, bytes, size);
    spvc_resources resources = NULL;
    if (!context)
        return false;
    reflector.whole = spvc_compiler_create_shader_resources(reflector.compiler, &resources) == SPVC_SUCCESS;
    if (reflector.whole)
        read_blocks(&reflector, resources, blocks);
    spvc_context_destroy(context);
    return reflector.whole;
}

/* Of all its dimensions together; 0 for what is no array. */
static uint32_t element_count(const Reflector *reflector, spvc_type type)
{
    uint64_t count = spvc_type_get_num_array_dimensions(type) > 0;
    for (unsigned i = 0; i < spvc_type_get_num_array_dimensions(type); i++)
        count = MIN(count * length_of(reflector, type, i), LAYOUT_UNSIZED);
    return (uint32_t)count;
}

static bool is_read_only(const Reflector *reflector, SpvId block)
{
    const SpvDecoration *decorations = NULL;
    size_t count = 0;
    spvc_compiler_get_buffer_block_decorations(reflector->compiler, block, &decorations, &count);
    while (count && decorations[count - 1] != SpvDecorationNonWritable)
        count--;
    return count;
}

/* `kind` is a BlockKind, or -1. */
static void add_resource(Reflector *reflector, const spvc_reflected_resource *found, int kind, GArray *resources)
{
    spvc_compiler compiler = reflector->compiler;
    ShaderResource resource = {
        .block = kind < 0 ? NULL : read_block(reflector, found, (BlockKind)kind),
        .set = spvc_compiler_get_decoration(compiler, found->id, SpvDecorationDescriptorSet),
        .binding = spvc_compiler_get_decoration(compiler, found->id, SpvDecorationBinding),
        .count = element_count(reflector, spvc_compiler_get_type_handle(compiler, found->type_id)),
        .is_written = kind == BLOCK_STORAGE && !is_read_only(reflector, found->id),
    };
    const char *name = kind < 0 ? "" : spvc_compiler_get_name(compiler, found->base_type_id);
    name = *name ? name : spvc_compiler_get_name(compiler, found->id);
    resource.name = *name || kind == BLOCK_PUSH
                        ? arena_printf(reflector->arena, "%s", *name ? name : "push_constants")
                        : arena_printf(reflector->arena, "set%u_binding%u", resource.set, resource.binding);
    g_array_append_val(resources, resource);
}

static void add_inputs(const Reflector *reflector, const spvc_reflected_resource *found, GArray *inputs)
{
    spvc_compiler compiler = reflector->compiler;
    spvc_type type = spvc_compiler_get_type_handle(compiler, found->type_id);
    ShaderInput input = {
        .location = spvc_compiler_get_decoration(compiler, found->id, SpvDecorationLocation),
        .first_component = spvc_compiler_get_decoration(compiler, found->id, SpvDecorationComponent),
        .components = CLAMP(spvc_type_get_vector_size(type), 1, 4),
        .kind = kind_of(type),
        .size = spvc_type_get_bit_width(type) == 64 ? 8 : 4,
    };
    const char *name = spvc_compiler_get_name(compiler, found->id);
    uint32_t parts =
        CLAMP(element_count(reflector, type), 1, MOST_LOCATIONS) * CLAMP(spvc_type_get_columns(type), 1, 4);
    for (uint32_t i = 0; i < parts; i++) {
        input.name = !*name      ? arena_printf(reflector->arena, "location%u", input.location)
                     : parts > 1 ? arena_printf(reflector->arena, "%s[%u]", name, i)
                                 : arena_printf(reflector->arena, "%s", name);
        g_array_append_val(inputs, input);
        input.location += input.components * input.size > 16 ? 2 : 1;
    }
}

bool spirv_layout_find_interface(Arena *arena, const void *bytes, size_t size, const ShaderEntry *entry,
                                 GArray *resources, GArray *inputs)
{
    static const struct {
        spvc_resource_type type;
        int kind;
    } TYPES[] = {
        {SPVC_RESOURCE_TYPE_PUSH_CONSTANT, BLOCK_PUSH},
        {SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, BLOCK_UNIFORM},
        {SPVC_RESOURCE_TYPE_STORAGE_BUFFER, BLOCK_STORAGE},
        {SPVC_RESOURCE_TYPE_SAMPLED_IMAGE, -1},
        {SPVC_RESOURCE_TYPE_SEPARATE_IMAGE, -1},
        {SPVC_RESOURCE_TYPE_STORAGE_IMAGE, -1},
        {SPVC_RESOURCE_TYPE_SUBPASS_INPUT, -1},
        {SPVC_RESOURCE_TYPE_STAGE_INPUT, -1},
    };
    Reflector reflector = {.arena = arena, .entry = entry};
    spvc_context context = spirv_layout_is_module(bytes, size) ? open_module(&reflector, bytes, size) : NULL;
    spvc_set active = NULL;
    spvc_resources used = NULL;
    if (!context)
        return false;
    bool is_read =
        spvc_compiler_set_entry_point(reflector.compiler, entry->name, (SpvExecutionModel)entry->model) ==
            SPVC_SUCCESS &&
        spvc_compiler_get_active_interface_variables(reflector.compiler, &active) == SPVC_SUCCESS &&
        spvc_compiler_create_shader_resources_for_active_variables(reflector.compiler, &used, active) == SPVC_SUCCESS;
    for (size_t row = 0; is_read && row < COUNT_OF(TYPES); row++) {
        const spvc_reflected_resource *list = NULL;
        size_t count = 0;
        spvc_resources_get_resource_list_for_type(used, TYPES[row].type, &list, &count);
        for (size_t i = 0; i < count; i++) {
            if (TYPES[row].type != SPVC_RESOURCE_TYPE_STAGE_INPUT)
                add_resource(&reflector, &list[i], TYPES[row].kind, resources);
            else if (entry->model == SpvExecutionModelVertex)
                add_inputs(&reflector, &list[i], inputs);
        }
    }
    spvc_context_destroy(context);
    return is_read;
}
