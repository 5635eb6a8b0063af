#include "capture/gl/entry/proc_address.h"

#include "capture/gl/driver/call.h"
#include "capture/gl/driver/libraries.h"
#include "capture/gl/entry/stubs.h"
#include "capture/gl/track/unknown_commands.h"
#include "capture/gl/winsys/egl.h"
#include "capture/gl/winsys/glx.h"

#include <string.h>

/* Defined at the end, after the functions that it lists. */
static GlWinsysHook own_hooks[4];

HOOK_EARLY bool gl_proc_address_may_be_hooked(const char *name)
{
    name += name[0] == 'e';
    return name[0] == 'g' && name[1] == 'l' && name[2] >= 'A' && name[2] <= 'Z';
}

GlWinsysHook *gl_proc_address_winsys_hook(const char *name)
{
    if (!gl_libraries_is_winsys_name(name))
        return NULL;
    GlWinsysHook *entry = gl_hooks_find(name[0] == 'e' ? gl_egl_hooks : gl_glx_hooks, name);
    return entry ? entry : gl_hooks_find(own_hooks, name);
}

GlFunction *gl_proc_address_hook(const char *name)
{
    const GlWinsysHook *entry = gl_proc_address_winsys_hook(name);
    if (entry)
        return entry->hook;
    const Command *command = strncmp(name, "gl", 2) == 0 ? model_command(&gl_api, name) : NULL;
    if (!command || !gl_hooks[model_index(&gl_api, command)].invoke)
        return NULL;
    return (GlFunction *)(gl_stubs + GL_STUB_SIZE * model_index(&gl_api, command));
}

/* What a GetProcAddress should return, given the driver's answer. */
static GlFunction *wrap(const char *name, GlFunction *found)
{
    if (!found || gl_libraries_is_ours((void *)found))
        return found;
    GlFunction *hook = gl_proc_address_hook(name);
    const Command *command = model_command(&gl_api, name);
    /* With no context current, we could not tell whose GetProcAddress to ask later. */
    if (hook && command && !gl_driver_functions[model_index(&gl_api, command)])
        gl_driver_functions[model_index(&gl_api, command)] = found;
    if (hook)
        return hook;
    bool is_unknown = !command && !gl_libraries_is_winsys_name(name) && strncmp(name, "gl", 2) == 0;
    int index = is_unknown ? gl_unknown_commands_watch(name, found) : -1;
    return index < 0 ? found : (GlFunction *)(gl_unknown_stubs + GL_STUB_SIZE * index);
}

/* An overlay that we call asks us in turn. The hooks of a window system go before its functions, and those of OpenGL
 * after them, where the linker puts them too. */
static GlFunction *get_proc_address(const char *getter, const char *name)
{
    GlFunction *found = ((GlFunction * (*)(const char *)) gl_hooks_enter(own_hooks, getter))(name);
    bool is_outermost = gl_hooks_leave(), has_overlay = gl_hooks_find(own_hooks, getter)->overlay != NULL;
    bool is_place = found && gl_libraries_is_winsys_name(name) ? is_outermost : is_outermost != has_overlay;
    return is_place ? wrap(name, found) : found;
}

#define GET_PROC_ADDRESS(getter)                                                                                       \
    static GlFunction *getter(const char *name)                                                                        \
    {                                                                                                                  \
        return get_proc_address(#getter, name);                                                                        \
    }
GET_PROC_ADDRESS(glXGetProcAddress)
GET_PROC_ADDRESS(glXGetProcAddressARB)
GET_PROC_ADDRESS(eglGetProcAddress)

static GlWinsysHook own_hooks[] = {
    GL_WINSYS_HOOK(glXGetProcAddress), GL_WINSYS_HOOK(glXGetProcAddressARB), GL_WINSYS_HOOK(eglGetProcAddress), {0}};
