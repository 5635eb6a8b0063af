/* Which OpenGL calls reduce may try to do without, and which can only go together. */
#include "analysis/gl/inspector.h"

#include "common/model/gl_model.h"

#include <string.h>

/* Calls that come in pairs. The first of `whole` pairs takes all up to the second with it. */
static const struct {
    const char *opens, *closes;
    bool whole;
} PAIRS[] = {
    {"glNewList", "glEndList", true},
    {"glBegin", "glEnd", true},
    {"glPushMatrix", "glPopMatrix", false},
    {"glPushAttrib", "glPopAttrib", false},
    {"glPushClientAttrib", "glPopClientAttrib", false},
    {"glPushName", "glPopName", false},
    {"glPushDebugGroup", "glPopDebugGroup", false},
    {"glBeginQuery", "glEndQuery", false},
    {"glBeginQueryIndexed", "glEndQueryIndexed", false},
    {"glBeginConditionalRender", "glEndConditionalRender", false},
    {"glBeginTransformFeedback", "glEndTransformFeedback", false},
};

static void pair_up(const Source *source, Part part, Advice *advice, size_t pair)
{
    const Command *opens = model_command(&gl_api, PAIRS[pair].opens),
                  *closes = model_command(&gl_api, PAIRS[pair].closes);
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0; i < source->parts[part]->len; i++) {
        const Call *call = inspector_statement(source, part, i)->call;
        const Command *command = call ? call->command->canonical : NULL;
        if (open->len && advice[i].leader == i && (PAIRS[pair].whole || command == closes))
            advice[i].leader = g_array_index(open, uint32_t, open->len - 1);
        if (command == opens && advice[i].leader == i)
            g_array_append_val(open, i);
        else if (command == closes && open->len)
            g_array_set_size(open, open->len - 1);
    }
}

static void find_blob(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *found)
{
    *(bool *)found |= value->kind == VALUE_DATA && value->asset->kind == ASSET_BLOB;
}

static void find_made(Value *value, G_GNUC_UNUSED const Field *field, unsigned flags, void *found)
{
    *(bool *)found |= value->kind == VALUE_OBJECT && flags & (ROLE_OUTPUT | ROLE_RESULT | ROLE_DESTROYS);
}

/* OpenGL has a default for all state, and ignores a call that has lost its meaning, so most calls can be tried
 * without. An object's own function keeps what builds the object, which would only be tried in vain. */
static bool is_optional(Call *call, const Object *owner)
{
    bool makes = false, carries = false;
    call_visit(call, find_made, &makes);
    call_visit(call, find_blob, &carries);
    const char *name = call->command->name;
    if (makes || call->command->traits & TRAIT_pseudo)
        return !makes && (carries || !strcmp(name, "write_mapped"));
    if (!owner || owner->object_class == &gl_api.classes[CLASS_context])
        return true;
    return g_str_has_prefix(name, "glUniform") || g_str_has_prefix(name, "glProgramUniform") ||
           !strcmp(name, "glObjectLabel") || (carries && strstr(name, "Sub"));
}

void gl_advise(const Source *source, Part part, Advice *advice)
{
    for (size_t pair = 0; pair < COUNT_OF(PAIRS); pair++)
        pair_up(source, part, advice, pair);
    for (uint32_t i = 0; i < source->parts[part]->len; i++) {
        const Statement *statement = inspector_statement(source, part, i);
        advice[i].optional = !advice[i].gone && statement->call && advice[i].leader == i &&
                             is_optional(statement->call, advice[i].owner);
        if (statement->event)
            advice[advice[i].leader].optional = false;
    }
}
