#include "demo/demo.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void demo_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("frame2c-demo: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void demo_label(GLenum kind, GLuint object, const char *name, const char *part)
{
    char text[64];
    snprintf(text, sizeof text, "%s%s", name, part);
    if (epoxy_has_gl_extension("GL_KHR_debug"))
        glObjectLabel(kind, object, -1, text);
}
