/* Presents nothing. Each of four steps adds to a buffer, and writes an image and a renderbuffer from what it holds.
 * The variant says how steps are marked (flush, bracket) and how the program ends. */
#include "capture/frame2c.h"
#include "tests/kit/gl.h"

#include <stdio.h>

enum { SIDE = 8, STEPS = 4 };

static GLuint totals, inputs, image, renderbuffer;

static void setup(void)
{
    glUseProgram(kit_compute_program("layout(local_size_x = 8, local_size_y = 8) in;\n"
                                     "layout(std430, binding = 0) buffer Totals { uint totals[]; };\n"
                                     "layout(std140, binding = 0) uniform Inputs { uvec4 factor; };\n"
                                     "layout(rgba32f, binding = 0) writeonly uniform highp image2D image;\n"
                                     "void main() {\n"
                                     "    uint i = gl_LocalInvocationIndex;\n"
                                     "    totals[i] += i * factor.x + 1u;\n"
                                     "    imageStore(image, ivec2(gl_LocalInvocationID.xy), vec4(totals[i]));\n"
                                     "}\n"));
    static const GLuint zeros[SIDE * SIDE], factor[4] = {3};
    totals = kit_buffer(GL_SHADER_STORAGE_BUFFER, sizeof zeros, zeros);
    inputs = kit_buffer(GL_UNIFORM_BUFFER, sizeof factor, factor);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, totals);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, inputs);
    glGenTextures(1, &image);
    glBindTexture(GL_TEXTURE_2D, image);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA32F, SIDE, SIDE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glBindImageTexture(0, image, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA32F);

    GLuint framebuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, kit_variant("samples") ? 4 : 0, GL_RGBA8, SIDE, SIDE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    if (kit_variant("samples")) {
        GLuint depths;
        glGenTextures(1, &depths);
        glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, depths);
        glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 4, GL_DEPTH_COMPONENT24, SIDE, SIDE, GL_TRUE);
        glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depths, 0);
        glObjectLabel(GL_TEXTURE, depths, -1, "depths");
        glClearDepth(0.5);
    }
    glObjectLabel(GL_BUFFER, totals, -1, "totals");
    glObjectLabel(GL_TEXTURE, image, -1, "image");
    glObjectLabel(GL_RENDERBUFFER, renderbuffer, -1, "target");
}

static void step(int number)
{
    if (kit_variant("bracket"))
        frame2c_begin();
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glClearColor((float)number / STEPS, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (kit_variant("bracket"))
        frame2c_end();
    else
        glFinish();
}

int main(int argc, char **argv)
{
    kit_gl_open(argc, argv, (KitCase){.profile = KIT_CORE});
    setup();
    for (int number = 1; number <= STEPS; number++)
        step(number);

    const GLuint *sums = glMapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, SIDE * SIDE * sizeof *sums, GL_MAP_READ_BIT);
    printf("%u\n", sums[SIDE * SIDE - 1]);
    if (!kit_variant("mapped"))
        glUnmapBuffer(GL_SHADER_STORAGE_BUFFER);
    KIT_CHECK(glGetError() == GL_NO_ERROR);
    if (kit_variant("deleting")) {
        glDeleteBuffers(2, (GLuint[]){totals, inputs});
        glDeleteTextures(1, &image);
        glDeleteRenderbuffers(1, &renderbuffer);
    }
    if (kit_variant("releasing")) {
        kit_make_current((KitWindow){0}, NULL);
        kit_context_destroy(kit.context);
    }
    if (kit_variant("terminating"))
        eglTerminate(kit.egl_display);
    if (kit_variant("closing"))
        XCloseDisplay(kit_display());
    return 0;
}
