/* A context whose state is changed at random; state.sh compares all of it with the replay's.
 *
 * Frame 2 begins with every default and changes about half. Frame 4 begins with nearly none, and changes half again.
 * The state is written out only in the frames between, which also shows that a capture disturbs none of it. KIT_SEED
 * chooses other changes; some of those crash Mesa 22 itself. */
// variants: egl+compat egl+core egl+es
// frames: 2 4
// display: needed
#include "tests/kit/gl_scramble.h"
#include "tests/kit/gl_state.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static void write_state(const char *when, int frame)
{
    char path[PATH_MAX];
    if (!getenv("KIT_OUTPUT"))
        return;
    snprintf(path, sizeof path, "%s/%s-%d.state", getenv("KIT_OUTPUT"), when, frame);
    kit_state_write(path);
}

static void setup(void)
{
    glClearColor(0.2F, 0.4F, 0.6F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glClearColor(0, 0, 0, 0);
    glEnable(GL_SCISSOR_TEST);
    glScissor(8, 8, 8, 8);
    glClear(GL_COLOR_BUFFER_BIT);
    glScissor(0, 0, KIT_WIDTH, KIT_HEIGHT);
    glDisable(GL_SCISSOR_TEST);
    kit_scramble_prepare(getenv("KIT_SEED") ? strtoul(getenv("KIT_SEED"), NULL, 10) : 2);
}

static void draw(int frame)
{
    if (frame % 2 == 0) {
        kit_scramble_use_objects();
        kit_scramble(50);
        return;
    }
    if (frame > 1)
        write_state("after", frame - 1);
    if (frame == 3)
        kit_scramble(100);
    if (frame < 5)
        write_state("before", frame + 1);
}

KIT_GL_CASE(.frames = 5, .setup = setup, .draw = draw)
