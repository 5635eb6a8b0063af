#include "capture/gl/snapshot/late.h"

#include "capture/gl/snapshot/buffers.h"
#include "capture/gl/snapshot/framebuffers.h"
#include "capture/gl/snapshot/textures.h"
#include "capture/gl/written/unflushed.h"

void gl_late_record(GlReader *reader)
{
    GlContext *context = reader->context;
    GlRecorder recorder = gl_recorder_for(context, CLASS_context, context->number, PHASE_CREATE);
    size_t cursor = 0;
    bool is_written;
    for (GlObject *object; (object = gl_unflushed_next(context, &cursor, &is_written));) {
        RECORD(&recorder, late_begin, 0);
        if (object->object_class == CLASS_buffer)
            gl_snapshot_buffers_again(reader, object);
        else if (object->object_class == CLASS_texture)
            gl_snapshot_textures_again(reader, object);
        else
            gl_snapshot_framebuffers_renderbuffer_again(reader, object->name);
        RECORD(&recorder, late_end, is_written);
    }
}
