/* From paired calls to changes in the user's words. */
#include "analysis/diff/comparison.h"
#include "common/ir/print.h"

enum { MOST_NAMES = 3, MOST_CALL_BYTES = 2000 };

const char *changes_text(Comparison *comparison, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_printable(comparison->arena, text);
}

const char *changes_object_name(Comparison *comparison, const Object *object)
{
    if (!object || !object->parent)
        return object ? changes_text(comparison, "%s", object->c_name) : NULL;
    return changes_text(comparison, "%s.%s", object->parent->c_name, object->label ? object->label : object->c_name);
}

bool changes_first_time(Comparison *comparison, uint64_t hash)
{
    return g_hash_table_add(comparison->said, g_memdup2(&hash, sizeof hash));
}

void changes_add_detail(Comparison *comparison, Detail detail)
{
    g_array_append_val(comparison->details, detail);
}

Site changes_site(Comparison *comparison, const Item *item)
{
    if (!item)
        return (Site){0};
    const Statement *statement = item->statement;
    return (Site){changes_text(comparison, "%s", statement->place.file),
                  changes_text(comparison, "%s", statement->pass), statement->place.line, item->event};
}

static const char *spell(Comparison *comparison, const Item *item)
{
    if (item->statement->unread)
        return item->statement->unread;
    const Command *command = item->call->command;
    g_autoptr(GString) text = g_string_new(command->name);
    g_string_append_c(text, '(');
    for (uint32_t i = 0; i < command->parameter_count; i++) {
        g_string_append(text, i ? ", " : "");
        print_value(text, comparison->sides[0].api, &item->call->args[i], &command->arguments.fields[i]);
    }
    if (text->len > MOST_CALL_BYTES)
        g_string_append(g_string_truncate(text, MOST_CALL_BYTES), "...");
    return changes_text(comparison, "%s)", text->str);
}

static void commit(Comparison *comparison, const Change *change)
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

void changes_from_details(Comparison *comparison, Change change)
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
    commit(comparison, &change);
}

static bool is_leftover(const Comparison *comparison, int side, const Item *item)
{
    const Facts *owner = item->owner ? reading_facts(&comparison->sides[side], item->owner) : NULL;
    return item->part == PART_SETUP && owner && owner->drawn_over && owner->rewritten;
}

/* The object that a call edits, and the unit or matrix. A uniform's own name says that, and a context goes unsaid. */
static const char *subject_of(Comparison *comparison, int side, const Item *item)
{
    bool named =
        item->owner && !(item->flags & ITEM_UNIFORM) && !reading_facts(&comparison->sides[side], item->owner)->root;
    const char *owner = named ? changes_object_name(comparison, item->owner) : NULL;
    const char *scope = item->part == PART_SETUP ? item->scope : NULL;
    if (!scope)
        return owner;
    return changes_text(comparison, "%s%s%s", owner ? owner : "", owner ? ", " : "", scope);
}

static void compare_pair(Comparison *comparison, const Item *a, const Item *b)
{
    if (a->exact != b->exact && (a->flags & b->flags & ITEM_DEAD)) {
        comparison->unseen++;
    } else if (a->exact != b->exact) {
        bool followed = a->statement->fingerprint == b->statement->fingerprint;
        if (followed && a->call->command->canonical == b->call->command->canonical)
            values_compare_calls(comparison, a, b);
        else
            changes_add_detail(comparison, (Detail){.topic = followed ? TOPIC_CALL : TOPIC_FLOW,
                                                    .name = followed ? "call" : "code that cannot be followed",
                                                    .before = spell(comparison, a),
                                                    .after = spell(comparison, b)});
        if (comparison->details->len)
            changes_from_details(comparison,
                                 (Change){.part = a->part,
                                          .call = a->call ? a->call->command->name : NULL,
                                          .subject = subject_of(comparison, 0, a),
                                          .sites = {changes_site(comparison, a), changes_site(comparison, b)},
                                          .leftover = is_leftover(comparison, 0, a) && is_leftover(comparison, 1, b)});
    }
    if (item_is_action(a) && item_is_action(b)) {
        g_hash_table_insert(comparison->diff->twins, (gpointer)a->statement, (gpointer)b->statement);
        blocks_compare_views(comparison, a, b);
    }
}

static Topic topic_of_call(const Item *item)
{
    if (item->statement->unread)
        return TOPIC_FLOW;
    /* An initial value that is the default has no call, so there a call comes and goes with the value. */
    if (item->part == PART_SETUP && (item->flags & ITEM_UNIFORM))
        return TOPIC_UNIFORM;
    return item->flags & ITEM_HOST_WRITE ? TOPIC_DATA : TOPIC_CALL;
}

/* One change for calls that came, went or moved together. `head` is the one that it is named for. */
static void add_group(Comparison *comparison, int side, Run group, const Item *head)
{
    bool moved = head->flags & ITEM_MOVED;
    if (head->part == PART_SETUP && (head->flags & ITEM_DEFAULT) && !moved)
        return;
    if ((head->flags & ITEM_DEAD) && (!moved || (head->partner->flags & ITEM_DEAD))) {
        comparison->unseen++;
        return;
    }
    Change change = {
        .kind = moved  ? CHANGE_MOVED
                : side ? CHANGE_ADDED
                       : CHANGE_REMOVED,
        .topic = topic_of_call(head),
        .part = head->part,
        .call = head->call ? head->call->command->name : NULL,
        .subject = subject_of(comparison, side, head),
        .calls = group.count,
    };
    change.leftover = change.topic == TOPIC_DATA && is_leftover(comparison, side, head);
    change.what = change.topic == TOPIC_FLOW ? (head->call ? "a call whose arguments cannot be followed"
                                                           : "control flow or other code that cannot be followed")
                  : change.subject           ? changes_text(comparison, "%s of %s", change.call, change.subject)
                                             : change.call;
    change.sites[side] = changes_site(comparison, head);
    *(side ? &change.after : &change.before) = spell(comparison, head);
    if (moved) {
        change.sites[1] = changes_site(comparison, head->partner);
        change.after = spell(comparison, head->partner);
    }
    commit(comparison, &change);
}

/* Whether `next` came, went or moved along with the item before it. */
static bool continues(const Item *item, const Item *next)
{
    if (!item->partner)
        return !next->partner && !next->statement->unread;
    if (!(next->flags & ITEM_MOVED) || next->partner <= item->partner)
        return false;
    const Item *between = item->partner + 1;
    while (between < next->partner && (between->flags & ITEM_SKIP))
        between++;
    return between == next->partner;
}

/* Each action takes the calls before it, and the last one those after it too. With no action, each call is a change. */
static void add_stretch(Comparison *comparison, int side, Run stretch)
{
    uint32_t actions = 0, first = 0;
    for (uint32_t i = 0; i < stretch.count; i++)
        actions += item_is_action(stretch.items[i]);
    bool singly = !actions;
    for (uint32_t i = 0; i < stretch.count; i++) {
        if (!singly && !item_is_action(stretch.items[i]))
            continue;
        uint32_t end = !singly && --actions == 0 ? stretch.count : i + 1;
        add_group(comparison, side, (Run){stretch.items + first, end - first}, stretch.items[i]);
        first = end;
    }
    for (uint32_t i = 0; i < stretch.count && stretch.items[i]->partner; i++)
        compare_pair(comparison, stretch.items[i], stretch.items[i]->partner);
}

/* Returns how many items it dealt with. */
static uint32_t add_out_of_order(Comparison *comparison, int side, Run rest)
{
    const Item *first = rest.items[0];
    uint32_t count = 1;
    if (first->partner && side)
        return count;
    if (first->statement->unread && !first->partner) {
        while (!first->call && count < rest.count && !rest.items[count]->partner &&
               rest.items[count]->statement->conditional)
            count++;
        add_group(comparison, side, (Run){rest.items, count}, first);
        return count;
    }
    while (count < rest.count && continues(rest.items[count - 1], rest.items[count]))
        count++;
    add_stretch(comparison, side, (Run){rest.items, count});
    return count;
}

void changes_from_runs(Comparison *comparison, const Run runs[SIDES])
{
    for (uint32_t at[SIDES] = {0}; at[0] < runs[0].count || at[1] < runs[1].count;) {
        int side = 0;
        while (side < SIDES && (at[side] == runs[side].count || (runs[side].items[at[side]]->partner &&
                                                                 !(runs[side].items[at[side]]->flags & ITEM_MOVED))))
            side++;
        if (side < SIDES)
            at[side] +=
                add_out_of_order(comparison, side, (Run){runs[side].items + at[side], runs[side].count - at[side]});
        else
            compare_pair(comparison, runs[0].items[at[0]++], runs[1].items[at[1]++]);
    }
}

void changes_from_move(Comparison *comparison, Item *item)
{
    add_group(comparison, 0, (Run){&item, 1}, item);
}

void changes_from_object(Comparison *comparison, int side, const Facts *facts)
{
    const Item *first = facts->items->pdata[0];
    const ObjectClass *object_class = facts->object->object_class;
    Change change = {
        .kind = side ? CHANGE_ADDED : CHANGE_REMOVED,
        .topic = TOPIC_CALL,
        .part = PART_SETUP,
        .subject = changes_object_name(comparison, facts->object),
        .calls = facts->items->len,
    };
    change.what = changes_text(comparison, "%s %s", object_class ? object_class->name : "variable", change.subject);
    change.sites[side] = changes_site(comparison, first);
    *(side ? &change.after : &change.before) = change.what;
    commit(comparison, &change);
}
