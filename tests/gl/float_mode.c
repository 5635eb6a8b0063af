/* The program unmasks floating-point traps, rounds upward and flushes subnormals. Its integer border colours look like
 * NaN and like subnormals, when they are read back as floats. */
// variants: glx+core
#include "tests/kit/gl_tiles.h"

#include <fenv.h>

#if defined(__x86_64__)
#include <pmmintrin.h>
#endif

static GLuint painter, textures[2];

static void setup(void)
{
    static const GLint borders[][4] = {{-1, -1, -1, -1}, {3, 3, 3, 3}};
    painter = kit_painter("uniform isampler2D cells;", "float(texture(cells, uv * 2.0).r & 3) / 3.0, 1.0, 0.0, 1.0");
    for (size_t i = 0; i < KIT_COUNT(textures); i++) {
        textures[i] = kit_new_texture(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R32I, 1, 1, 0, GL_RED_INTEGER, GL_INT, (GLint[]){0});
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
        glTexParameterIiv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, borders[i]);
    }
}

/* The captured frame's first call takes the snapshot. */
static void call_in_odd_mode(void)
{
    fenv_t usual;
    fegetenv(&usual);
    feclearexcept(FE_ALL_EXCEPT);
    fesetround(FE_UPWARD);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    int traps = fegetexcept();
#if defined(__x86_64__)
    _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
    unsigned sse = _mm_getcsr();
#endif
    glDisable(GL_BLEND);
#if defined(__x86_64__)
    KIT_CHECK(_mm_getcsr() == sse);
#endif
    KIT_CHECK(!fetestexcept(FE_ALL_EXCEPT) && fegetround() == FE_UPWARD && fegetexcept() == traps);
    fesetenv(&usual);
}

static void draw(int frame)
{
    if (frame > 1)
        call_in_odd_mode();
    glDisable(GL_BLEND);
    kit_tiles_begin();
    for (size_t i = 0; i < KIT_COUNT(textures); i++) {
        glBindTexture(GL_TEXTURE_2D, textures[i]);
        kit_paint(painter);
    }
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
