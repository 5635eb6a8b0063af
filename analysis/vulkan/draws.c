#include "analysis/vulkan/draws.h"

#include "analysis/reader/arguments.h"
#include "analysis/vulkan/shader_data.h"
#include "analysis/vulkan/vertices.h"

/* An action, from its recording on. */
typedef struct Action {
    GPtrArray *parts;   /* arrays of DrawItem */
    GPtrArray *shaders; /* VulkanShader */
    GArray *blocks;     /* BoundBlock, from its submission on */
    const BindPointState *bound;
    VertexFetch fetch; /* with no draw if it reads no vertices */
    /* Draws that follow each other with no barrier cannot see each other's writes. They have one number here, and
     * buffers are read for all of them at the first. */
    uint32_t run;
} Action;

typedef struct Recording {
    VulkanState state;
    VertexBindings vertices;
    PushConstants constants;
    GPtrArray *waiting; /* Action: for the submission */
    uint32_t run;       /* 0 unless the next draw would follow another */
    bool unsure;        /* some call that sets state may not have been made, or has unknown arguments */
} Recording;

typedef struct DrawFinder {
    DrawData *data;
    VulkanTracker tracker;
    VulkanPipelines pipelines;
    VulkanStates states;
    ShaderData shader_data;
    GHashTable *actions;    /* by statement: those of the events that are asked about */
    GHashTable *recordings; /* by command buffer */
    uint32_t runs;
    bool unsure_of_sets;
} DrawFinder;

static void free_action(void *element)
{
    Action *action = element;
    g_ptr_array_unref(action->parts);
    g_ptr_array_unref(action->shaders);
    g_array_unref(action->blocks);
    g_free(action);
}

static GPtrArray *new_parts(void)
{
    GPtrArray *parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_ptr_array_add(parts, g_array_new(false, false, sizeof(DrawItem)));
    return parts;
}

static void free_recording(void *element)
{
    Recording *recording = element;
    vulkan_state_finish(&recording->state);
    push_constants_finish(&recording->constants);
    g_ptr_array_unref(recording->waiting);
    g_free(recording);
}

static Recording *recording_of(DrawFinder *finder, const Object *commands)
{
    Recording *recording = g_hash_table_lookup(finder->recordings, commands);
    if (!recording) {
        recording = g_new0(Recording, 1);
        recording->waiting = g_ptr_array_new();
        vulkan_state_init(&recording->state, &finder->states);
        g_hash_table_insert(finder->recordings, (Object *)commands, recording);
    }
    return recording;
}

/* The newer forms of copies have their arguments in a structure. */
static Value *copy_argument(const Call *call, FieldId name)
{
    return call_arg(call, name) ? call_arg(call, name)
                                : value_member(&call->args[call->command->parameter_count - 1], name);
}

static void add_source(DrawFinder *finder, const Call *call, GArray *items)
{
    const Object *source =
        value_object(copy_argument(call, copy_argument(call, FIELD_srcImage) ? FIELD_srcImage : FIELD_srcBuffer));
    const Value *image = vulkan_tracker_info(&finder->tracker, source);
    Value *regions = copy_argument(call, FIELD_pRegions);
    for (uint32_t i = 0; source && i < arguments_count(regions); i++) {
        const Value *region = arguments_element(regions, i);
        const Value *part = value_member(region, value_member(region, FIELD_srcSubresource) ? FIELD_srcSubresource
                                                                                            : FIELD_imageSubresource);
        DrawTexture texture = {source->c_name, "source", "", .levels = 1, .layers = 1};
        if (value_member(image, FIELD_extent)) {
            texture.level = arguments_member(part, FIELD_mipLevel);
            texture.layer = arguments_member(part, FIELD_baseArrayLayer);
            texture.layers = MIN(arguments_member(part, FIELD_layerCount),
                                 arguments_member(image, FIELD_arrayLayers) - texture.layer);
            if (arguments_member(image, FIELD_imageType) == VK_IMAGE_TYPE_3D)
                texture.layers =
                    MAX(arguments_member(value_member(image, FIELD_extent), FIELD_depth) >> MIN(texture.level, 63), 1);
        }
        draw_data_add_texture(finder->data, items, &texture);
    }
}

/* Returns the pipeline; null with shader objects, and if it is not known. */
static const VulkanPipeline *find_shaders(DrawFinder *finder, Action *action, GArray *items)
{
    const BindPointState *bound = action->bound;
    for (unsigned stage = 0; bound->has_shaders && stage < SHADER_STAGE_COUNT; stage++) {
        const VulkanPipeline *object =
            vulkan_pipelines_get(&finder->pipelines, vulkan_tracker_made_by(bound->shaders[stage]));
        if (!object)
            continue;
        g_ptr_array_extend(action->shaders, object->shaders, NULL, NULL);
        g_autofree char *key = g_strconcat(vulkan_pipelines_stage_name(1U << stage), " shader", NULL);
        draw_data_add_state(finder->data, items, key, object->object->c_name);
    }
    const VulkanPipeline *pipeline = vulkan_pipelines_get(&finder->pipelines, vulkan_tracker_made_by(bound->pipeline));
    if (pipeline) {
        g_ptr_array_extend(action->shaders, pipeline->shaders, NULL, NULL);
        draw_data_add_state(finder->data, items, "pipeline", pipeline->object->c_name);
    }
    return pipeline;
}

static void record_shader(DrawFinder *finder, const Recording *recording, Action *action, VulkanShader *shader)
{
    const char *stage = vulkan_pipelines_stage_name(shader->stage);
    const ShaderInterface *interface = vulkan_pipelines_interface(&finder->pipelines, shader);
    GArray *items = action->parts->pdata[0];
    draw_data_add_shader(finder->data, items, stage,
                         shader->code && shader->code->kind == VALUE_DATA ? shader->code->asset : NULL);
    if (!interface->is_known)
        draw_data_add_missing(finder->data, items, "what the %s shader reads: SPIRV-Cross cannot read its code", stage);
    for (guint i = 0; recording && i < interface->resources->len; i++) {
        const ShaderResource *resource = &g_array_index(interface->resources, ShaderResource, i);
        if (resource->block && resource->block->kind == BLOCK_PUSH)
            shader_data_add_pushed(&finder->shader_data, &recording->constants, shader->stage, resource, action->parts);
    }
}

static void record_draw(DrawFinder *finder, Recording *recording, Action *action, const VulkanPipeline *pipeline,
                        const Call *draw)
{
    GArray *items = action->parts->pdata[0];
    action->fetch.assembly = vulkan_state_add_draw(&recording->state, pipeline, items);
    for (guint i = 0; draw && i < action->shaders->len; i++) {
        const VulkanShader *shader = action->shaders->pdata[i];
        action->fetch.later_stages |= !(shader->stage & (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT));
        if (shader->stage != VK_SHADER_STAGE_VERTEX_BIT || !shader->interface->is_known)
            continue;
        action->fetch.draw = draw;
        vulkan_vertices_prepare(&action->fetch, &recording->vertices, pipeline, shader->interface->inputs, finder->data,
                                items);
    }
}

static void record_shading(DrawFinder *finder, Recording *recording, Action *action, const Statement *statement)
{
    GArray *items = action->parts->pdata[0];
    action->bound = finder->tracker.last.bound;
    const VulkanPipeline *pipeline = find_shaders(finder, action, items);
    bool is_generated = vulkan_rules_of(statement->call->command)->step == VULKAN_STEP_EXECUTE_GENERATED;
    const Object *choices = vulkan_tracker_execution_set(statement->call);
    if (choices) {
        draw_data_add_state(finder->data, items, "execution set", choices->c_name);
        g_ptr_array_set_size(action->shaders, 0);
    }
    if (!action->shaders->len) {
        draw_data_add_missing(finder->data, items, "the shaders and what they read: %s",
                              choices ? "the generated commands choose among the execution set's" : "none are bound");
        return;
    }
    if (is_generated)
        draw_data_add_missing(finder->data, items,
                              "the push constants and vertices: generated commands may set their own");
    else if (statement->unread)
        draw_data_add_missing(finder->data, items, "the vertices: the call's arguments cannot be known by reading");
    for (guint i = 0; i < action->shaders->len; i++)
        record_shader(finder, is_generated ? NULL : recording, action, action->shaders->pdata[i]);
    if (finder->tracker.last.runs->value == VK_PIPELINE_BIND_POINT_GRAPHICS)
        record_draw(finder, recording, action, pipeline, is_generated || statement->unread ? NULL : statement->call);
    g_ptr_array_add(recording->waiting, action);
}

static void record_action(DrawFinder *finder, Recording *recording, Action *action, const Statement *statement)
{
    GArray *items = action->parts->pdata[0];
    action->run = recording->run;
    if (!finder->tracker.last.runs)
        add_source(finder, statement->call, items);
    else if (!recording->unsure)
        record_shading(finder, recording, action, statement);
    else
        draw_data_add_missing(finder->data, items,
                              "the shaders, state and all that they read: code added by hand sets "
                              "some in a way that cannot be followed by reading");
    vulkan_state_add_pass(&recording->state, items);
}

static void add_descriptors(DrawFinder *finder, Action *action)
{
    for (guint i = 0; i < action->shaders->len; i++) {
        const GArray *resources = ((const VulkanShader *)action->shaders->pdata[i])->interface->resources;
        for (guint j = 0; j < resources->len; j++) {
            const ShaderResource *resource = &g_array_index(resources, ShaderResource, j);
            if (resource->block && resource->block->kind == BLOCK_PUSH)
                continue;
            if (finder->unsure_of_sets)
                draw_data_add_missing(finder->data, action->parts->pdata[0],
                                      "%s: code added by hand writes descriptors "
                                      "in a way that cannot be followed by reading",
                                      resource->name);
            else
                shader_data_add_descriptors(&finder->shader_data, action->bound, resource, action->parts,
                                            action->blocks);
        }
    }
}

/* A descriptor may be written after its set is bound, so the sets are read only now. */
static void submit(DrawFinder *finder, Recording *recording)
{
    shader_data_forget_sets(&finder->shader_data);
    for (guint i = 0; i < recording->waiting->len; i++)
        add_descriptors(finder, recording->waiting->pdata[i]);
    g_ptr_array_set_size(recording->waiting, 0);
}

static void record(DrawFinder *finder, const Statement *statement)
{
    const Call *call = statement->call;
    const VulkanTrackedCall *tracked = &finder->tracker.last;
    Recording *recording = recording_of(finder, tracked->commands);
    recording->unsure |= tracked->setting && (statement->conditional || statement->unread);
    if (tracked->runs && tracked->runs->value == VK_PIPELINE_BIND_POINT_GRAPHICS && !statement->conditional)
        recording->run = recording->run ? recording->run : ++finder->runs;
    else if (!tracked->setting)
        recording->run = 0;
    vulkan_state_follow(&recording->state, call);
    vulkan_vertices_follow(&recording->vertices, call);
    if (vulkan_rules_of(call->command)->step == VULKAN_STEP_PUSH_CONSTANTS)
        push_constants_follow(&recording->constants, finder->data->source, call);
    else if (tracked->setting && copy_argument(call, FIELD_pValues))
        recording->constants.hidden = true;
    Action *action = g_hash_table_lookup(finder->actions, statement);
    if (action)
        record_action(finder, recording, action, statement);
}

static void follow(DrawFinder *finder, const Statement *statement)
{
    vulkan_tracker_follow(&finder->tracker, statement);
    Call *call = statement->call;
    if (!call)
        return;
    VulkanStep step = vulkan_rules_of(call->command)->step;
    if (step == VULKAN_STEP_CREATE_PIPELINE || step == VULKAN_STEP_TAKE_SHADER) {
        vulkan_pipelines_get(&finder->pipelines, call);
    } else if (step == VULKAN_STEP_UPDATE_SETS) {
        finder->unsure_of_sets |= statement->conditional || statement->unread;
    } else if (step == VULKAN_STEP_BEGIN_RECORDING) {
        submit(finder, recording_of(finder, finder->tracker.last.commands));
        g_hash_table_remove(finder->recordings, finder->tracker.last.commands);
    } else if (step == VULKAN_STEP_SUBMIT) {
        g_autoptr(GPtrArray) submitted = g_ptr_array_new();
        arguments_find_objects(call, VULKAN_CLASS(VkCommandBuffer), submitted);
        for (guint i = 0; i < submitted->len; i++)
            submit(finder, recording_of(finder, submitted->pdata[i]));
    } else if (call->command->traits & TRAIT_in_command_buffer) {
        record(finder, statement);
    }
}

/* Where the replay's events are not those that were read, each was matched with a statement by its place alone. */
static bool has_one_reading(const DrawData *data, uint32_t event)
{
    const Statement *own = data->statements[event - 1];
    for (guint i = 0; own && own->event != event && i < data->source->parts[PART_FRAME]->len; i++) {
        const Statement *other = source_statement(data->source, PART_FRAME, i);
        if (other != own && other->acts && other->place.line == own->place.line &&
            g_str_equal(other->place.file, own->place.file))
            return false;
    }
    return own;
}

static void follow_frame(DrawFinder *finder)
{
    const DrawData *data = finder->data;
    for (uint32_t event = 1; event <= data->event_count; event++) {
        if (!draw_data_wants(data, event) || !has_one_reading(data, event))
            continue;
        Action *action = g_new(Action, 1);
        *action = (Action){.parts = new_parts(),
                           .shaders = g_ptr_array_new(),
                           .blocks = g_array_new(false, false, sizeof(BoundBlock))};
        g_hash_table_insert(finder->actions, (Statement *)data->statements[event - 1], action);
    }
    for (Part part = PART_SETUP; part <= PART_FRAME; part++)
        for (guint i = 0; i < data->source->parts[part]->len; i++)
            follow(finder, source_statement(data->source, part, i));
    GHashTableIter walk;
    g_hash_table_iter_init(&walk, finder->recordings);
    for (void *recording; g_hash_table_iter_next(&walk, NULL, &recording);)
        submit(finder, recording);
}

/* `firsts` has the first event of each run. False while the answer needs more reads. */
static bool answer(DrawFinder *finder, uint32_t event, BufferReads *reads, uint32_t *firsts)
{
    const Action *action = g_hash_table_lookup(finder->actions, finder->data->statements[event - 1]);
    g_autoptr(GPtrArray) parts = new_parts();
    g_autoptr(GArray) items = g_array_new(false, false, sizeof(DrawItem));
    if (!action) {
        draw_data_add_missing(
            finder->data, items,
            "everything: code added by hand makes this event in a way that cannot be followed by reading");
        draw_data_set_event(finder->data, event, items);
        return true;
    }
    uint32_t first = action->run && firsts[action->run] ? firsts[action->run] : event;
    firsts[action->run] = first;
    bool is_whole = !action->fetch.draw || vulkan_vertices_read(&action->fetch, reads, first, finder->data, items);
    for (guint i = 0; i < action->parts->len; i++)
        g_ptr_array_add(parts, g_array_ref(action->parts->pdata[i]));
    for (guint i = 0; i < action->blocks->len; i++) {
        const BoundBlock *block = &g_array_index(action->blocks, BoundBlock, i);
        is_whole &= shader_data_add_block(&finder->shader_data, block, reads,
                                          block->resource->is_written ? event : first, parts);
    }
    for (guint i = 0; is_whole && i < parts->len; i++)
        g_array_append_vals(items, ((GArray *)parts->pdata[i])->data, ((GArray *)parts->pdata[i])->len);
    if (is_whole)
        draw_data_set_event(finder->data, event, items);
    return is_whole;
}

static bool answer_all(DrawFinder *finder, GError **error)
{
    DrawData *data = finder->data;
    g_autofree bool *answered = g_new0(bool, data->event_count + 1);
    g_autofree uint32_t *firsts = g_new0(uint32_t, finder->runs + 1);
    BufferReads reads;
    buffer_reads_init(&reads);
    bool succeeds = true;
    for (bool waits = true; waits && succeeds;) {
        for (uint32_t event = 1; event <= data->event_count; event++)
            answered[event] = answered[event] || !draw_data_wants(data, event) || answer(finder, event, &reads, firsts);
        waits = reads.waiting->len;
        succeeds = !waits || buffer_reads_run(&reads, data->replay, error);
    }
    buffer_reads_finish(&reads);
    return succeeds;
}

bool vulkan_draws_describe(DrawData *data, GError **error)
{
    DrawFinder finder = {.data = data,
                         .actions = g_hash_table_new_full(NULL, NULL, NULL, free_action),
                         .recordings = g_hash_table_new_full(NULL, NULL, NULL, free_recording)};
    vulkan_tracker_init(&finder.tracker, data->source, NULL);
    vulkan_pipelines_init(&finder.pipelines, &finder.tracker);
    vulkan_states_init(&finder.states, data);
    shader_data_init(&finder.shader_data, data, &finder.tracker);
    follow_frame(&finder);
    bool succeeds = answer_all(&finder, error);
    g_hash_table_unref(finder.recordings);
    g_hash_table_unref(finder.actions);
    shader_data_finish(&finder.shader_data);
    vulkan_states_finish(&finder.states);
    vulkan_pipelines_finish(&finder.pipelines);
    vulkan_tracker_finish(&finder.tracker);
    return succeeds;
}
