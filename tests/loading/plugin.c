/* OpenGL is linked by a plug-in alone, so it is not among the process's global symbols. */
// variants: glx egl glx+deep egl+deep+lazy
#include "tests/loading/loading.h"

#include <dlfcn.h>

int main(int argc, char **argv)
{
    kit_init(argc, argv);
    int flags = RTLD_LOCAL | (kit_variant("lazy") ? RTLD_LAZY : RTLD_NOW) | (kit_variant("deep") ? RTLD_DEEPBIND : 0);
    void *plugin = dlopen("librenderer.so", flags);
    if (!plugin)
        kit_fail("%s", dlerror());
    return ((FramesRun *)dlsym(plugin, "frames_run"))(argc, argv, NULL);
}
