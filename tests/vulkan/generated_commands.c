/* Generated draws and dispatches. Their streams are written by the host, by a copy and by a shader; they select
 * pipelines and shader objects from sets, one of which the frame changes; and they hold the addresses of vertices,
 * indices, records and pushed blocks. Some are preprocessed in another submission, in a buffer that no project has. */
// expect: \.indirectAddress = address_of\(
// expect: vkUpdateIndirectExecutionSetShaderEXT
// reject: preprocess(Address|Size)|PREPROCESS_BUFFER|vkCmdPreprocess
#include "tests/vulkan/kit/shading.h"

#include <stddef.h>

#ifdef VK_EXT_device_generated_commands

#define TOKEN(name, at, ...)                                                                                           \
    {                                                                                                                  \
        VK_STRUCTURE_TYPE_INDIRECT_COMMANDS_LAYOUT_TOKEN_EXT, NULL, VK_INDIRECT_COMMANDS_TOKEN_TYPE_##name##_EXT,      \
            {__VA_ARGS__}, at                                                                                          \
    }
#define PIPELINES VK_INDIRECT_EXECUTION_SET_INFO_TYPE_PIPELINES_EXT
#define SHADERS VK_INDIRECT_EXECUTION_SET_INFO_TYPE_SHADER_OBJECTS_EXT
#define BINDABLE VK_SHADER_CREATE_INDIRECT_BINDABLE_BIT_EXT

enum {
    CLASSIC = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT,
    MESHES = VK_SHADER_STAGE_MESH_BIT_EXT | VK_SHADER_STAGE_FRAGMENT_BIT,
    COMPUTE = VK_SHADER_STAGE_COMPUTE_BIT,
    STREAM = VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
    GEOMETRY = STREAM | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT,
    DXGI_FORMAT_R16_UINT = 57,
    ROOM = 1 << 16,
    MOST_SEQUENCES = 4,
};
enum { BY_HOST, BY_COPY, BY_SHADER, WRITERS };
/* Offsets in a buffer of geometry, and in the host's stream. */
enum { TINT = 32, INDICES = 64, RECORD = 96, MESH_RECORD = 128, COUNT = 160, VERTICES = 256 };
enum { COUNTED = 512, MESH = 576, DISPATCHES = 640 };

/* As in sequences.comp. */
typedef struct Sequence {
    uint32_t pipeline, padding;
    VkDeviceAddress tint;
    VkBindVertexBufferIndirectCommandEXT vertices;
    VkBindIndexBufferIndirectCommandEXT indices;
    VkDrawIndexedIndirectCommand draw;
    uint32_t more_padding;
} Sequence;

typedef struct CountedSequence {
    uint32_t shaders[2];
    VkDeviceAddress tint;
    uint64_t index;
    VkDrawIndirectCountIndirectCommandEXT draws;
} CountedSequence;

typedef struct DispatchSequence {
    uint32_t pipeline, padding;
    VkDeviceAddress block;
    VkDispatchIndirectCommand groups;
    uint32_t more_padding;
} DispatchSequence;

static KitBuffer geometry[WRITERS], sources[WRITERS], streams[WRITERS], tint, stirred, stored;
static VkBuffer room;
static VkPipeline drawing[2], computing[2], swapping, showing;
static VkPipelineLayout two_sets;
static KitShaders classic, meshes;
static VkIndirectExecutionSetEXT drawing_set, computing_set, shader_set;
static VkIndirectCommandsLayoutEXT indexed_layout, counted_layout, mesh_layout, dispatch_layout;
static VkDeviceSize room_used;

static VkIndirectCommandsLayoutEXT make_layout(VkShaderStageFlags stages, uint32_t stride, uint32_t count,
                                               const VkIndirectCommandsLayoutTokenEXT *tokens)
{
    VkIndirectCommandsLayoutCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_INDIRECT_COMMANDS_LAYOUT_CREATE_INFO_EXT,
        .flags = stages == COMPUTE ? VK_INDIRECT_COMMANDS_LAYOUT_USAGE_EXPLICIT_PREPROCESS_BIT_EXT : 0,
        .shaderStages = stages,
        .indirectStride = stride,
        .pipelineLayout = kit.layout,
        .tokenCount = count,
        .pTokens = tokens};
    return kit_create((KitCreator)kit_command("vkCreateIndirectCommandsLayoutEXT"),
                      (KitDestroyer)kit_command("vkDestroyIndirectCommandsLayoutEXT"), &info);
}

static void make_layouts(void)
{
    const VkIndirectCommandsPushConstantTokenEXT address = {{VK_SHADER_STAGE_ALL, 0, 8}};
    const VkIndirectCommandsPushConstantTokenEXT index = {{VK_SHADER_STAGE_ALL, 8, 4}};
    const VkIndirectCommandsExecutionSetTokenEXT draws = {PIPELINES, CLASSIC}, objects = {SHADERS, CLASSIC},
                                                 dispatches = {PIPELINES, COMPUTE};
    const VkIndirectCommandsIndexBufferTokenEXT dxgi = {VK_INDIRECT_COMMANDS_INPUT_MODE_DXGI_INDEX_BUFFER_EXT};
    const VkIndirectCommandsVertexBufferTokenEXT first = {0};
    /* A token that takes no data may have anything there. */
    const void *garbage = (const void *)8;
    VkIndirectCommandsLayoutTokenEXT indexed[] = {
        TOKEN(EXECUTION_SET, 0, .pExecutionSet = &draws), TOKEN(PUSH_CONSTANT, offsetof(Sequence, tint), &address),
        TOKEN(VERTEX_BUFFER, offsetof(Sequence, vertices), .pVertexBuffer = &first),
        TOKEN(INDEX_BUFFER, offsetof(Sequence, indices), .pIndexBuffer = &dxgi),
        TOKEN(DRAW_INDEXED, offsetof(Sequence, draw), garbage)};
    VkIndirectCommandsLayoutTokenEXT counted[] = {TOKEN(EXECUTION_SET, 0, .pExecutionSet = &objects),
                                                  TOKEN(PUSH_CONSTANT, offsetof(CountedSequence, tint), &address),
                                                  TOKEN(SEQUENCE_INDEX, offsetof(CountedSequence, index), &index),
                                                  TOKEN(DRAW_COUNT, offsetof(CountedSequence, draws), NULL)};
    VkIndirectCommandsLayoutTokenEXT mesh = TOKEN(DRAW_MESH_TASKS_COUNT, 0, NULL);
    VkIndirectCommandsLayoutTokenEXT dispatch[] = {TOKEN(EXECUTION_SET, 0, .pExecutionSet = &dispatches),
                                                   TOKEN(PUSH_CONSTANT, offsetof(DispatchSequence, block), &address),
                                                   TOKEN(DISPATCH, offsetof(DispatchSequence, groups), NULL)};
    indexed_layout = make_layout(CLASSIC, sizeof(Sequence), KIT_COUNT(indexed), indexed);
    counted_layout = make_layout(CLASSIC, sizeof(CountedSequence), KIT_COUNT(counted), counted);
    mesh_layout = make_layout(MESHES, sizeof(VkDrawIndirectCountIndirectCommandEXT), 1, &mesh);
    dispatch_layout = make_layout(COMPUTE, sizeof(DispatchSequence), KIT_COUNT(dispatch), dispatch);
}

static VkIndirectExecutionSetEXT make_set(VkIndirectExecutionSetInfoTypeEXT type, VkIndirectExecutionSetInfoEXT info)
{
    return kit_create((KitCreator)kit_command("vkCreateIndirectExecutionSetEXT"),
                      (KitDestroyer)kit_command("vkDestroyIndirectExecutionSetEXT"),
                      &(VkIndirectExecutionSetCreateInfoEXT){VK_STRUCTURE_TYPE_INDIRECT_EXECUTION_SET_CREATE_INFO_EXT,
                                                             NULL, type, info});
}

static void put_second(VkIndirectExecutionSetEXT set, VkPipeline pipeline)
{
    VkWriteIndirectExecutionSetPipelineEXT write = {VK_STRUCTURE_TYPE_WRITE_INDIRECT_EXECUTION_SET_PIPELINE_EXT, NULL,
                                                    1, pipeline};
    KIT_LOAD(vkUpdateIndirectExecutionSetPipelineEXT)(kit.device, set, 1, &write);
}

static VkIndirectExecutionSetEXT make_pipeline_set(const VkPipeline *pipelines)
{
    VkIndirectExecutionSetPipelineInfoEXT info = {VK_STRUCTURE_TYPE_INDIRECT_EXECUTION_SET_PIPELINE_INFO_EXT, NULL,
                                                  pipelines[0], 4};
    VkIndirectExecutionSetEXT set = make_set(PIPELINES, (VkIndirectExecutionSetInfoEXT){&info});
    put_second(set, pipelines[1]);
    return set;
}

static void make_pipelines(void)
{
    VkPipelineCreateFlags2CreateInfoKHR bindable = {VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR, NULL,
                                                    VK_PIPELINE_CREATE_2_INDIRECT_BINDABLE_BIT_EXT};
    KitPipeline pipeline;
    for (int i = 0; i < 2; i++) {
        VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                            .pNext = &bindable,
                                            .stage =
                                                kit_stage(VK_SHADER_STAGE_COMPUTE_BIT, i ? "stir.comp" : "store.comp"),
                                            .layout = kit.layout};
        KIT_VK(vkCreateComputePipelines(kit.device, NULL, 1, &info, NULL, &computing[i]));
        kit_keep((KitDestroyer)vkDestroyPipeline, computing[i]);

        kit_rendering_pipeline_init(&pipeline, "points.vert", i ? "tinted.frag" : "pointed.frag");
        pipeline.dynamic_states[pipeline.dynamic.dynamicStateCount++] = VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE;
        VkPipelineCreateFlags2CreateInfoKHR chained = bindable;
        chained.pNext = pipeline.info.pNext;
        pipeline.info.pNext = &chained;
        drawing[i] = kit_pipeline_create(&pipeline);
    }
    drawing_set = make_pipeline_set(drawing);
    computing_set = make_pipeline_set(computing);
    kit_rendering_pipeline_init(&pipeline, "cover.vert", "words.frag");
    showing = kit_pipeline_create(&pipeline);
    two_sets = KIT_CREATE(PipelineLayout, .setLayoutCount = 2,
                          .pSetLayouts = (VkDescriptorSetLayout[]){kit.set_layout, kit.set_layout});
    swapping = kit_compute_pipeline("sequences.comp", two_sets);
}

static void make_shaders(void)
{
    classic = (KitShaders){kit_shader("points.vert", BINDABLE), .fragment = kit_shader("tinted.frag", BINDABLE),
                           .has_points = true};
    meshes = (KitShaders){.mesh = kit_shader("steps.mesh", VK_SHADER_CREATE_NO_TASK_SHADER_BIT_EXT),
                          .fragment = classic.fragment};
    VkIndirectExecutionSetShaderLayoutInfoEXT sets = {VK_STRUCTURE_TYPE_INDIRECT_EXECUTION_SET_SHADER_LAYOUT_INFO_EXT,
                                                      NULL, 1, &kit.set_layout};
    VkIndirectExecutionSetShaderInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_INDIRECT_EXECUTION_SET_SHADER_INFO_EXT,
        .shaderCount = 2,
        .pInitialShaders = (VkShaderEXT[]){classic.vertex, classic.fragment},
        .pSetLayoutInfos = (VkIndirectExecutionSetShaderLayoutInfoEXT[]){sets, sets},
        .maxShaderCount = 4,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, 4 * sizeof(float)}};
    shader_set = make_set(SHADERS, (VkIndirectExecutionSetInfoEXT){.pShaderInfo = &info});
    VkWriteIndirectExecutionSetShaderEXT writes[] = {
        {VK_STRUCTURE_TYPE_WRITE_INDIRECT_EXECUTION_SET_SHADER_EXT, NULL, 2, kit_shader("pointed.frag", BINDABLE)},
        {VK_STRUCTURE_TYPE_WRITE_INDIRECT_EXECUTION_SET_SHADER_EXT, NULL, 3, kit_shader("colour.frag", BINDABLE)}};
    KIT_LOAD(vkUpdateIndirectExecutionSetShaderEXT)(kit.device, shader_set, 2, writes);
    kit_destroy(writes[1].shader);
}

static void make_room(void)
{
    VkBufferUsageFlags2CreateInfoKHR usage = {VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO_KHR, NULL,
                                              VK_BUFFER_USAGE_2_PREPROCESS_BUFFER_BIT_EXT | STREAM};
    VkMemoryAllocateFlagsInfo addressed = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                           .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    room = KIT_CREATE(Buffer, .pNext = &usage, .size = ROOM);
    KIT_VK(vkBindBufferMemory(kit.device, room, kit_allocate_in(KIT_VIDEO, ROOM, &addressed), 0));
}

#define PUT(buffer, offset, ...) memcpy((char *)(buffer).words + (offset), &(__VA_ARGS__), sizeof(__VA_ARGS__))

/* Where the device writes the stream, its addresses reach to the end of the geometry, which then has no secret. */
static void write_sequences(int writer)
{
    KitBuffer it = geometry[writer] =
        writer == BY_HOST ? kit_secret_buffer(KIT_UNCACHED, GEOMETRY) : kit_buffer(KIT_BYTES, GEOMETRY, writer);
    sources[writer] = writer == BY_SHADER ? kit_buffer_in(KIT_UNCACHED, 2 * sizeof(Sequence), 0, 0)
                                          : kit_secret_buffer(KIT_UNCACHED, STREAM | VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    streams[writer] = writer == BY_HOST ? sources[writer] : kit_buffer_in(KIT_VIDEO, KIT_BYTES, STREAM, 0);
    PUT(it, TINT, (float[]){0.25f * (float)(writer + 1), 1, 0.5f, 1});
    PUT(it, INDICES, (uint16_t[]){1, 2, 3, 4, 3, 2});
    PUT(it, RECORD, (VkDrawIndirectCommand){3, 1, 1, 0});
    PUT(it, MESH_RECORD, (VkDrawMeshTasksIndirectCommandEXT){3, 1, 1});
    PUT(it, COUNT, (uint32_t){2});
    PUT(it, VERTICES + 8, (float[]){-1, -1, 0.75f, -1, -1, 0.75f, 1, 1});
    VkDeviceAddress base = kit_address(it.buffer, 0);
    for (uint32_t i = 0; i < 2; i++)
        PUT(sources[writer], i * sizeof(Sequence),
            (Sequence){.pipeline = i,
                       .tint = base + TINT,
                       .vertices = {base + VERTICES, 256, 8},
                       .indices = {base + INDICES, 32, (VkIndexType)DXGI_FORMAT_R16_UINT},
                       .draw = {3, 1, 3 * i, 0, 0}});
}

static void setup(void)
{
    tint = kit_secret_buffer(KIT_MAPPED_VIDEO, 0);
    stirred = kit_buffer(KIT_BYTES, 0, 1);
    stored = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, 2);
    for (int writer = 0; writer < WRITERS; writer++)
        write_sequences(writer);
    VkDeviceAddress base = kit_address(geometry[BY_HOST].buffer, 0);
    PUT(streams[BY_HOST], COUNTED, (CountedSequence){{0, 2}, base + TINT, 0, {base + RECORD, 16, 1}});
    PUT(streams[BY_HOST], MESH, (VkDrawIndirectCountIndirectCommandEXT){base + MESH_RECORD, 12, 1});
    PUT(streams[BY_HOST], DISPATCHES,
        (DispatchSequence){.pipeline = 1, .block = kit_address(stored.buffer, 256), .groups = {1, 1, 1}});
    make_room();
    make_layouts();
    make_pipelines();
    make_shaders();
}

static VkGeneratedCommandsInfoEXT describe(VkGeneratedCommandsInfoEXT info)
{
    info.sType = VK_STRUCTURE_TYPE_GENERATED_COMMANDS_INFO_EXT;
    info.indirectAddressSize = MOST_SEQUENCES * sizeof(Sequence);
    info.maxSequenceCount += !info.maxSequenceCount;
    info.maxDrawCount = 1;
    VkGeneratedCommandsMemoryRequirementsInfoEXT question = {
        .sType = VK_STRUCTURE_TYPE_GENERATED_COMMANDS_MEMORY_REQUIREMENTS_INFO_EXT,
        .pNext = info.pNext,
        .indirectExecutionSet = info.indirectExecutionSet,
        .indirectCommandsLayout = info.indirectCommandsLayout,
        .maxSequenceCount = info.maxSequenceCount,
        .maxDrawCount = info.maxDrawCount};
    VkMemoryRequirements2 needs = {.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    KIT_LOAD(vkGetGeneratedCommandsMemoryRequirementsEXT)(kit.device, &question, &needs);
    info.preprocessAddress = kit_address(room, room_used);
    info.preprocessSize = needs.memoryRequirements.size;
    room_used += (info.preprocessSize + 1023) / 1024 * 1024;
    KIT_CHECK(room_used <= ROOM);
    return info;
}

static void bind_computing(VkCommandBuffer commands)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, computing[0]);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kit.layout, 0, 1, &stirred.set, 0, NULL);
}

/* The command buffer that gives the state is never submitted. */
static void dispatch_second(void)
{
    VkGeneratedCommandsInfoEXT info =
        describe((VkGeneratedCommandsInfoEXT){.shaderStages = COMPUTE,
                                              .indirectExecutionSet = computing_set,
                                              .indirectCommandsLayout = dispatch_layout,
                                              .indirectAddress = kit_address(streams[BY_HOST].buffer, DISPATCHES)});
    VkCommandBuffer state = kit_start(), commands = kit_start();
    bind_computing(state);
    KIT_LOAD(vkCmdPreprocessGeneratedCommandsEXT)(commands, &info, state);
    kit_run(commands);
    vkFreeCommandBuffers(kit.device, kit.pool, 1, &state);

    commands = kit_start();
    VkBufferMemoryBarrier written = {.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_COMMAND_PREPROCESS_WRITE_BIT_EXT,
                                     .dstAccessMask = VK_ACCESS_INDIRECT_COMMAND_READ_BIT,
                                     .buffer = room,
                                     .size = VK_WHOLE_SIZE};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMMAND_PREPROCESS_BIT_EXT, VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT, 0,
                         0, NULL, 1, &written, 0, NULL);
    bind_computing(commands);
    KIT_LOAD(vkCmdExecuteGeneratedCommandsEXT)(commands, true, &info);
    kit_barrier(commands);
    kit_run(commands);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    room_used = 0;
    PUT(tint, 0, (float[]){1, 0.125f * (float)frame, 0.25f, 1});
    dispatch_second();
    put_second(computing_set, computing[(frame + 1) % 2]);
    dispatch_second();

    vkCmdCopyBuffer(commands, sources[BY_COPY].buffer, streams[BY_COPY].buffer, 1,
                    &(VkBufferCopy){.size = 2 * sizeof(Sequence)});
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, swapping);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, two_sets, 0, 2,
                            (VkDescriptorSet[]){sources[BY_SHADER].set, streams[BY_SHADER].set}, 0, NULL);
    vkCmdDispatch(commands, 2, 1, 1);
    kit_barrier(commands);
}

static void execute(VkCommandBuffer commands, VkGeneratedCommandsInfoEXT info)
{
    info = describe(info);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, kit.layout, 0, 1, &tint.set, 0, NULL);
    KIT_LOAD(vkCmdExecuteGeneratedCommandsEXT)(commands, false, &info);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    for (int writer = 0; writer < WRITERS; writer++) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, drawing[0]);
        kit_tile(commands, writer);
        kit_push(commands, 0, 0, 0, 0);
        execute(commands,
                (VkGeneratedCommandsInfoEXT){.shaderStages = CLASSIC,
                                             .indirectExecutionSet = drawing_set,
                                             .indirectCommandsLayout = indexed_layout,
                                             .indirectAddress = kit_address(streams[writer].buffer, 0),
                                             .maxSequenceCount = MOST_SEQUENCES,
                                             .sequenceCountAddress = kit_address(geometry[writer].buffer, COUNT)});
    }
    kit_bind_shaders(commands, 3, classic);
    vkCmdBindVertexBuffers(commands, 0, 1, &geometry[BY_HOST].buffer, &(VkDeviceSize){VERTICES});
    execute(commands, (VkGeneratedCommandsInfoEXT){.shaderStages = CLASSIC,
                                                   .indirectExecutionSet = shader_set,
                                                   .indirectCommandsLayout = counted_layout,
                                                   .indirectAddress = kit_address(streams[BY_HOST].buffer, COUNTED)});
    kit_bind_shaders(commands, 4, meshes);
    VkGeneratedCommandsShaderInfoEXT bound = {VK_STRUCTURE_TYPE_GENERATED_COMMANDS_SHADER_INFO_EXT, NULL, 2,
                                              (VkShaderEXT[]){meshes.mesh, meshes.fragment}};
    execute(commands, (VkGeneratedCommandsInfoEXT){.pNext = &bound,
                                                   .shaderStages = MESHES,
                                                   .indirectCommandsLayout = mesh_layout,
                                                   .indirectAddress = kit_address(streams[BY_HOST].buffer, MESH)});
    kit_show(commands, 5, showing, stirred.set);
    kit_show(commands, 6, showing, stored.set);
}

static VkPhysicalDeviceMaintenance5FeaturesKHR maintenance = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_5_FEATURES_KHR};
static VkPhysicalDeviceDeviceGeneratedCommandsFeaturesEXT generated = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEVICE_GENERATED_COMMANDS_FEATURES_EXT, .pNext = &maintenance};

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_EXT_shader_object", "VK_EXT_mesh_shader", "VK_KHR_maintenance5",
                                       "VK_EXT_device_generated_commands"),
                .features = kit_shading_features(&generated), .setup = setup, .prepare = prepare, .draw = draw,
                .frame = kit_rendering_frame)

#else

int main(void)
{
    kit_skip("the headers lack VK_EXT_device_generated_commands");
}

#endif
