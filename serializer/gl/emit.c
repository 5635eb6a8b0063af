#include "serializer/gl/emit.h"

#include "serializer/gl/bindings.h"
#include "serializer/gl/clears.h"
#include "serializer/gl/effects.h"
#include "serializer/gl/egl_images.h"
#include "serializer/gl/objects.h"
#include "serializer/gl/omissions.h"
#include "serializer/gl/output.h"
#include "serializer/gl/programs.h"
#include "serializer/gl/reads/reads.h"
#include "serializer/gl/state.h"

/* Data is named after what it goes into. Vertex arrays are read long after the call that gives their address. */
static void describe_data(GlLowering *gl, const LoweredContext *context, Call *call)
{
    const CommandRules *rules = command_rules(call->command);
    for (uint32_t i = 0; i < call->command->parameter_count; i++) {
        Asset *asset = call->args[i].kind == VALUE_DATA ? call->args[i].asset : NULL;
        if (asset && rules->edits == CLASS(vertex_array)) {
            asset->retained = true;
            asset->suffix = "vertices";
        } else if (asset && rules->edits && !asset->subject)
            asset->subject = bindings_subject(gl, context, call);
        else if (asset && command_of(call) == CMD_write_mapped && value_object(call->args))
            asset->subject = bindings_storage(gl, call->args->object);
    }
}

bool emit_add(GlLowering *gl, LoweredContext *context, Call *call)
{
    if (state_is_needless(gl, context, call) || !programs_resolve(gl, context, call))
        return false;
    egl_images_resolve(gl, context, call);
    objects_resolve(gl, context, call);
    programs_lower(gl, context, call);
    describe_data(gl, context, call);
    output_append(gl, context, call);
    return !call->disabled;
}

void emit_run(GlLowering *gl, LoweredContext *context, Call *call)
{
    state_follow(gl, context, call);
    reads_follow(gl, context, call);
    clears_follow(gl, context, call);
    effects_follow(gl, context, call);
    egl_images_follow(gl, context, call);
    omissions_follow(gl, context, call);
    if (!(call->tag.flags & CALL_REFUSED))
        bindings_follow(gl, context, call);
}
