#include "common/model/generator/emit_formats.h"

#include <inttypes.h>
#include <stdlib.h>

enum { COLOUR = 1, DEPTH = 2, STENCIL = 4, FIRST_PLANE = 16 }; /* as VkImageAspectFlagBits */

static const char TOP[] =
    "/* How each VkFormat lays out its texels. Made from the Vulkan registry. */\n"
    "#pragma once\n\n"
    "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n#include <string.h>\n\n"
    "/* One aspect: the bytes of its block, and by how much it is smaller than the image. */\n"
    "typedef struct VulkanPlane {\n"
    "    uint8_t block_size, width_divisor, height_divisor;\n"
    "} VulkanPlane;\n\n"
    "typedef struct VulkanFormat {\n"
    "    uint32_t format;\n"
    "    uint8_t aspects; /* VkImageAspectFlags: colour, depth, stencil */\n"
    "    /* The bytes of a block in a copy to a buffer: of its depth, where it has stencil too; 0 with several planes. "
    "*/\n"
    "    uint8_t block_size;\n"
    "    uint8_t block_width, block_height;\n"
    "    uint8_t most_bits; /* of its widest channel; 0 if it is compressed */\n"
    "    bool packed;       /* its channels are fields of a word, the first in the highest bits */\n"
    "    char channels[5];  /* in the order of its name: \"BGRA\", \"DS\" */\n"
    "    uint8_t numeric;   /* VulkanNumeric, of its first colour channel, else of its depth or stencil */\n"
    "    uint8_t plane_aspects; /* VkImageAspectFlags; 0 unless it has several planes */\n"
    "    VulkanPlane planes[3];\n"
    "} VulkanFormat;\n\n";

static const char BOTTOM[] =
    "    };\n"
    "    size_t low = 0, high = sizeof FORMATS / sizeof *FORMATS;\n"
    "    while (high - low > 1) {\n"
    "        size_t middle = low + (high - low) / 2;\n"
    "        *(FORMATS[middle].format <= format ? &low : &high) = middle;\n"
    "    }\n"
    "    return FORMATS[low].format == format ? &FORMATS[low] : FORMATS;\n"
    "}\n\n"
    "/* The aspects that are copied, each on its own. */\n"
    "static inline uint32_t vulkan_format_copied_aspects(uint32_t format)\n{\n"
    "    const VulkanFormat *it = vulkan_format(format);\n"
    "    return it->plane_aspects ? it->plane_aspects : it->aspects;\n"
    "}\n\n"
    "static inline VulkanPlane vulkan_format_plane(uint32_t format, uint32_t aspect)\n{\n"
    "    enum { STENCIL = 4, SECOND_PLANE = 32 };\n"
    "    const VulkanFormat *it = vulkan_format(format);\n"
    "    if (aspect & it->plane_aspects)\n"
    "        return it->planes[(aspect & it->plane_aspects & -aspect) / SECOND_PLANE];\n"
    "    return (VulkanPlane){aspect == STENCIL ? 1 : it->block_size, 1, 1};\n"
    "}\n\n"
    "/* Whether a texel is a byte for each of these channels, as a picture's is. */\n"
    "static inline bool vulkan_format_is_bytes(uint32_t format, const char *channels)\n{\n"
    "    const VulkanFormat *it = vulkan_format(format);\n"
    "    return it->most_bits == 8 && (it->numeric == VULKAN_UNORM || it->numeric == VULKAN_SRGB) &&\n"
    "           strcmp(it->channels, channels) == 0;\n"
    "}\n\n"
    "/* Unsigned integers that make a texel of this many bytes, and that every device can draw and sample; or 0. */\n"
    "static inline uint32_t vulkan_format_of_integers(uint32_t size)\n{\n"
    "    enum { R8 = 13, R16 = 74, R32 = 98, R32G32 = 101, R32G32B32A32 = 107 }; /* VK_FORMAT_..._UINT */\n"
    "    static const uint8_t FORMATS[] = {[1] = R8, [2] = R16, [4] = R32, [8] = R32G32, [16] = R32G32B32A32};\n"
    "    return size < sizeof FORMATS ? FORMATS[size] : 0;\n"
    "}\n\n"
    "/* A copy of 24-bit depths to a buffer leaves anything in the other 8 bits. This clears them. */\n"
    "static inline void vulkan_format_clear_padding(uint32_t format, uint8_t *depths, size_t size)\n{\n"
    "    for (size_t at = vulkan_format(format)->most_bits == 24 ? 3 : size; at < size; at += 4)\n"
    "        depths[at] = 0;\n"
    "}\n";

static unsigned number_in(const Node *node, const char *key)
{
    return xml_attribute(node, key) ? (unsigned)strtoul(xml_attribute(node, key), NULL, 10) : 0;
}

/* The last two members of a row. */
static char *planes_of(const Node *formats, const Node *format)
{
    GString *planes = g_string_new(NULL);
    unsigned aspects = 0;
    EACH_CHILD (plane, format, "plane") {
        aspects |= FIRST_PLANE << number_in(plane, "index");
        EACH_CHILD (alike, formats, "format")
            if (g_str_equal(xml_attribute(alike, "name"), xml_attribute(plane, "compatible")))
                g_string_append_printf(planes, "{%u, %u, %u},", number_in(alike, "blockSize"),
                                       number_in(plane, "widthDivisor"), number_in(plane, "heightDivisor"));
    }
    return g_strdup_printf("%u, {%s}", aspects, aspects ? planes->str : "{0}");
}

static char *row_of(const Node *formats, const Node *format, uint64_t value, GPtrArray *numerics)
{
    GString *channels = g_string_new(NULL);
    const char *numeric = NULL, *extent = xml_attribute(format, "blockExtent");
    unsigned aspects = 0, most_bits = 0, size = number_in(format, "blockSize");
    EACH_CHILD (channel, format, "component") {
        char name = *xml_attribute(channel, "name");
        g_string_append_c(channels, name);
        aspects |= name == 'D' ? DEPTH : name == 'S' ? STENCIL : COLOUR;
        most_bits = MAX(most_bits, number_in(channel, "bits"));
        /* The alpha of an sRGB format is linear, and may come first. */
        if (!numeric || g_str_equal(channels->str, "AB") || g_str_equal(channels->str, "AR"))
            numeric = xml_attribute(channel, "numericFormat");
        if (name == 'D')
            size = number_in(channel, "bits") > 16 ? 4 : 2;
    }
    if (!numeric)
        die("the format %s has no channels", xml_attribute(format, "name"));
    if (!g_ptr_array_find_with_equal_func(numerics, numeric, g_str_equal, NULL))
        g_ptr_array_add(numerics, (char *)numeric);
    char **sides = g_strsplit(extent ? extent : "1,1", ",", 0);
    return g_strdup_printf("        {%" PRIu64 ", %u, %u, %s, %s, %u, %d, \"%.4s\", VULKAN_%s, %s}, /* %s */\n", value,
                           aspects, xml_seek(format->first, "plane") ? 0 : size, sides[0], sides[1], most_bits,
                           number_in(format, "packed") != 0, channels->str, numeric, planes_of(formats, format),
                           xml_attribute(format, "name"));
}

GString *emit_formats(const Registry *registry)
{
    GTree *rows = g_tree_new((GCompareFunc)strcmp);
    GPtrArray *numerics = g_ptr_array_new();
    EACH_CHILD (format, registry->formats, "format") {
        const Enumerant *enumerant = registry_enumerant(registry, xml_attribute(format, "name"));
        if (enumerant)
            g_tree_insert(rows, g_strdup_printf("%016" PRIx64, enumerant->value),
                          row_of(registry->formats, format, enumerant->value, numerics));
    }
    GString *out = g_string_append(g_string_new(TOP), "typedef enum VulkanNumeric {\n    VULKAN_UNKNOWN,\n");
    for (unsigned i = 0; i < numerics->len; i++)
        g_string_append_printf(out, "    VULKAN_%s,\n", (char *)numerics->pdata[i]);
    g_string_append(out, "} VulkanNumeric;\n\n"
                         "/* Never null: a format that is not known is colour, with a block_size of 0. */\n"
                         "static inline const VulkanFormat *vulkan_format(uint32_t format)\n{\n"
                         "    static const VulkanFormat FORMATS[] = {\n"
                         "        {0, 1, 0, 1, 1, 0, 0, \"\", VULKAN_UNKNOWN, 0, {{0}}},\n");
    EACH_VALUE (char, row, rows)
        g_string_append(out, row);
    return g_string_append(out, BOTTOM);
}
