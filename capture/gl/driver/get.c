#include "capture/gl/driver/get.h"

#include <string.h>

GLint gl_get_integer(GLenum name)
{
    GLint values[16] = {0};
    glGetIntegerv(name, values);
    return values[0];
}

GLint gl_get_integer_at(GLenum name, GLuint index)
{
    GLint values[4] = {0};
    glGetIntegeri_v(name, index, values);
    return values[0];
}

GLint64 gl_get_integer64_at(GLenum name, GLuint index)
{
    GLint64 value = 0;
    glGetInteger64i_v(name, index, &value);
    return value;
}

GLint gl_get_parameter(uint32_t getter, GLuint subject, GLenum name)
{
    GLint values[4] = {0};
    ((void (*)(GLuint, GLenum, GLint *))gl_driver(getter))(subject, name, values);
    return values[0];
}

GLint gl_get_parameter_at(uint32_t getter, GLuint subject, GLuint index, GLenum name)
{
    GLint value = 0;
    ((void (*)(GLuint, GLuint, GLenum, GLint *))gl_driver(getter))(subject, index, name, &value);
    return value;
}

bool gl_get_supports(GLenum name)
{
    GLint values[16] = {GL_UNANSWERED};
    glGetIntegerv(name, values);
    return values[0] != GL_UNANSWERED;
}

bool gl_get_is_mesa(void)
{
    const char *version = (const char *)glGetString(GL_VERSION);
    return version && strstr(version, " Mesa ");
}
