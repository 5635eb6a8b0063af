/* For tests/cli/pixel-history.sh. A scene of half the window's size, with two colour attachments, depth and stencil, is
 * blitted upside down over the window. At the scene's pixel 8,4 from the bottom left, which is the window's 16,8:
 *
 *   1  clears all       4  is culled      7  is discarded            10  writes the same again, within a query
 *   2  is written       5  is scissored   8  fails the stencil test  11  blits the scene to the window
 *   3  misses it        6  fails depth    9  is written, after an upload to the second attachment
 *
 * With a compatibility profile, a glBegin and a display list follow in the window. Both fail its depth test. A second
 * list culls itself, and two clears are turned off, by rasterizer discard and by a condition. */
#include "tests/kit/gl.h"

enum { WIDTH = KIT_WIDTH / 2, HEIGHT = KIT_HEIGHT / 2 };

static GLuint program, scene, query, list;

static GLuint attach_texture(GLenum point, GLenum format, const char *label)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, WIDTH, HEIGHT);
    glObjectLabel(GL_TEXTURE, texture, -1, label);
    glFramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, texture, 0);
    return texture;
}

static void draw_quad(void)
{
    glBegin(GL_QUADS);
    glVertex2f(-1, -1);
    glVertex2f(1, -1);
    glVertex2f(1, 1);
    glVertex2f(-1, 1);
    glEnd();
}

static void setup(void)
{
    program = kit_program(
        "uniform float depth;\n"
        "void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, depth, 1); }\n",
        "uniform float red;\n"
        "layout(location = 0) out vec4 first;\n"
        "layout(location = 1) out vec4 second;\n"
        "void main() {\n"
        "    if (red < 0.0) discard;\n"
        "    first = vec4(red, 0, 0, 1);\n"
        "    second = vec4(red * 10.0, -2, 0, 0.5);\n"
        "}\n");
    glGenFramebuffers(1, &scene);
    glBindFramebuffer(GL_FRAMEBUFFER, scene);
    attach_texture(GL_COLOR_ATTACHMENT0, GL_RGBA8, "first");
    attach_texture(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH32F_STENCIL8, "depth");
    attach_texture(GL_COLOR_ATTACHMENT1, GL_RGBA16F, "second");
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glGenQueries(1, &query);
    if (kit.options.profile != KIT_COMPAT)
        return;
    list = glGenLists(2);
    glNewList(list + 1, GL_COMPILE);
    glEnable(GL_CULL_FACE);
    draw_quad();
    glDisable(GL_CULL_FACE);
    glEndList();
    glNewList(list, GL_COMPILE);
    glTranslatef(0.01F, 0, 0);
    draw_quad();
    glEndList();
}

static void draw_at(float depth, float red)
{
    glUniform1f(glGetUniformLocation(program, "depth"), 2 * depth - 1);
    glUniform1f(glGetUniformLocation(program, "red"), red);
    kit_draw_cover();
}

static void draw_rejected(void)
{
    glViewport(0, HEIGHT / 2, WIDTH, HEIGHT / 2);
    draw_at(0.25F, 0.4F);
    glViewport(0, 0, WIDTH, HEIGHT / 2);
    glEnable(GL_CULL_FACE);
    glCullFace(GL_FRONT);
    draw_at(0.25F, 0.6F);
    glDisable(GL_CULL_FACE);
    glEnable(GL_SCISSOR_TEST);
    glScissor(9, 0, 4, 8);
    draw_at(0.25F, 0.6F);
    glDisable(GL_SCISSOR_TEST);
    draw_at(0.75F, 0.6F);
    draw_at(0.25F, -1);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 1, 0xff);
    glStencilOp(GL_INCR, GL_KEEP, GL_KEEP);
    draw_at(0.25F, 0.6F);
    glDisable(GL_STENCIL_TEST);
}

static void draw(int frame)
{
    (void)frame;
    glBindFramebuffer(GL_FRAMEBUFFER, scene);
    glViewport(0, 0, WIDTH, HEIGHT);
    glUseProgram(program);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glClearColor(0, 0, 1, 1);
    glClearStencil(4);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    draw_at(0.5F, 0.2F);
    draw_rejected();
    glTexSubImage2D(GL_TEXTURE_2D, 0, 8, 4, 1, 1, GL_RGBA, GL_FLOAT, (GLfloat[]){7, 7, 7, 7});
    draw_at(0.125F, 1);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    draw_at(0.125F, 1);
    glEndQuery(GL_ANY_SAMPLES_PASSED);

    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, KIT_HEIGHT, KIT_WIDTH, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (!list)
        return;
    glUseProgram(0);
    glViewport(0, 0, KIT_WIDTH, KIT_HEIGHT);
    glDepthFunc(GL_NEVER);
    glLoadIdentity();
    draw_quad();
    glCallList(list);
    glCallList(list + 1);
    glEnable(GL_RASTERIZER_DISCARD);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_RASTERIZER_DISCARD);
    glBeginConditionalRender(query, GL_QUERY_WAIT_INVERTED);
    glClear(GL_COLOR_BUFFER_BIT);
    glEndConditionalRender();
}

KIT_GL_CASE(.system = KIT_PBUFFER, .profile = KIT_COMPAT, .setup = setup, .draw = draw)
