#include "capture/gl/track/creation.h"

#include "capture/gl/driver/own_names.h"
#include "capture/gl/track/buffers.h"
#include "capture/gl/track/deleted_buffers.h"
#include "capture/gl/track/holes.h"
#include "capture/gl/track/images.h"
#include "capture/gl/track/objects.h"

/* The names that a call gives or takes: its last parameter or result that is a handle. */
typedef struct CallNames {
    uint32_t object_class;
    const GLuint *names;
    int64_t count;
} CallNames;

static CallNames names_in(const GlCall *call)
{
    const Type *arguments = &call->command->arguments;
    const Field *field = &arguments->fields[arguments->field_count - 1];
    while (!field->type->object_class && field > arguments->fields)
        field--;
    CallNames names = {(uint32_t)(field->type->object_class - gl_api.classes),
                       (const GLuint *)((const char *)call->args + field->offset), 1};
    if (field->shape != SHAPE_VALUE) {
        names.names = gl_call_pointer(call, field->id);
        names.count = names.names ? gl_call_number(call, gl_call_field(call, FIELD_n) ? FIELD_n : FIELD_count) : 0;
    }
    return names;
}

void gl_creation_generated(GlCall *call)
{
    CallNames made = names_in(call);
    gl_own_names_exchange(call, made.object_class, (GLuint *)made.names, made.count);
    for (int64_t i = 0; i < made.count; i++) {
        /* A shader or program that was deleted while in use may have left its entry behind. */
        if (made.object_class == CLASS_shader || made.object_class == CLASS_program)
            gl_objects_remove(call->context, made.object_class, made.names[i]);
        if (made.names[i])
            gl_objects_add(call->context, made.object_class, made.names[i]);
    }
}

static bool may_have_holes(const GlGroup *group, uint32_t object_class)
{
    return object_class == CLASS_buffer
               ? gl_holes_in_any_buffer(group, INT64_MAX)
               : (object_class == CLASS_texture || object_class == CLASS_renderbuffer) && gl_holes_in_any_image(group);
}

void gl_creation_delete(GlCall *call)
{
    CallNames ended = names_in(call);
    if (ended.object_class == CLASS_buffer)
        gl_deleted_buffers_keep(call->context, ended.names, ended.count);
    for (int64_t i = 0; i < ended.count; i++) {
        if (ended.object_class == CLASS_texture || ended.object_class == CLASS_renderbuffer)
            gl_images_before_deletion(call->context,
                                      gl_objects_find(call->context, ended.object_class, ended.names[i]));
        if (ended.object_class == CLASS_texture)
            gl_buffers_detach_from_texture(call->context,
                                           gl_objects_find(call->context, CLASS_texture, ended.names[i]));
        if (may_have_holes(call->context->group, ended.object_class))
            gl_holes_fill(call->context->group, gl_objects_find(call->context, ended.object_class, ended.names[i]),
                          gl_holes_whole(GL_EVERY_LEVEL));
        gl_objects_remove(call->context, ended.object_class, ended.names[i]);
    }
}
