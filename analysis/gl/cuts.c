#include "analysis/gl/cuts.h"

#include "analysis/gl/rules.h"

/* Commands that are cut together. Outer pairs come first. */
static const struct {
    uint32_t opens, closes;
    bool with_between; /* all the calls between the two go with them */
} PAIRS[] = {
    {CANONICAL_glNewList, CANONICAL_glEndList, true},
    {CANONICAL_glBegin, CANONICAL_glEnd, true},
    {CANONICAL_glPushMatrix, CANONICAL_glPopMatrix, false},
    {CANONICAL_glPushAttrib, CANONICAL_glPopAttrib, false},
    {CANONICAL_glPushClientAttrib, CANONICAL_glPopClientAttrib, false},
    {CANONICAL_glPushName, CANONICAL_glPopName, false},
    {CANONICAL_glPushDebugGroup, CANONICAL_glPopDebugGroup, false},
    {CANONICAL_glBeginQuery, CANONICAL_glEndQuery, false},
    {CANONICAL_glBeginQueryIndexed, CANONICAL_glEndQueryIndexed, false},
    {CANONICAL_glBeginConditionalRender, CANONICAL_glEndConditionalRender, false},
    {CANONICAL_glBeginTransformFeedback, CANONICAL_glEndTransformFeedback, false},
};

static void pair_up(const Source *source, Part part, CutHint *hints, size_t pair)
{
    const Command *opens = &gl_api.commands[PAIRS[pair].opens], *closes = &gl_api.commands[PAIRS[pair].closes];
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0; i < source->parts[part]->len; i++) {
        const Call *call = source_statement(source, part, i)->call;
        const Command *command = call ? call->command->canonical : NULL;
        if (open->len && hints[i].leader == i && (PAIRS[pair].with_between || command == closes))
            hints[i].leader = g_array_index(open, uint32_t, open->len - 1);
        if (command == opens && hints[i].leader == i)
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
    bool makes = false, has_blob = false;
    call_visit(call, find_made, &makes);
    call_visit(call, find_blob, &has_blob);
    uint64_t traits = call->command->traits;
    if (makes)
        return false;
    if (traits & TRAIT_dispensable)
        return true;
    if (traits & TRAIT_pseudo)
        return has_blob;
    return !owner || owner->object_class == GL_CLASS(context) || (has_blob && (traits & TRAIT_updates_part));
}

void gl_cuts_find(const Source *source, Part part, CutHint *hints)
{
    for (size_t pair = 0; pair < COUNT_OF(PAIRS); pair++)
        pair_up(source, part, hints, pair);
    for (uint32_t i = 0; i < source->parts[part]->len; i++) {
        const Statement *statement = source_statement(source, part, i);
        hints[i].optional =
            !hints[i].gone && statement->call && hints[i].leader == i && is_optional(statement->call, hints[i].owner);
        if (statement->event)
            hints[hints[i].leader].optional = false;
    }
}
