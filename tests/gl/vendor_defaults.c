/* The frame is the first to make a setting that has no query, and draws before it does. The reset must undo it. */
// variants: egl+core+msaa
// expect: glAlphaToCoverageDitherControlNV\(GL_ALPHA_TO_COVERAGE_DITHER_DEFAULT_NV\)
#include "tests/kit/gl_tiles.h"

static GLuint ramp;

static void setup(void)
{
    kit_require("GL_NV_alpha_to_coverage_dither_control");
    ramp = kit_program(NULL, "in vec2 uv;\nout vec4 colour;\nvoid main() { colour = vec4(1.0, 1.0, uv); }\n");
    glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
}

static void draw(int frame)
{
    kit_tiles_begin();
    kit_paint(ramp);
    if (frame >= 3)
        glAlphaToCoverageDitherControlNV(GL_ALPHA_TO_COVERAGE_DITHER_DISABLE_NV);
    kit_paint(ramp);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
