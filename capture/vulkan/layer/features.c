#include "capture/vulkan/layer/features.h"

#include "capture/core/hidden.h"
#include "capture/core/session.h"
#include "capture/vulkan/base/chain.h"
#include "capture/vulkan/layer/offer.h"
#include "common/model/vulkan_formats.h"

#include <string.h>

#define TYPE(name) (&vulkan_api.types[TYPE_##name])
#define ASK(command, physical, ...) NEXT(dispatch_instance(physical), command)(physical, __VA_ARGS__)

static const VkQueueFlags QUEUE_FLAGS =
    VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT | VK_QUEUE_SPARSE_BINDING_BIT;

/* Those of the core, whose bits run unbroken up to the first that is named here, and those of offered extensions. */
static const VkFormatFeatureFlags2 FORMAT_FEATURES =
#ifdef VK_EXT_host_image_copy
    VK_FORMAT_FEATURE_2_HOST_IMAGE_TRANSFER_BIT_EXT |
#endif
    (2 * VK_FORMAT_FEATURE_2_COSITED_CHROMA_SAMPLES_BIT - 1) | VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT |
    VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT | VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_DEPTH_COMPARISON_BIT |
    VK_FORMAT_FEATURE_2_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR | VK_FORMAT_FEATURE_2_LINEAR_COLOR_ATTACHMENT_BIT_NV;

static bool holds_features(const Type *type)
{
    return type == TYPE(VkPhysicalDeviceFeatures) || type->traits & STRUCTURE_TRAIT_features;
}

static bool is_enabled(const void *structure, const Field *field)
{
    return field->type->kind == KIND_BOOL && *(const VkBool32 *)((const char *)structure + field->offset);
}

static void clear_hidden_fields(const Type *type, void *structure)
{
    for (const Field *field = type->fields; field < type->fields + type->field_count; field++) {
        char *value = (char *)structure + field->offset;
        if (field->traits & FIELD_TRAIT_hidden) {
            if (holds_features(type) && is_enabled(structure, field))
                hidden_add(&vulkan_api, field->name);
            memset(value, 0, field->type->size);
        } else if (field->type->kind == KIND_STRUCT && field->shape == SHAPE_VALUE) {
            clear_hidden_fields(field->type, value);
        }
    }
}

/* The type of a chained structure, or null if it is not offered. */
static const Type *offered_type(const VkBaseOutStructure *structure)
{
    const Type *type = model_tagged(&vulkan_api, structure->sType);
    return type && !type->hidden ? type : NULL;
}

/* Returns a chain for the driver to fill in, of copies of the offered structures. The first structure is always
 * offered. When memory is out, returns the program's own chain, and later captures are refused. */
static void *copy_offered(Arena *arena, void *chain)
{
    VkBaseOutStructure *first = NULL, **end = &first;
    for (const VkBaseOutStructure *given = chain; given; given = given->pNext) {
        const Type *type = offered_type(given);
        if (!type)
            continue;
        *end = arena_try_alloc(arena, type->size);
        if (!*end) {
            session_lost_track("the features that the program was offered");
            return chain;
        }
        memcpy(*end, given, type->size);
        end = &(*end)->pNext;
    }
    *end = NULL;
    return first;
}

/* Gives the program the answers in a chain from copy_offered(), and frees that. The program's links are not written. */
static void give_answers(Arena *arena, void *answers, void *chain)
{
    VkBaseOutStructure *answer = answers;
    for (VkBaseOutStructure *given = chain; given; given = given->pNext) {
        const Type *type = offered_type(given);
        /* With no copy the driver has filled in the program's own, and vkCreateDevice would refuse what is hidden. */
        if (type && answers == chain)
            clear_hidden_fields(type, given);
        if (!type || answers == chain)
            continue;
        clear_hidden_fields(type, answer);
        memcpy(given + 1, answer + 1, type->size - sizeof *answer);
        answer = answer->pNext;
    }
    arena_finish(arena);
}

static void get_features(VkPhysicalDevice physical, VkPhysicalDeviceFeatures *features)
{
    ASK(vkGetPhysicalDeviceFeatures, physical, features);
    clear_hidden_fields(TYPE(VkPhysicalDeviceFeatures), features);
}

static void get_features2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *features)
{
    Arena arena = {0};
    VkPhysicalDeviceFeatures2 *answers = copy_offered(&arena, features);
    ASK(vkGetPhysicalDeviceFeatures2, physical, answers);
    give_answers(&arena, answers, features);
}

static void get_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *properties)
{
    ASK(vkGetPhysicalDeviceProperties, physical, properties);
    clear_hidden_fields(TYPE(VkPhysicalDeviceProperties), properties);
    properties->apiVersion = offer_version(properties->apiVersion);
}

/* The usage that the layer adds may change an image's tiling, so bytes that a program has kept in the driver's own
 * tiling from another run must not seem to suit this one, nor the reverse. */
static void rename_tiling(__attribute__((unused)) void *answers)
{
#ifdef VK_EXT_host_image_copy
    VkPhysicalDeviceHostImageCopyPropertiesEXT *copies =
        (void *)chain_find(answers, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_IMAGE_COPY_PROPERTIES_EXT);
    if (copies)
        copies->optimalTilingLayoutUUID[0] ^= UINT8_MAX;
#endif
#ifdef VK_VERSION_1_4
    VkPhysicalDeviceVulkan14Properties *core =
        (void *)chain_find(answers, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_4_PROPERTIES);
    if (core)
        core->optimalTilingLayoutUUID[0] ^= UINT8_MAX;
#endif
}

static void get_properties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *properties)
{
    Arena arena = {0};
    VkPhysicalDeviceProperties2 *answers = copy_offered(&arena, properties);
    ASK(vkGetPhysicalDeviceProperties2, physical, answers);
    answers->properties.apiVersion = offer_version(answers->properties.apiVersion);
    rename_tiling(answers);
    give_answers(&arena, answers, properties);
}

/* A family that is left with no flags keeps its place, so that the others keep their numbers. */
static void get_queues(VkPhysicalDevice physical, uint32_t *count, VkQueueFamilyProperties *families)
{
    ASK(vkGetPhysicalDeviceQueueFamilyProperties, physical, count, families);
    for (uint32_t i = 0; families && i < *count; i++)
        families[i].queueFlags &= QUEUE_FLAGS;
}

static void get_queues2(VkPhysicalDevice physical, uint32_t *count, VkQueueFamilyProperties2 *families)
{
    ASK(vkGetPhysicalDeviceQueueFamilyProperties2, physical, count, families);
    for (uint32_t i = 0; families && i < *count; i++)
        families[i].queueFamilyProperties.queueFlags &= QUEUE_FLAGS;
}

/* The layer could not read an image of a format that the model lacks. */
static VkFormatFeatureFlags2 offered_for(VkFormat format)
{
    return vulkan_format(format)->format == (uint32_t)format ? FORMAT_FEATURES : 0;
}

static void limit_format(VkFormat format, VkFormatProperties *properties)
{
    VkFormatFeatureFlags offered = (VkFormatFeatureFlags)offered_for(format);
    properties->linearTilingFeatures &= offered;
    properties->optimalTilingFeatures &= offered;
    properties->bufferFeatures &= offered;
}

static void get_format(VkPhysicalDevice physical, VkFormat format, VkFormatProperties *properties)
{
    ASK(vkGetPhysicalDeviceFormatProperties, physical, format, properties);
    limit_format(format, properties);
}

static void get_format2(VkPhysicalDevice physical, VkFormat format, VkFormatProperties2 *properties)
{
    Arena arena = {0};
    VkFormatProperties2 *answers = copy_offered(&arena, properties);
    ASK(vkGetPhysicalDeviceFormatProperties2, physical, format, answers);
    limit_format(format, &answers->formatProperties);
    VkFormatProperties3 *wide = (void *)chain_find(answers, VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3);
    if (wide) {
        wide->linearTilingFeatures &= offered_for(format);
        wide->optimalTilingFeatures &= offered_for(format);
        wide->bufferFeatures &= offered_for(format);
    }
    give_answers(&arena, answers, properties);
}

/* An image in such memory must be transient, and so cannot be copied from. The types keep their numbers, and no image
 * accepts them. */
static void hide_lazy_memory(VkPhysicalDeviceMemoryProperties *memory)
{
    for (uint32_t type = 0; type < memory->memoryTypeCount; type++)
        memory->memoryTypes[type].propertyFlags &= ~(VkMemoryPropertyFlags)VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT;
}

static void get_memory(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties *memory)
{
    ASK(vkGetPhysicalDeviceMemoryProperties, physical, memory);
    hide_lazy_memory(memory);
}

static void get_memory2(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties2 *memory)
{
    ASK(vkGetPhysicalDeviceMemoryProperties2, physical, memory);
    hide_lazy_memory(&memory->memoryProperties);
}

/* A replay has one GPU, so each is offered as a group of its own. */
static VkResult get_groups(VkInstance instance, uint32_t *count, VkPhysicalDeviceGroupProperties *groups)
{
    VkPhysicalDevice all[2 * VK_MAX_DEVICE_GROUP_SIZE];
    if (groups && *count > COUNT_OF(all))
        *count = COUNT_OF(all);
    VkResult result =
        NEXT(dispatch_instance(instance), vkEnumeratePhysicalDevices)(instance, count, groups ? all : NULL);
    for (uint32_t i = 0; groups && result >= VK_SUCCESS && i < *count; i++)
        groups[i] = (VkPhysicalDeviceGroupProperties){groups[i].sType, groups[i].pNext, 1, {all[i]}, VK_FALSE};
    return result;
}

PFN_vkVoidFunction features_hook(uint32_t command)
{
    static const struct {
        uint32_t command;
        PFN_vkVoidFunction hook;
    } HOOKS[] = {
        {CMD_vkEnumeratePhysicalDeviceGroups, (PFN_vkVoidFunction)get_groups},
        {CMD_vkGetPhysicalDeviceFeatures, (PFN_vkVoidFunction)get_features},
        {CMD_vkGetPhysicalDeviceFeatures2, (PFN_vkVoidFunction)get_features2},
        {CMD_vkGetPhysicalDeviceFormatProperties, (PFN_vkVoidFunction)get_format},
        {CMD_vkGetPhysicalDeviceFormatProperties2, (PFN_vkVoidFunction)get_format2},
        {CMD_vkGetPhysicalDeviceMemoryProperties, (PFN_vkVoidFunction)get_memory},
        {CMD_vkGetPhysicalDeviceMemoryProperties2, (PFN_vkVoidFunction)get_memory2},
        {CMD_vkGetPhysicalDeviceProperties, (PFN_vkVoidFunction)get_properties},
        {CMD_vkGetPhysicalDeviceProperties2, (PFN_vkVoidFunction)get_properties2},
        {CMD_vkGetPhysicalDeviceQueueFamilyProperties, (PFN_vkVoidFunction)get_queues},
        {CMD_vkGetPhysicalDeviceQueueFamilyProperties2, (PFN_vkVoidFunction)get_queues2},
    };
    for (size_t i = 0; i < COUNT_OF(HOOKS); i++)
        if (HOOKS[i].command == command)
            return HOOKS[i].hook;
    return NULL;
}

static bool driver_has(VkPhysicalDevice physical, const Type *type, const Field *feature)
{
    uint64_t words[(type->size + 7) / 8];
    void *answer = memset(words, 0, sizeof words);
    if (type->tagged) {
        memcpy(answer, &(VkBaseOutStructure){.sType = (VkStructureType)type->tag}, sizeof(VkBaseOutStructure));
        VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = answer};
        ASK(vkGetPhysicalDeviceFeatures2, physical, &all);
    } else {
        ASK(vkGetPhysicalDeviceFeatures, physical, answer);
    }
    return is_enabled(answer, feature);
}

/* A feature that the driver lacks too is left for it to refuse, since --all-extensions would not help. */
static bool allows_structure(VkPhysicalDevice physical, const Type *type, const void *enabled)
{
    bool allowed = true;
    for (const Field *field = type->fields; enabled && field < type->fields + type->field_count; field++) {
        bool hidden = type->hidden || field->traits & FIELD_TRAIT_hidden;
        if (hidden && is_enabled(enabled, field) && driver_has(physical, type, field)) {
            hidden_tell_asked(&vulkan_api, field->name);
            allowed = false;
        }
    }
    return allowed;
}

bool features_allow(VkPhysicalDevice physical, const VkDeviceCreateInfo *info)
{
    const VkPhysicalDeviceFeatures2 *core = chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    bool allowed =
        allows_structure(physical, TYPE(VkPhysicalDeviceFeatures), core ? &core->features : info->pEnabledFeatures);
    for (const VkBaseInStructure *given = info->pNext; given; given = given->pNext) {
        const Type *type = model_tagged(&vulkan_api, given->sType);
        if (type && holds_features(type))
            allowed &= allows_structure(physical, type, given);
    }
    return allowed;
}

void features_note_hidden(VkPhysicalDevice physical)
{
    get_features(physical, &(VkPhysicalDeviceFeatures){0});
    get_properties(physical, &(VkPhysicalDeviceProperties){0});
}
