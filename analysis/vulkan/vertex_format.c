#include "analysis/vulkan/vertex_format.h"

#include "analysis/tracking/draw_data.h"

#include <stdlib.h>

typedef enum Numeric { UNORM, SNORM, USCALED, SSCALED, UINT, SINT, UFLOAT, SFLOAT, NUMERIC_COUNT } Numeric;

static const char *const NUMERICS[NUMERIC_COUNT] = {"_UNORM", "_SNORM", "_USCALED", "_SSCALED",
                                                    "_UINT",  "_SINT",  "_UFLOAT",  "_SFLOAT"};

VertexFormat vertex_format_parse(const char *name)
{
    static const char PREFIX[] = "VK_FORMAT_", CHANNELS[] = "RGBA";
    VertexFormat format = {0};
    unsigned total = 0;
    char *rest = (char *)name + (g_str_has_prefix(name, PREFIX) ? strlen(PREFIX) : strlen(name));
    for (const char *channel; *rest && (channel = strchr(CHANNELS, *rest)) && total < 256;) {
        unsigned long bits = strtoul(rest + 1, &rest, 10);
        format.first_bit[channel - CHANNELS] = (uint8_t)total;
        format.bits[channel - CHANNELS] = (uint8_t)bits;
        total += (unsigned)bits;
    }
    while (format.numeric < NUMERIC_COUNT && !g_str_has_prefix(rest, NUMERICS[format.numeric]))
        format.numeric++;
    if (format.numeric == NUMERIC_COUNT || strstr(rest, "BLOCK") || total > 256)
        return (VertexFormat){0};
    /* A packed format names the highest bits first. */
    for (int i = 0; strstr(rest, "_PACK") && i < 4; i++)
        format.first_bit[i] = (uint8_t)(total - format.first_bit[i] - format.bits[i]);
    format.size = (uint8_t)(total / 8);
    return format;
}

/* Sign-extended if the format has signs. */
static uint64_t channel_bits(const VertexFormat *format, const uint8_t *bytes, unsigned channel)
{
    unsigned first = format->first_bit[channel], bits = format->bits[channel];
    uint64_t word = 0;
    memcpy(&word, bytes + first / 8, MIN(sizeof word, format->size - first / 8U));
    word = word >> first % 8 << (64 - bits);
    bool has_sign = format->numeric == SNORM || format->numeric == SSCALED || format->numeric == SINT;
    return has_sign ? (uint64_t)((int64_t)word >> (64 - bits)) : word >> (64 - bits);
}

static float real_of(Numeric numeric, uint64_t word, unsigned bits)
{
    switch (numeric) {
    case UNORM:
        return (float)word / (float)(UINT64_MAX >> (64 - bits));
    case SNORM:
        return MAX((float)(int64_t)word / (float)(UINT64_MAX >> (64 - bits) >> 1), -1);
    case UFLOAT:
        return draw_number_small_float((uint32_t)word, bits - 5);
    case SFLOAT:
        return draw_number_small_float((uint32_t)word, 10);
    default:
        return (float)(int64_t)word;
    }
}

bool vertex_format_convert(const VertexFormat *format, const uint8_t *bytes, const ShaderInput *input, uint8_t *numbers)
{
    bool is_real = format->numeric != UINT && format->numeric != SINT;
    if (is_real != (input->kind == KIND_FLOAT) || (format->bits[0] == 64) != (input->size == 8))
        return false;
    for (uint32_t i = 0; i < input->components; i++, numbers += input->size) {
        unsigned channel = MIN(i + input->first_component * 4 / input->size, 3), bits = format->bits[channel];
        uint64_t word = bits ? channel_bits(format, bytes, channel) : channel == 3;
        if (!is_real || (format->numeric == SFLOAT && bits >= 32))
            memcpy(numbers, &word, input->size);
        else if (input->size == sizeof(float))
            memcpy(numbers, &(float){bits ? real_of(format->numeric, word, bits) : (float)word}, sizeof(float));
        else
            return false;
    }
    return true;
}
