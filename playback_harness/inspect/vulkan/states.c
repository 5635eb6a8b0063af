#include "inspect/vulkan/states.h"

#include "inspect/vulkan/features.h"
#include "inspect/vulkan/watcher.h"

#include <string.h>

#define RASTER VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT
#define TESTS VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT
#define OUTPUT VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT

/* Older headers lack the names of VK_EXT_extended_dynamic_state3. */
enum { DYNAMIC_POLYGON_MODE = 1000455004, DYNAMIC_ALPHA_COVERAGE = 1000455007, DYNAMIC_COLOUR_MASKS = 1000455012 };

static const struct {
    VkFlags part;
    bool loosened;           /* in every variant */
    uint32_t dynamic, other; /* the VkDynamicStates that leave it to commands */
} KINDS[STATES] = {
    [STATE_CULL_MODE] = {RASTER, true, VK_DYNAMIC_STATE_CULL_MODE, 0},
    [STATE_DEPTH_TEST] = {TESTS, true, VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE, 0},
    [STATE_DEPTH_WRITE] = {TESTS, true, VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE, 0},
    [STATE_DEPTH_BOUNDS] = {TESTS, true, VK_DYNAMIC_STATE_DEPTH_BOUNDS_TEST_ENABLE, 0},
    [STATE_STENCIL_TEST] = {TESTS, true, VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE, 0},
    [STATE_STENCIL_MASKS] = {TESTS, true, VK_DYNAMIC_STATE_STENCIL_WRITE_MASK, 0},
    [STATE_ALPHA_COVERAGE] = {OUTPUT, false, DYNAMIC_ALPHA_COVERAGE, 0},
    [STATE_COLOUR_MASKS] = {OUTPUT, false, DYNAMIC_COLOUR_MASKS, 0},
    [STATE_SCISSORS] = {RASTER, true, VK_DYNAMIC_STATE_SCISSOR, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT},
    [STATE_SCISSOR_COUNT] = {RASTER, false, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT, 0},
    [STATE_VIEWPORT] = {RASTER, false, VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT},
    [STATE_POLYGON_MODE] = {RASTER, false, DYNAMIC_POLYGON_MODE, 0},
    [STATE_LINE_WIDTH] = {RASTER, false, VK_DYNAMIC_STATE_LINE_WIDTH, 0},
};

void states_copy(HarnessDrawState *to, const HarnessDrawState *from, uint32_t bits)
{
    for (int state = 0; state < STATES; state++)
        if (bits & STATE_BIT(state) && state != STATE_COLOUR_MASKS)
            to->values[state] = from->values[state];
    if (bits & STATE_BIT(STATE_SCISSORS))
        memcpy(to->scissors, from->scissors, sizeof to->scissors);
    if (bits & STATE_BIT(STATE_VIEWPORT))
        to->viewport = from->viewport;
}

static uint32_t fixed_by(const VkGraphicsPipelineCreateInfo *info, VkFlags parts)
{
    const VkPipelineDynamicStateCreateInfo *dynamic = info->pDynamicState;
    uint32_t fixed = 0;
    for (int state = 0; state < STATES; state++) {
        bool is_fixed = parts & KINDS[state].part;
        for (uint32_t i = 0; dynamic && i < dynamic->dynamicStateCount; i++) {
            uint32_t it = dynamic->pDynamicStates[i];
            is_fixed &= it != KINDS[state].dynamic && (!KINDS[state].other || it != KINDS[state].other);
        }
        fixed |= is_fixed ? STATE_BIT(state) : 0;
    }
    return fixed;
}

static void keep_scissors(HarnessDrawState *state, uint32_t first, uint32_t count, const VkRect2D *scissors)
{
    for (uint32_t i = 0; i < count && first + i < MOST_SCISSORS; i++)
        state->scissors[first + i] = scissors[i];
}

static uint32_t whole_width(float width)
{
    return width > 0 && width < 1e6F ? (uint32_t)width : 0;
}

uint32_t states_of_pipeline(const VkGraphicsPipelineCreateInfo *info, VkFlags parts, HarnessDrawState *state)
{
    uint32_t fixed = fixed_by(info, parts), *values = state->values;
    const VkPipelineRasterizationStateCreateInfo *raster = parts & RASTER ? info->pRasterizationState : NULL;
    const VkPipelineViewportStateCreateInfo *viewport = parts & RASTER ? info->pViewportState : NULL;
    const VkPipelineDepthStencilStateCreateInfo *tests = parts & TESTS ? info->pDepthStencilState : NULL;
    if (raster) {
        values[STATE_CULL_MODE] = raster->cullMode;
        values[STATE_POLYGON_MODE] = raster->polygonMode;
        values[STATE_LINE_WIDTH] = whole_width(raster->lineWidth);
    }
    if (viewport) {
        values[STATE_SCISSOR_COUNT] = viewport->scissorCount;
        if (fixed & STATE_BIT(STATE_SCISSORS) && viewport->pScissors)
            keep_scissors(state, 0, viewport->scissorCount, viewport->pScissors);
        if (fixed & STATE_BIT(STATE_VIEWPORT) && viewport->pViewports)
            state->viewport = *viewport->pViewports;
    }
    if (tests) {
        values[STATE_DEPTH_TEST] = tests->depthTestEnable;
        values[STATE_DEPTH_WRITE] = tests->depthWriteEnable;
        values[STATE_DEPTH_BOUNDS] = tests->depthBoundsTestEnable;
        values[STATE_STENCIL_TEST] = tests->stencilTestEnable;
        values[STATE_STENCIL_MASKS] = (tests->front.writeMask & 0xff) | (tests->back.writeMask & 0xff) << 8;
    }
    return fixed;
}

void states_loosen(VkGraphicsPipelineCreateInfo *info, VkFlags parts)
{
    uint32_t fixed = fixed_by(info, parts);
    VkPipelineDynamicStateCreateInfo dynamic = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO};
    dynamic = info->pDynamicState ? *info->pDynamicState : dynamic;
    VkDynamicState *list = commands_copy(NULL, (dynamic.dynamicStateCount + STATES) * sizeof *list);
    for (uint32_t i = 0; i < dynamic.dynamicStateCount; i++)
        list[i] = dynamic.pDynamicStates[i];
    for (int state = 0; state < STATES; state++)
        if (fixed & STATE_BIT(state) && KINDS[state].loosened)
            list[dynamic.dynamicStateCount++] = (VkDynamicState)KINDS[state].dynamic;
    dynamic.pDynamicStates = list;
    info->pDynamicState = COMMANDS_COPY(&dynamic, 1);

    if (parts & OUTPUT && info->pColorBlendState && info->pColorBlendState->pAttachments) {
        VkPipelineColorBlendStateCreateInfo *blend = COMMANDS_COPY(info->pColorBlendState, 1);
        VkPipelineColorBlendAttachmentState *attachments = COMMANDS_COPY(blend->pAttachments, blend->attachmentCount);
        for (uint32_t i = 0; i < blend->attachmentCount; i++)
            attachments[i].colorWriteMask = 0;
        blend->pAttachments = attachments;
        info->pColorBlendState = blend;
    }
}

/* Notes that a command sets the state. */
static HarnessDrawState *setting(VkCommandBuffer commands, HarnessState state)
{
    HarnessRecording *recording = recordings_find(commands);
    recording->set_states |= STATE_BIT(state);
    recording->late_states |= STATE_BIT(state);
    return &recording->state;
}

static void note_stencil_mask(VkCommandBuffer commands, VkStencilFaceFlags faces, uint32_t mask)
{
    uint32_t *masks = &setting(commands, STATE_STENCIL_MASKS)->values[STATE_STENCIL_MASKS];
    uint32_t bits = (faces & VK_STENCIL_FACE_FRONT_BIT ? 0xff : 0) | (faces & VK_STENCIL_FACE_BACK_BIT ? 0xff00 : 0);
    *masks = (*masks & ~bits) | ((mask & 0xff) * 0x101 & bits);
}

static void note_counted_scissors(VkCommandBuffer commands, uint32_t count, const VkRect2D *scissors)
{
    HarnessDrawState *state = setting(commands, STATE_SCISSORS);
    state->values[STATE_SCISSOR_COUNT] = count;
    keep_scissors(state, 0, count, scissors);
}

static void note_viewport(VkCommandBuffer commands, uint32_t first, const VkViewport *viewports)
{
    if (first == 0)
        setting(commands, STATE_VIEWPORT)->viewport = *viewports;
}

#define VALUE(command, state, Type)                                                                                    \
    AFTER(command, setting(c, state)->values[state] = value, (c, value), VkCommandBuffer c, Type value)

/* clang-format off */
#define OF_EXTENDED_DYNAMIC_STATE(EXT)                                                                                 \
    VALUE(vkCmdSetCullMode##EXT, STATE_CULL_MODE, VkCullModeFlags)                                                     \
    VALUE(vkCmdSetDepthTestEnable##EXT, STATE_DEPTH_TEST, VkBool32)                                                    \
    VALUE(vkCmdSetDepthWriteEnable##EXT, STATE_DEPTH_WRITE, VkBool32)                                                  \
    VALUE(vkCmdSetDepthBoundsTestEnable##EXT, STATE_DEPTH_BOUNDS, VkBool32)                                            \
    VALUE(vkCmdSetStencilTestEnable##EXT, STATE_STENCIL_TEST, VkBool32)                                                \
    AFTER(vkCmdSetScissorWithCount##EXT, note_counted_scissors(c, n, all), (c, n, all),                                \
          VkCommandBuffer c, uint32_t n, const VkRect2D *all)                                                          \
    AFTER(vkCmdSetViewportWithCount##EXT, note_viewport(c, 0, all), (c, n, all),                                       \
          VkCommandBuffer c, uint32_t n, const VkViewport *all)
OF_EXTENDED_DYNAMIC_STATE()
OF_EXTENDED_DYNAMIC_STATE(EXT)

AFTER(vkCmdSetStencilWriteMask, note_stencil_mask(c, faces, mask), (c, faces, mask),
      VkCommandBuffer c, VkStencilFaceFlags faces, uint32_t mask)
AFTER(vkCmdSetScissor, keep_scissors(setting(c, STATE_SCISSORS), first, n, all), (c, first, n, all),
      VkCommandBuffer c, uint32_t first, uint32_t n, const VkRect2D *all)
AFTER(vkCmdSetViewport, note_viewport(c, first, all), (c, first, n, all),
      VkCommandBuffer c, uint32_t first, uint32_t n, const VkViewport *all)
AFTER(vkCmdSetLineWidth, setting(c, STATE_LINE_WIDTH)->values[STATE_LINE_WIDTH] = whole_width(width), (c, width),
      VkCommandBuffer c, float width)
/* clang-format on */

#ifdef HAS_vkCmdSetColorWriteMaskEXT
VALUE(vkCmdSetAlphaToCoverageEnableEXT, STATE_ALPHA_COVERAGE, VkBool32)
VALUE(vkCmdSetPolygonModeEXT, STATE_POLYGON_MODE, VkPolygonMode)

WATCHER(void, vkCmdSetColorWriteMaskEXT, VkCommandBuffer commands, uint32_t first, uint32_t count,
        const VkColorComponentFlags *masks)
{
    next_vkCmdSetColorWriteMaskEXT(commands, first, count, masks);
    HarnessDrawState *state = setting(commands, STATE_COLOUR_MASKS);
    for (uint32_t i = first; i < first + count && i < MOST_ATTACHMENTS; i++) {
        state->colour_masks[i] = masks[i - first];
        if (state->values[STATE_COLOUR_MASKS] <= i)
            state->values[STATE_COLOUR_MASKS] = i + 1;
    }
}
#endif

void states_set(const HarnessRecording *recording, const HarnessDrawState *state, uint32_t bits)
{
    VkCommandBuffer commands = recordings_commands(recording);
    const uint32_t *values = state->values;
    void (*const setters[])(VkCommandBuffer, uint32_t) = {
        [STATE_CULL_MODE] = next_vkCmdSetCullModeEXT,
        [STATE_DEPTH_TEST] = next_vkCmdSetDepthTestEnableEXT,
        [STATE_DEPTH_WRITE] = next_vkCmdSetDepthWriteEnableEXT,
        [STATE_DEPTH_BOUNDS] = next_vkCmdSetDepthBoundsTestEnableEXT,
        [STATE_STENCIL_TEST] = next_vkCmdSetStencilTestEnableEXT,
    };
    for (size_t i = 0; i < COUNT_OF(setters); i++)
        if (bits & STATE_BIT(i))
            setters[i](commands, values[i]);
    if (bits & STATE_BIT(STATE_STENCIL_MASKS)) {
        next_vkCmdSetStencilWriteMask(commands, VK_STENCIL_FACE_FRONT_BIT, values[STATE_STENCIL_MASKS] & 0xff);
        next_vkCmdSetStencilWriteMask(commands, VK_STENCIL_FACE_BACK_BIT, values[STATE_STENCIL_MASKS] >> 8);
    }
    if (bits & STATE_BIT(STATE_SCISSORS) && values[STATE_SCISSOR_COUNT]) {
        if (recording->fixed_states & STATE_BIT(STATE_SCISSOR_COUNT))
            next_vkCmdSetScissor(commands, 0, values[STATE_SCISSOR_COUNT], state->scissors);
        else
            next_vkCmdSetScissorWithCountEXT(commands, values[STATE_SCISSOR_COUNT], state->scissors);
    }
#ifdef HAS_vkCmdSetColorWriteMaskEXT
    bits &= recording->set_states & ~recording->fixed_states;
    if (bits & STATE_BIT(STATE_ALPHA_COVERAGE))
        next_vkCmdSetAlphaToCoverageEnableEXT(commands, values[STATE_ALPHA_COVERAGE]);
    if (bits & STATE_BIT(STATE_COLOUR_MASKS))
        next_vkCmdSetColorWriteMaskEXT(commands, 0, values[STATE_COLOUR_MASKS], state->colour_masks);
#endif
}

#define WATCH_WITH_EXT(command) (WATCH(command), WATCH(command##EXT))

void states_track(void)
{
    if (!features_for_probes() && !features_for_meshes())
        return;
    WATCH_WITH_EXT(vkCmdSetCullMode);
    WATCH_WITH_EXT(vkCmdSetDepthTestEnable);
    WATCH_WITH_EXT(vkCmdSetDepthWriteEnable);
    WATCH_WITH_EXT(vkCmdSetDepthBoundsTestEnable);
    WATCH_WITH_EXT(vkCmdSetStencilTestEnable);
    WATCH_WITH_EXT(vkCmdSetScissorWithCount);
    WATCH_WITH_EXT(vkCmdSetViewportWithCount);
    WATCH(vkCmdSetStencilWriteMask);
    WATCH(vkCmdSetScissor);
    WATCH(vkCmdSetViewport);
    WATCH(vkCmdSetLineWidth);
#ifdef HAS_vkCmdSetColorWriteMaskEXT
    WATCH(vkCmdSetAlphaToCoverageEnableEXT);
    WATCH(vkCmdSetPolygonModeEXT);
    WATCH(vkCmdSetColorWriteMaskEXT);
#endif
}
