/* Display lists, which cannot be read back. Frame 1 holds their making, and frame 3 only their use. */
// frames: 1 3
#include "tests/kit/gl_tiles.h"

#include <string.h>

enum { CHOSEN = 7000, LATE = 6000, DIGITS = 9000, REDEFINED = 12, DELETED = 13, EXECUTED = 14 };

static GLuint outer, with_texture, with_upload, with_arrays, with_pixels, with_offsets, with_uniform, font;
static GLuint texture, uploaded;

static void triangle(float red, float tip)
{
    glBegin(GL_TRIANGLES);
    glColor3f(red, 0.5F, 1 - red);
    glTexCoord2f(0, 0);
    glVertex2f(-1, -1);
    glTexCoord2f(1, 0);
    glVertex2f(1, -1);
    glColor3f(1, red, 0.5F);
    glTexCoord2f(0.5F, 1);
    glVertex2f(tip, 1);
    glEnd();
}

static void define_triangle(GLuint list, GLenum mode, float red, float tip)
{
    glNewList(list, mode);
    triangle(red, tip);
    glEndList();
}

static GLuint open_list(void)
{
    GLuint list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    return list;
}

static void define_nested(void)
{
    define_triangle(CHOSEN, GL_COMPILE, 0.2F, -1);
    outer = open_list();
    glPushMatrix();
    glCallList(CHOSEN);
    glScalef(0.5F, -0.5F, 1);
    glCallList(LATE);
    glPopMatrix();
    glEndList();
    define_triangle(LATE, GL_COMPILE, 0.9F, 1);

    for (int i = 0; i < 4; i++)
        define_triangle(DIGITS + i, GL_COMPILE, 0.25F * (float)i, 0.5F * (float)i - 1);
    with_offsets = open_list();
    glCallLists(2, GL_UNSIGNED_BYTE, (GLubyte[]){1, 0});
    glEndList();
}

/* A list copies what it is given, under the pixel store and array state of that moment. */
static void define_with_data(void)
{
    texture = kit_texture(4, 4, 1);
    with_texture = open_list();
    glBindTexture(GL_TEXTURE_2D, texture);
    glCallList(CHOSEN);
    glEndList();

    uploaded = kit_texture(2, 2, 2);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 7);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 1);
    with_upload = open_list();
    glBindTexture(GL_TEXTURE_2D, uploaded);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 4, 4, 0, GL_RGB, GL_UNSIGNED_BYTE, kit_bytes(256, 3));
    glEndList();
    GLuint unpack = kit_pattern_buffer(GL_PIXEL_UNPACK_BUFFER, 1024, 4);
    with_pixels = open_list();
    glRasterPos2f(-0.9F, -0.9F);
    glDrawPixels(6, 6, GL_RGBA, GL_UNSIGNED_BYTE, kit_offset(16));
    glEndList();
    glDeleteBuffers(1, &unpack);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 0);

    GLfloat positions[] = {-1, -1, 0.8F, -0.6F, 0, 1, 1, 1};
    glVertexPointer(2, GL_FLOAT, 0, positions);
    GLuint colours = kit_pattern_buffer(GL_ARRAY_BUFFER, 16, 5);
    glColorPointer(4, GL_UNSIGNED_BYTE, 0, NULL);
    with_arrays = open_list();
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_COLOR_ARRAY);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, (GLubyte[]){1, 2, 3});
    glDisableClientState(GL_VERTEX_ARRAY);
    glDisableClientState(GL_COLOR_ARRAY);
    glEndList();
    memset(positions, 0, sizeof positions);
    glDeleteBuffers(1, &colours);
}

static void setup(void)
{
    define_triangle(REDEFINED, GL_COMPILE, 0.1F, 0);
    define_triangle(DELETED, GL_COMPILE, 0.6F, 0.3F);
    define_triangle(EXECUTED, GL_COMPILE_AND_EXECUTE, 0.4F, -0.4F);
    define_nested();
    define_with_data();

    GLuint program = kit_program("void main() { gl_Position = gl_Vertex; }\n",
                                 "uniform vec4 unused[3], tint;\nvoid main() { gl_FragColor = tint + unused[2]; }\n");
    GLint tint = glGetUniformLocation(program, "tint");
    with_uniform = open_list();
    glUseProgram(program);
    glUniform4f(tint, 0.3F, 0.8F, 0.6F, 1);
    glCallList(CHOSEN);
    glUseProgram(0);
    glEndList();

    font = glGenLists(94);
    glXUseXFont(XLoadFont(kit_display(), "fixed"), '!', 94, (int)font);
}

static void show(GLuint list)
{
    kit_tile();
    glCallList(list);
}

static void draw_textured(int frame)
{
    glEnable(GL_TEXTURE_2D);
    show(with_texture);
    glBindTexture(GL_TEXTURE_2D, uploaded);
    show(CHOSEN);
    glCallList(with_upload);
    show(CHOSEN);
    /* Only the list has bound the texture that this changes. */
    glCallList(with_texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 1, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(16, 10 + frame));
    glDisable(GL_TEXTURE_2D);
}

static void draw(int frame)
{
    kit_tiles_begin();
    show(outer);
    show(EXECUTED);
    draw_textured(frame);
    show(with_arrays);
    show(with_pixels);
    show(with_uniform);

    kit_tile();
    glColor3f(1, 1, 0);
    glRasterPos2f(-0.9F, -0.6F);
    glListBase(font - '!');
    glCallLists(2, GL_UNSIGNED_BYTE, frame % 2 ? "f2" : "c!");

    /* The base is that of the call, and not that of the compilation. */
    glListBase(DIGITS);
    show(with_offsets);
    glListBase(DIGITS + 2);
    show(with_offsets);

    show(REDEFINED);
    kit_tile();
    define_triangle(REDEFINED, GL_COMPILE_AND_EXECUTE, 0.2F * (float)frame, 0.5F);
    show(DELETED);
    glDeleteLists(DELETED, 1);
    show(CHOSEN);
    glCallList(DELETED);
    define_triangle(DELETED, GL_COMPILE, 0.15F * (float)frame, 0.7F);

    GLuint brief = open_list();
    triangle(0.1F * (float)frame, -0.2F);
    glEndList();
    show(brief);
    glDeleteLists(brief, 1);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
