/* A texture of each format that the driver takes, shown with its low bits magnified. The formats are found by trying
 * every enumerant, so none is left out because nobody thought of it. */
// variants: glx+compat egl+es egl+es+only_es
#include "tests/kit/gl_tiles.h"

#include <stdio.h>

enum { SIZE = 12, MOST = 320, LAST_ENUMERANT = 0x97ff };
typedef enum Kind { REAL, SIGNED, UNSIGNED, KINDS } Kind;

static struct {
    GLuint texture;
    Kind kind;
} images[MOST];
static int count;
static GLuint painters[KINDS];

static GLint level_parameter(GLenum name)
{
    GLint value = 0;
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, name, &value);
    return value;
}

/* Floats lie between 0 and 1; any other bytes are as they come. */
static const void *texels_of(GLenum type, unsigned seed)
{
    static float reals[SIZE * SIZE * 4];
    const uint16_t *random = kit_bytes(sizeof reals, seed);
    if (type != GL_FLOAT && type != GL_FLOAT_32_UNSIGNED_INT_24_8_REV)
        return random;
    for (size_t i = 0; i < KIT_COUNT(reals); i++)
        reals[i] = (float)random[i] / 65537;
    return reals;
}

/* The first upload that the driver accepts, from the widest down. */
static bool try_uploads(GLenum internal, Kind *kind)
{
    static const GLenum FORMATS[] = {GL_DEPTH_STENCIL,
                                     GL_DEPTH_COMPONENT,
                                     GL_STENCIL_INDEX,
                                     GL_RGBA_INTEGER,
                                     GL_RGB_INTEGER,
                                     GL_RG_INTEGER,
                                     GL_RED_INTEGER,
                                     GL_RGBA,
                                     GL_BGRA,
                                     GL_RGB,
                                     GL_RG,
                                     GL_RED,
                                     GL_LUMINANCE,
                                     GL_LUMINANCE_ALPHA,
                                     GL_ALPHA};
    static const GLenum TYPES[] = {GL_FLOAT,
                                   GL_INT,
                                   GL_UNSIGNED_INT,
                                   GL_SHORT,
                                   GL_UNSIGNED_SHORT,
                                   GL_BYTE,
                                   GL_UNSIGNED_BYTE,
                                   GL_UNSIGNED_INT_2_10_10_10_REV,
                                   GL_UNSIGNED_INT_24_8,
                                   GL_FLOAT_32_UNSIGNED_INT_24_8_REV};
    for (size_t f = 0; f < KIT_COUNT(FORMATS); f++)
        for (size_t t = 0; t < KIT_COUNT(TYPES); t++) {
            glTexImage2D(GL_TEXTURE_2D, 0, (GLint)internal, SIZE, SIZE, 0, FORMATS[f], TYPES[t], NULL);
            /* Mesa takes more for GL_BGRA than its extension allows. */
            if (glGetError() != GL_NO_ERROR ||
                (internal == GL_BGRA && (FORMATS[f] != GL_BGRA || TYPES[t] != GL_UNSIGNED_BYTE)))
                continue;
            glTexImage2D(GL_TEXTURE_2D, 0, (GLint)internal, SIZE, SIZE, 0, FORMATS[f], TYPES[t],
                         texels_of(TYPES[t], internal));
            GLint type = level_parameter(GL_TEXTURE_RED_TYPE) | level_parameter(GL_TEXTURE_ALPHA_TYPE);
            if (!type && !kit_is_es())
                type = level_parameter(GL_TEXTURE_LUMINANCE_TYPE) | level_parameter(GL_TEXTURE_INTENSITY_TYPE);
            *kind = type == GL_INT                                              ? SIGNED
                    : type == GL_UNSIGNED_INT || FORMATS[f] == GL_STENCIL_INDEX ? UNSIGNED
                                                                                : REAL;
            return true;
        }
    return false;
}

static bool try_blocks(GLenum internal)
{
    for (GLsizei size = 8; size <= 144; size += 8) {
        glCompressedTexImage2D(GL_TEXTURE_2D, 0, internal, SIZE, SIZE, 0, size, kit_bytes(144, internal));
        GLenum error = glGetError();
        if (error != GL_INVALID_VALUE)
            return error == GL_NO_ERROR;
    }
    return false;
}

/* Every internal format lies in one of these ranges. Mesa reports two as plain luminance, which docs/opengl.md lists.
 */
static bool is_candidate(GLenum value)
{
    if (value == GL_COMPRESSED_SLUMINANCE || value == GL_COMPRESSED_SLUMINANCE_ALPHA)
        return false;
    /* ES gives such a depth only as a float, whose last bit may be out. */
    if (kit_variant("only_es") && value == GL_DEPTH_COMPONENT24)
        return false;
    return value <= 4 || (value >= 0x1900 && value <= 0x190a) || value == GL_R3_G3_B2 ||
           (value >= 0x8000 && value <= 0x8fff) || (value >= 0x9000 && value <= 0x93ff);
}

static void setup(void)
{
    painters[REAL] =
        kit_painter("uniform highp sampler2D image;\n"
                    "vec4 magnify(vec4 v) { return fract(v * (int(gl_FragCoord.x) % 2 == 0 ? 0.9 : 4001.0)); }\n"
                    "vec3 fold(vec4 v) { return 0.1 + 0.6 * v.rgb + 0.3 * v.a; }",
                    "fold(magnify(clamp(texture(image, uv), -1.0, 1.0))), 1.0");
    painters[SIGNED] =
        kit_painter("uniform highp isampler2D image;", "0.1 + vec4(abs(texture(image, uv)) % 251) / 300.0");
    painters[UNSIGNED] =
        kit_painter("uniform highp usampler2D image;", "0.1 + vec4(texture(image, uv) % 251u) / 300.0");

    GLuint texture = kit_new_texture(GL_TEXTURE_2D);
    for (GLenum internal = 1; internal <= LAST_ENUMERANT; internal++) {
        Kind kind = REAL;
        if (!is_candidate(internal) || (!try_blocks(internal) && !try_uploads(internal, &kind)))
            continue;
        KIT_CHECK(count < MOST);
        images[count].texture = texture;
        images[count++].kind = kind;
        char label[32];
        snprintf(label, sizeof label, "format %04x", internal);
        glObjectLabel(GL_TEXTURE, texture, -1, label);
        texture = kit_new_texture(GL_TEXTURE_2D);
    }
    KIT_CHECK(count > 100);
}

static void draw(int frame)
{
    (void)frame;
    kit_tiles_begin();
    for (int i = 0; i < count; i++) {
        glBindTexture(GL_TEXTURE_2D, images[i].texture);
        kit_paint(painters[images[i].kind]);
    }
}

KIT_TILED_CASE(.width = 20 * KIT_TILE, .height = MOST / 20 * KIT_TILE, .setup = setup, .draw = draw)
