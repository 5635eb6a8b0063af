#include "serializer/vulkan/portable.h"

#include "serializer/vulkan/command.h"

typedef struct PortableRewrite {
    Capture *capture;
    Call *call;
} PortableRewrite;

static void change_bits(const Value *holder, FieldId member, uint64_t add, uint64_t remove)
{
    Value *value = value_member(holder, member);
    if (value)
        value_set_bits(value, (value_bits(value) | add) & ~remove);
}

static void trim_chain(const PortableRewrite *rewrite, Value *link)
{
    bool only_features = command_of(rewrite->call) == CMD_create_device;
    while (value_length(link) && value_member(link, FIELD_pNext)) {
        const Type *type = link->items->type;
        if (type == TYPE(VkPipelineShaderStageModuleIdentifierCreateInfoEXT))
            rewrite->call->problem =
                "a shader is given by its identifier (VK_EXT_shader_module_identifier), not its code";
        bool has_features = (type->traits & STRUCTURE_TRAIT_features) || type == TYPE(VkPhysicalDeviceFeatures2);
        if (!(type->traits & STRUCTURE_TRAIT_not_replayed) && (!only_features || has_features))
            return;
        *link = *value_member(link, FIELD_pNext);
    }
}

/* Takes the structures with this trait out of the holder's chain. */
static void drop_ignored(const Value *holder, uint64_t trait)
{
    for (Value *link = value_member(holder, FIELD_pNext); value_length(link) && value_member(link, FIELD_pNext);) {
        if (link->items->type->traits & trait)
            *link = *value_member(link, FIELD_pNext);
        else
            link = value_member(link, FIELD_pNext);
    }
}

/* Not one with a render pass, nor a library of vertex input alone, nor one that only links libraries. */
static bool describes_rendering(const Value *pipeline, const Value *flags_holder)
{
    const Value *own = value_chained(pipeline, TYPE(VkGraphicsPipelineLibraryCreateInfoEXT));
    const Value *linked = value_chained(pipeline, TYPE(VkPipelineLibraryCreateInfoKHR));
    if (value_object(value_member(pipeline, FIELD_renderPass)))
        return false;
    if (own)
        return value_bits(value_member(own, FIELD_flags)) &
               ~(uint64_t)VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT;
    return !(value_bits(value_member(flags_holder, FIELD_flags)) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) &&
           !value_length(value_member(linked, FIELD_pLibraries));
}

/* The area of a group's first device takes the place of the pass's own. */
static void fold_device_area(const Value *pass)
{
    const Value *areas =
        value_member(value_chained(pass, TYPE(VkDeviceGroupRenderPassBeginInfo)), FIELD_pDeviceRenderAreas);
    if (value_length(areas))
        *value_member(pass, FIELD_renderArea) = areas->items[0];
}

static void warn_of_group(const PortableRewrite *rewrite, const Value *device)
{
    const Value *group = value_chained(device, TYPE(VkDeviceGroupDeviceCreateInfo));
    if (group && value_bits(value_member(group, FIELD_physicalDeviceCount)) > 1)
        capture_warn(rewrite->capture, WARNING_UNSUPPORTED_CALL,
                     "the program's device is a group of several GPUs, and a replay has one: all work runs on it, and "
                     "memory has one copy");
}

static bool is_replayed(const char *name)
{
    const Extension *extension = model_extension(&vulkan_api, name);
    return !extension || !(extension->traits & EXTENSION_TRAIT_not_replayed);
}

static void trim_extensions(const Value *info)
{
    Value *names = value_member(info, FIELD_ppEnabledExtensionNames);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < value_length(names); i++) {
        const Value *name = &names->items[i];
        if (name->kind == VALUE_STRING && is_replayed(name->text))
            names->items[kept++] = *name;
    }
    if (value_length(names))
        names->count = kept;
    value_set_bits(value_member(info, FIELD_enabledExtensionCount), kept);
}

/* A replay has one queue, so no resource changes its family. The release and the acquire both name the image's
 * transition, and only the release may make it. */
static void drop_queue_transfer(const PortableRewrite *rewrite, const Value *barrier)
{
    Value *from = value_member(barrier, FIELD_srcQueueFamilyIndex),
          *to = value_member(barrier, FIELD_dstQueueFamilyIndex);
    Value *old_layout = value_member(barrier, FIELD_oldLayout);
    bool acquires = from->bits != to->bits && from->bits < VK_QUEUE_FAMILY_FOREIGN_EXT &&
                    to->bits + 1 == rewrite->call->tag.context;
    if (acquires && old_layout)
        *old_layout = *value_member(barrier, FIELD_newLayout);
    if (from->bits || to->bits)
        from->bits = to->bits = VK_QUEUE_FAMILY_IGNORED;
}

/* Dynamic state makes the attachments optional, but older layers and drivers read them all the same. */
static void fill_blend_attachments(const PortableRewrite *rewrite, const Value *state)
{
    enum { MOST_ATTACHMENTS = 64 };
    Value *attachments = value_member(state, FIELD_pAttachments);
    uint32_t count = (uint32_t)MIN(value_bits(value_member(state, FIELD_attachmentCount)), MOST_ATTACHMENTS);
    static const VkPipelineColorBlendAttachmentState PLAIN[MOST_ATTACHMENTS];
    if (attachments->kind == VALUE_NULL && count > 0)
        *attachments = value_list_from_native(&rewrite->capture->arena, attachments->type, PLAIN, count);
}

#ifdef VK_KHR_maintenance5
/* Flags of the second generation take the place of the holder's own. They are moved there if they fit, so that the
 * harness and analysis/ find them in one place. Returns the structure that has them now. */
static const Value *fold_second_flags(const Value *holder, FieldId member)
{
    const Type *type =
        member == FIELD_usage ? TYPE(VkBufferUsageFlags2CreateInfoKHR) : TYPE(VkPipelineCreateFlags2CreateInfoKHR);
    Value *link = value_member(holder, FIELD_pNext);
    while (value_length(link) && link->items->type != type)
        link = value_member(link, FIELD_pNext);
    if (!value_length(link))
        return holder;
    uint64_t bits = value_bits(value_member(link, member));
    value_set_bits(value_member(holder, member), bits & INT32_MAX);
    if (bits > INT32_MAX)
        return link->items;
    *link = *value_member(link, FIELD_pNext);
    return holder;
}
#else
#define fold_second_flags(holder, member) (holder)
#endif

static void rewrite_structure(const PortableRewrite *rewrite, const Value *value)
{
    const uint64_t transfer = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    switch (value->type - vulkan_api.types) {
    case TYPE_VkBufferCreateInfo:
        change_bits(fold_second_flags(value, FIELD_usage), FIELD_usage,
                    VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT, 0);
        change_bits(value, FIELD_flags, 0, VK_BUFFER_CREATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT);
        break;
    case TYPE_VkImageCreateInfo:
    case TYPE_VkImageViewUsageCreateInfo:
    case TYPE_VkFramebufferAttachmentImageInfo:
    case TYPE_VkImageStencilUsageCreateInfo:
        change_bits(value, FIELD_usage, transfer, VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT);
        change_bits(value, FIELD_stencilUsage, transfer, VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT);
        if (value_member(value, FIELD_tiling) && value_bits(value_member(value, FIELD_tiling)) > VK_IMAGE_TILING_LINEAR)
            value_set_bits(value_member(value, FIELD_tiling), VK_IMAGE_TILING_OPTIMAL);
        break;
    case TYPE_VkGraphicsPipelineCreateInfo:
        if (!describes_rendering(value, fold_second_flags(value, FIELD_flags)))
            drop_ignored(value, STRUCTURE_TRAIT_only_if_rendering);
        G_GNUC_FALLTHROUGH;
    case TYPE_VkComputePipelineCreateInfo:
    case TYPE_VkRayTracingPipelineCreateInfoKHR:
        change_bits(fold_second_flags(value, FIELD_flags), FIELD_flags, 0,
                    VK_PIPELINE_CREATE_DERIVATIVE_BIT | VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT |
                        VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
                        VK_PIPELINE_CREATE_RAY_TRACING_SHADER_GROUP_HANDLE_CAPTURE_REPLAY_BIT_KHR |
                        VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR);
        break;
    case TYPE_VkFramebufferCreateInfo:
        if (!(value_bits(value_member(value, FIELD_flags)) & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT))
            drop_ignored(value, STRUCTURE_TRAIT_only_if_imageless);
        break;
    case TYPE_VkRenderPassBeginInfo:
        fold_device_area(value);
        break;
    case TYPE_VkPipelineColorBlendStateCreateInfo:
        fill_blend_attachments(rewrite, value);
        break;
    case TYPE_VkRenderingInfo:
        fold_device_area(value);
        change_bits(value, FIELD_flags, 0, VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT);
        break;
    case TYPE_VkDeviceCreateInfo:
        warn_of_group(rewrite, value);
        trim_extensions(value);
        break;
    case TYPE_VkBufferMemoryBarrier:
    case TYPE_VkBufferMemoryBarrier2:
    case TYPE_VkImageMemoryBarrier:
    case TYPE_VkImageMemoryBarrier2:
        drop_queue_transfer(rewrite, value);
        break;
    default:
        break;
    }
}

static void rewrite_value(Value *value, const Field *field, G_GNUC_UNUSED unsigned flags, void *user)
{
    if (field->shape == SHAPE_CHAIN && value->kind == VALUE_LIST)
        trim_chain(user, value);
    else if (value->kind == VALUE_STRUCT)
        rewrite_structure(user, value);
    else if (value->kind != VALUE_NUMBER)
        return;
    else if (value->type == TYPE(VkSubpassContents))
        value->bits = VK_SUBPASS_CONTENTS_INLINE;
    else if (value->type == TYPE(VkImageLayout) && value->bits == VK_IMAGE_LAYOUT_PRESENT_SRC_KHR)
        value->bits = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    else if (value->type == TYPE(VkImageLayout) && value->bits == VK_IMAGE_LAYOUT_SHARED_PRESENT_KHR)
        value->bits = VK_IMAGE_LAYOUT_GENERAL;
}

void portable_rewrite_calls(Capture *capture)
{
    EACH (Call, call, capture->calls) {
        call_visit(call, rewrite_value, &(PortableRewrite){capture, call});
        call->tag.context = 0;
    }
}
