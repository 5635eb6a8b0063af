#include "analysis/vulkan/classic.h"

#include "analysis/reader/arguments.h"
#include "analysis/vulkan/rules.h"

/* The structure that holds the call's arguments, or null if it is not known, has the wrong tag or has a chain. */
static const Value *plain_structure(const Call *call)
{
    Value *pointer = &call->args[call->command->parameter_count - 1];
    const Value *info = arguments_count(pointer) == 1 ? arguments_element(pointer, 0) : NULL;
    bool plain = info && info->kind == VALUE_STRUCT && arguments_member(info, FIELD_sType) == info->type->tag &&
                 value_member(info, FIELD_pNext)->kind == VALUE_NULL;
    return plain ? info : NULL;
}

/* Each parameter takes the member of the same name. `point` is null for a command that has no bind point. */
static void append_classic(Source *source, GArray *statements, Statement statement, const Value *info,
                           const BindPoint *point)
{
    const Command *classic = vulkan_rules_of(statement.call->command)->classic;
    Call *call = call_new(&source->arena, classic);
    call->place = statement.call->place;
    call->args[0] = statement.call->args[0];
    for (uint32_t i = 1; i < classic->parameter_count; i++) {
        const Value *member = value_member(info, classic->arguments.fields[i].id);
        if (member)
            call->args[i] = *member;
    }
    if (point)
        value_set_bits(call_arg(call, FIELD_pipelineBindPoint), point->value);
    statement.call = call;
    g_array_append_val(statements, statement);
}

/* Appends nothing for a statement that is not to be rewritten. */
static void append_rewritten(Source *source, GArray *statements, const Statement *statement)
{
    const Command *classic = statement->call ? vulkan_rules_of(statement->call->command)->classic : NULL;
    const Value *info = classic ? plain_structure(statement->call) : NULL;
    if (!info)
        return;
    if (model_field(&classic->arguments, FIELD_pipelineBindPoint) < 0) {
        append_classic(source, statements, *statement, info, NULL);
        return;
    }
    for (const BindPoint *point = bind_points; point->word; point++) {
        if (arguments_member(info, FIELD_stageFlags) & point->stages)
            append_classic(source, statements, *statement, info, point);
    }
}

void vulkan_classic_rewrite(Source *source)
{
    for (Part part = 0; part < PART_COUNT; part++) {
        g_autoptr(GArray) before = source->parts[part];
        GArray *after = source->parts[part] = g_array_sized_new(false, false, sizeof(Statement), before->len);
        for (guint i = 0; i < before->len; i++) {
            const Statement *statement = &g_array_index(before, Statement, i);
            guint count = after->len;
            append_rewritten(source, after, statement);
            if (after->len == count)
                g_array_append_vals(after, statement, 1);
        }
    }
}
