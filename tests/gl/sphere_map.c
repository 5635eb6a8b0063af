/* A modelview matrix from before the frame, under texture coordinates that magnify any rounding of the normals. */
// variants: moved turned
#include "tests/kit/gl.h"

#include <math.h>

enum { SLICES = 48 };

static void setup(void)
{
    kit_texture(512, 512, 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexGeni(GL_S, GL_TEXTURE_GEN_MODE, GL_SPHERE_MAP);
    glTexGeni(GL_T, GL_TEXTURE_GEN_MODE, GL_SPHERE_MAP);
    glEnable(GL_TEXTURE_GEN_S);
    glEnable(GL_TEXTURE_GEN_T);
    glEnable(GL_TEXTURE_2D);
    glMatrixMode(GL_TEXTURE);
    glScalef(300, 300, 1);
    glMatrixMode(GL_PROJECTION);
    glFrustum(-1, 1, -1, 1, 2, 9);
    glMatrixMode(GL_MODELVIEW);
}

static void draw(int frame)
{
    glClear(GL_COLOR_BUFFER_BIT);
    glLoadIdentity();
    glTranslatef(0, 0, -3);
    if (!kit_variant("turned"))
        glPushMatrix();
    glRotatef(17.3f + (float)frame, 1, 2, 3);
    glBegin(GL_TRIANGLE_STRIP);
    for (int i = 0; i <= SLICES; i++) {
        float x = 2.0f * (float)i / SLICES - 1;
        glNormal3f(sinf(x), 0.3f, cosf(x));
        glVertex3f(x, -1, 0);
        glVertex3f(x, 1, 0);
    }
    glEnd();
    if (!kit_variant("turned"))
        glPopMatrix();
}

KIT_GL_CASE(.setup = setup, .draw = draw)
