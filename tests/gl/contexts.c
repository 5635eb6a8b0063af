/* Contexts whose objects have the same names: two that share, one that does not, and some that come and go. */
// variants: glx+compat egl+es
#include "tests/kit/gl_tiles.h"

typedef struct Painter {
    KitContext context;
    GLuint texture, framebuffer;
} Painter;

static Painter first, sharing, apart, doomed;

/* Leaves the context ready to add its own colours to its own target. */
static Painter prepare(KitContext context, unsigned seed)
{
    kit_make_current(kit.window, context);
    GLuint array, texture = kit_texture(KIT_TILE, KIT_TILE, seed), framebuffer = kit_framebuffer(texture);
    glGenVertexArrays(1, &array);
    KIT_CHECK(array == 1);
    glBindVertexArray(array);
    kit_pattern_buffer(GL_ARRAY_BUFFER, 12, seed);
    glVertexAttribPointer(0, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, NULL);
    glEnableVertexAttribArray(0);
    glUseProgram(kit_program("layout(location = 0) in vec4 given;\n"
                             "out vec4 tint;\n"
                             "void main() {\n"
                             "    tint = given;\n"
                             "    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0);\n"
                             "}\n",
                             "in vec4 tint;\nout vec4 colour;\nvoid main() { colour = tint; }\n"));
    glEnable(GL_BLEND);
    glBlendColor(0, 0, 0, 0.1F + 0.02F * (float)(seed % 8));
    glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
    glFinish();
    return (Painter){context, texture, framebuffer};
}

static void paint(Painter painter)
{
    kit_make_current(kit.window, painter.context);
    glBindFramebuffer(GL_FRAMEBUFFER, painter.framebuffer);
    glViewport(0, 0, KIT_TILE, KIT_TILE);
    kit_draw_cover();
    kit_show_read_framebuffer();
    glFinish();
}

static void setup(void)
{
    first = prepare(kit.context, 1);
    sharing = prepare(kit_context_create(kit.context), 2);
    apart = prepare(kit_context_create(NULL), 3);
    /* Mesa numbers framebuffers through the whole share group, so only here can two have one name. */
    KIT_CHECK(apart.texture == first.texture && apart.framebuffer == first.framebuffer);
    doomed = prepare(kit_context_create(kit.context), 4);
    kit_make_current(kit.window, kit.context);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void draw(int frame)
{
    static GLuint bequest;
    kit_tiles_begin();
    glFinish();
    paint(first);
    paint(sharing);
    paint(apart);
    paint(doomed);

    Painter heir = prepare(kit_context_create(sharing.context), 4 + frame);
    paint(heir);
    kit_make_current(kit.window, kit.context);
    kit_context_destroy(doomed.context);

    /* What a context made outlives it, in this frame and in the next. */
    GLint program;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    kit_show_texture(sharing.texture);
    kit_show_texture(doomed.texture);
    kit_show_texture(bequest ? bequest : first.texture);
    glUseProgram(program);
    bequest = doomed.texture;
    doomed = heir;
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
