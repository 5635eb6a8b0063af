#include "capture/gl/record/upload.h"

#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/written/buffers.h"

#include <stdlib.h>

void gl_upload_record(GlRecorder *recorder, GLuint buffer, size_t offset, size_t size)
{
    size_t whole = gl_buffer_size(buffer), rest = whole > offset ? whole - offset : 0;
    size = size && size < rest ? size : rest;
    gl_written_buffers_zero(recorder->context, gl_objects_find(recorder->context, CLASS_buffer, buffer));
    void *bytes = gl_buffer_copy(recorder->context, buffer, offset, size);
    if (!bytes) {
        gl_recorder_warn(recorder, WARNING_CONTENTS_NOT_READ, "the driver would not give the contents of buffer %u",
                         buffer);
        return;
    }
    GLenum target = gl_buffer_spare_target();
    RECORD(recorder, glBindBuffer, target, buffer);
    RECORD(recorder, glBufferSubData, target, (GLintptr)offset, (GLsizeiptr)size, bytes);
    RECORD(recorder, glBindBuffer, target, (GLuint)gl_get_integer(gl_buffer_binding(target)));
    free(bytes);
}
