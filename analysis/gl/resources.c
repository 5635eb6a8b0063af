#include "analysis/gl/resources.h"

#include "analysis/gl/tracker.h"
#include "analysis/reader/arguments.h"

static void note_image(ResourceSummary *image, const char *kind, const Call *call)
{
    uint64_t level = value_bits(call_arg(call, FIELD_level)), target = value_bits(call_arg(call, FIELD_target));
    uint64_t levels = call_arg(call, FIELD_levels) ? value_bits(call_arg(call, FIELD_levels)) : level + 1;
    image->kind = kind;
    image->levels = MAX(image->levels, levels);
    if (level && image->width)
        return;
    bool is_cube = gl_tracker_is_cube_face(target) || target == GL_TEXTURE_CUBE_MAP;
    image->format = call_arg(call, FIELD_internalformat);
    image->width = value_bits(call_arg(call, FIELD_width));
    image->height = MAX(1, value_bits(call_arg(call, FIELD_height)));
    image->layers = is_cube ? 6 : MAX(1, value_bits(call_arg(call, FIELD_depth)));
    image->samples = MAX(1, value_bits(call_arg(call, FIELD_samples)));
}

static void note_storage(const Source *source, ResourceSummary *resource, const Call *call)
{
    const ObjectClass *edits = gl_rules_of(call->command)->edits;
    const Value *size = call_arg(call, FIELD_size);
    if (edits == GL_CLASS(buffer) && size)
        *resource = (ResourceSummary){.kind = "buffer", .is_buffer = true, .bytes = arguments_number(source, size)};
    else if (call_arg(call, FIELD_internalformat) && call_arg(call, FIELD_width))
        note_image(resource, edits == GL_CLASS(renderbuffer) ? "renderbuffer" : "texture", call);
}

static void note_window(ResourceSummary *resources, const Call *call)
{
    const Object *window = value_object(call_arg(call, FIELD_result));
    const Value *info = call_arg(call, FIELD_info);
    if (window)
        resources[window->index] = (ResourceSummary){
            .kind = "window",
            .width = arguments_member(info, FIELD_width),
            .height = arguments_member(info, FIELD_height),
            .layers = 1,
            .levels = 1,
            .samples = MAX(1, arguments_member(info, FIELD_samples)),
        };
}

void gl_resources_find(const Source *source, ResourceSummary *resources)
{
    Arena arena = {0};
    GlTracker tracker;
    gl_tracker_init(&tracker, &arena, source);
    for (Part part = PART_SETUP; part <= PART_FRAME; part++) {
        for (guint i = 0; i < source->parts[part]->len; i++) {
            gl_tracker_follow(&tracker, source_statement(source, part, i));
            const Call *call = tracker.last.statement->call;
            if (!call || tracker.last.stored)
                continue;
            if (tracker.last.edited && (call->command->traits & TRAIT_sizes_storage))
                note_storage(source, &resources[tracker.last.edited->index], call);
            else if (call->command == &gl_api.commands[CMD_create_window])
                note_window(resources, call);
        }
    }
    gl_tracker_finish(&tracker);
    arena_finish(&arena);
}
