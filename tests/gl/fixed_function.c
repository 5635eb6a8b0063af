/* The far corners of OpenGL 1: evaluators, pixel transfer, the raster position, stipples, selection and feedback. */
#include "tests/kit/gl_tiles.h"

#include <stdio.h>

static GLuint transferred, automatic, hits[16];

static void setup_evaluators(void)
{
    /* Strides with gaps, and no byte after the last point. */
    GLfloat points[3][3][4];
    for (int i = 0; i < 9; i++)
        for (int axis = 0; axis < 4; axis++)
            points[i / 3][i % 3][axis] = axis == 0   ? 0.8F * (float)(i % 3 - 1)
                                         : axis == 1 ? 0.23F * (float)(i - 4)
                                                     : 0.1F * (float)i;
    glMap2f(GL_MAP2_VERTEX_3, 0, 1, 4, 3, 0, 2, 12, 3, kit_guarded_copy(points, sizeof points - 4));
    glMap2f(GL_MAP2_COLOR_4, 0, 1, 4, 2, 0, 2, 8, 2, (GLfloat[]){1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 1, 1, 0, 1});
    glMapGrid2f(3, 0, 1, 4, 0, 2);
    glEnable(GL_MAP2_VERTEX_3);
    glEnable(GL_MAP2_COLOR_4);
    glEnable(GL_MAP1_VERTEX_3);
    glMap1d(GL_MAP1_VERTEX_3, 0, 1, 3, 2, (GLdouble[]){-1, -1, 0, 1, 1, 0});
    glMapGrid1f(8, 0, 1);
}

static void setup(void)
{
    transferred = kit_texture(4, 4, 1);
    automatic = kit_new_texture(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_TRUE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 64, 64, 0, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(16384, 2));
    setup_evaluators();

    glPixelTransferf(GL_RED_SCALE, 0.5F);
    glPixelTransferf(GL_GREEN_BIAS, 0.25F);
    glPixelTransferi(GL_MAP_COLOR, GL_TRUE);
    for (GLenum map = GL_PIXEL_MAP_R_TO_R; map <= GL_PIXEL_MAP_A_TO_A; map++)
        glPixelMapusv(map, 16, kit_bytes(32, map));
    glPixelZoom(2, 3);
    glPolygonStipple(kit_bytes(128, 3));

    glTexGeni(GL_S, GL_TEXTURE_GEN_MODE, GL_EYE_LINEAR);
    glTexGeni(GL_T, GL_TEXTURE_GEN_MODE, GL_OBJECT_LINEAR);
    glEnable(GL_TEXTURE_GEN_S);
    glEnable(GL_TEXTURE_GEN_T);
    /* These go through the matrix of the moment. */
    glRotatef(30, 0, 0, 1);
    glTexGenfv(GL_S, GL_EYE_PLANE, (GLfloat[]){0.5F, 0, 0, 0.5F});
    glClipPlane(GL_CLIP_PLANE2, (GLdouble[]){1, 0, 0, 0.4});
    glLightfv(GL_LIGHT3, GL_POSITION, (GLfloat[]){0.8F, 0, 0.4F, 1});
    glLightfv(GL_LIGHT3, GL_DIFFUSE, (GLfloat[]){1, 0.8F, 0.4F, 1});
    glEnable(GL_LIGHT3);
    glLoadIdentity();
    glScalef(0.9F, 0.9F, 1);
    glWindowPos2i(2, 2);
    glSelectBuffer(KIT_COUNT(hits), hits);
}

static void show_with(GLenum capability)
{
    kit_tile();
    glEnable(capability);
    glRectf(-1, -1, 1, 1);
    glDisable(capability);
}

/* Neither mode draws, and both write to the program's memory long after the call that gave its address. */
static void pick(void)
{
    GLfloat fed[64];
    glRenderMode(GL_SELECT);
    glInitNames();
    glPushName(42);
    glRectf(-1, -1, 1, 1);
    GLint hit_count = glRenderMode(GL_RENDER);
    glFeedbackBuffer(KIT_COUNT(fed), GL_2D, fed);
    glRenderMode(GL_FEEDBACK);
    glRectf(-1, -1, 1, 1);
    printf("%d hit of %u, %d values\n", hit_count, hits[3], glRenderMode(GL_RENDER));
}

static void draw(int frame)
{
    kit_tiles_begin();
    kit_tile();
    /* In the colour that was current when the last frame set the raster position. */
    glBitmap(8, 8, 0, 0, 0, 0, kit_bytes(32, 4));
    /* Mesa 26 corrupts its heap if it draws and copies pixels through the colour maps. Uploads go through them. */
    glPixelTransferi(GL_MAP_COLOR, GL_FALSE);
    kit_tile();
    glRasterPos2f(-1, -1);
    glDrawPixels(6, 4, GL_RGB, GL_UNSIGNED_BYTE, kit_bytes(96, 10 + frame));
    kit_tile();
    glRasterPos2f(-1, -1);
    glCopyPixels(18, 2, 6, 4, GL_COLOR);
    glPixelTransferi(GL_MAP_COLOR, GL_TRUE);

    glColor3f(1, 1, 1);
    glBindTexture(GL_TEXTURE_2D, transferred);
    show_with(GL_TEXTURE_2D);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, frame % 4, 4, 1, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(16, 20 + frame));
    show_with(GL_TEXTURE_2D);
    glBindTexture(GL_TEXTURE_2D, automatic);
    show_with(GL_TEXTURE_2D);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, frame * 8, 64, 8, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(2048, 30 + frame));
    show_with(GL_TEXTURE_2D);
    /* Zink ignores a clip plane in the first draw that has one. */
    glEnable(GL_CLIP_PLANE2);
    glRectf(2, 2, 3, 3);
    glDisable(GL_CLIP_PLANE2);
    show_with(GL_POLYGON_STIPPLE);
    show_with(GL_CLIP_PLANE2);
    show_with(GL_LIGHTING);

    kit_tile();
    glEvalMesh2(GL_FILL, 0, 3, 0, 4);
    kit_tile();
    glEvalMesh1(GL_LINE, 0, 8);
    glMap1f(GL_MAP1_VERTEX_3, 0, 1, 3, 3, (GLfloat[]){-1, -1, 0, 0.3F * (float)frame, -1, 0, 0, 1, 0});
    pick();
    glColor3f(0.2F * (float)frame, 0.9F, 0.1F);
    glWindowPos2i(frame, 3);
    glColor3f(1, 1, 1);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
