/* Another context deletes what this one has at its indexed buffer bindings, its samplers, its image units and as its
 * assembly program, and gives some of the names to new objects. The frame reads and writes the deleted ones, and a new
 * one that it has bound. */
// variants: glx+compat egl+es
#include "tests/kit/gl_tiles.h"

#include <string.h>

enum { WHOLE = 40, RANGES, STORED, COUNTERS, AT_TARGET, REBOUND, COUNTS, END };
enum { FLAT_IMAGE = 50, LAYERED_IMAGE, FLOAT_IMAGE, ASSEMBLY, RANGE = 256 };
enum { LOST_TABLE = 60, LOST_IMAGE, KEPT_IMAGE, SAMPLES_IMAGE, LOST_STORE = 70, LOST_IMAGE_STORE, KEPT_STORE };

static GLuint painters[16], writer;
static int painter_count;

static void make_buffer(GLuint name, size_t size, const void *bytes)
{
    glBindBuffer(GL_COPY_WRITE_BUFFER, name);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    glBindBuffer(GL_COPY_WRITE_BUFFER, 0);
}

static void add_painter(const char *declarations, const char *colour)
{
    painters[painter_count++] = kit_painter(declarations, colour);
}

static void bind_buffers(void)
{
    for (GLuint name = WHOLE; name < COUNTS; name++)
        make_buffer(name, name == RANGES ? 2 * RANGE : 24, kit_bytes(2 * RANGE, name));
    make_buffer(COUNTS, 16, (GLuint[]){3, 1, 0, 0});
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, COUNTS);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, WHOLE);
    glBindBufferRange(GL_UNIFORM_BUFFER, 1, RANGES, RANGE, 16);
    glBindBufferBase(GL_UNIFORM_BUFFER, 3, AT_TARGET);
    glBindBuffer(GL_ARRAY_BUFFER, AT_TARGET);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 1, RANGES, 0, 2 * RANGE);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, STORED);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, 0);
    add_painter("layout(std140, binding = 0) uniform A { uvec4 a; uint a2, a3; };\n"
                "layout(std140, binding = 1) uniform B { uvec4 b; };",
                "unpackUnorm4x8(uv.y < 0.3 ? a.y : uv.y < 0.6 ? a3 : b.x).rgb, 1.0");
    add_painter(
        "layout(std140, binding = 2) uniform C { uvec4 c; };\nlayout(std140, binding = 3) uniform D { uvec4 d; };",
        "unpackUnorm4x8(uv.y < 0.5 ? c.x : d[int(uv.x * 4.0)]).rgb, 1.0");
    add_painter("layout(std430, binding = 0) readonly buffer E { uint e[]; };",
                "unpackUnorm4x8(e[int(uv.x * 6.0)]).rgb, 1.0");
    writer = kit_compute_program("layout(local_size_x = 1) in;\n"
                                 "layout(std430, binding = 1) buffer F { uint f[]; };\n"
                                 "void main() { f[64] += 0x131313u; }\n");
    if (kit_is_es())
        return;
    glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, COUNTERS);
    glBindBuffer(GL_ATOMIC_COUNTER_BUFFER, 0);
    add_painter("layout(binding = 0, offset = 8) uniform atomic_uint g;", "unpackUnorm4x8(atomicCounter(g)).rgb, 1.0");
}

static void bind_images(void)
{
    glBindTexture(GL_TEXTURE_2D, FLAT_IMAGE);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_R32UI, 4, 4);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RED_INTEGER, GL_UNSIGNED_INT, kit_bytes(64, 1));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glBindImageTexture(0, FLAT_IMAGE, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
    glBindTexture(GL_TEXTURE_2D_ARRAY, LAYERED_IMAGE);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 2, GL_R32UI, 8, 8, 3);
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 1, 0, 0, 0, 4, 4, 3, GL_RED_INTEGER, GL_UNSIGNED_INT, kit_bytes(192, 2));
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glBindTexture(GL_TEXTURE_2D_ARRAY, 0);
    glBindImageTexture(1, LAYERED_IMAGE, 1, GL_FALSE, 1, GL_READ_WRITE, GL_R32UI);
    glBindImageTexture(2, LAYERED_IMAGE, 1, GL_TRUE, 0, GL_READ_ONLY, GL_R32UI);
    GLenum floats = kit_is_es() ? GL_RGBA16F : GL_R11F_G11F_B10F;
    glBindTexture(GL_TEXTURE_2D, FLOAT_IMAGE);
    glTexStorage2D(GL_TEXTURE_2D, 1, floats, 1, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_FLOAT, (GLfloat[]){0.3F, 0.6F, 0.9F, 1});
    glBindImageTexture(3, FLOAT_IMAGE, 0, GL_FALSE, 0, GL_READ_ONLY, floats);
    add_painter(kit_is_es() ? "layout(rgba16f, binding = 3) readonly uniform highp image2D k;"
                            : "layout(r11f_g11f_b10f, binding = 3) readonly uniform image2D k;",
                "imageLoad(k, ivec2(0)).rgb, 1.0");
    add_painter("layout(rgba8, binding = 0) readonly uniform highp image2D h;",
                "imageLoad(h, ivec2(uv * 4.0)).rgb, 1.0");
    add_painter("layout(r32ui, binding = 2) readonly uniform highp uimage2DArray i;",
                "unpackUnorm4x8(imageLoad(i, ivec3(uv * 4.0, uv.x * 3.0)).r).rgb, 1.0");
}

static void bind_texel_buffers(void)
{
    glActiveTexture(GL_TEXTURE1);
    for (GLuint i = 3; i-- > 0;) {
        make_buffer(LOST_STORE + i, 64, kit_bytes(64, 20 + i));
        glBindTexture(GL_TEXTURE_BUFFER, LOST_TABLE + i);
        glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, LOST_STORE + i);
    }
    glActiveTexture(GL_TEXTURE0);
    glBindImageTexture(4, LOST_IMAGE, 0, GL_FALSE, 0, GL_READ_ONLY, GL_R32UI);
    glBindImageTexture(5, KEPT_IMAGE, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
    add_painter("layout(binding = 1) uniform highp samplerBuffer l;\n"
                "layout(r32ui, binding = 4) readonly uniform highp uimageBuffer m;\n"
                "layout(rgba8, binding = 5) readonly uniform highp imageBuffer n;",
                "texelFetch(l, int(uv.x * 16.0)).r, unpackUnorm4x8(imageLoad(m, int(uv.y * 16.0)).r).g, "
                "imageLoad(n, int(uv.x * 2.0)).b, 1.0");
}

static void bind_samples(void)
{
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, SAMPLES_IMAGE);
    glTexStorage3DMultisample(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, 4, GL_RGBA8, 4, 4, 2, GL_TRUE);
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, 0);
    glBindImageTexture(6, SAMPLES_IMAGE, 0, GL_TRUE, 0, GL_READ_WRITE, GL_RGBA8);
    glUseProgram(kit_compute_program("layout(local_size_x = 4, local_size_y = 4, local_size_z = 8) in;\n"
                                     "layout(rgba8, binding = 6) writeonly uniform image2DMSArray o;\n"
                                     "void main() {\n"
                                     "    ivec3 at = ivec3(gl_LocalInvocationID);\n"
                                     "    imageStore(o, ivec3(at.xy, at.z / 4), at.z % 4, vec4(at, 8) / 8.0);\n"
                                     "}\n"));
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    add_painter("layout(rgba8, binding = 6) readonly uniform image2DMSArray o;",
                "imageLoad(o, ivec3(uv * 4.0, uv.y * 2.0), int(uv.x * 16.0) & 3).rgb, 1.0");
}

static void bind_assembly(void)
{
    static const char text[] = "!!ARBfp1.0\nMOV result.color, program.local[1];\nEND\n";
    glBindProgramARB(GL_FRAGMENT_PROGRAM_ARB, ASSEMBLY);
    glProgramStringARB(GL_FRAGMENT_PROGRAM_ARB, GL_PROGRAM_FORMAT_ASCII_ARB, (GLsizei)strlen(text), text);
    glProgramLocalParameter4fARB(GL_FRAGMENT_PROGRAM_ARB, 1, 0.8F, 0.4F, 0.2F, 1);
    glEnable(GL_FRAGMENT_PROGRAM_ARB);
}

static void setup(void)
{
    if (epoxy_gl_version() < (kit_is_es() ? 31 : 43))
        kit_skip("what only a binding holds is read by a shader of OpenGL 4.3 or ES 3.1");
    if (!kit_is_es())
        bind_assembly();
    GLuint vertices;
    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    bind_buffers();
    bind_images();
    bind_texel_buffers();
    GLint image_samples = 0;
    if (!kit_is_es())
        glGetIntegerv(GL_MAX_IMAGE_SAMPLES, &image_samples);
    if (image_samples >= 4)
        bind_samples();
    GLuint sampler, table = kit_new_texture(GL_TEXTURE_BUFFER);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, kit_pattern_buffer(GL_TEXTURE_BUFFER, 64, 4));
    add_painter("uniform highp samplerBuffer table;", "texelFetch(table, int(uv.x * 16.0)).rgb, 1.0");
    kit_texture(4, 4, 3);
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_MIRRORED_REPEAT);
    glBindSampler(0, sampler);
    add_painter("uniform sampler2D j;", "texture(j, uv * 2.0).rgb, 1.0");
    glFinish();

    kit_make_current(kit.window, kit_context_create(kit.context));
    glDeleteTextures(1, &table);
    glDeleteTextures(4, (GLuint[]){LOST_TABLE, LOST_IMAGE, KEPT_IMAGE, SAMPLES_IMAGE});
    glDeleteBuffers(2, (GLuint[]){LOST_STORE, LOST_IMAGE_STORE});
    glDeleteSamplers(1, &sampler);
    glGenSamplers(1, &sampler);
    glDeleteTextures(3, (GLuint[]){FLAT_IMAGE, LAYERED_IMAGE, FLOAT_IMAGE});
    if (!kit_is_es())
        glDeleteProgramsARB(1, (GLuint[]){ASSEMBLY});
    glBindTexture(GL_TEXTURE_2D, FLAT_IMAGE);
    for (GLuint name = WHOLE; name < END; name++) {
        glDeleteBuffers(1, &name);
        if (name != STORED)
            make_buffer(name, 16, kit_bytes(16, name + 100));
    }
    glFinish();
    kit_make_current(kit.window, kit.context);
    glBindBufferBase(GL_UNIFORM_BUFFER, 2, REBOUND);
}

static void draw(int frame)
{
    glUseProgram(writer);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glBindBuffer(GL_COPY_WRITE_BUFFER, KEPT_STORE);
    glBufferSubData(GL_COPY_WRITE_BUFFER, 0, 4, kit_bytes(4, (unsigned)frame));
    kit_tiles_begin();
    for (int i = 0; i < painter_count; i++)
        kit_paint(painters[i]);
    glBufferSubData(GL_ARRAY_BUFFER, 0, 4, kit_bytes(4, (unsigned)frame));
    kit_paint(painters[1]);
    kit_tile();
    glDrawArraysIndirect(GL_TRIANGLES, NULL);
    if (kit_is_es())
        return;
    glUseProgram(0);
    kit_tile();
    glRectf(-1, -1, 1, 1);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
