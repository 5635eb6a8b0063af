/* An attribute's bytes as the vertex shader receives them. Any thread. */
#pragma once

#include "analysis/shader/spirv_layout.h"

typedef struct VertexFormat {
    uint8_t size; /* 0 if the format cannot be decoded */
    uint8_t numeric;
    uint8_t bits[4], first_bit[4]; /* of red, green, blue and alpha; it has no bits of one that it lacks */
} VertexFormat;

/* A VkFormat's name says how it is laid out. */
VertexFormat vertex_format_parse(const char *name);
/* Writes the input's components to `numbers`. False if the format's are of another kind or width. */
bool vertex_format_convert(const VertexFormat *format, const uint8_t *bytes, const ShaderInput *input,
                           uint8_t *numbers);
