/* A program that misbehaves in the way that its variant names, in or around frame 3. */
#include "tests/kit/gl.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EVENTFUL_FRAME = 3, HEAVY_SIDE = 1024, SLOW_SECONDS = 4 };

static GLuint program;

static void setup(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    program = kit_program(NULL, "uniform sampler2D tiles;\n"
                                "uniform float shift;\n"
                                "in vec2 uv;\n"
                                "out vec4 colour;\n"
                                "void main() { colour = texture(tiles, uv + shift); }\n");
    int side = kit_variant("heavy") ? HEAVY_SIDE : 4;
    kit_texture(side, side, 1);
    if (kit_variant("limited"))
        KIT_CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, 1 << 20}) == 0);
    if (kit_variant("grab"))
        KIT_CHECK(XGrabKeyboard(kit_display(), kit.window.x11, False, GrabModeAsync, GrabModeAsync, CurrentTime) == 0);
    printf("pid %d window %lu\n", getpid(), kit.window.x11);
}

/* Children that leave by exit() and by _exit(), and then the closing of every descriptor. */
static void fork_and_close(void)
{
    for (int i = 0; i < 2; i++) {
        pid_t child = fork();
        if (child == 0 && i == 0)
            execl("/bin/true", "true", NULL);
        if (child == 0)
            _exit(0);
        int status = -1;
        KIT_CHECK(waitpid(child, &status, 0) == child && status == 0);
    }
    closefrom(STDERR_FILENO + 1);
}

static void misbehave(void)
{
    if (kit_variant("closing"))
        fork_and_close();
    if (kit_variant("slow"))
        sleep(SLOW_SECONDS);
    if (kit_variant("killed"))
        raise(SIGKILL);
    if (kit_variant("crash"))
        glReadPixels(0, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, (void *)8);
    if (kit_variant("quitting"))
        exit(0);
    if (kit_variant("stuck")) {
        puts("stuck");
        pause();
    }
}

static void draw(int frame)
{
    if (kit_variant("closing") && frame == EVENTFUL_FRAME + 1)
        _exit(0);
    glUseProgram(program);
    glUniform1f(glGetUniformLocation(program, "shift"), (float)(frame % 16) / 16);
    kit_draw_cover();
    if (frame == EVENTFUL_FRAME)
        misbehave();
    glClearColor(0.25F, 0.5F, 0.75F, 1);
    if (kit_variant("counting"))
        printf("frame %d\n", frame);
}

KIT_GL_CASE(.profile = KIT_CORE, .setup = setup, .draw = draw)
