/* Vertices and indices in the program's memory. Every array ends at an unreadable page, so a byte too many is fatal. */
// variants: glx+compat egl+es
#include "tests/kit/gl_tiles.h"

typedef struct Vertex {
    GLubyte colour[4];
    GLfloat x, y;
} Vertex;

enum { VERTICES = 8, POSITION = 0, COLOUR = 6, SHIFT = 7 };

static const GLfloat corners[VERTICES][2] = {{-1, -1},       {0, -1},    {-1, 0},    {0, 0},
                                             {-0.2F, -0.4F}, {1, -0.5F}, {-0.5F, 1}, {0.9F, 0.8F}};
static Vertex *vertices;
static GLfloat *shifts;
static GLushort *strips;
static GLubyte *quad;
static GLuint program, index_buffer, vertex_buffer;

static void point_at_vertices(void)
{
    glVertexAttribPointer(POSITION, 2, GL_FLOAT, GL_FALSE, sizeof(Vertex), &vertices->x);
    glVertexAttribPointer(COLOUR, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(Vertex), vertices->colour);
}

static void enable_attributes(void (*set)(GLuint))
{
    set(POSITION);
    set(COLOUR);
    set(SHIFT);
}

static void setup(void)
{
    vertices = kit_guarded_copy((Vertex[VERTICES]){0}, VERTICES * sizeof(Vertex));
    for (int i = 0; i < VERTICES; i++)
        vertices[i] = (Vertex){.x = corners[i][0], .y = corners[i][1]};
    shifts = kit_guarded_copy((GLfloat[]){0, 0.3F, 0.7F}, 3 * sizeof *shifts);
    strips = kit_guarded_copy((GLushort[]){0, 1, 2, 3, 0xffff, 4, 5, 6, 7}, 9 * sizeof *strips);
    quad = kit_guarded_copy((GLubyte[]){3, 1, 2, 0}, 4);
    index_buffer = kit_buffer(GL_COPY_READ_BUFFER, 9 * sizeof *strips, strips);
    vertex_buffer = kit_buffer(GL_COPY_READ_BUFFER, sizeof corners, corners);
    program = kit_program("layout(location = 0) in vec2 position;\n"
                          "layout(location = 6) in vec4 given;\n"
                          "layout(location = 7) in float shift;\n"
                          "out vec4 tint;\n"
                          "void main() {\n"
                          "    tint = given + float(gl_VertexID) / 32.0;\n"
                          "    gl_Position = vec4(position + shift, 0.0, 1.0);\n"
                          "}\n",
                          "in vec4 tint;\nout vec4 colour;\nvoid main() { colour = tint; }\n");
    /* The frame's first draws use these pointers, with no call that gives them. */
    point_at_vertices();
    glVertexAttribPointer(SHIFT, 1, GL_FLOAT, GL_FALSE, 0, shifts);
    glVertexAttribDivisor(SHIFT, 2);
    enable_attributes(glEnableVertexAttribArray);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
}

/* New colours for each tile, at the same address. */
static void next_tile(void)
{
    static unsigned seed;
    for (int i = 0; i < VERTICES; i++)
        kit_pattern(vertices[i].colour, 4, ++seed);
    kit_tile();
}

static void draw_with_attributes(void)
{
    glUseProgram(program);
    next_tile();
    glDrawArrays(GL_TRIANGLE_STRIP, 4, 4);
    next_tile();
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 6);
    next_tile();
    glDrawElements(GL_TRIANGLE_STRIP, 9, GL_UNSIGNED_SHORT, strips);
    next_tile();
    glDrawElementsInstancedBaseVertex(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_BYTE, quad, 5, 4);
    next_tile();
    glDrawRangeElementsBaseVertex(GL_TRIANGLE_STRIP, 4, 7, 4, GL_UNSIGNED_SHORT, strips + 5, -4);
    next_tile();
    glDrawArraysInstancedBaseInstance(GL_TRIANGLE_STRIP, 0, 4, 4, 1);
    next_tile();
    glMultiDrawArrays(GL_TRIANGLES, (GLint[]){5, 0}, (GLsizei[]){3, 3}, 2);
    next_tile();
    glMultiDrawElementsBaseVertex(GL_TRIANGLE_STRIP, (GLsizei[]){3, 4}, GL_UNSIGNED_BYTE,
                                  (const void *[]){quad + 1, quad}, 2, (GLint[]){0, 4});

    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, index_buffer);
    next_tile();
    glDrawElements(GL_TRIANGLE_STRIP, 8, GL_UNSIGNED_SHORT, kit_offset(2));
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);

    glBindBuffer(GL_ARRAY_BUFFER, vertex_buffer);
    glVertexAttribPointer(POSITION, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    next_tile();
    glDrawElements(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_SHORT, strips + 5);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    point_at_vertices();
}

static void draw_with_fixed_arrays(void)
{
    glUseProgram(0);
    glInterleavedArrays(GL_C4UB_V2F, 0, vertices);
    /* An array that is not enabled may point anywhere. */
    glNormalPointer(GL_FLOAT, 0, vertices + VERTICES);
    next_tile();
    glDrawArrays(GL_TRIANGLE_STRIP, 3, 5);

    next_tile();
    glBegin(GL_TRIANGLES);
    for (int i = 5; i < VERTICES; i++)
        glArrayElement(i);
    glEnd();

    next_tile();
    glLockArraysEXT(2, VERTICES - 2);
    glDrawElements(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_SHORT, strips + 5);
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, (GLuint[]){2, 3, 6});
    glUnlockArraysEXT();

    glDisable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glEnable(GL_PRIMITIVE_RESTART);
    glPrimitiveRestartIndex(100000);
    next_tile();
    glDrawElements(GL_TRIANGLES, 7, GL_UNSIGNED_INT, (GLuint[]){0, 1, 2, 100000, 5, 6, 7});
    glDisable(GL_PRIMITIVE_RESTART);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);

    /* The stack holds the pointers, and what they point to changes meanwhile. */
    glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
    glVertexPointer(2, GL_FLOAT, 0, corners + 4);
    next_tile();
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glPopClientAttrib();
    /* Mesa 26 goes on drawing from the popped pointers until an array is enabled. */
    glDisableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_VERTEX_ARRAY);
    next_tile();
    glDrawArrays(GL_TRIANGLE_STRIP, 0, VERTICES);
    glDisableClientState(GL_VERTEX_ARRAY);
    glDisableClientState(GL_COLOR_ARRAY);
}

static void draw(int frame)
{
    shifts[1] = 0.1F * (float)frame;
    kit_tiles_begin();
    draw_with_attributes();
    if (!kit_is_es()) {
        enable_attributes(glDisableVertexAttribArray);
        draw_with_fixed_arrays();
        enable_attributes(glEnableVertexAttribArray);
    }
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
