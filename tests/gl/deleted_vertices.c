/* Vertex arrays of an earlier frame read deleted buffers: interleaved attributes of several types, instances, indices,
 * and fixed-function arrays. A name has gone to a new buffer since, and the program in use is deleted too. */
// variants: glx+compat egl+es
#include "tests/kit/gl_tiles.h"

enum { CORNERS = 40, SHIFTS, INDICES, VERTICES = 8 };

typedef struct Vertex {
    GLshort position[2];
    GLubyte colour[3], unused;
    GLfloat shade;
} Vertex;

static GLuint generic, fixed;

static void fill(GLenum target, GLuint name, size_t size, const void *bytes)
{
    glBindBuffer(target, name);
    glBufferData(target, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
}

static void point_generic(void)
{
    glGenVertexArrays(1, &generic);
    glBindVertexArray(generic);
    glVertexAttribPointer(0, 2, GL_SHORT, GL_TRUE, sizeof(Vertex), NULL);
    glVertexAttribPointer(1, 3, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(Vertex), kit_offset(offsetof(Vertex, colour)));
    glVertexAttribFormat(2, 1, GL_FLOAT, GL_FALSE, offsetof(Vertex, shade));
    glVertexAttribBinding(2, 0);
    fill(GL_ARRAY_BUFFER, SHIFTS, 4, (GLbyte[]){0, 0, -3, 2});
    glVertexAttribIPointer(3, 1, GL_BYTE, 0, kit_offset(2));
    glVertexAttribDivisor(3, 2);
    for (GLuint i = 0; i < 4; i++)
        glEnableVertexAttribArray(i);
    fill(GL_ELEMENT_ARRAY_BUFFER, INDICES, 3, (GLubyte[]){7, 4, 6});
}

static void point_fixed(void)
{
    glGenVertexArrays(1, &fixed);
    glBindVertexArray(fixed);
    glBindBuffer(GL_ARRAY_BUFFER, CORNERS);
    glVertexPointer(2, GL_SHORT, sizeof(Vertex), NULL);
    glColorPointer(3, GL_UNSIGNED_BYTE, sizeof(Vertex), kit_offset(offsetof(Vertex, colour)));
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_COLOR_ARRAY);
    glScalef(1.0F / 32767, 1.0F / 32767, 1);
}

static void setup(void)
{
    if (epoxy_gl_version() < (kit_is_es() ? 31 : 43))
        kit_skip("the hook cannot read a deleted buffer in this version");
    Vertex vertices[VERTICES];
    for (int i = 0; i < VERTICES; i++)
        vertices[i] = (Vertex){{(GLshort)((i & 1 ? 1 : -1) * (30000 - 1500 * i)), i & 2 ? 28000 : -25000},
                               {(GLubyte)(30 * i), (GLubyte)(250 - 25 * i), 99},
                               .shade = 1 - 0.05F * (float)i};
    fill(GL_ARRAY_BUFFER, CORNERS, sizeof vertices, vertices);
    point_generic();
    if (!kit_is_es())
        point_fixed();
    glBindVertexArray(0);
}

static void draw_generic(void)
{
    GLuint program = kit_program("layout(location = 0) in vec2 position;\n"
                                 "layout(location = 1) in vec3 colour;\n"
                                 "layout(location = 2) in float shade;\n"
                                 "layout(location = 3) in int shift;\n"
                                 "out vec4 tint;\n"
                                 "void main() {\n"
                                 "    tint = vec4(colour * shade, 1.0);\n"
                                 "    gl_Position = vec4(position + float(shift) / 16.0, 0.0, 1.0);\n"
                                 "}\n",
                                 "in vec4 tint;\nout vec4 colour;\nvoid main() { colour = tint; }\n");
    glUseProgram(program);
    glDeleteProgram(program);
    glBindVertexArray(generic);
    kit_tile();
    glDrawArrays(GL_TRIANGLES, 1, 3);
    kit_tile();
    glDrawElementsInstanced(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, NULL, 3);
    glUseProgram(0);
}

static void draw(int frame)
{
    if (frame == 2) {
        glBindVertexArray(0);
        glDeleteBuffers(3, (GLuint[]){CORNERS, SHIFTS, INDICES});
        fill(GL_ARRAY_BUFFER, CORNERS, 128, kit_bytes(128, 1));
    }
    kit_tiles_begin();
    draw_generic();
    if (kit_is_es())
        return;
    glBindVertexArray(fixed);
    kit_tile();
    glDrawArrays(GL_TRIANGLES, 0, 3);
    kit_tile();
    glBegin(GL_TRIANGLES);
    for (int i = 5; i < VERTICES; i++)
        glArrayElement(i);
    glEnd();
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
