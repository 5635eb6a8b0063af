/* The program that `frame2c demo` captures: ordinary OpenGL 3.3, which knows nothing of frame2c.
 * frame2c-demo [FRAMES]: draws that many frames, and long enough to be seen; or until its window is closed. */
#include "demo/scene.h"
#include "demo/window.h"

#include <stdlib.h>
#include <time.h>

enum { FRAMES_A_SECOND = 32, SECONDS_TO_BE_SEEN = 3 };

static void wait_out_frame(struct timespec start)
{
    long nanoseconds = start.tv_nsec + 1000000000 / FRAMES_A_SECOND;
    struct timespec end = {start.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL);
}

int main(int argc, char **argv)
{
    long frames = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    bool visible = window_open();
    scene_create();
    time_t seen = visible ? time(NULL) + SECONDS_TO_BE_SEEN : 0;
    /* Time goes by the frame's number, so that every run draws the same pictures. */
    for (long frame = 1; frames == 0 || frame <= frames || time(NULL) < seen; frame++) {
        struct timespec start;
        clock_gettime(CLOCK_MONOTONIC, &start);
        scene_draw((float)frame / FRAMES_A_SECOND);
        if (!window_present())
            break;
        if (visible || frames == 0)
            wait_out_frame(start);
    }
    return EXIT_SUCCESS;
}
