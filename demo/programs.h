/* The scene's shaders. */
#pragma once

#include <epoxy/gl.h>

typedef struct Programs {
    GLuint shadow, sky, lit, tone_map;
} Programs;

Programs programs_create(void);
