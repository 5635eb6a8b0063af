#include "capture/gl/track/execute.h"

#include "capture/gl/driver/routes.h"

void gl_execute(GlCall *call)
{
    const GlHook *hook = &gl_hooks[call->id];
    bool tracked = call->takes_effect || (call->command->traits & TRAIT_binds);
    if (tracked && hook->before)
        hook->before(call);
    if (hook->stores)
        hook->stores(call);
    else
        gl_routes_invoke(call);
    if (tracked && hook->after)
        hook->after(call);
}
