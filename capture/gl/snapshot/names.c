#include "capture/gl/snapshot/names.h"

#include "capture/gl/track/objects.h"

void gl_names_warn_lost(GlRecorder *recorder, uint32_t object_class, GLuint name)
{
    gl_recorder_warn(recorder, WARNING_DELETED_OBJECT,
                     "%s %u was deleted while still in use, and can no longer be read",
                     gl_api.classes[object_class].name, name);
}

GLuint gl_names_live(GlRecorder *recorder, uint32_t object_class, GLint name)
{
    if (!name || gl_objects_find(recorder->context, object_class, (GLuint)name))
        return (GLuint)name;
    gl_names_warn_lost(recorder, object_class, (GLuint)name);
    return 0;
}

void gl_names_record_label(GlRecorder *recorder, GLenum identifier, GLuint name)
{
    char label[1024];
    GLsizei length = 0;
    glGetObjectLabel(identifier, name, sizeof label, &length, label);
    if (length > 0)
        RECORD(recorder, glObjectLabel, identifier, name, -1, label);
}
