#include "capture/gl/track/last_calls.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/driver/routes.h"
#include "capture/gl/track/extensions.h"

#include <string.h>

/* Marks an entry whose call was made above a glPushAttrib. A recorder drops this flag. */
enum { MAY_BE_POPPED = CALL_SELECTOR };

typedef struct GlLastCalls {
    GlLog log;
} GlLastCalls;

static void finish(GlContext *context)
{
    gl_log_finish(&context->last_calls->log);
}

const GlContextPart gl_last_calls_part = GL_PART(GlContext, last_calls, finish);

static bool set_the_same(const GlLogEntry *a, const GlLogEntry *b)
{
    if (a->command != b->command)
        return false;
    const Command *command = &gl_api.commands[a->command];
    const Field *fields = command->arguments.fields;
    for (const Field *field = fields; field < fields + (*model_attribute(command, ATTRIBUTE_last_by) - '0'); field++)
        if (memcmp((const char *)(a + 1) + field->offset, (const char *)(b + 1) + field->offset, field->type->size) !=
            0)
            return false;
    return true;
}

static bool may_be_popped(const GlContext *context, const GlLogEntry *entry)
{
    return context->flavour == ON_COMPAT && !(gl_api.commands[entry->command].traits & TRAIT_sets_doubles) &&
           !context->in_primitive && gl_routes_was_called(CMD_glPushAttrib) && gl_get_integer(GL_ATTRIB_STACK_DEPTH);
}

void gl_last_calls_keep_entry(GlContext *context, const GlLogEntry *entry)
{
    GlLog *log = &context->last_calls->log;
    const GlLogEntry *earlier = NULL;
    while ((earlier = gl_log_next(log, earlier)) && !set_the_same(earlier, entry))
        continue;
    if (earlier)
        gl_log_remove(log, earlier);
    GlLogEntry head = {entry->size, entry->command, may_be_popped(context, entry) ? MAY_BE_POPPED : 0};
    gl_log_append(log, &head, sizeof head);
    gl_log_append(log, entry + 1, entry->size);
}

void gl_last_calls_keep(GlCall *call)
{
    GlLog one = {0};
    gl_recorder_add_call(&(GlRecorder){.context = call->context, .log = &one}, call);
    if (gl_log_next(&one, NULL))
        gl_last_calls_keep_entry(call->context, gl_log_next(&one, NULL));
    gl_log_finish(&one);
}

/* The commands that give an attribute other types are too frequent to hook. So the values tell: two doubles are as many
 * bits as those commands set. */
static bool attribute_has_doubles(const GlLogEntry *entry)
{
    const Command *command = &gl_api.commands[entry->command];
    const Field *first = &command->arguments.fields[1];
    size_t size = (command->parameter_count - 1) * sizeof(GLdouble);
    const void *given =
        first->shape == SHAPE_VALUE ? (const char *)(entry + 1) + first->offset : gl_log_elements(entry, &size);
    uint64_t wanted[4] = {0}, current[4] = {GL_UNANSWERED};
    if (!given || size > sizeof wanted)
        return false;
    memcpy(wanted, given, size);
    glGetVertexAttribLdv(*(const GLuint *)(entry + 1), GL_CURRENT_VERTEX_ATTRIB, (GLdouble *)current);
    return wanted[0] == current[0] && (wanted[1] == current[1] || (size == sizeof *wanted && wanted[0]));
}

void gl_last_calls_record(GlRecorder *recorder)
{
    for (const GlLogEntry *entry = NULL; (entry = gl_log_next(&recorder->context->last_calls->log, entry));) {
        const Command *command = &gl_api.commands[entry->command];
        if (!gl_extensions_driver_has(recorder->context, command) ||
            ((command->traits & TRAIT_sets_doubles) && !attribute_has_doubles(entry)))
            continue;
        if (entry->flags & MAY_BE_POPPED)
            gl_recorder_warn(recorder, WARNING_STATE_NOT_READ,
                             "%s was called before the frame, and a glPopAttrib may have undone it", command->name);
        gl_recorder_add_entry(recorder, entry);
    }
}
