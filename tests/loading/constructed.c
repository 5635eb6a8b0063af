/* A plug-in brings OpenGL with it and draws from its constructor, so dlopen() has not returned yet. */
#include "tests/loading/loading.h"

#include <dlfcn.h>

int main(void)
{
    if (!dlopen("libconstructor.so", RTLD_NOW | RTLD_DEEPBIND))
        kit_fail("%s", dlerror());
    return 0;
}
