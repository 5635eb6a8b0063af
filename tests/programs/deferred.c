/* The frame that tests/kit/deferred.sh describes, on OpenGL. */
#include "tests/programs/deferred.h"
#include "tests/kit/gl.h"

typedef struct {
    GLuint texture, framebuffer;
} Target;

static GLuint surface, show, paint, poster, glow;
static Target albedo, lit, half;

static GLuint texture(const char *label, GLenum format, int width, int height)
{
    GLuint made = kit_texture(1, 1, 0);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    glObjectLabel(GL_TEXTURE, made, -1, label);
    return made;
}

static Target target(const char *label, int width, int height)
{
    Target made = {.texture = texture(label, GL_RGBA8, width, height)};
    glGenFramebuffers(1, &made.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, made.framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, made.texture, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    return made;
}

static void fill(GLuint filled, int level, int side)
{
    uint8_t texels[16 * 16 * 2];
    kit_pattern(texels, sizeof texels, (unsigned)side);
    glBindTexture(GL_TEXTURE_2D, filled);
    glTexImage2D(GL_TEXTURE_2D, level, GL_LUMINANCE_ALPHA, side, side, 0, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE, texels);
}

static void setup(void)
{
    surface = kit_program("uniform mat4 matrix;\nlayout(location = 0) in vec3 position;\nout vec2 uv;\n"
                          "void main() { uv = position.xy * 0.5 + 0.5; gl_Position = matrix * vec4(position, 1); }\n",
                          "// </script><script>alert(1)</script>\n"
                          "uniform sampler2D image;\nuniform vec4 tint;\nin vec2 uv;\n"
                          "layout(location = 0) out vec4 albedo;\nlayout(location = 1) out vec4 glow;\n"
                          "void main() { albedo = texture(image, uv); glow = vec4(tint.rgb, uv.x); }\n");
    glObjectLabel(GL_PROGRAM, surface, -1, "surface");
    glProgramUniformMatrix4fv(surface, glGetUniformLocation(surface, "matrix"), 1, GL_FALSE, (float[])PROJECTION(1));
    show = kit_program(NULL,
                       "uniform sampler2D image;\nin vec2 uv;\nout vec4 colour;\n"
                       "void main() { vec4 t = texture(image, uv); colour = vec4(t.rgb * 0.75 + t.a * 0.25, 1); }\n");
    kit_buffer(GL_ARRAY_BUFFER, sizeof CORNERS, CORNERS);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);

    glObjectLabel(GL_TEXTURE, poster = kit_texture(1, 1, 0), -1, "poster");
    glObjectLabel(GL_TEXTURE, paint = kit_texture(1, 1, 0), -1, "paint");
    fill(paint, 0, 16);
    fill(paint, 1, 8);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);

    glClearColor(0, 0, 0.25F, 1);
    lit = target("lit", KIT_WIDTH, KIT_HEIGHT);
    half = target("half", KIT_WIDTH / 2, KIT_HEIGHT / 2);
    albedo = target("albedo", KIT_WIDTH, KIT_HEIGHT);
    glow = texture("glow", GL_RGBA16F, KIT_WIDTH, KIT_HEIGHT);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, glow, 0);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT,
                         texture("far", GL_DEPTH32F_STENCIL8, KIT_WIDTH, KIT_HEIGHT), 0);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glClear(GL_COLOR_BUFFER_BIT);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    glEnable(GL_STENCIL_TEST);
}

static void draw_surface(int which, GLuint image)
{
    glBindFramebuffer(GL_FRAMEBUFFER, albedo.framebuffer);
    glEnable(GL_DEPTH_TEST);
    glUseProgram(surface);
    glUniform4fv(glGetUniformLocation(surface, "tint"), 1, TINTS[which]);
    glStencilFunc(GL_ALWAYS, 10 + which, 0xff);
    glBindTexture(GL_TEXTURE_2D, image);
    glDrawArrays(GL_TRIANGLES, 3 * which, 3);
}

static void draw_cover(GLuint framebuffer, GLuint image)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glDisable(GL_DEPTH_TEST);
    glUseProgram(show);
    glBindTexture(GL_TEXTURE_2D, image);
    kit_draw_cover();
}

static void draw(int frame)
{
    (void)frame;
    glBindFramebuffer(GL_FRAMEBUFFER, albedo.framebuffer);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    fill(poster, 0, 8);
    draw_surface(FLOOR, poster);
    draw_surface(KART, paint);
    fill(poster, 0, 4);
    draw_surface(WALL, poster);
    draw_cover(lit.framebuffer, glow);
    draw_surface(SIGN, paint);

    glBindTexture(GL_TEXTURE_2D, lit.texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, KIT_HEIGHT - 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (uint8_t[]){1, 2, 3, 4});
    glBlitNamedFramebuffer(lit.framebuffer, half.framebuffer, 0, KIT_HEIGHT, KIT_WIDTH, 0, 0, 0, KIT_WIDTH / 2,
                           KIT_HEIGHT / 2, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    draw_cover(0, half.texture);
}

KIT_GL_CASE(.system = KIT_PBUFFER, .no_depth = true, .setup = setup, .draw = draw)
