/* What lies between the rows and the vertices that calls read. Each tile is drawn from the same calls twice: in the
 * frame, and from a display list that was compiled before it. */
// reject: 12345
// expect: glDrawRangeElementsBaseVertex\(GL_TRIANGLES, 2, 12, 3,
// expect: \{ ?31, 192, 0, 0, 31, 192
#include "tests/kit/gl_tiles.h"

#include <string.h>

enum { SIDE = 8, ROW = 32, ROWS = 16, IMAGES = 4, VERTICES = 16, LISTED_TILES = 8, UNUSED_ATTRIBUTE = 9, SHIFT = 7 };

typedef struct Vertex {
    GLfloat x, y;
    char name[24];
    GLubyte colour[4];
    char more[12];
} Vertex;

static uint8_t page[IMAGES][ROWS][ROW][4];
static Vertex vertices[VERTICES];
static const GLushort corners[] = {2, 7, 12};
static GLuint textures[2], program, list;

static void show_texture(GLenum target)
{
    kit_tile();
    glEnable(target);
    glBegin(GL_QUADS);
    for (int i = 0; i < 4; i++) {
        GLfloat x = i == 1 || i == 2, y = i >= 2;
        glTexCoord3f(x, y, x);
        glVertex2f(2 * x - 1, 2 * y - 1);
    }
    glEnd();
    glDisable(target);
}

/* Gives the box at (4, 4, 1) a picture, and all around it a secret. */
static void fill_page(char secret)
{
    memset(page, secret, sizeof page);
    for (int i = 0; i < 2 * SIDE; i++)
        kit_pattern(page[1 + i / SIDE][4 + i % SIDE][4], sizeof page[0][0][0] * SIDE, (unsigned)(secret + i));
}

static void set_store(GLint row, GLint rows, GLint skip, GLint images)
{
    glPixelStorei(GL_UNPACK_ROW_LENGTH, row);
    glPixelStorei(GL_UNPACK_IMAGE_HEIGHT, rows);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, skip);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, skip);
    glPixelStorei(GL_UNPACK_SKIP_IMAGES, images);
}

static void set_blocks(GLint side, GLint size)
{
    glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_WIDTH, side);
    glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_HEIGHT, side);
    glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_SIZE, size);
}

static void draw_pixels(void)
{
    set_store(ROW, ROWS, 4, 1);
    fill_page('A');
    glBindTexture(GL_TEXTURE_2D, textures[0]);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, page[1]);
    show_texture(GL_TEXTURE_2D);
    fill_page('B');
    glBindTexture(GL_TEXTURE_3D, textures[1]);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, SIDE, SIDE, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, page);
    show_texture(GL_TEXTURE_3D);
    fill_page('C');
    kit_tile();
    glRasterPos2f(-0.5F, -0.5F);
    glDrawPixels(SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, page[1]);

    /* Seven bits of each row are the bitmap's. */
    set_store(0, 0, 0, 0);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, ROW);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 3);
    memset(page, 0xff, sizeof page);
    kit_tile();
    glRasterPos2f(-0.5F, -0.5F);
    glBitmap(7, 2, 0, 0, 0, 0, page[0][0][0]);
    set_store(0, 0, 0, 0);
}

/* Mesa's display lists do not heed the pixel store for compressed images. */
static void draw_blocks(void)
{
    uint8_t blocks[4][ROW / 4][8];
    memset(blocks, 'D', sizeof blocks);
    kit_pattern(blocks[1][1], sizeof blocks[0][0] * 2, 1);
    kit_pattern(blocks[2][1], sizeof blocks[0][0] * 2, 2);
    set_store(ROW, 0, 4, 0);
    set_blocks(4, sizeof blocks[0][0]);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RED_RGTC1, SIDE, SIDE, 0, 4 * sizeof blocks[0][0], blocks);
    set_blocks(0, 0);
    set_store(0, 0, 0, 0);
    show_texture(GL_TEXTURE_2D);
}

static void draw_surface(void)
{
    GLfloat points[2][3][5];
    for (size_t i = 0; i < sizeof points / sizeof(GLfloat); i++)
        ((GLfloat *)points)[i] = 12345;
    for (int i = 0; i < 4; i++)
        memcpy(points[i / 2][i % 2], (GLfloat[]){i % 2 ? 0.5F : -1, i / 2 ? 1 : -0.5F, 0}, sizeof(GLfloat[3]));
    glMap2f(GL_MAP2_VERTEX_3, 0, 1, 5, 2, 0, 1, 15, 2, points[0][0]);
    glEnable(GL_MAP2_VERTEX_3);
    glMapGrid2f(1, 0, 1, 1, 0, 1);
    kit_tile();
    glEvalMesh2(GL_FILL, 0, 1, 0, 1);
}

static void draw_vertices(void)
{
    glVertexPointer(2, GL_FLOAT, sizeof(Vertex), &vertices->x);
    glColorPointer(4, GL_UNSIGNED_BYTE, sizeof(Vertex), vertices->colour);
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_COLOR_ARRAY);
    kit_tile();
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, corners);
    kit_tile();
    glDrawRangeElementsBaseVertex(GL_TRIANGLES, 0, VERTICES - 1, 3, GL_UNSIGNED_SHORT, corners, 0);
    kit_tile();
    glBegin(GL_TRIANGLES);
    for (size_t i = 0; i < KIT_COUNT(corners); i++)
        glArrayElement(corners[i]);
    glEnd();
    glDisableClientState(GL_VERTEX_ARRAY);
    glDisableClientState(GL_COLOR_ARRAY);
    glColor3f(1, 1, 1);
}

/* The second command's instances read the last of the shifts, and no draw reads those before it. */
static void draw_indirectly(void)
{
    struct {
        GLuint count, instances, first, base_instance;
        char rest[128];
    } commands[2] = {{1, 1, 2, 0, ""}, {1, 2, 7, 39, ""}};
    GLfloat shifts[40];
    memset(commands[0].rest, 'G', sizeof commands[0].rest);
    memset(shifts, 'H', sizeof shifts);
    shifts[0] = 0.5F;
    shifts[39] = -0.5F;
    memset(page, 'I', sizeof page);
    glUseProgram(program);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof(Vertex), &vertices->x);
    glVertexAttribPointer(SHIFT, 1, GL_FLOAT, GL_FALSE, 0, shifts);
    glVertexAttribPointer(UNUSED_ATTRIBUTE, 4, GL_FLOAT, GL_FALSE, 64, page);
    glVertexAttribDivisor(SHIFT, 2);
    static const GLuint attributes[] = {0, SHIFT, UNUSED_ATTRIBUTE};
    for (size_t i = 0; i < KIT_COUNT(attributes); i++)
        glEnableVertexAttribArray(attributes[i]);
    kit_tile();
    glMultiDrawArraysIndirect(GL_POINTS, commands, 2, sizeof *commands);
    for (size_t i = 0; i < KIT_COUNT(attributes); i++)
        glDisableVertexAttribArray(attributes[i]);
    glUseProgram(0);
}

static void draw_listable(void)
{
    draw_pixels();
    draw_surface();
    draw_vertices();
}

static void setup(void)
{
    textures[0] = kit_new_texture(GL_TEXTURE_2D);
    textures[1] = kit_new_texture(GL_TEXTURE_3D);
    memset(vertices, 'E', sizeof vertices);
    for (size_t i = 0; i < KIT_COUNT(corners); i++) {
        Vertex *vertex = &vertices[corners[i]];
        vertex->x = i == 1 ? 0.9F : -0.9F;
        vertex->y = i == 2 ? 0.9F : -0.9F;
        memset(vertex->name, 'J', sizeof vertex->name);
        kit_pattern(vertex->colour, sizeof vertex->colour, i);
    }
    program = kit_program("layout(location = 0) in vec2 position;\nlayout(location = 7) in float shift;\n"
                          "void main() { gl_Position = vec4(position + vec2(shift, 0.5), 0.0, 1.0); }\n",
                          "out vec4 colour;\nvoid main() { colour = vec4(1.0); }\n");
    glPointSize(3);
    list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    draw_listable();
    glEndList();
}

static void draw(int frame)
{
    (void)frame;
    kit_tiles_begin();
    glCallList(list);
    for (int tile = 0; tile < LISTED_TILES; tile++)
        kit_tile();
    draw_listable();
    draw_blocks();
    draw_indirectly();
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
