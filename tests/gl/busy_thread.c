/* Another thread is in the middle of a display list as the frame begins, and the frame calls that list. */
// variants: glx
#include "tests/kit/gl.h"

#include <pthread.h>
#include <semaphore.h>

enum { LIST = 1 };

static sem_t asked, done;

static void *compile_lists(void *context)
{
    kit_make_current((KitWindow){0}, context);
    for (int frame = 1; frame <= KIT_FRAMES; frame++) {
        sem_wait(&asked);
        glNewList(LIST, GL_COMPILE);
        glColor3f(0.2F * (float)frame, 1, 0);
        sem_post(&done);
        sem_wait(&asked);
        glRectf(-1, -1, 0.1F * (float)frame, 0);
        glEndList();
        sem_post(&done);
    }
    kit_make_current((KitWindow){0}, NULL);
    return NULL;
}

static pthread_t worker;

static void begin_next_list(void)
{
    sem_post(&asked);
    sem_wait(&done);
}

static void setup(void)
{
    sem_init(&asked, 0, 0);
    sem_init(&done, 0, 0);
    pthread_create(&worker, NULL, compile_lists, kit_context_create(kit.context));
    begin_next_list();
}

static void draw(int frame)
{
    sem_post(&asked);
    glClear(GL_COLOR_BUFFER_BIT);
    sem_wait(&done);
    glCallList(LIST);
    glFinish();
    if (frame < KIT_FRAMES)
        begin_next_list();
    else
        pthread_join(worker, NULL);
}

KIT_GL_CASE(.setup = setup, .draw = draw)
