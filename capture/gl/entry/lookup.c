#include "capture/gl/entry/lookup.h"

#include "capture/gl/driver/libraries.h"
#include "capture/gl/entry/proc_address.h"
#include "capture/gl/entry/redirect.h"
#include "capture/os/hook.h"

#include <dlfcn.h>
#include <errno.h>

/* Leaves the look-up to the next dlsym, which is an overlay's if one was preloaded after us. */
HOOK_EARLY static GlDlsymAnswer pass_on(void)
{
    static GlFunction *_Atomic next;
    if (!next)
        next = (GlFunction *)gl_libraries_libc_dlsym()(RTLD_NEXT, "dlsym");
    return (GlDlsymAnswer){.jump = next};
}

HOOK_EARLY GlDlsymAnswer gl_lookup_dlsym(void *handle, const char *name)
{
    bool may_be_hooked = name && gl_proc_address_may_be_hooked(name);
    if (!may_be_hooked && (handle == RTLD_NEXT || handle == RTLD_DEFAULT))
        return pass_on();
    /* A plug-in is entered through dlsym, so this comes before its first call. */
    gl_redirect_update();
    if (!may_be_hooked || handle == RTLD_NEXT)
        return pass_on();
    int saved = errno;
    void *found = gl_libraries_symbol(handle, name);
    errno = saved;
    return gl_libraries_is_ours(found) ? (GlDlsymAnswer){.symbol = found} : pass_on();
}
