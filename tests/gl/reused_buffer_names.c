/* A buffer's name goes to a new buffer while vertex arrays still read the old one. One array is then pointed at the
 * new buffer, one keeps the old, one keeps old indices, and one is made later. deleted_vertices.c has the rest. */
// variants: glx+compat egl+es
#include "tests/kit/gl_tiles.h"

enum { REPOINTED, KEPT, INDEXED, LATER, ARRAYS, COLOURS = 40, INDICES };

static GLuint arrays[ARRAYS], program;

static void fill(GLenum target, GLuint name, const void *bytes)
{
    glBindBuffer(target, name);
    glBufferData(target, 16, bytes, GL_STATIC_DRAW);
}

static void point(int array)
{
    glBindVertexArray(arrays[array]);
    glVertexAttribPointer(0, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, NULL);
    glEnableVertexAttribArray(0);
    glBindVertexArray(0);
}

static void setup(void)
{
    program = kit_program("layout(location = 0) in vec4 given;\nout vec4 tint;\n"
                          "void main() { tint = given; gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * "
                          "2.0 - 1.0, 0.0, 1.0); }\n",
                          "in vec4 tint;\nout vec4 colour;\nvoid main() { colour = vec4(tint.rgb, 1.0); }\n");
    glGenVertexArrays(LATER, arrays);
    fill(GL_ARRAY_BUFFER, COLOURS, kit_bytes(16, 1));
    for (int i = 0; i < LATER; i++)
        point(i);
    glBindVertexArray(arrays[INDEXED]);
    fill(GL_ELEMENT_ARRAY_BUFFER, INDICES, (GLuint[]){0, 1, 2, 0});
    glBindVertexArray(0);
    glDeleteBuffers(2, (GLuint[]){COLOURS, INDICES});

    fill(GL_ARRAY_BUFFER, INDICES, (GLuint[]){1, 2, 3, 0});
    fill(GL_ARRAY_BUFFER, COLOURS, kit_bytes(16, 2));
    point(REPOINTED);
    glGenVertexArrays(1, &arrays[LATER]);
    point(LATER);
}

static void draw(int frame)
{
    glClearColor(0.1F * (float)frame, 0.2F, 0.3F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(program);
    for (int i = 0; i < ARRAYS; i++) {
        glViewport(i * KIT_TILE, 0, KIT_TILE, KIT_TILE);
        glBindVertexArray(arrays[i]);
        if (i == INDEXED)
            glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, NULL);
        else
            glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
}

KIT_GL_CASE(.setup = setup, .draw = draw)
