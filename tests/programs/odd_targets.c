/* For tests/cli/pixel-history.sh. Every colour target is SIDE by SIDE, and the pixel is 2,2 from the bottom left.
 *
 *   1-3  clear and draw an integer that no float holds, with a depth buffer that is taller than the colour
 *   4-5  within one query: is written, and misses       6  is written if that query counted anything
 *   7-8  clear an array, and draw its second layer      9-10  clear a texture before and after it becomes a float one
 */
#include "tests/kit/gl.h"

enum { SIDE = 16 };

static GLuint numbered, layered, framebuffers[3], query;

static GLuint new_texture(GLenum target, const char *label)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    glObjectLabel(GL_TEXTURE, texture, -1, label);
    return texture;
}

static void attach(int framebuffer, GLenum point, GLuint texture)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[framebuffer]);
    glFramebufferTexture(GL_FRAMEBUFFER, point, texture, 0);
}

static void setup(void)
{
    numbered = kit_program(NULL, "out uint number;\nvoid main() { number = 4000000001u; }\n");
    layered = kit_program(NULL, "out vec4 colour;\nvoid main() { colour = vec4(1); }\n");
    glAttachShader(layered, kit_shader(GL_GEOMETRY_SHADER, "layout(triangles) in;\n"
                                                           "layout(triangle_strip, max_vertices = 3) out;\n"
                                                           "void main() {\n"
                                                           "    for (int i = 0; i < 3; i++) {\n"
                                                           "        gl_Layer = 1;\n"
                                                           "        gl_Position = gl_in[i].gl_Position;\n"
                                                           "        EmitVertex();\n"
                                                           "    }\n"
                                                           "}\n"));
    kit_link(layered);
    glGenQueries(1, &query);
    glGenFramebuffers(3, framebuffers);
    GLuint texture = new_texture(GL_TEXTURE_2D, "numbers");
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_R32UI, SIDE, SIDE);
    attach(0, GL_COLOR_ATTACHMENT0, texture);
    texture = new_texture(GL_TEXTURE_2D, "tall");
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_DEPTH_COMPONENT32F, SIDE, 2 * SIDE);
    attach(0, GL_DEPTH_ATTACHMENT, texture);
    texture = new_texture(GL_TEXTURE_2D_ARRAY, "array");
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA8, SIDE, SIDE, 2);
    attach(1, GL_COLOR_ATTACHMENT0, texture);
    attach(2, GL_COLOR_ATTACHMENT0, new_texture(GL_TEXTURE_2D, "redefined"));
}

static void draw_numbers(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[0]);
    glViewport(0, 0, SIDE, SIDE);
    glUseProgram(numbered);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glClearBufferuiv(GL_COLOR, 0, (GLuint[4]){4000000000U});
    glClear(GL_DEPTH_BUFFER_BIT);
    kit_draw_cover();
    glBeginQuery(GL_SAMPLES_PASSED, query);
    kit_draw_cover();
    glDrawArrays(GL_TRIANGLES, 0, 2);
    glEndQuery(GL_SAMPLES_PASSED);
    glBeginConditionalRender(query, GL_QUERY_WAIT);
    kit_draw_cover();
    glEndConditionalRender();
}

static void draw(int frame)
{
    (void)frame;
    draw_numbers();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[1]);
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(layered);
    kit_draw_cover();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[2]);
    for (int is_float = 0; is_float < 2; is_float++) {
        glTexImage2D(GL_TEXTURE_2D, 0, is_float ? GL_RGBA16F : GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_FLOAT, NULL);
        glClearBufferfv(GL_COLOR, 0, (GLfloat[4]){is_float ? 5 : 1});
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClear(GL_COLOR_BUFFER_BIT);
}

KIT_GL_CASE(.system = KIT_PBUFFER, .profile = KIT_CORE, .setup = setup, .draw = draw)
