/* Many bottom levels take a triangle each from one large buffer of vertices, and all give its last for maxVertex. */
// expect: build_input\(device_1, [0-9]+, 58,
#include "tests/vulkan/kit/structures.h"

#include <sys/resource.h>

enum { MESHES = 16, VERTEX_BYTES = 16 << 20, STRIDE = 10, FIRST_BYTE = 2, APART = 100001 };

static VkDescriptorSet set;

static long most_kilobytes(void)
{
    struct rusage usage;
    KIT_CHECK(getrusage(RUSAGE_SELF, &usage) == 0);
    return usage.ru_maxrss;
}

/* Its vertices, of 16-bit numbers, lie across words. Even meshes have short indices and a first vertex. */
static KitBuild describe_mesh(KitBuffer vertices, KitBuffer indices, uint32_t mesh)
{
    const uint32_t order[] = {5, 0, 2}, first = mesh * APART;
    float corners[9];
    kit_triangle(corners, mesh);
    for (size_t i = 0; i < 3; i++) {
        int16_t *vertex = (int16_t *)((char *)vertices.words + FIRST_BYTE + (size_t)(first + order[i]) * STRIDE);
        for (size_t axis = 0; axis < 3; axis++)
            vertex[axis] = (int16_t)(corners[3 * i + axis] * INT16_MAX);
        if (mesh % 2)
            indices.words[4 * (size_t)mesh + i] = first + order[i];
        else
            ((uint16_t *)indices.words)[8 * (size_t)mesh + 1 + i] = (uint16_t)order[i];
    }
    KitBuild build = {.type = KIT_BOTTOM};
    VkAccelerationStructureGeometryTrianglesDataKHR *triangles =
        kit_add_triangles(&build, kit_address(vertices.buffer, FIRST_BYTE), 1);
    triangles->vertexFormat = VK_FORMAT_R16G16B16A16_SNORM;
    triangles->vertexStride = STRIDE;
    triangles->maxVertex = VERTEX_BYTES / STRIDE - 1;
    triangles->indexType = mesh % 2 ? VK_INDEX_TYPE_UINT32 : VK_INDEX_TYPE_UINT16;
    triangles->indexData.deviceAddress = kit_address(indices.buffer, 0);
    build.ranges->primitiveOffset = 16 * mesh + (mesh % 2 ? 0 : 2);
    build.ranges->firstVertex = mesh % 2 ? 0 : first;
    return build;
}

/* The indices, and a longer buffer over them, which the builds do not use and which ends before they run. */
static KitBuffer make_indices(VkBuffer *longer)
{
    const VkBufferUsageFlags addressed = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    KitBuffer room = kit_buffer(2 * KIT_BYTES, addressed, 0);
    kit_address(*longer = room.buffer, 0);
    room.buffer = KIT_CREATE(Buffer, .size = KIT_BYTES,
                             .usage = addressed | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR);
    KIT_VK(vkBindBufferMemory(kit.device, room.buffer, room.memory, 0));
    return room;
}

static void setup(void)
{
    VkBuffer longer;
    KitBuffer vertices = kit_build_input(VERTEX_BYTES, NULL), indices = make_indices(&longer);
    KitBuffer words = kit_buffer(KIT_BYTES, 0, 1);
    KitBuffer always = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT, 0);
    always.words[0] = 1;
    kit_bottom_level(0);
    long before = most_kilobytes();

    KitInstance instances[MESHES];
    VkCommandBuffer commands = kit_start();
    kit_bind_stir(commands, words.set);
    for (uint32_t i = 0; i < MESHES; i++) {
        KitBuild build = describe_mesh(vertices, indices, i);
        KitStructure bottom = kit_structure(&build);
        kit_record_build(commands, &build, VK_NULL_HANDLE, bottom);
        uint32_t row = i / 4;
        instances[i] = kit_instance(bottom, (float)(i % 4) / 2 - 0.75F, (float)row / 2 - 0.75F, 0.25F, i);
    }
    /* The program's pipeline and condition must outlast a build. lavapipe crashes if that condition is false. */
    vkCmdDispatch(commands, 1, 1, 1);
    kit_barrier(commands);
    KIT_LOAD(vkCmdBeginConditionalRenderingEXT)
    (commands, &(VkConditionalRenderingBeginInfoEXT){VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT,
                                                     .buffer = always.buffer});
    KitBuild spare = describe_mesh(vertices, indices, 0);
    kit_record_build(commands, &spare, VK_NULL_HANDLE, kit_structure(&spare));
    vkCmdDispatch(commands, 1, 1, 1);
    KIT_LOAD(vkCmdEndConditionalRenderingEXT)(commands);
    kit_barrier(commands);
    kit_destroy(longer);
    kit_run(commands);
    printf("%08x\n", words.words[0]);
    KIT_CHECK(most_kilobytes() - before < MESHES * (VERTEX_BYTES / 1024) / 2);
    kit_buffer_destroy(vertices);
    set = kit_structure_set(kit_top_level(MESHES, instances).handle);
}

static void draw(VkCommandBuffer commands, int frame)
{
    kit_show_structure(commands, 0, set);
    kit_show_colour(commands, 1, frame);
}

static VkPhysicalDeviceConditionalRenderingFeaturesEXT conditions = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CONDITIONAL_RENDERING_FEATURES_EXT};

static void *features(void)
{
    conditions.pNext = kit_query_features();
    return &conditions;
}

KIT_VULKAN_CASE(.extensions = KIT_LIST(KIT_QUERY_EXTENSIONS, "VK_EXT_conditional_rendering"), .features = features(),
                .setup = setup, .draw = draw)
