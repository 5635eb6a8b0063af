/* Blocks whose layout is the driver's choice, filled as such a program must: by asking for each offset.
 * block_layouts.sh replays the frame where they lie elsewhere. The storage block's range begins at the least offset
 * that the driver allows. */
// variants: glx+core
// display: needed
// expect: block_layout\(prog_[0-9]+(\.id)?, GL_UNIFORM_BLOCK, "Shared"
// expect: block_layout\(prog_[0-9]+(\.id)?, GL_SHADER_STORAGE_BLOCK, "Particles"
// reject: block_layout\(.*"(Standard|ByDefault)"
#include "tests/kit/gl_tiles.h"

#include <string.h>

enum { ROOM = 1024, PARTICLES = 3 };

static GLuint uniform_reader, storage_reader, mover, uniforms, storage;

static GLint ask(GLuint program, GLenum interface, const char *name, GLenum property)
{
    GLint value = 0;
    glGetProgramResourceiv(program, interface, glGetProgramResourceIndex(program, interface, name), 1, &property, 1,
                           NULL, &value);
    return value;
}

/* `stride` is the property that `index` counts in. */
static size_t place(GLuint program, GLenum interface, const char *name, GLenum stride, int index)
{
    return (size_t)ask(program, interface, name, GL_OFFSET) +
           (size_t)index * (size_t)ask(program, interface, name, stride);
}

static void put_uniform(const char *name, GLenum stride, int index, float value)
{
    glBufferSubData(GL_UNIFORM_BUFFER, (GLintptr)place(uniform_reader, GL_UNIFORM, name, stride, index), sizeof value,
                    &value);
}

static void setup(void)
{
    static const char zeros[ROOM];
    uniform_reader = kit_painter(
        "layout(binding = 1) uniform Shared { float levels[3]; layout(row_major) mat3x2 turn; float last; };\n"
        "layout(std140, binding = 2) /* { */ uniform Standard { float standard[2]; };\n"
        "layout(std140) uniform;\nlayout(binding = 2) uniform ByDefault { float by_default[2]; };\n",
        "levels[int(uv.x * 2.9)], turn[0][int(uv.y * 1.9)], last + standard[1] + by_default[1], 1.0");
#define PARTICLE_BLOCK                                                                                                 \
    "struct Particle { float age; float sizes[2]; };\n"                                                                \
    "layout(shared, binding = 0) buffer Particles { float weights[2]; Particle particles[]; };\n"
    storage_reader = kit_painter(PARTICLE_BLOCK, "particles[int(uv.x * 2.9)].age, particles[int(uv.y * 2.9)].sizes[1], "
                                                 "float(particles.length()) / 4.0, 1.0");
    mover = kit_compute_program("layout(local_size_x = 3) in;\n" PARTICLE_BLOCK
                                "void main() { Particle p = particles[gl_LocalInvocationID.x];\n"
                                "    particles[gl_LocalInvocationID.x].sizes[1] = p.age * weights[1]; }\n");
    glBindBufferBase(GL_UNIFORM_BUFFER, 2, kit_buffer(GL_UNIFORM_BUFFER, ROOM, zeros));
    uniforms = kit_buffer(GL_UNIFORM_BUFFER, ROOM, zeros);
    glBindBufferBase(GL_UNIFORM_BUFFER, 1, uniforms);
    storage = kit_buffer(GL_SHADER_STORAGE_BUFFER, ROOM, zeros);
    for (int i = 0; i < 3; i++)
        put_uniform("levels[0]", GL_ARRAY_STRIDE, i, 0.25F * (float)(i + 1));
    put_uniform("turn", GL_MATRIX_STRIDE, 1, 0.75F);
}

static void fill_particles(void)
{
    char bytes[ROOM] = {0};
    memcpy(bytes + place(mover, GL_BUFFER_VARIABLE, "weights[0]", GL_ARRAY_STRIDE, 1), &(float){0.5F}, sizeof(float));
    for (int i = 0; i < PARTICLES; i++)
        memcpy(bytes + place(mover, GL_BUFFER_VARIABLE, "particles[0].age", GL_TOP_LEVEL_ARRAY_STRIDE, i),
               &(float){0.25F * (float)(i + 2)}, sizeof(float));
    GLint start = 0;
    glGetIntegerv(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT, &start);
    GLsizeiptr size =
        (GLsizeiptr)place(mover, GL_BUFFER_VARIABLE, "particles[0].age", GL_TOP_LEVEL_ARRAY_STRIDE, PARTICLES);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, storage, start, size);
    glBufferSubData(GL_SHADER_STORAGE_BUFFER, start, size, bytes);
}

static void draw(int frame)
{
    (void)frame;
    kit_tiles_begin();
    for (int i = 1; i <= 2; i++) {
        put_uniform("last", GL_ARRAY_STRIDE, 0, 0.25F * (float)i);
        kit_paint(uniform_reader);
    }
    fill_particles();
    glUseProgram(mover);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    kit_paint(storage_reader);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
