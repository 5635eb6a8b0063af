#include "capture/gl/driver/context.h"

HOOK_THREAD_LOCAL GlThread gl_thread;
_Atomic uint32_t gl_context_open_capture;

uint32_t gl_context_joined_capture(const GlContext *context)
{
    return context->capture == gl_context_open_capture ? context->capture : 0;
}

void gl_context_keep_attributes(GlContext *context, const int *attributes, int terminator)
{
    for (; attributes && attributes[0] != terminator && context->attribute_count < GL_ATTRIBUTE_LIMIT;
         attributes += 2) {
        context->attributes[context->attribute_count++] = attributes[0];
        context->attributes[context->attribute_count++] = attributes[1];
    }
    context->has_attributes = true;
}

int gl_context_attribute(const GlContext *context, int name, int fallback)
{
    for (size_t i = 0; i < context->attribute_count; i += 2)
        if (context->attributes[i] == name)
            fallback = context->attributes[i + 1];
    return fallback;
}

bool gl_context_has(const GlContext *context, int desktop, int embedded)
{
    int needed = context->flavour & ON_DESKTOP ? desktop : embedded;
    return needed && context->version >= needed;
}

bool gl_context_is_bound_to(const GlContext *context, const void *handle, uintptr_t draw, uintptr_t read)
{
    return context->handle == handle && (context->draw ? context->draw->handle : 0) == draw &&
           (context->read ? context->read->handle : 0) == read;
}

void gl_context_rebind(const GlContext *context)
{
    context->platform->bind(context, context->handle, context->draw, context->read);
    gl_context_notice_resize();
}

/* If the window has a new size and a clear comes next, Mesa would keep the old height for gl_FragCoord. */
void gl_context_notice_resize(void)
{
    glGetIntegerv(GL_SAMPLES, &(GLint){0});
}
