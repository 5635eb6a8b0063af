#include "capture/gl/driver.h"

#include "capture/gl/lookup.h"

intptr_t gl_driver_absent(void)
{
    return 0;
}

GlFunction *gl_driver_resolve(uint32_t command)
{
    GlFunction *found = gl_lookup_below(gl_api.commands[command].name);
    if (!found)
        return (GlFunction *)gl_driver_absent;
    gl_driver_functions[command] = found;
    return found;
}

GLint gl_integer(GLenum name)
{
    GLint values[16] = {0};
    glGetIntegerv(name, values);
    return values[0];
}

GLint gl_integer_at(GLenum name, GLuint index)
{
    GLint values[4] = {0};
    glGetIntegeri_v(name, index, values);
    return values[0];
}

GLint64 gl_integer64_at(GLenum name, GLuint index)
{
    GLint64 value = 0;
    glGetInteger64i_v(name, index, &value);
    return value;
}

GLint gl_parameter(uint32_t getter, GLuint subject, GLenum name)
{
    GLint values[4] = {0};
    ((void (*)(GLuint, GLenum, GLint *))gl_driver(getter))(subject, name, values);
    return values[0];
}

GLint gl_parameter_at(uint32_t getter, GLuint subject, GLuint index, GLenum name)
{
    GLint value = 0;
    ((void (*)(GLuint, GLuint, GLenum, GLint *))gl_driver(getter))(subject, index, name, &value);
    return value;
}

bool gl_supports(GLenum name)
{
    GLint values[16] = {GL_UNANSWERED};
    glGetIntegerv(name, values);
    return values[0] != GL_UNANSWERED;
}

const GLenum gl_buffer_targets[GL_BUFFER_TARGETS + 1][2] = {
    {GL_ELEMENT_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER_BINDING},
    {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
    {GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER_BINDING},
    {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING},
    {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING},
    {GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING},
    {GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING},
    {GL_PARAMETER_BUFFER, GL_PARAMETER_BUFFER_BINDING},
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
    {GL_QUERY_BUFFER, GL_QUERY_BUFFER_BINDING},
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BUFFER_BINDING},
    {GL_TRANSFORM_FEEDBACK_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING},
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING},
    {0, 0},
};

GLenum gl_buffer_binding(GLenum target)
{
    size_t i = 0;
    while (gl_buffer_targets[i][0] && gl_buffer_targets[i][0] != target)
        i++;
    return gl_buffer_targets[i][1];
}
