#include "analysis/vulkan/state.h"

#include "analysis/reader/arguments.h"
#include "common/ir/print.h"

/* Its strings are interned, so they are compared as pointers. */
typedef struct NamedValue {
    const char *key;
    const char *leaf;     /* the last member in the key, with no index */
    const char *governor; /* the key of the switch without which it means nothing, or null */
    const char *family;   /* the VkDynamicState of the command that set it, as family_of() gives it */
    const Value *value;
    DrawItem item;
} NamedValue;

typedef struct PipelineState {
    GPtrArray *fixed;     /* NamedValue */
    GHashTable *families; /* that are dynamic */
} PipelineState;

typedef struct ValueNamer {
    VulkanStates *states;
    GPtrArray *values;
    const char *family;
    uint64_t first; /* the number of an array's first element */
} ValueNamer;

/* Where a command's parameter is called otherwise than the pipeline's member: that member, and for an array the member
 * of each of its elements. */
static const struct {
    FieldId parameter;
    const char *name, *within;
} RENAMED[] = {
    {FIELD_primitiveTopology, "topology", NULL},
    {FIELD_pColorBlendEnables, "attachments", "blendEnable"},
    {FIELD_pColorBlendEquations, "attachments", NULL},
    {FIELD_pColorWriteMasks, "attachments", "colorWriteMask"},
};

/* A pattern of keys, and their switch. One that begins with a dot is a member of the same structure. */
static const char *const GOVERNORS[][2] = {
    {"front.*", "stencilTestEnable"},
    {"back.*", "stencilTestEnable"},
    {"depthBias*Factor", "depthBiasEnable"},
    {"depthBiasClamp", "depthBiasEnable"},
    {"m??DepthBounds", "depthBoundsTestEnable"},
    {"depthCompareOp", "depthTestEnable"},
    {"depthWriteEnable", "depthTestEnable"},
    {"logicOp", "logicOpEnable"},
    {"minSampleShading", "sampleShadingEnable"},
    {"attachments*BlendFactor", ".blendEnable"},
    {"attachments*BlendOp", ".blendEnable"},
};

static const FieldId FIRST_INDEXES[] = {FIELD_firstViewport, FIELD_firstScissor, FIELD_firstAttachment,
                                        FIELD_firstDiscardRectangle};

/* "vkCmdSetCullModeEXT" and "VK_DYNAMIC_STATE_CULL_MODE" both give "cullmode". Null for any other kind of name. */
static const char *family_of(const char *name)
{
    static const char *const PREFIXES[] = {"vkCmdSet", "VK_DYNAMIC_STATE_"}, *const VENDORS[] = {"ext", "khr", "nv"};
    const char *prefix = PREFIXES[*name == 'V'];
    if (!g_str_has_prefix(name, prefix))
        return NULL;
    g_autoptr(GString) family = g_string_new("");
    for (name += strlen(prefix); *name; name++)
        if (g_ascii_isalpha(*name))
            g_string_append_c(family, g_ascii_tolower(*name));
    for (size_t i = 0; i < COUNT_OF(VENDORS); i++)
        if (g_str_has_suffix(family->str, VENDORS[i]))
            g_string_truncate(family, family->len - strlen(VENDORS[i]));
    return g_intern_string(family->str);
}

/* "viewports" for pViewports. */
static const char *name_of(const Field *field, const char **within)
{
    *within = NULL;
    for (size_t i = 0; i < COUNT_OF(RENAMED); i++) {
        if (RENAMED[i].parameter == field->id) {
            *within = RENAMED[i].within;
            return g_intern_static_string(RENAMED[i].name);
        }
    }
    g_autofree char *name = g_strdup(field->name + (field->name[0] == 'p' && g_ascii_isupper(field->name[1])));
    *name = g_ascii_tolower(*name);
    return g_intern_string(name);
}

static bool fits_a_line(const Type *type)
{
    return type->kind != KIND_STRUCT || type == &vulkan_api.types[TYPE_VkViewport] ||
           type == &vulkan_api.types[TYPE_VkRect2D] || type == &vulkan_api.types[TYPE_VkExtent2D];
}

static void print_plain(GString *out, const Value *value)
{
    if (value->kind == VALUE_OBJECT) {
        print_object(out, value->object);
    } else if (value->kind == VALUE_LIST || value->kind == VALUE_STRUCT || value->kind == VALUE_UNION) {
        for (uint32_t i = 0; i < (value->kind == VALUE_UNION ? 1 : value->count); i++) {
            g_string_append(out, i ? ", " : "");
            if (value->kind == VALUE_STRUCT && value->items[i].kind == VALUE_NUMBER)
                g_string_append_printf(out, "%s ", value->type->fields[i].name);
            print_plain(out, &value->items[i]);
        }
    } else if (value->kind != VALUE_NUMBER) {
        g_string_append(out, "known only at replay");
    } else if (value->type->kind == KIND_FLOAT) {
        draw_number_print(out, (DrawNumber){KIND_FLOAT, value->type->size}, &value->bits);
    } else if (g_str_equal(value->type->name, "VkBool32")) {
        g_string_append(out, value->bits ? "true" : "false");
    } else if (value->type->kind == KIND_HANDLE) {
        g_string_append(out, "none");
    } else {
        print_number(out, &vulkan_api, value, NULL);
    }
}

static const char *governor_of(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(GOVERNORS); i++) {
        if ((*key != *GOVERNORS[i][0]) || !g_pattern_match_simple(GOVERNORS[i][0], key))
            continue;
        int holder = *GOVERNORS[i][1] == '.' ? (int)strcspn(key, ".") : 0;
        g_autofree char *governor = g_strdup_printf("%.*s%s", holder, key, GOVERNORS[i][1]);
        return g_intern_string(governor);
    }
    return NULL;
}

static void replace(GPtrArray *values, const NamedValue *named)
{
    guint at = 0;
    while (at < values->len && ((const NamedValue *)values->pdata[at])->key != named->key)
        at++;
    g_ptr_array_set_size(values, (int)MAX(values->len, at + 1));
    values->pdata[at] = (NamedValue *)named;
}

static void name_members(ValueNamer *namer, const char *prefix, const Value *structure);

static void name_value(ValueNamer *namer, const char *key, const char *leaf, const Value *value)
{
    if (value->kind == VALUE_STRUCT && !fits_a_line(value->type)) {
        g_autofree char *prefix = g_strconcat(key, ".", NULL);
        name_members(namer, prefix, value);
        return;
    }
    g_autoptr(GString) text = g_string_new("");
    g_autoptr(GArray) items = g_array_new(false, false, sizeof(DrawItem));
    print_plain(text, value);
    draw_data_add_state(namer->states->data, items, key, text->str);
    NamedValue *named = ARENA_NEW(&namer->states->arena, NamedValue, 1);
    *named = (NamedValue){g_intern_string(key),
                          g_intern_string(leaf),
                          governor_of(key),
                          namer->family,
                          value,
                          g_array_index(items, DrawItem, 0)};
    replace(namer->values, named);
}

static void name_field(ValueNamer *namer, const char *prefix, const Field *field, const Value *value)
{
    const char *within, *name = name_of(field, &within);
    g_autoptr(GString) key = g_string_new(prefix);
    size_t named = g_string_append(key, name)->len;
    if (value->kind != VALUE_LIST || (field->shape == SHAPE_FIXED && fits_a_line(value->type))) {
        name_value(namer, key->str, name, value);
        return;
    }
    for (uint32_t i = 0; i < value->count; i++) {
        if (field->length >= 0 || value->count > 1)
            g_string_append_printf(g_string_truncate(key, named), "[%" G_GUINT64_FORMAT "]%s%s", namer->first + i,
                                   within ? "." : "", within ? within : "");
        name_value(namer, key->str, within ? within : name, &value->items[i]);
    }
}

/* A tag, a length or the choice of a piece is no state itself. */
static bool is_state(const Type *holder, uint32_t index, const Value *value)
{
    const Field *field = &holder->fields[index];
    for (uint32_t i = 0; i < holder->field_count; i++)
        if (holder->fields[i].length == (int)index)
            return false;
    return value->kind != VALUE_NULL && field->id != FIELD_sType && field->id != FIELD_commandBuffer &&
           !(field->traits & FIELD_TRAIT_selects_piece) && (field->id != FIELD_flags || !value_is_zero(value));
}

static void name_members(ValueNamer *namer, const char *prefix, const Value *structure)
{
    structure = value_length(structure) == 1 ? structure->items : structure;
    for (uint32_t i = 0; structure && structure->kind == VALUE_STRUCT && i < structure->count; i++) {
        const Field *field = &structure->type->fields[i];
        if (field->shape == SHAPE_CHAIN)
            name_members(namer, prefix, &structure->items[i]);
        else if (is_state(structure->type, i, &structure->items[i]))
            name_field(namer, prefix, field, &structure->items[i]);
    }
}

static void name_arguments(ValueNamer *namer, const char *prefix, const Call *call)
{
    for (uint32_t i = 0; i < call->command->parameter_count; i++) {
        const Field *field = &call->command->arguments.fields[i];
        if (field->type->tagged && field->length < 0)
            name_members(namer, prefix, &call->args[i]);
        else if (is_state(&call->command->arguments, i, &call->args[i]))
            name_field(namer, prefix, field, &call->args[i]);
    }
}

static void set_dynamic(VulkanState *state, const Call *call, const char *family)
{
    ValueNamer namer = {state->shared, state->dynamic, family, 0};
    for (size_t i = 0; i < COUNT_OF(FIRST_INDEXES); i++)
        namer.first += value_bits(call_arg(call, FIRST_INDEXES[i]));
    /* Such a command says how many there are. */
    for (guint i = g_str_has_suffix(family, "withcount") ? state->dynamic->len : 0; i-- > 0;)
        if (((const NamedValue *)state->dynamic->pdata[i])->family == family)
            g_ptr_array_remove_index(state->dynamic, i);
    const Value *faces = call_arg(call, FIELD_faceMask);
    if (!faces)
        name_arguments(&namer, "", call);
    if (value_bits(faces) & VK_STENCIL_FACE_FRONT_BIT)
        name_arguments(&namer, "front.", call);
    if (value_bits(faces) & VK_STENCIL_FACE_BACK_BIT)
        name_arguments(&namer, "back.", call);
}

void vulkan_state_follow(VulkanState *state, const Call *call)
{
    VulkanStep step = vulkan_rules_of(call->command)->step;
    bool is_setting = step == VULKAN_STEP_NONE && (call->command->traits & TRAIT_sets_command_state) &&
                      !(call->command->traits & TRAIT_for_any_pipeline);
    const char *family = is_setting ? family_of(call->command->name) : NULL;
    if (family)
        set_dynamic(state, call, family);
    state->subpass += step == VULKAN_STEP_NEXT_SUBPASS;
    if (step == VULKAN_STEP_BEGIN_PASS || step == VULKAN_STEP_END_PASS) {
        g_ptr_array_set_size(state->pass, 0);
        state->subpass = 0;
    }
    if (step == VULKAN_STEP_BEGIN_PASS)
        name_members(&(ValueNamer){.states = state->shared, .values = state->pass}, "pass.", &call->args[1]);
}

/* Adds the leaves of the keys that the commands of these families set. */
static void find_dynamic_leaves(GHashTable *families, GHashTable *leaves)
{
    static const char *families_of[CMD_COUNT];
    static bool are_listed;
    for (uint32_t i = 0; !are_listed && i < CMD_COUNT; i++)
        families_of[i] = family_of(vulkan_api.commands[i].name);
    are_listed = true;
    for (uint32_t i = 0; i < CMD_COUNT; i++) {
        const Command *command = &vulkan_api.commands[i];
        bool is_dynamic = families_of[i] && g_hash_table_contains(families, families_of[i]);
        for (uint32_t j = 1; is_dynamic && j < command->parameter_count; j++) {
            const Field *field = &command->arguments.fields[j];
            const char *within, *name = name_of(field, &within);
            g_hash_table_add(leaves, (char *)(within ? g_intern_string(within) : name));
            for (uint32_t k = 0; k < field->type->field_count; k++)
                g_hash_table_add(leaves, (char *)name_of(&field->type->fields[k], &within));
        }
    }
}

static PipelineState *read_pipeline(VulkanStates *states, const VulkanPipeline *pipeline)
{
    static const FieldId PARTS[] = {FIELD_pInputAssemblyState, FIELD_pTessellationState, FIELD_pViewportState,
                                    FIELD_pRasterizationState, FIELD_pMultisampleState,  FIELD_pDepthStencilState,
                                    FIELD_pColorBlendState};
    PipelineState *own = ARENA_NEW(&states->arena, PipelineState, 1);
    *own = (PipelineState){g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
    for (guint i = 0; i < pipeline->parts->len; i++) {
        const Value *info = pipeline->parts->pdata[i];
        for (size_t part = 0; part < COUNT_OF(PARTS); part++)
            name_members(&(ValueNamer){.states = states, .values = own->fixed}, "", value_member(info, PARTS[part]));
        const Value *dynamic = value_member(value_member(info, FIELD_pDynamicState), FIELD_pDynamicStates);
        for (uint32_t j = 0; j < value_length(dynamic); j++) {
            g_autoptr(GString) name = g_string_new("");
            print_plain(name, &dynamic->items[j]);
            g_hash_table_add(own->families, (char *)family_of(name->str));
        }
    }
    /* The driver ignores these, whether or not a command has set them. */
    g_autoptr(GHashTable) leaves = g_hash_table_new(NULL, NULL);
    find_dynamic_leaves(own->families, leaves);
    for (guint i = own->fixed->len; i-- > 0;)
        if (g_hash_table_contains(leaves, ((const NamedValue *)own->fixed->pdata[i])->leaf))
            g_ptr_array_remove_index(own->fixed, i);
    g_hash_table_insert(states->pipelines, (VulkanPipeline *)pipeline, own);
    return own;
}

static const Value *find_value(const GPtrArray *values, const char *key)
{
    for (guint i = 0; i < values->len; i++)
        if (((const NamedValue *)values->pdata[i])->key == key)
            return ((const NamedValue *)values->pdata[i])->value;
    return NULL;
}

static bool is_dynamic(const PipelineState *own, const char *family)
{
    return !own || g_hash_table_contains(own->families, family);
}

VulkanAssembly vulkan_state_add_draw(VulkanState *state, const VulkanPipeline *pipeline, GArray *items)
{
    const PipelineState *own = g_hash_table_lookup(state->shared->pipelines, pipeline);
    own = own || !pipeline ? own : read_pipeline(state->shared, pipeline);
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (guint i = 0; i < state->dynamic->len; i++)
        if (is_dynamic(own, ((const NamedValue *)state->dynamic->pdata[i])->family))
            replace(values, state->dynamic->pdata[i]);
    if (own)
        g_ptr_array_extend(values, own->fixed, NULL, NULL);
    for (guint i = 0; i < values->len; i++) {
        const NamedValue *named = values->pdata[i];
        if (!named->governor || value_bits(find_value(values, named->governor)))
            g_array_append_val(items, named->item);
    }
    const Value *topology = find_value(values, g_intern_static_string("topology"));
    return (VulkanAssembly){
        .topology = topology ? value_bits(topology) : UINT64_MAX,
        .restarts = value_bits(find_value(values, g_intern_static_string("primitiveRestartEnable"))),
        .has_dynamic_input = is_dynamic(own, g_intern_static_string("vertexinput")),
        .has_dynamic_strides = is_dynamic(own, g_intern_static_string("vertexinputbindingstride")),
    };
}

void vulkan_state_add_pass(const VulkanState *state, GArray *items)
{
    for (guint i = 0; i < state->pass->len; i++)
        g_array_append_val(items, ((const NamedValue *)state->pass->pdata[i])->item);
    if (state->subpass) {
        g_autofree char *number = g_strdup_printf("%u", state->subpass);
        draw_data_add_state(state->shared->data, items, "pass.subpass", number);
    }
}

static void finish_pipeline(void *element)
{
    PipelineState *own = element;
    g_ptr_array_unref(own->fixed);
    g_hash_table_unref(own->families);
}

void vulkan_states_init(VulkanStates *states, DrawData *data)
{
    *states = (VulkanStates){.data = data, .pipelines = g_hash_table_new_full(NULL, NULL, NULL, finish_pipeline)};
}

void vulkan_states_finish(VulkanStates *states)
{
    g_hash_table_unref(states->pipelines);
    arena_finish(&states->arena);
}

void vulkan_state_init(VulkanState *state, VulkanStates *shared)
{
    *state = (VulkanState){shared, g_ptr_array_new(), g_ptr_array_new(), 0};
}

void vulkan_state_finish(VulkanState *state)
{
    g_ptr_array_unref(state->dynamic);
    g_ptr_array_unref(state->pass);
}
