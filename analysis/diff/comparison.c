#include "analysis/diff/comparison.h"

enum { MOST_NAMES = 3 };

const char *comparison_text(Comparison *comparison, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_printable(comparison->arena, text);
}

const char *comparison_object_name(Comparison *comparison, const Object *object)
{
    if (!object || !object->parent)
        return object ? comparison_text(comparison, "%s", object->c_name) : NULL;
    return comparison_text(comparison, "%s.%s", object->parent->c_name, object->label ? object->label : object->c_name);
}

bool comparison_first_time(Comparison *comparison, uint64_t hash)
{
    return g_hash_table_add(comparison->said, g_memdup2(&hash, sizeof hash));
}

void comparison_add_detail(Comparison *comparison, Detail detail)
{
    g_array_append_val(comparison->details, detail);
}

ChangeSite comparison_site(Comparison *comparison, const Item *item)
{
    if (!item)
        return (ChangeSite){0};
    const Statement *statement = item->statement;
    return (ChangeSite){comparison_text(comparison, "%s", statement->place.file),
                        comparison_text(comparison, "%s", statement->pass), statement->place.line, item->event};
}

void comparison_add_change(Comparison *comparison, const Change *change)
{
    const Ignored *ignored = &comparison->ignored;
    bool left_out = ignored->topics & 1U << change->topic;
    /* What cannot be followed may do anything, so only its own name leaves it out. */
    if (change->topic != TOPIC_FLOW)
        left_out = left_out || ignored->kinds & 1U << change->kind || ignored->parts & 1U << change->part;
    if (left_out)
        comparison->diff->ignored++;
    else
        g_array_append_vals(comparison->diff->changes, change, 1);
}

/* One detail speaks for itself; several go by their names. */
static void describe_details(Comparison *comparison, Change *change)
{
    g_autoptr(GString) what = g_string_new(change->call);
    g_autoptr(GString) before = g_string_new(NULL);
    g_autoptr(GString) after = g_string_new(NULL);
    if (change->subject)
        g_string_append_printf(what, change->call ? " of %s" : "%s", change->subject);
    for (uint32_t i = 0; i < change->detail_count; i++) {
        const Detail *detail = &change->details[i];
        if (i <= MOST_NAMES)
            g_string_append_printf(what, "%s%s",
                                   i           ? ", "
                                   : what->len ? ": "
                                               : "",
                                   i < MOST_NAMES ? detail->name : "...");
        const char *name = change->detail_count > 1 ? detail->name : "", *sign = *name ? " = " : "";
        g_string_append_printf(before, "%s%s%s%s", i ? ", " : "", name, sign, detail->before);
        g_string_append_printf(after, "%s%s%s%s", i ? ", " : "", name, sign, detail->after);
    }
    change->what = arena_strndup(comparison->arena, what->str, what->len);
    change->before = arena_strndup(comparison->arena, before->str, before->len);
    change->after = arena_strndup(comparison->arena, after->str, after->len);
}

void comparison_add_changed(Comparison *comparison, Change change)
{
    GArray *all = comparison->details;
    if (!all->len)
        return;
    Detail *kept = ARENA_NEW(comparison->arena, Detail, all->len);
    for (guint i = 0; i < all->len; i++) {
        if (!(comparison->ignored.topics & 1U << g_array_index(all, Detail, i).topic))
            kept[change.detail_count++] = g_array_index(all, Detail, i);
    }
    g_array_set_size(all, 0);
    if (!change.detail_count) {
        comparison->diff->ignored++;
        return;
    }
    change.kind = CHANGE_CHANGED;
    change.topic = kept->topic;
    change.details = kept;
    change.calls = 1;
    change.leftover = change.leftover && change.topic == TOPIC_DATA && change.detail_count == 1;
    describe_details(comparison, &change);
    comparison_add_change(comparison, &change);
}
