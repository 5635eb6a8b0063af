#include "capture/gl/winsys/hooks.h"

#include "capture/core/session.h"
#include "capture/gl/driver/context.h"
#include "capture/gl/driver/libraries.h"

#include <string.h>

GlWinsysHook *gl_hooks_find(GlWinsysHook *table, const char *name)
{
    for (GlWinsysHook *entry = table; entry->name; entry++)
        if (strcmp(entry->name, name) == 0)
            return entry;
    return NULL;
}

GlFunction *gl_hooks_enter(GlWinsysHook *table, const char *name)
{
    session_enter_driver();
    GlWinsysHook *entry = gl_hooks_find(table, name);
    if (gl_thread.depth++ == 0 && entry->overlay)
        return entry->overlay;
    GlFunction *system = entry->system ? entry->system : gl_libraries_system(name);
    if (system != (GlFunction *)gl_libraries_absent)
        entry->system = system;
    return system;
}

bool gl_hooks_leave(void)
{
    session_leave_driver();
    return --gl_thread.depth == 0;
}
