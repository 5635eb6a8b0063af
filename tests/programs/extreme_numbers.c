/* Shows the very bits of awkward numbers as colours, a column each. One set is there before the frame, and one is sent
 * within it. */
#include "tests/kit/gl.h"

#include <locale.h>
#include <string.h>

/* Quiet and signalling NaNs with payloads, infinities, denormals, minus zero, the largest, and a plain fraction. */
static const uint32_t float_patterns[] = {0x7fc12345, 0xffa00001, 0x7f800000, 0xff800000, 0x00000001,
                                          0x807fffff, 0x80000000, 0x7f7fffff, 0x3dcccccd, 0x4b800001};
static const uint64_t double_patterns[] = {0x7ff8000012345678, 0xfff0000000000000, 0x0000000000000001,
                                           0x8000000000000000, 0x7fefffffffffffff, 0x3fb999999999999a};
static const GLint64 signed_extremes[] = {INT64_MIN, INT64_MAX};
static const GLuint64 unsigned_extremes[] = {UINT64_MAX, (GLuint64)1 << 63};

static const char fragment[] = "#version 430\n"
                               "#extension GL_ARB_gpu_shader_int64 : require\n"
                               "layout(location = 0) uniform float floats[10];\n"
                               "layout(location = 10) uniform double doubles[6];\n"
                               "layout(location = 16) uniform int64_t longs[2];\n"
                               "layout(location = 18) uniform uint64_t unsigned_longs[2];\n"
                               "layout(location = 20) uniform int least;\n"
                               "out vec4 colour;\n"
                               "uvec2 bits(int i) {\n"
                               "    if (i < 10) return uvec2(floatBitsToUint(floats[i]), least);\n"
                               "    if (i < 16) return unpackDouble2x32(doubles[i - 10]);\n"
                               "    if (i < 18) return uvec2(unpackInt2x32(longs[i - 16]));\n"
                               "    return unpackUint2x32(unsigned_longs[i & 1]);\n"
                               "}\n"
                               "void main() {\n"
                               "    ivec2 at = ivec2(gl_FragCoord.xy);\n"
                               "    vec4 bytes = unpackUnorm4x8(bits(at.x % 20)[at.y >> 1 & 1]);\n"
                               "    colour = (at.y & 1) == 0 ? bytes : bytes.wzyx;\n"
                               "}\n";

static GLuint earlier, within;

static void send_numbers(void)
{
    float floats[KIT_COUNT(float_patterns)];
    double doubles[KIT_COUNT(double_patterns)];
    memcpy(floats, float_patterns, sizeof floats);
    memcpy(doubles, double_patterns, sizeof doubles);
    for (int i = 0; i < (int)KIT_COUNT(floats); i++)
        glUniform1f(i, floats[i]);
    glUniform1dv(10, KIT_COUNT(doubles), doubles);
    glUniform1i64ARB(16, signed_extremes[0]);
    glUniform1i64ARB(17, signed_extremes[1]);
    glUniform1ui64vARB(18, 2, unsigned_extremes);
    glUniform1i(20, INT32_MIN);
}

static void setup(void)
{
    setlocale(LC_ALL, "");
    kit_require("GL_ARB_gpu_shader_int64");
    within = kit_program(NULL, fragment);
    earlier = kit_program(NULL, fragment);
    glUseProgram(earlier);
    send_numbers();
}

static void draw(int frame)
{
    glClearColor(0.125F * (float)frame, 0.5F, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(earlier);
    glViewport(0, 0, KIT_WIDTH, 16);
    kit_draw_cover();
    glUseProgram(within);
    send_numbers();
    glViewport(0, 32, KIT_WIDTH, 16);
    kit_draw_cover();

    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX);
    glDeleteSync(fence);
}

KIT_GL_CASE(.profile = KIT_CORE, .setup = setup, .draw = draw)
