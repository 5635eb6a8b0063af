/* OpenGL ES 1.1: fixed-point numbers, paletted textures, point size arrays and the extensions' framebuffers. It can
 * read back neither textures nor buffers. */
// variants: es1 es1+msaa
#include "tests/kit/gl_tiles.h"

enum { ONE = 1 << 16 };

static const GLfixed CORNERS[] = {-ONE, -ONE, ONE, -ONE, -ONE, ONE, ONE, ONE};
static GLuint textures[5], framebuffer, coordinates;

static void setup(void)
{
    textures[0] = kit_texture(4, 4, 1);
    textures[1] = kit_new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE_ALPHA, 4, 4, 0, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE, kit_bytes(32, 2));
    textures[2] = kit_new_texture(GL_TEXTURE_2D);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_PALETTE4_RGB8_OES, 4, 4, 0, 56, kit_bytes(56, 3));
    textures[3] = kit_new_texture(GL_TEXTURE_2D);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_ETC1_RGB8_OES, 8, 8, 0, 32, kit_bytes(32, 4));
    textures[4] = kit_texture(KIT_TILE, KIT_TILE, 5);
    glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_CROP_RECT_OES, (GLint[]){2, 3, 8, 9});
    glGenFramebuffersOES(1, &framebuffer);
    glBindFramebufferOES(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2DOES(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, textures[4], 0);
    glBindFramebufferOES(GL_FRAMEBUFFER, 0);

    glVertexPointer(2, GL_FIXED, 0, kit_guarded_copy(CORNERS, sizeof CORNERS));
    glPointSizePointerOES(GL_FLOAT, 0, kit_guarded_copy((GLfloat[]){2, 4, 6, 3}, 16));
    coordinates = kit_buffer(GL_ARRAY_BUFFER, 8, (GLbyte[]){0, 0, 1, 0, 0, 1, 1, 1});
    glTexCoordPointer(2, GL_BYTE, 0, NULL);
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_TEXTURE_COORD_ARRAY);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glScalex(ONE * 7 / 8, ONE * 7 / 8, ONE);
    glFogx(GL_FOG_MODE, GL_LINEAR);
    glFogx(GL_FOG_START, -ONE);
    glFogxv(GL_FOG_COLOR, (GLfixed[]){ONE, 0, ONE / 2, ONE});
}

static void draw(int frame)
{
    kit_tiles_begin();
    glEnable(GL_TEXTURE_2D);
    for (size_t i = 0; i < KIT_COUNT(textures); i++) {
        kit_tile();
        glBindTexture(GL_TEXTURE_2D, textures[i]);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
    glDrawTexiOES(4, 40, 0, 20, 20);
    glDisable(GL_TEXTURE_2D);

    glColor4x(ONE / 5 * frame, ONE / 2, ONE, ONE / 2);
    glBindFramebufferOES(GL_FRAMEBUFFER, framebuffer);
    glViewport(frame, frame, 8, 8);
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, (GLubyte[]){0, 3, 1});
    glBindFramebufferOES(GL_FRAMEBUFFER, 0);

    kit_tile();
    glEnable(GL_FOG);
    glPushMatrix();
    glRotatex(10 * ONE * frame, 0, 0, ONE);
    glScalex(ONE / 2, ONE / 2, ONE);
    glEnableClientState(GL_POINT_SIZE_ARRAY_OES);
    glDrawArrays(GL_POINTS, 0, 4);
    glDisableClientState(GL_POINT_SIZE_ARRAY_OES);
    glPopMatrix();
    glDisable(GL_FOG);
    glBufferSubData(GL_ARRAY_BUFFER, 6, 1, &(GLbyte){(GLbyte)frame});
}

KIT_TILED_CASE(.system = KIT_EGL, .profile = KIT_ES1, .setup = setup, .draw = draw)
