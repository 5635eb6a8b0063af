/* A frame for the tests of diff: two passes of tiles, each with its own texture, uniform and slice of a uniform buffer.
 * The buffers take turns, and the slices move along. Only Tile.glow of the fifth tile and `shift` of the ninth change
 * from frame to frame, and with the variant "still" nothing does. With "renumbered" every object has another number.
 * With "drifting" every tile's `shift` changes, and with "reordered" the third and fourth tile change places. */
#include "tests/kit/gl.h"

enum { TILES = 24, TEXTURES = 3, TURNS = 2, SLICE = 256, SLICES = 3 * TILES, SIDE = 16 };

typedef struct Tile {
    float tint[4], corners[2][4], glow;
} Tile;

static GLuint program, textures[TEXTURES], buffers[TURNS], target, framebuffer;

static void setup(void)
{
    bool renumbered = kit_variant("renumbered");
    if (renumbered) {
        glGenBuffers(TURNS, buffers);
        glCreateProgram();
    }
    program = kit_program(NULL, "struct Corner { vec2 at; float weight; };\n"
                                "layout(std140) uniform Tile { vec4 tint; Corner corners[2]; float glow; };\n"
                                "uniform sampler2D picture;\n"
                                "uniform vec2 shift;\n"
                                "in vec2 uv;\n"
                                "out vec4 colour;\n"
                                "void main()\n"
                                "{\n"
                                "    colour = texture(picture, uv + shift) * tint * corners[1].weight + glow;\n"
                                "}\n");
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Tile"), 1);
    for (unsigned i = 0; i < TEXTURES; i++) {
        unsigned which = renumbered ? TEXTURES - 1 - i : i;
        textures[which] = kit_texture(8, 8, which + 1);
    }
    for (int i = 0; i < TURNS; i++)
        buffers[i] = kit_buffer(GL_UNIFORM_BUFFER, (size_t)SLICES * SLICE, NULL);
    target = kit_texture(KIT_WIDTH, KIT_HEIGHT, 0);
    glObjectLabel(GL_TEXTURE, target, -1, "</script><script>alert(1)</script>");
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target, 0);
    glClearColor(0, 0, 0.5F, 1);
}

static void draw_tiles(int frame, int first, int end, GLuint texture)
{
    float time = kit_variant("still") ? 0 : (float)frame / 16;
    for (int turn = first; turn < end; turn++) {
        int i = kit_variant("reordered") && turn / 2 == 1 ? turn ^ 1 : turn;
        Tile tile = {{1, (float)i / TILES, 1, 1}, {{0}, {0, 0, 1}}, i == 4 ? time : 0};
        GLintptr offset = (frame % 3 * TILES + i) * SLICE;
        glViewport(i % (KIT_WIDTH / SIDE) * SIDE, i / (KIT_WIDTH / SIDE) * SIDE, SIDE, SIDE);
        glBindTexture(GL_TEXTURE_2D, texture && i % 2 ? texture : textures[i % TEXTURES]);
        glBindBufferRange(GL_UNIFORM_BUFFER, 1, buffers[frame % TURNS], offset, SLICE);
        glBufferSubData(GL_UNIFORM_BUFFER, offset, sizeof tile, &tile);
        glUniform2f(glGetUniformLocation(program, "shift"), (float)i / 64,
                    i == 8 || kit_variant("drifting") ? time : 0);
        kit_draw_cover();
    }
}

static void draw(int frame)
{
    glUseProgram(program);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClear(GL_COLOR_BUFFER_BIT);
    draw_tiles(frame, 0, TILES / 2, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw_tiles(frame, TILES / 2, TILES, target);
}

KIT_GL_CASE(.system = KIT_PBUFFER, .profile = KIT_CORE, .frames = 8, .setup = setup, .draw = draw)
