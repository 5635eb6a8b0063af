/* Shader objects: linked and not, several to a call, from binaries, made and destroyed in the frame, and taking turns
 * with pipelines. A binary that another process saved is refused, and the program falls back to SPIR-V. */
// expect: linked_1 = link_shaders\(
// expect: shader_glow = linked_shader\(device_1, linked_1, VK_SHADER_STAGE_FRAGMENT_BIT\)
// expect: free_linked_shaders\(
// reject: CODE_TYPE_BINARY
#include "tests/vulkan/kit/shading.h"

#include <stdlib.h>

#ifdef VK_EXT_shader_object

#define LINKED VK_SHADER_CREATE_LINK_STAGE_BIT_EXT

static KitBuffer tint, points, stirred;
static VkShaderEXT linked[2], loose[3], loaded[2], passing[2], fallback;
static VkPipeline colour;

static VkShaderCreateInfoEXT glowing(const float *glow, VkShaderCreateFlagsEXT flags)
{
    static const VkSpecializationMapEntry ENTRY = {.size = sizeof(float)};
    static VkSpecializationInfo constants = {1, &ENTRY, sizeof(float), NULL};
    VkShaderCreateInfoEXT info = kit_shader_info("tinted.frag", flags);
    constants.pData = glow;
    info.pSpecializationInfo = &constants;
    return info;
}

static void make_pair(float glow, VkShaderEXT *pair)
{
    VkShaderCreateInfoEXT infos[] = {kit_shader_info("cover.vert", LINKED), glowing(&glow, LINKED)};
    KIT_VK(kit_make_shaders(2, infos, pair));
}

static void destroy_pair(const VkShaderEXT *pair)
{
    for (int i = 0; i < 2; i++)
        KIT_LOAD(vkDestroyShaderEXT)(kit.device, pair[i], NULL);
}

/* The caller frees its code. */
static VkShaderCreateInfoEXT as_binary(VkShaderCreateInfoEXT info, VkShaderEXT shader)
{
    PFN_vkGetShaderBinaryDataEXT get = KIT_LOAD(vkGetShaderBinaryDataEXT);
    KIT_VK(get(kit.device, shader, &info.codeSize, NULL));
    void *binary = aligned_alloc(16, (info.codeSize + 15) / 16 * 16);
    KIT_VK(get(kit.device, shader, &info.codeSize, binary));
    info.codeType = VK_SHADER_CODE_TYPE_BINARY_EXT;
    info.pCode = binary;
    return info;
}

static void load_binaries(void)
{
    VkShaderEXT saved[2], tried[2];
    make_pair(0.375f, saved);
    VkShaderCreateInfoEXT infos[] = {as_binary(kit_shader_info("cover.vert", LINKED), saved[0]),
                                     as_binary(kit_shader_info("tinted.frag", LINKED), saved[1])};
    destroy_pair(saved);
    KIT_VK(kit_make_shaders(2, infos, loaded));

    /* Its first bytes say which driver it is of. */
    memset((void *)infos[1].pCode, 0x55, 16);
    VkShaderCreateInfoEXT mixed[] = {kit_shader_info("colour.frag", 0), infos[1]};
    mixed[1].flags = 0;
    KIT_CHECK(kit_make_shaders(2, mixed, tried) != VK_SUCCESS && !tried[1]);
    if (tried[0])
        kit_keep_shader(tried[0]);
    /* The validation layer loses the shaders of a call that fails. */
    fallback = tried[0] && !getenv("VK_INSTANCE_LAYERS") ? tried[0] : kit_shader("colour.frag", 0);
    for (int i = 0; i < 2; i++) {
        kit_keep_shader(loaded[i]);
        free((void *)infos[i].pCode);
    }
}

static void setup(void)
{
    tint = kit_secret_buffer(KIT_MAPPED_VIDEO, 0);
    points = kit_secret_buffer(KIT_UNCACHED, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    memcpy(points.words + 4, (float[]){-1, -1, 1, -0.5f, -0.5f, 1}, 6 * sizeof(float));
    stirred = kit_buffer(KIT_BYTES, 0, 1);

    make_pair(0.125f, linked);
    kit_name(VK_OBJECT_TYPE_SHADER_EXT, linked[1], "glow");
    VkShaderCreateInfoEXT infos[] = {kit_shader_info("points.vert", 0), kit_shader_info("words.frag", 0),
                                     kit_shader_info("stir.comp", 0)};
    KIT_VK(kit_make_shaders(KIT_COUNT(infos), infos, loose));
    load_binaries();
    KitPipeline pipeline;
    kit_rendering_pipeline_init(&pipeline, "cover.vert", "colour.frag");
    colour = kit_pipeline_create(&pipeline);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    memcpy(tint.words, (float[]){0.5f, 0.125f * (float)frame, 0.25f, 1}, 4 * sizeof(float));
    destroy_pair(passing);
    make_pair(0.0625f * (float)frame, passing);
    /* The pipeline that this binds never runs. */
    kit_bind_stir(commands, stirred.set);
    KIT_LOAD(vkCmdBindShadersEXT)(commands, 1, &(VkShaderStageFlagBits){VK_SHADER_STAGE_COMPUTE_BIT}, &loose[2]);
    vkCmdDispatch(commands, KIT_WORDS / 64, 1, 1);
    kit_barrier(commands);
}

static void show(VkCommandBuffer commands, int tile, KitShaders shaders, VkDescriptorSet set)
{
    kit_bind_shaders(commands, tile, shaders);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, kit.layout, 0, 1, &set, 0, NULL);
    vkCmdDraw(commands, 3, 1, shaders.has_points ? 2 : 0, 0);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    vkCmdBindVertexBuffers(commands, 0, 1, &points.buffer, &(VkDeviceSize){0});
    show(commands, 0, (KitShaders){loose[0], .fragment = loose[1], .has_points = true}, stirred.set);
    /* From here on, the shader that reads all of its buffer is no longer bound. */
    kit_push(commands, 1, 0.5f, 0.25f, 1);
    kit_show(commands, 1, colour, tint.set);
    show(commands, 2, (KitShaders){linked[0], .fragment = linked[1]}, tint.set);
    show(commands, 3, (KitShaders){loaded[0], .fragment = loaded[1]}, tint.set);
    show(commands, 4, (KitShaders){passing[0], .fragment = passing[1]}, tint.set);
    show(commands, 5, (KitShaders){loose[0], .fragment = fallback, .has_points = true}, tint.set);
}

static void finish(void)
{
    destroy_pair(passing);
    destroy_pair(linked);
    for (size_t i = 0; i < KIT_COUNT(loose); i++)
        kit_keep_shader(loose[i]);
}

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_EXT_shader_object", "VK_EXT_mesh_shader"),
                .features = kit_shading_features(NULL), .setup = setup, .prepare = prepare, .draw = draw,
                .frame = kit_rendering_frame, .finish = finish)

#else

int main(void)
{
    kit_skip("the headers lack VK_EXT_shader_object");
}

#endif
