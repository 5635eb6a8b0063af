/* Commands whose recording depends on a buffer that they do not name: the selection, feedback and pixel pack buffers.
 */
#pragma once

#include "capture/gl/driver/call.h"

GlRecordHandler gl_special_buffers_record_render_mode, gl_special_buffers_record_if_packed,
    gl_special_buffers_record_read;
