/* The frame reads what the last one wrote, by every means of writing, and makes and deletes objects. */
// variants: glx+core egl+es
#include "tests/kit/gl_tiles.h"

static GLuint pictures[2], targets[2], blur, simulate, particles, counter, image, commands, copied, mipmapped;
static GLuint inherited_texture, inherited_buffer, inherited_program, inherited_sampler, level_painter;

static void setup(void)
{
    for (int i = 0; i < 2; i++) {
        pictures[i] = kit_texture(KIT_TILE, KIT_TILE, 1 + i);
        targets[i] = kit_framebuffer(pictures[i]);
    }
    blur = kit_painter("uniform sampler2D last;", "0.6 * texture(last, uv) + 0.45 * texture(last, uv + 0.0625)");
    level_painter = kit_painter("uniform sampler2D image;", "textureLod(image, uv, 1.0)");
    simulate = kit_compute_program("layout(local_size_x = 8) in;\n"
                                   "layout(std430, binding = 2) buffer Particles { uint particles[]; };\n"
                                   "layout(binding = 1, offset = 8) uniform atomic_uint steps;\n"
                                   "layout(r32ui, binding = 3) uniform highp uimage2D trail;\n"
                                   "void main() {\n"
                                   "    uint i = gl_GlobalInvocationID.x;\n"
                                   "    particles[i] = particles[i] * 1664525u + 1013904223u;\n"
                                   "    atomicCounterIncrement(steps);\n"
                                   "    imageAtomicAdd(trail, ivec2(i % 8u, i / 8u), particles[i]);\n"
                                   "}\n");
    particles = kit_pattern_buffer(GL_SHADER_STORAGE_BUFFER, KIT_SHOWN_BYTES, 3);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 2, particles, 64, 192);
    counter = kit_pattern_buffer(GL_ATOMIC_COUNTER_BUFFER, KIT_SHOWN_BYTES, 4);
    glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 1, counter);
    commands = kit_buffer(GL_DISPATCH_INDIRECT_BUFFER, 16, (GLuint[]){0, 5, 1, 1});
    image = kit_new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 8, 8);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(256, 5));
    glBindImageTexture(3, image, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);

    copied = kit_texture(8, 8, 6);
    mipmapped = kit_new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA8, 8, 8);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(256, 7));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    glGenerateMipmap(GL_TEXTURE_2D);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void draw_blur(void)
{
    glUseProgram(blur);
    glViewport(0, 0, KIT_TILE, KIT_TILE);
    for (int i = 0; i < 2; i++) {
        glBindFramebuffer(GL_FRAMEBUFFER, targets[!i]);
        glBindTexture(GL_TEXTURE_2D, pictures[i]);
        kit_draw_cover();
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    kit_show_texture(pictures[0]);
}

static void draw_particles(void)
{
    glUseProgram(simulate);
    glDispatchCompute(2, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glDispatchComputeIndirect(4);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    kit_show_buffer(particles);
    kit_show_buffer(counter);
    kit_show_texture(image);
}

/* Each is shown first, and changed for the next frame afterwards. */
static void draw_copies(void)
{
    kit_show_texture(copied);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 20, 4, 8, 4);
    glBindTexture(GL_TEXTURE_2D, mipmapped);
    kit_paint(level_painter);
    glCopyImageSubData(image, GL_TEXTURE_2D, 0, 0, 0, 0, mipmapped, GL_TEXTURE_2D, 0, 0, 0, 0, 8, 8, 1);
    glGenerateMipmap(GL_TEXTURE_2D);
}

static void draw_inherited(int frame)
{
    if (inherited_texture) {
        glBindTexture(GL_TEXTURE_2D, inherited_texture);
        glBindSampler(0, inherited_sampler);
        kit_paint(inherited_program);
        kit_show_buffer(inherited_buffer);
    }
    glDeleteTextures(1, &inherited_texture);
    glDeleteBuffers(1, &inherited_buffer);
    glDeleteSamplers(1, &inherited_sampler);
    glDeleteProgram(inherited_program);

    inherited_texture = kit_texture(4, 4, 10 + frame);
    inherited_buffer = kit_pattern_buffer(GL_UNIFORM_BUFFER, KIT_SHOWN_BYTES, 20 + frame);
    inherited_program = kit_painter("uniform sampler2D image;\nuniform float zoom;", "texture(image, uv * zoom)");
    glProgramUniform1f(inherited_program, glGetUniformLocation(inherited_program, "zoom"), (float)frame);
    glGenSamplers(1, &inherited_sampler);
    glSamplerParameteri(inherited_sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glSamplerParameteri(inherited_sampler, GL_TEXTURE_WRAP_S, frame % 2 ? GL_CLAMP_TO_EDGE : GL_MIRRORED_REPEAT);

    GLuint brief = kit_framebuffer(kit_texture(KIT_TILE, KIT_TILE, 30 + frame));
    kit_show_read_framebuffer();
    glDeleteFramebuffers(1, &brief);
}

static void draw(int frame)
{
    kit_tiles_begin();
    draw_blur();
    draw_particles();
    draw_copies();
    draw_inherited(frame);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
