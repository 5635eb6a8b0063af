/* Every way of filling and binding a descriptor buffer. The host writes descriptors straight to it; or with "video", to
 * a buffer that each submission first copies from. Within a submission, descriptors are replaced by a copy, by an
 * update, and with "shader" by a compute shader. With "waiting", the host writes one for work that it has submitted. */
// variants: mapped+waiting video+shader
// expect: place_descriptor_set
// expect: duplicate_descriptor_set
// expect: vkCmdBindDescriptorBuffersEXT\(cmd_[0-9]+, descriptor_buffer_count
// expect: vkCmdBindDescriptorBufferEmbeddedSamplersEXT
// expect: repeat_descriptor
// reject: allocate_descriptor_set|vkGetDescriptorEXT|buf_unused
#include "tests/vulkan/kit/structures.h"

#define GRAPHICS VK_PIPELINE_BIND_POINT_GRAPHICS
#define COMPUTE VK_PIPELINE_BIND_POINT_COMPUTE
#define TYPE(name) VK_DESCRIPTOR_TYPE_##name
#define ADDRESSED VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT
#define COPIED (VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT)
#define LAYOUT(flags, next, ...)                                                                                       \
    make_layout(flags, next, KIT_COUNT(((Binding[]){__VA_ARGS__})), (Binding[]){__VA_ARGS__})
#define BINDING(number, type, count)                                                                                   \
    {                                                                                                                  \
        number, TYPE(type), count, VK_SHADER_STAGE_ALL, NULL                                                           \
    }

enum { TABLE_SIZE = 1 << 20, LONGEST = 256, TEXTURES = 4096, NULLS = 500, MUTABLES = 300, SOURCES = 5, TARGETS = 7 };

typedef VkDescriptorSetLayoutBinding Binding;

typedef struct Set {
    VkDescriptorSetLayout layout;
    VkDeviceSize offset;
} Set;

typedef struct Program {
    VkPipelineLayout layout;
    VkPipeline pipeline;
} Program;

static VkPhysicalDeviceRayQueryFeaturesKHR queries = {.sType =
                                                          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR};
static VkPhysicalDeviceRobustness2FeaturesEXT robustness = {
    .pNext = &queries, .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT};
static VkPhysicalDeviceMutableDescriptorTypeFeaturesEXT mutability = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MUTABLE_DESCRIPTOR_TYPE_FEATURES_EXT, .pNext = &robustness};
static VkPhysicalDeviceDescriptorBufferFeaturesEXT features = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_FEATURES_EXT, .pNext = &mutability};
static VkPhysicalDeviceDescriptorBufferPropertiesEXT sizes = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_PROPERTIES_EXT};

static VkBufferUsageFlags table_usage;
static KitBuffer table, staged, spare, sources[SOURCES], targets[TARGETS];
static uint8_t *written; /* what the host writes descriptors to */
static VkDeviceSize table_used;
static KitImage textures[3], stored;
static VkImageView fresh_view;
static VkSemaphore gate;
static Set scene, kinds, both, textures_heap, separate, mutable_heap, small, of_spare, of_table, of_targets[TARGETS],
    of_shown[TARGETS];
static Program show_scene, show_kinds, show_image, show_words, show_heap, show_embedded, gather, gather_heap,
    gather_pushed;

static VkDescriptorSetLayout make_layout(VkDescriptorSetLayoutCreateFlags flags, const void *next, uint32_t count,
                                         const Binding *bindings)
{
    return KIT_CREATE(DescriptorSetLayout, .pNext = next, .bindingCount = count, .pBindings = bindings,
                      .flags = flags | VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT);
}

static Set place(VkDescriptorSetLayout layout)
{
    VkDeviceSize size, alignment = sizes.descriptorBufferOffsetAlignment;
    KIT_LOAD(vkGetDescriptorSetLayoutSizeEXT)(kit.device, layout, &size);
    Set set = {layout, table_used};
    table_used += (size + alignment - 1) / alignment * alignment;
    KIT_CHECK(table_used <= TABLE_SIZE);
    return set;
}

static VkDeviceSize offset_of(Set set, uint32_t binding)
{
    VkDeviceSize offset;
    KIT_LOAD(vkGetDescriptorSetLayoutBindingOffsetEXT)(kit.device, set.layout, binding, &offset);
    return set.offset + offset;
}

static void get(VkDescriptorType type, VkDescriptorDataEXT data, size_t size, void *bytes)
{
    VkDescriptorGetInfoEXT info = {VK_STRUCTURE_TYPE_DESCRIPTOR_GET_INFO_EXT, NULL, type, data};
    KIT_LOAD(vkGetDescriptorEXT)(kit.device, &info, size, bytes);
}

static void get_range(VkDescriptorType type, size_t size, KitBuffer buffer, VkDeviceSize offset, VkDeviceSize range,
                      void *bytes)
{
    VkDescriptorAddressInfoEXT info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_ADDRESS_INFO_EXT, NULL, kit_address(buffer.buffer, offset), range,
        type == TYPE(UNIFORM_TEXEL_BUFFER) ? VK_FORMAT_R8G8B8A8_UNORM : VK_FORMAT_UNDEFINED};
    get(type, (VkDescriptorDataEXT){.pUniformBuffer = &info}, size, bytes);
}

static void get_words(KitBuffer buffer, void *bytes)
{
    get_range(TYPE(STORAGE_BUFFER), sizes.robustStorageBufferDescriptorSize, buffer, 0, KIT_BYTES, bytes);
}

static void get_image(VkDescriptorType type, size_t size, VkImageView view, VkImageLayout layout, void *bytes)
{
    get(type, (VkDescriptorDataEXT){.pSampledImage = &(VkDescriptorImageInfo){kit.sampler, view, layout}}, size, bytes);
}

/* To binding 0, which has `count` elements. */
static void write_combined(Set set, uint32_t element, uint32_t count, VkImageView view)
{
    uint8_t bytes[LONGEST], *first = written + offset_of(set, 0);
    size_t size = sizes.combinedImageSamplerDescriptorSize;
    size_t image = sizes.combinedImageSamplerDescriptorSingleArray ? size : sizes.sampledImageDescriptorSize;
    get_image(TYPE(COMBINED_IMAGE_SAMPLER), size, view, KIT_READ, bytes);
    memcpy(first + element * image, bytes, image);
    memcpy(first + count * image + element * (size - image), bytes + image, size - image);
}

static Program make_program(const char *shader, VkDescriptorSetLayout first, VkDescriptorSetLayout second)
{
    VkDescriptorSetLayout layouts[] = {first, second};
    VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0, 4 * sizeof(float)};
    Program made = {.layout = KIT_CREATE(PipelineLayout, .setLayoutCount = second ? 2 : 1, .pSetLayouts = layouts,
                                         .pushConstantRangeCount = 1, .pPushConstantRanges = &range)};
    if (strstr(shader, ".frag")) {
        KitPipeline pipeline;
        kit_pipeline_init(&pipeline, "cover.vert", shader);
        pipeline.info.layout = made.layout;
        pipeline.info.flags = VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT;
        made.pipeline = kit_pipeline_create(&pipeline);
        return made;
    }
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .flags = VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT,
                                        .stage = kit_stage(VK_SHADER_STAGE_COMPUTE_BIT, shader),
                                        .layout = made.layout};
    KIT_VK(vkCreateComputePipelines(kit.device, NULL, 1, &info, NULL, &made.pipeline));
    kit_keep((KitDestroyer)vkDestroyPipeline, made.pipeline);
    return made;
}

static void make_resources(void)
{
    table_usage = ADDRESSED | COPIED | VK_BUFFER_USAGE_SAMPLER_DESCRIPTOR_BUFFER_BIT_EXT |
                  VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT |
                  (sizes.bufferlessPushDescriptors ? 0 : VK_BUFFER_USAGE_PUSH_DESCRIPTORS_DESCRIPTOR_BUFFER_BIT_EXT);
    table = kit_buffer_in(kit_variant("video") ? KIT_VIDEO : KIT_MAPPED_VIDEO, TABLE_SIZE, table_usage, 1);
    staged = kit_buffer_in(KIT_UNCACHED, TABLE_SIZE, COPIED, 2);
    spare = kit_buffer(KIT_BYTES, ADDRESSED | COPIED, 3);
    written = (uint8_t *)(kit_variant("video") ? staged : table).words;
    memset(spare.words, 0, KIT_BYTES);
    kit_name(VK_OBJECT_TYPE_BUFFER, table.buffer, "table");
    kit_name(VK_OBJECT_TYPE_BUFFER, staged.buffer, "staged");
    kit_name(VK_OBJECT_TYPE_BUFFER, spare.buffer, "spare");
    for (unsigned i = 0; i < SOURCES; i++)
        sources[i] = kit_buffer(
            KIT_BYTES, ADDRESSED | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT,
            10 + i);
    for (unsigned i = 0; i < TARGETS; i++)
        targets[i] = kit_buffer(KIT_BYTES, ADDRESSED, 20 + i);
    for (unsigned i = 0; i < KIT_COUNT(textures); i++)
        textures[i] = kit_texture(30 + i);
    stored = kit_image((VkImageCreateInfo){.usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    kit_upload(stored, 40);
    VkCommandBuffer commands = kit_start();
    kit_transition(commands, stored, KIT_READ, VK_IMAGE_LAYOUT_GENERAL);
    kit_run(commands);
    gate = kit_timeline(0);
}

static void set_up_kinds(VkSampler filtered)
{
    kinds =
        place(LAYOUT(0, NULL, {0, TYPE(SAMPLER), 1, VK_SHADER_STAGE_ALL, &filtered}, BINDING(1, SAMPLED_IMAGE, 1),
                     BINDING(2, STORAGE_IMAGE, 1), BINDING(3, UNIFORM_TEXEL_BUFFER, 1), BINDING(4, UNIFORM_BUFFER, 1),
                     BINDING(5, INLINE_UNIFORM_BLOCK, 16), BINDING(6, STORAGE_BUFFER, 1)));
    get(TYPE(SAMPLER), (VkDescriptorDataEXT){.pSampler = &filtered}, sizes.samplerDescriptorSize,
        written + offset_of(kinds, 0));
    get_image(TYPE(SAMPLED_IMAGE), sizes.sampledImageDescriptorSize, textures[0].view, KIT_READ,
              written + offset_of(kinds, 1));
    get_image(TYPE(STORAGE_IMAGE), sizes.storageImageDescriptorSize, stored.view, VK_IMAGE_LAYOUT_GENERAL,
              written + offset_of(kinds, 2));
    get_range(TYPE(UNIFORM_TEXEL_BUFFER), sizes.robustUniformTexelBufferDescriptorSize, sources[0], 256, 64,
              written + offset_of(kinds, 3));
    get_range(TYPE(UNIFORM_BUFFER), sizes.robustUniformBufferDescriptorSize, sources[1], 512, 16,
              written + offset_of(kinds, 4));
    kit_pattern(written + offset_of(kinds, 5), 16, 41);
    KitBuffer unused = kit_buffer(KIT_BYTES, ADDRESSED, 42);
    kit_name(VK_OBJECT_TYPE_BUFFER, unused.buffer, "unused");
    get_words(unused, written + offset_of(kinds, 6));
    show_kinds = make_program("kinds.frag", kinds.layout, NULL);

    separate = place(LAYOUT(0, NULL, BINDING(0, SAMPLED_IMAGE, 1)));
    get_image(TYPE(SAMPLED_IMAGE), sizes.sampledImageDescriptorSize, textures[1].view, KIT_READ,
              written + offset_of(separate, 0));
    show_embedded = make_program("embedded.frag", separate.layout,
                                 LAYOUT(VK_DESCRIPTOR_SET_LAYOUT_CREATE_EMBEDDED_IMMUTABLE_SAMPLERS_BIT_EXT, NULL,
                                        {0, TYPE(SAMPLER), 1, VK_SHADER_STAGE_ALL, &filtered}));
}

static void set_up_gathering(void)
{
    VkDescriptorSetLayout words = LAYOUT(0, NULL, BINDING(1, STORAGE_BUFFER, 1));
    small = place(words);
    of_spare = place(words);
    of_table = place(words);
    for (size_t i = 0; i < TARGETS; i++) {
        of_targets[i] = place(words);
        get_words(targets[i], written + offset_of(of_targets[i], 1));
    }
    get_words(spare, written + offset_of(of_spare, 1));
    get_range(TYPE(STORAGE_BUFFER), sizes.robustStorageBufferDescriptorSize, table, offset_of(small, 1),
              sizes.robustStorageBufferDescriptorSize, written + offset_of(of_table, 1));

    VkDescriptorType types[] = {TYPE(UNIFORM_BUFFER), TYPE(STORAGE_BUFFER), TYPE(SAMPLED_IMAGE)};
    VkMutableDescriptorTypeCreateInfoEXT lists = {VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT, NULL, 1,
                                                  &(VkMutableDescriptorTypeListEXT){KIT_COUNT(types), types}};
    mutable_heap = place(LAYOUT(0, &lists, BINDING(1, MUTABLE_EXT, MUTABLES)));
    gather = make_program("gather.comp", words, words);
    gather_heap = make_program("gather.comp", mutable_heap.layout, words);
    gather_pushed = make_program(
        "gather.comp",
        LAYOUT(VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR, NULL, BINDING(1, STORAGE_BUFFER, 1)), words);
}

static void set_up_scene(void)
{
    scene = place(LAYOUT(0, NULL, BINDING(0, ACCELERATION_STRUCTURE_KHR, 1)));
    get(TYPE(ACCELERATION_STRUCTURE_KHR), (VkDescriptorDataEXT){.accelerationStructure = kit_scene(1).address},
        sizes.accelerationStructureDescriptorSize, written + offset_of(scene, 0));
    show_scene = make_program("ray_query.frag", scene.layout, NULL);
}

/* Enough for the layer to drop those of destroyed buffers, and it must keep the rest. */
static void churn(void)
{
    uint8_t bytes[LONGEST];
    for (unsigned round = 0; round < 8; round++) {
        KitBuffer buffer = kit_buffer(KIT_BYTES, ADDRESSED, round);
        for (VkDeviceSize range = 1; range <= KIT_BYTES / 2; range++)
            for (VkDeviceSize offset = 0; offset <= KIT_BYTES / 2; offset += 256)
                get_range(TYPE(STORAGE_BUFFER), sizes.robustStorageBufferDescriptorSize, buffer, offset, range, bytes);
        kit_buffer_destroy(buffer);
    }
}

static void setup(void)
{
    vkGetPhysicalDeviceProperties2(
        kit.physical,
        &(VkPhysicalDeviceProperties2){.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &sizes});
    make_resources();
    set_up_gathering();
    set_up_scene();
    set_up_kinds(KIT_CREATE(Sampler, .magFilter = VK_FILTER_LINEAR));
    both = place(LAYOUT(0, NULL, BINDING(0, COMBINED_IMAGE_SAMPLER, 1), BINDING(1, STORAGE_BUFFER, 1)));
    show_image = make_program("image.frag", both.layout, NULL);
    show_words = make_program("words.frag", both.layout, NULL);

    VkDescriptorBindingFlags varies =
        VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT | VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT;
    VkDescriptorSetLayoutBindingFlagsCreateInfo flags = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, NULL, 1, &varies};
    textures_heap = place(LAYOUT(0, &flags, BINDING(0, COMBINED_IMAGE_SAMPLER, TEXTURES)));
    for (uint32_t i = 0; i < NULLS; i++)
        write_combined(textures_heap, i, TEXTURES, VK_NULL_HANDLE);
    write_combined(textures_heap, 2000, TEXTURES, textures[2].view);
    show_heap = make_program("indexed.frag", textures_heap.layout, NULL);
    for (size_t i = 0; i < TARGETS; i++) {
        of_shown[i] = place(both.layout);
        get_words(targets[i], written + offset_of(of_shown[i], 1));
    }
    churn();
}

/* Commands */

static void copy_table(VkCommandBuffer commands)
{
    if (kit_variant("video"))
        vkCmdCopyBuffer(commands, staged.buffer, table.buffer, 1, &(VkBufferCopy){.size = table_used});
    kit_barrier(commands);
}

static void bind_table(VkCommandBuffer commands)
{
    VkDescriptorBufferBindingPushDescriptorBufferHandleEXT pushed = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_BUFFER_BINDING_PUSH_DESCRIPTOR_BUFFER_HANDLE_EXT, .buffer = table.buffer};
    VkDescriptorBufferBindingInfoEXT info = {VK_STRUCTURE_TYPE_DESCRIPTOR_BUFFER_BINDING_INFO_EXT,
                                             sizes.bufferlessPushDescriptors ? NULL : &pushed,
                                             kit_address(table.buffer, 0), table_usage};
    KIT_LOAD(vkCmdBindDescriptorBuffersEXT)(commands, 1, &info);
}

static void bind(VkCommandBuffer commands, VkPipelineBindPoint point, Program program, uint32_t number, Set set)
{
    vkCmdBindPipeline(commands, point, program.pipeline);
#ifdef VK_KHR_maintenance6
    if (point == COMPUTE) {
        VkSetDescriptorBufferOffsetsInfoEXT info = {VK_STRUCTURE_TYPE_SET_DESCRIPTOR_BUFFER_OFFSETS_INFO_EXT,
                                                    NULL,
                                                    VK_SHADER_STAGE_COMPUTE_BIT,
                                                    program.layout,
                                                    number,
                                                    1,
                                                    &(uint32_t){0},
                                                    &set.offset};
        KIT_LOAD(vkCmdSetDescriptorBufferOffsets2EXT)(commands, &info);
        return;
    }
#endif
    KIT_LOAD(vkCmdSetDescriptorBufferOffsetsEXT)
    (commands, point, program.layout, number, 1, &(uint32_t){0}, &set.offset);
}

static void gather_into(VkCommandBuffer commands, Program program, size_t target)
{
    bind(commands, COMPUTE, program, 1, of_targets[target]);
    vkCmdDispatch(commands, KIT_WORDS / 2, 1, 1);
    kit_barrier(commands);
}

static void replace_between_dispatches(VkCommandBuffer commands)
{
    size_t size = sizes.robustStorageBufferDescriptorSize;
    bind(commands, COMPUTE, gather_heap, 0, mutable_heap);
    gather_into(commands, gather_heap, 0);
    vkCmdCopyBuffer(commands, spare.buffer, table.buffer, 1, &(VkBufferCopy){0, offset_of(mutable_heap, 1), size});
    kit_barrier(commands);
    gather_into(commands, gather_heap, 1);

    bind(commands, COMPUTE, gather, 0, small);
    gather_into(commands, gather, 2);
    uint8_t bytes[LONGEST] = {0};
    get_words(sources[4], bytes);
    vkCmdUpdateBuffer(commands, table.buffer, offset_of(small, 1), size, bytes);
    kit_barrier(commands);
    gather_into(commands, gather, 3);
    if (!kit_variant("shader"))
        return;
    bind(commands, COMPUTE, gather, 0, of_spare);
    bind(commands, COMPUTE, gather, 1, of_table);
    vkCmdDispatch(commands, size / 8, 1, 1);
    kit_barrier(commands);
    bind(commands, COMPUTE, gather, 0, small);
    gather_into(commands, gather, 4);
}

static void push_and_gather(VkCommandBuffer commands)
{
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstBinding = 1,
                                  .descriptorCount = 1,
                                  .descriptorType = TYPE(STORAGE_BUFFER),
                                  .pBufferInfo = &(VkDescriptorBufferInfo){sources[3].buffer, 0, KIT_BYTES}};
    KIT_LOAD(vkCmdPushDescriptorSetKHR)(commands, COMPUTE, gather_pushed.layout, 0, 1, &write);
    gather_into(commands, gather_pushed, 5);
}

/* The heap's descriptor differs from what the submission before left. */
static void gather_again(int frame)
{
    VkCommandBuffer commands = kit_start();
    copy_table(commands);
    bind_table(commands);
    bind(commands, COMPUTE, gather_heap, 0, mutable_heap);
    gather_into(commands, gather_heap, 6);
    KIT_VK(vkEndCommandBuffer(commands));
    uint64_t value = (uint64_t)frame;
    VkTimelineSemaphoreSubmitInfo values = {.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                            .waitSemaphoreValueCount = 1,
                                            .pWaitSemaphoreValues = &value};
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           &values,
                           1,
                           &gate,
                           &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
                           1,
                           &commands,
                           0,
                           NULL};
    if (kit_variant("waiting"))
        KIT_VK(vkQueueSubmit(kit.queue, 1, &submit, NULL));
    get_words(sources[(frame + 3) % SOURCES], written + offset_of(mutable_heap, 1));
    KIT_VK(vkSignalSemaphore(kit.device,
                             &(VkSemaphoreSignalInfo){VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, gate, value}));
    if (!kit_variant("waiting"))
        KIT_VK(vkQueueSubmit(kit.queue, 1, &submit, NULL));
    KIT_VK(vkQueueWaitIdle(kit.queue));
}

static void prepare(VkCommandBuffer screen, int frame)
{
    get_words(sources[frame % SOURCES], written + offset_of(mutable_heap, 1));
    get_words(sources[(frame + 2) % SOURCES], written + offset_of(small, 1));
    get_words(sources[(frame + 4) % SOURCES], spare.words);
    VkCommandBuffer commands = kit_start();
    copy_table(commands);
    bind_table(commands);
    replace_between_dispatches(commands);
    push_and_gather(commands);
    kit_run(commands);
    gather_again(frame);

    /* The new view may well have the handle and the bytes of the last. */
    if (fresh_view)
        kit_destroy(fresh_view);
    fresh_view =
        KIT_CREATE(ImageView, .image = textures[frame % 2].image, .viewType = VK_IMAGE_VIEW_TYPE_2D,
                   .format = textures->info.format, .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    write_combined(textures_heap, 1000, TEXTURES, fresh_view);
    write_combined(both, 0, 1, fresh_view);
    get_words(sources[2], written + offset_of(both, 1));
    copy_table(screen);
}

static void show(VkCommandBuffer commands, int tile, Program program, float element)
{
    kit_push(commands, element, 0, 0, 0);
    kit_show(commands, tile, program.pipeline, NULL);
}

/* lavapipe finds embedded samplers only if they are bound before any buffer. */
static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    KIT_LOAD(vkCmdBindDescriptorBufferEmbeddedSamplersEXT)(commands, GRAPHICS, show_embedded.layout, 1);
    bind_table(commands);
    bind(commands, GRAPHICS, show_embedded, 0, separate);
    show(commands, 0, show_embedded, 0);
    bind(commands, GRAPHICS, show_kinds, 0, kinds);
    show(commands, 1, show_kinds, 0);
    bind(commands, GRAPHICS, show_image, 0, both);
    show(commands, 2, show_image, 0);
    show(commands, 3, show_words, 0);
    bind(commands, GRAPHICS, show_heap, 0, textures_heap);
    show(commands, 4, show_heap, 7);
    show(commands, 5, show_heap, 1000);
    show(commands, 6, show_heap, 2000);
    for (int i = 0; i < TARGETS; i++) {
        bind(commands, GRAPHICS, show_words, 0, of_shown[i]);
        show(commands, 7 + i, show_words, 0);
    }
    bind(commands, GRAPHICS, show_scene, 0, scene);
    show(commands, 7 + TARGETS, show_scene, 0);
}

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_EXT_descriptor_buffer", "VK_EXT_mutable_descriptor_type",
                                       "VK_EXT_robustness2", "VK_KHR_push_descriptor", "VK_KHR_maintenance6",
                                       KIT_QUERY_EXTENSIONS),
                .features = kit_structure_features(&features), .setup = setup, .prepare = prepare, .draw = draw)
