/* The frame that tests/kit/tiles.sh describes, on OpenGL. */
#include "tests/kit/gl.h"

enum { TILE = 16, COLUMNS = KIT_WIDTH / TILE, TILES = COLUMNS * (KIT_HEIGHT / TILE), WORDS = 256 };

static GLuint show_image, show_colour, stir, secret, glow, glow_target, query;

static GLuint labelled(GLenum kind, GLuint object, const char *label)
{
    glObjectLabel(kind, object, -1, label);
    return object;
}

static void setup(void)
{
    show_image = kit_program(NULL, "// </script><script>alert(1)</script>\n"
                                   "uniform sampler2D image;\n"
                                   "in vec2 uv;\n"
                                   "out vec4 colour;\n"
                                   "void main() { colour = vec4(texture(image, uv).rgb * 0.75 + 0.25, 1.0); }\n");
    show_colour = labelled(GL_PROGRAM,
                           kit_program(NULL, "uniform vec4 value;\n"
                                             "out vec4 colour;\n"
                                             "void main() { colour = value; }\n"),
                           "flat");
    stir = kit_compute_program("layout(local_size_x = 64) in;\n"
                               "layout(binding = 1, std430) buffer Words { uint words[]; };\n"
                               "void main() { words[gl_GlobalInvocationID.x] += 7u; }\n");
    static const GLuint words[WORDS] = {1, 2, 3};
    GLuint counts = labelled(GL_BUFFER, kit_buffer(GL_SHADER_STORAGE_BUFFER, sizeof words, words), "counts");
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, counts);
    secret = labelled(GL_TEXTURE, kit_texture(TILE, TILE, 1), "secret");
    glow = labelled(GL_TEXTURE, kit_texture(TILE, TILE, 2), "glow");
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, TILE, TILE, 0, GL_RGBA, GL_FLOAT, NULL);
    glGenFramebuffers(1, &glow_target);
    glBindFramebuffer(GL_FRAMEBUFFER, glow_target);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, glow, 0);
    glGenQueries(1, &query);
}

static void draw_tile(int tile)
{
    glViewport(tile % COLUMNS * TILE, KIT_HEIGHT - (tile / COLUMNS + 1) * TILE, TILE, TILE);
    kit_draw_cover();
}

static void draw_colour(int tile, float red, float green)
{
    glUniform4f(glGetUniformLocation(show_colour, "value"), red, green, 0, 1);
    draw_tile(tile);
}

static void draw(int frame)
{
    (void)frame;
    glBindFramebuffer(GL_FRAMEBUFFER, glow_target);
    glClearColor(2, 0.5F, 0.25F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(stir);
    glDispatchCompute(WORDS / 64, 1, 1);

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClearColor(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(show_image);
    glBindTexture(GL_TEXTURE_2D, secret);
    draw_tile(0);
    glBindTexture(GL_TEXTURE_2D, glow);
    draw_tile(1);
    glUseProgram(show_colour);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    for (int tile = 2; tile < TILES; tile++) {
        draw_colour(tile, 0, (float)tile / TILES);
        if (tile == 3)
            glEndQuery(GL_SAMPLES_PASSED);
    }
    draw_colour(3, 1, 0);
}

KIT_GL_CASE(.system = KIT_PBUFFER, .profile = KIT_CORE, .setup = setup, .draw = draw)
