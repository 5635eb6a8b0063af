/* Shaders from before GLSL: ARB assembly, and ATI's fragment shaders, which are built call by call. */
// expect: !!ARBfp1\.0
// expect: clear_(local|environment)_parameters\(GL_
#include "tests/kit/gl_tiles.h"

#include <string.h>

static GLuint vertex, fragment, rewritten, combiner;

static GLuint load(GLenum target, GLuint name, const char *text)
{
    if (!name)
        glGenProgramsARB(1, &name);
    glBindProgramARB(target, name);
    glProgramStringARB(target, GL_PROGRAM_FORMAT_ASCII_ARB, (GLsizei)strlen(text), text);
    return name;
}

static void rewrite(int frame)
{
    rewritten = load(GL_FRAGMENT_PROGRAM_ARB, 500,
                     frame % 2 ? "!!ARBfp1.0\nMOV result.color, fragment.texcoord.yxxw;\nEND"
                               : "!!ARBfp1.0\nMOV result.color, fragment.texcoord.xxyw;\nEND");
}

static void setup(void)
{
    kit_texture(4, 4, 1);
    vertex = load(GL_VERTEX_PROGRAM_ARB, 0,
                  "!!ARBvp1.0\n"
                  "MUL result.position, vertex.position, program.env[40];\n"
                  "DP4 result.texcoord.x, state.matrix.program[1].row[0], vertex.position;\n"
                  "MAD result.texcoord.yzw, vertex.position, program.local[3], 0.5;\n"
                  "END\n");
    glProgramEnvParameter4fARB(GL_VERTEX_PROGRAM_ARB, 40, 0.9F, 0.8F, 1, 1);
    glProgramLocalParameter4fARB(GL_VERTEX_PROGRAM_ARB, 3, 0, 0.5F, 0, 0.5F);
    glMatrixMode(GL_MATRIX1_ARB);
    glTranslatef(0.5F, 0, 0);
    glScalef(0.5F, 1, 1);
    glMatrixMode(GL_MODELVIEW);
    fragment = load(GL_FRAGMENT_PROGRAM_ARB, 0,
                    "!!ARBfp1.0\nTEMP texel;\n"
                    "TEX texel, fragment.texcoord, texture[0], 2D;\n"
                    "MAD result.color, texel, program.local[0], program.env[1];\n"
                    "END\n");
    glProgramLocalParameter4fARB(GL_FRAGMENT_PROGRAM_ARB, 0, 0.8F, 0.7F, 0.6F, 1);
    rewrite(0);
    glEnable(GL_VERTEX_PROGRAM_ARB);

    combiner = glGenFragmentShadersATI(1);
    glBindFragmentShaderATI(combiner);
    glBeginFragmentShaderATI();
    glSetFragmentShaderConstantATI(GL_CON_0_ATI, (GLfloat[]){0.9F, 0.5F, 0.7F, 1});
    glPassTexCoordATI(GL_REG_0_ATI, GL_TEXTURE0, GL_SWIZZLE_STR_ATI);
    glColorFragmentOp3ATI(GL_MAD_ATI, GL_REG_0_ATI, GL_NONE, GL_NONE, GL_REG_0_ATI, GL_NONE, GL_NONE, GL_CON_0_ATI,
                          GL_NONE, GL_NONE, GL_CON_1_ATI, GL_NONE, GL_NONE);
    glEndFragmentShaderATI();
    glSetFragmentShaderConstantATI(GL_CON_1_ATI, (GLfloat[]){0.1F, 0.3F, 0, 0});
}

static void show(void)
{
    kit_tile();
    glRectf(-1, -1, 1, 1);
}

static void draw(int frame)
{
    float level = 0.1F * (float)frame;
    kit_tiles_begin();
    glEnable(GL_FRAGMENT_PROGRAM_ARB);
    show();
    glBindProgramARB(GL_FRAGMENT_PROGRAM_ARB, fragment);
    show();
    glProgramLocalParameter4fARB(GL_FRAGMENT_PROGRAM_ARB, 0, level, 1, level, 1);
    glProgramEnvParameter4fARB(GL_FRAGMENT_PROGRAM_ARB, 1, 0, 0, level, 0);
    show();
    rewrite(frame);
    show();
    glDisable(GL_FRAGMENT_PROGRAM_ARB);

    glEnable(GL_FRAGMENT_SHADER_ATI);
    show();
    glSetFragmentShaderConstantATI(GL_CON_1_ATI, (GLfloat[]){0, level, 0.2F, 0});
    glDisable(GL_FRAGMENT_SHADER_ATI);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
