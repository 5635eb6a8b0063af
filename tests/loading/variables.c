/* A library of neighbours.c, which keeps functions in variables of their own names, as hand-written loaders do. */
static int calls;

static void count(void)
{
    calls++;
}

void (*glClear)(void), (*glXSwapBuffers)(void), (*glFinish)(void) = count;

__attribute__((constructor)) static void load(void)
{
    glClear = glXSwapBuffers = count;
}

int count_calls(void)
{
    glClear();
    glXSwapBuffers();
    glFinish();
    return calls;
}
