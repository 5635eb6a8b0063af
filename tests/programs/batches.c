/* A frame for the tests of diff, drawn as an engine does that sorts by shader. Each mesh has a vertex array, vertices
 * of its own, and a position in a buffer that stays mapped. The first shader's `wind` is set before its meshes and
 * zeroed after them. The wind and the positions change from frame to frame. With the variant "shuffled" the meshes are
 * made, and the shaders and their meshes drawn, in the opposite order. */
#include "tests/kit/gl.h"

enum { SHADERS = 3, EACH = 2, MESHES = SHADERS * EACH };

static GLuint programs[SHADERS], arrays[MESHES];
static float *positions[MESHES];

static int in_order(int turn, int count)
{
    return kit_variant("shuffled") ? count - 1 - turn : turn;
}

static void make_mesh(int mesh)
{
    const GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    glGenVertexArrays(1, &arrays[mesh]);
    glBindVertexArray(arrays[mesh]);
    kit_buffer(GL_ARRAY_BUFFER, 6 * sizeof(float), (float[]){0, 0, 0.2F, 0, 0, 0.1F * (float)(mesh + 1)});
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferStorage(GL_ARRAY_BUFFER, sizeof(float), NULL, access);
    positions[mesh] = glMapBufferRange(GL_ARRAY_BUFFER, 0, sizeof(float), access);
    glVertexAttribPointer(1, 1, GL_FLOAT, GL_FALSE, 0, NULL);
    glVertexAttribDivisor(1, 1);
    glEnableVertexAttribArray(1);
}

static void setup(void)
{
    static const char *const FRAGMENTS[SHADERS] = {"out vec4 colour; void main() { colour = vec4(1, 0, 0, 1); }",
                                                   "out vec4 colour; void main() { colour = vec4(0, 1, 0, 1); }",
                                                   "out vec4 colour; void main() { colour = vec4(0, 0, 1, 1); }"};
    kit_require("GL_ARB_buffer_storage");
    for (int i = 0; i < SHADERS; i++)
        programs[i] = kit_program("layout(location = 0) in vec2 corner; layout(location = 1) in float position;\n"
                                  "uniform float wind;\n"
                                  "void main() { gl_Position = vec4(corner + vec2(position, wind), 0, 1); }\n",
                                  FRAGMENTS[i]);
    for (int turn = 0; turn < MESHES; turn++)
        make_mesh(in_order(turn, MESHES));
}

static void draw_batch(int shader, float time)
{
    glUseProgram(programs[shader]);
    if (shader == 0)
        glUniform1f(glGetUniformLocation(programs[shader], "wind"), time);
    for (int turn = 0; turn < EACH; turn++) {
        int mesh = shader * EACH + in_order(turn, EACH);
        glBindVertexArray(arrays[mesh]);
        *positions[mesh] = 0.3F * (float)mesh - 1 + time / 3;
        glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 1);
    }
    if (shader == 0)
        glUniform1f(glGetUniformLocation(programs[shader], "wind"), 0);
}

static void draw(int frame)
{
    glFinish();
    glClear(GL_COLOR_BUFFER_BIT);
    for (int turn = 0; turn < SHADERS; turn++)
        draw_batch(in_order(turn, SHADERS), (float)frame / 16);
}

KIT_GL_CASE(.system = KIT_PBUFFER, .profile = KIT_CORE, .frames = 8, .setup = setup, .draw = draw)
