#include "capture/gl/track/unread_commands.h"

#include "capture/core/spool_writer.h"
#include "capture/gl/driver/routes.h"

#include <string.h>

/* The extensions that have commands of their own, and whose state is read or that have none. */
static const char *const known[] = {
    "VERSION_",
    "_ARB_ES3_2_compatibility",
    "_ARB_fragment_program",
    "_ARB_gpu_shader_int64",
    "_ARB_robustness",
    "_ARB_shader_objects",
    "_ARB_shading_language_include",
    "_ATI_fragment_shader",
    "_ATI_separate_stencil",
    "_EXT_debug_label",
    "_EXT_debug_marker",
    "_EXT_depth_bounds_test",
    "_EXT_direct_state_access",
    "_EXT_discard_framebuffer",
    "_EXT_framebuffer_object",
    "_EXT_gpu_program_parameters",
    "_EXT_occlusion_query_boolean",
    "_EXT_separate_shader_objects",
    "_EXT_shader_framebuffer_fetch",
    "_EXT_stencil_two_side",
    "_EXT_texture_integer",
    "_EXT_texture_object",
    "_EXT_transform_feedback",
    "_EXT_vertex_array",
    "_MESA_framebuffer_flip_y",
    "_NV_draw_buffers",
    "_NV_half_float",
    "_NV_primitive_restart",
    "_NV_read_buffer",
    "_NV_texture_barrier",
    "_OES_fixed_point",
    "_OES_framebuffer_object",
    "_OES_point_size_array",
    "_OES_single_precision",
    "_OES_texture_3D",
    "_OES_texture_cube_map",
    "_OES_viewport_array",
    "_OES_blend_",
    "_APPLE_vertex_array_object",
};

static bool is_read_back(const Command *command)
{
    if (command->support == SUPPORT_IGNORABLE || (command->traits & TRAIT_action))
        return true;
    for (size_t i = 0; i < COUNT_OF(known) && !(command->traits & TRAIT_unread); i++)
        if (command->provided_by && strstr(command->provided_by, known[i]))
            return true;
    return false;
}

void gl_unread_commands_report(void)
{
    for (uint32_t id = 0; id < CMD_COUNT; id++) {
        const Command *command = &gl_api.commands[id];
        if (gl_routes_was_called(id) && command->support == SUPPORT_UNSUPPORTED && !(command->traits & TRAIT_action))
            spool_warn(&gl_api, WARNING_STATE_NOT_READ, "%s was called before the frame, and %s", command->name,
                       command->reason);
        else if (gl_routes_was_called(id) && !is_read_back(command->canonical))
            spool_warn(&gl_api, WARNING_STATE_NOT_READ,
                       "%s was called before the frame, and what it set cannot be read back", command->name);
    }
}
