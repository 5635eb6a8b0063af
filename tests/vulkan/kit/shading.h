/* For cases that draw with no render pass, with pipelines or shader objects. The device needs VK_EXT_shader_object and
 * VK_EXT_mesh_shader, and kit_shading_features() as its features. */
#pragma once

#include "tests/vulkan/kit/vulkan.h"

#ifdef VK_EXT_shader_object

/* Their features, and then `next`. */
void *kit_shading_features(void *next);
/* A case's `frame`: as kit_frame(), but draw() is called within dynamic rendering. */
void kit_rendering_frame(int frame);
/* As kit_pipeline_init(), for that rendering. The first shader may be a mesh shader. */
void kit_rendering_pipeline_init(KitPipeline *pipeline, const char *first, const char *fragment);

/* With the layout of kit.layout. The stage follows from the file's name. */
VkShaderCreateInfoEXT kit_shader_info(const char *name, VkShaderCreateFlagsEXT flags);
/* One call; the caller destroys them. */
VkResult kit_make_shaders(uint32_t count, const VkShaderCreateInfoEXT *infos, VkShaderEXT *shaders);
/* The kit keeps these. */
VkShaderEXT kit_keep_shader(VkShaderEXT shader);
VkShaderEXT kit_shader(const char *name, VkShaderCreateFlagsEXT flags);

typedef struct KitShaders {
    VkShaderEXT vertex, task, mesh, fragment;
    bool has_points; /* the vertex shader is points.vert */
} KitShaders;

/* Binds every graphics stage, and sets all the state that a draw over the tile needs. */
void kit_bind_shaders(VkCommandBuffer commands, int tile, KitShaders shaders);

/* A mapped buffer that has an address, and is full of a word that no project may hold, "HIDE". */
KitBuffer kit_secret_buffer(KitMemory kind, VkBufferUsageFlags usage);

#endif
