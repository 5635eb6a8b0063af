/* The library of callers.c. */
#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

typedef const char *Whose(void);

int whose_is_linked(void);

const char *whose(void)
{
    return "caller";
}

static int is_from(void *handle, const char *library)
{
    Whose *found = (Whose *)dlsym(handle, "whose");
    return found && !dlerror() && strcmp(found(), library) == 0;
}

const char *caller_first_fault(void)
{
    if (!is_from(RTLD_DEFAULT, "caller"))
        return "RTLD_DEFAULT does not search the calling library";
    if (!whose_is_linked() || !is_from(RTLD_NEXT, "next"))
        return "RTLD_NEXT does not start after the calling library";
    void *hidden = dlopen("libhidden.so", RTLD_NOW | RTLD_LOCAL);
    if (!hidden || !is_from(hidden, "hidden"))
        return "dlopen() does not search the calling library's RUNPATH";
    return NULL;
}
