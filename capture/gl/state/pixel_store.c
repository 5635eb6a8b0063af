#include "capture/gl/state/pixel_store.h"

#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/pixels.h"

void gl_pixel_store_record_unpacking(GlRecorder *recorder, bool to_default)
{
    gl_errors_suppress(recorder->context);
    for (size_t i = 0; i < COUNT_OF(gl_pixels_unpack_names); i++) {
        GLint value = gl_get_integer(gl_pixels_unpack_names[i]);
        if (value != gl_pixels_initial_store(i))
            RECORD(recorder, glPixelStorei, gl_pixels_unpack_names[i], to_default ? gl_pixels_initial_store(i) : value);
    }
    gl_errors_restore(recorder->context);
}

static void record_store(GlRecorder *recorder, const GLenum *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (gl_get_supports(names[i]))
            RECORD_STATE(recorder, gl_get_integer(names[i]) == gl_pixels_initial_store(i), glPixelStorei, names[i],
                         gl_get_integer(names[i]));
}

void gl_pixel_store_record(GlRecorder *recorder)
{
    record_store(recorder, gl_pixels_unpack_names, COUNT_OF(gl_pixels_unpack_names));
    record_store(recorder, gl_pixels_pack_names, COUNT_OF(gl_pixels_pack_names));
    for (size_t i = 0; recorder->context->flavour == ON_COMPAT && i < COUNT_OF(gl_pixels_transfers); i++) {
        GLfloat value = 0;
        glGetFloatv(gl_pixels_transfers[i].name, &value);
        RECORD_STATE(recorder, value == gl_pixels_transfers[i].initial, glPixelTransferf, gl_pixels_transfers[i].name,
                     value);
    }
}
