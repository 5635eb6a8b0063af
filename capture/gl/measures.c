/* The lengths that the registry leaves to prose, other than those of pixels. */
#include "capture/gl/arrays.h"
#include "capture/gl/buffers.h"
#include "capture/gl/client_arrays.h"
#include "capture/gl/state.h"
#include "common/model/gl_measures.h"

#include <string.h>

static int64_t number(const Site *site, FieldId name)
{
    return (int64_t)site_number(site, name);
}

static Extent count_of(int64_t count)
{
    return gl_extent_count(count < 0 ? 0 : (uint64_t)count);
}

Extent gl_measure_offset(const Site *site)
{
    const GlRecorder *recorder = site->user;
    return recorder->extent ? *recorder->extent : (Extent){.kind = EXTENT_OFFSET};
}

Extent gl_measure_parameter(const Site *site)
{
    static const struct {
        GLenum name;
        int count;
    } vectors[] = {
        {GL_AMBIENT, 4},
        {GL_DIFFUSE, 4},
        {GL_SPECULAR, 4},
        {GL_EMISSION, 4},
        {GL_AMBIENT_AND_DIFFUSE, 4},
        {GL_POSITION, 4},
        {GL_SPOT_DIRECTION, 3},
        {GL_COLOR_INDEXES, 3},
        {GL_LIGHT_MODEL_AMBIENT, 4},
        {GL_FOG_COLOR, 4},
        {GL_TEXTURE_ENV_COLOR, 4},
        {GL_TEXTURE_BORDER_COLOR, 4},
        {GL_TEXTURE_SWIZZLE_RGBA, 4},
        {GL_TEXTURE_CROP_RECT_OES, 4},
        {GL_OBJECT_PLANE, 4},
        {GL_EYE_PLANE, 4},
        {GL_POINT_DISTANCE_ATTENUATION, 3},
        {GL_PATCH_DEFAULT_OUTER_LEVEL, 4},
        {GL_PATCH_DEFAULT_INNER_LEVEL, 2},
        {GL_CONVOLUTION_BORDER_COLOR, 4},
        {GL_CONVOLUTION_FILTER_SCALE, 4},
        {GL_CONVOLUTION_FILTER_BIAS, 4},
        {GL_COLOR_TABLE_SCALE, 4},
        {GL_COLOR_TABLE_BIAS, 4},
    };
    GLenum name = (GLenum)number(site, FIELD_pname);
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        if (vectors[i].name == name)
            return count_of(vectors[i].count);
    return count_of(1);
}

Extent gl_measure_clear_value(const Site *site)
{
    return count_of(number(site, FIELD_buffer) == GL_COLOR ? 4 : 1);
}

Extent gl_measure_lists(const Site *site)
{
    return count_of(number(site, FIELD_n) * (int64_t)gl_type_size((GLenum)number(site, FIELD_type)));
}

Extent gl_measure_indices(const Site *site)
{
    GlRecorder *recorder = site->user;
    GLuint buffer = recorder->context->in_primitive ? 0 : (GLuint)gl_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING);
    if (buffer && !recorder->self_contained)
        return (Extent){.kind = EXTENT_OFFSET};
    GLenum type = (GLenum)number(site, FIELD_type);
    Extent extent = count_of(number(site, FIELD_count) * (int64_t)gl_type_size(type));
    if (!buffer)
        return gl_is_readable(site_pointer(site), extent.count) ? extent : (Extent){.kind = EXTENT_OFFSET};
    gl_quiet_begin(recorder->context);
    extent.data = recorder->fetched =
        gl_buffer_copy(recorder->context, buffer, (uintptr_t)site_pointer(site), extent.count);
    gl_quiet_end(recorder->context);
    return extent.data ? extent : (Extent){.kind = EXTENT_UNKNOWN};
}

Extent gl_measure_indirect(const Site *site)
{
    const GlContext *context = ((const GlRecorder *)site->user)->context;
    if (context->flavour != ON_COMPAT || context->in_primitive || gl_integer(GL_DRAW_INDIRECT_BUFFER_BINDING))
        return (Extent){.kind = EXTENT_OFFSET};
    int64_t count =
        model_field(site->type, FIELD_stride) < 0 ? 1 : number(site, FIELD_drawcount) + number(site, FIELD_primcount);
    size_t size = gl_draw_indirect_size(site->command, count, number(site, FIELD_stride));
    return gl_is_readable(site_pointer(site), size) ? gl_extent_count(size) : (Extent){.kind = EXTENT_OFFSET};
}

Extent gl_measure_modes(const Site *site)
{
    int64_t count = number(site, FIELD_primcount);
    return count_of(count > 0 ? ((count - 1) * number(site, FIELD_modestride) + 3) / 4 + 1 : 0);
}

Extent gl_measure_control_points(const Site *site)
{
    GLenum target = (GLenum)number(site, FIELD_target);
    bool surface = model_field(site->type, FIELD_vorder) >= 0;
    int64_t u_order = number(site, surface ? FIELD_uorder : FIELD_order),
            v_order = surface ? number(site, FIELD_vorder) : 1;
    if (u_order < 1 || v_order < 1)
        return count_of(0);
    return count_of((u_order - 1) * number(site, surface ? FIELD_ustride : FIELD_stride) +
                    (v_order - 1) * number(site, FIELD_vstride) + gl_evaluator_components(target));
}

/* Zero stands for a string that ends in NUL, in the calls of EXT_debug_label and EXT_debug_marker. */
Extent gl_measure_marker(const Site *site)
{
    int64_t length = number(site, FIELD_length);
    const char *text = site_pointer(site);
    return count_of(length > 0 || !text ? length : (int64_t)strlen(text));
}
