#include "analysis/diff/changes.h"

#include "analysis/diff/blocks.h"
#include "analysis/diff/values.h"
#include "common/ir/print.h"

enum { MOST_CALL_BYTES = 2000 };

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
    return comparison_text(comparison, "%s)", text->str);
}

static bool is_leftover(const Comparison *comparison, int side, const Item *item)
{
    const ObjectInfo *owner = item->effect->owner ? input_object(&comparison->sides[side], item->effect->owner) : NULL;
    return item->part == PART_SETUP && owner && owner->effects->drawn_over && owner->effects->rewritten;
}

/* The object that a call edits, and the unit or matrix. A uniform's name already has its program's, and a context is
 * left out. */
static const char *subject_of(Comparison *comparison, int side, const Item *item)
{
    bool named = item->effect->owner && !(item->flags & EFFECT_UNIFORM) &&
                 !input_object(&comparison->sides[side], item->effect->owner)->effects->root;
    const char *owner = named ? comparison_object_name(comparison, item->effect->owner) : NULL;
    const char *scope = item->part == PART_SETUP ? item->effect->scope : NULL;
    if (!scope)
        return owner;
    return comparison_text(comparison, "%s%s%s", owner ? owner : "", owner ? ", " : "", scope);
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
            comparison_add_detail(comparison, (Detail){.topic = followed ? TOPIC_CALL : TOPIC_FLOW,
                                                       .name = followed ? "call" : "code that cannot be followed",
                                                       .before = spell(comparison, a),
                                                       .after = spell(comparison, b)});
        if (comparison->details->len)
            comparison_add_changed(
                comparison, (Change){.part = a->part,
                                     .call = a->call ? a->call->command->name : NULL,
                                     .subject = subject_of(comparison, 0, a),
                                     .sites = {comparison_site(comparison, a), comparison_site(comparison, b)},
                                     .leftover = is_leftover(comparison, 0, a) && is_leftover(comparison, 1, b)});
    }
    if (input_is_event(a) && input_is_event(b)) {
        g_hash_table_insert(comparison->diff->counterparts, (gpointer)a->statement, (gpointer)b->statement);
        blocks_compare_views(comparison, a, b);
    }
}

static Topic topic_of_call(const Item *item)
{
    if (item->statement->unread)
        return TOPIC_FLOW;
    /* An initial value that is the default has no call, so there a call comes and goes with the value. */
    if (item->part == PART_SETUP && (item->flags & EFFECT_UNIFORM))
        return TOPIC_UNIFORM;
    return item->flags & EFFECT_HOST_WRITE ? TOPIC_DATA : TOPIC_CALL;
}

/* One change for calls that came, went or moved together. `head` is the one that it is named for. */
static void add_group(Comparison *comparison, int side, ItemRun group, const Item *head)
{
    bool moved = head->flags & ITEM_MOVED;
    if (head->part == PART_SETUP && (head->flags & EFFECT_DEFAULT) && !moved)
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
                  : change.subject           ? comparison_text(comparison, "%s of %s", change.call, change.subject)
                                             : change.call;
    change.sites[side] = comparison_site(comparison, head);
    *(side ? &change.after : &change.before) = spell(comparison, head);
    if (moved) {
        change.sites[1] = comparison_site(comparison, head->partner);
        change.after = spell(comparison, head->partner);
    }
    comparison_add_change(comparison, &change);
}

/* Whether `next` came, went or moved along with the item before it. */
static bool continues(const Item *item, const Item *next)
{
    if (!item->partner)
        return !next->partner && !next->statement->unread;
    if (!(next->flags & ITEM_MOVED) || next->partner <= item->partner)
        return false;
    const Item *between = item->partner + 1;
    while (between < next->partner && (between->flags & EFFECT_SKIP))
        between++;
    return between == next->partner;
}

/* Each action takes the calls before it, and the last one those after it too. With no action, each call is a change. */
static void add_stretch(Comparison *comparison, int side, ItemRun stretch)
{
    uint32_t actions = 0, first = 0;
    for (uint32_t i = 0; i < stretch.count; i++)
        actions += input_is_event(stretch.items[i]);
    bool singly = !actions;
    for (uint32_t i = 0; i < stretch.count; i++) {
        if (!singly && !input_is_event(stretch.items[i]))
            continue;
        uint32_t end = !singly && --actions == 0 ? stretch.count : i + 1;
        add_group(comparison, side, (ItemRun){stretch.items + first, end - first}, stretch.items[i]);
        first = end;
    }
    for (uint32_t i = 0; i < stretch.count && stretch.items[i]->partner; i++)
        compare_pair(comparison, stretch.items[i], stretch.items[i]->partner);
}

/* Returns how many items it dealt with. */
static uint32_t add_out_of_order(Comparison *comparison, int side, ItemRun rest)
{
    const Item *first = rest.items[0];
    uint32_t count = 1;
    if (first->partner && side)
        return count;
    if (first->statement->unread && !first->partner) {
        while (!first->call && count < rest.count && !rest.items[count]->partner &&
               rest.items[count]->statement->conditional)
            count++;
        add_group(comparison, side, (ItemRun){rest.items, count}, first);
        return count;
    }
    while (count < rest.count && continues(rest.items[count - 1], rest.items[count]))
        count++;
    add_stretch(comparison, side, (ItemRun){rest.items, count});
    return count;
}

void changes_from_runs(Comparison *comparison, const ItemRun runs[SIDES])
{
    for (uint32_t at[SIDES] = {0}; at[0] < runs[0].count || at[1] < runs[1].count;) {
        int side = 0;
        while (side < SIDES && (at[side] == runs[side].count || (runs[side].items[at[side]]->partner &&
                                                                 !(runs[side].items[at[side]]->flags & ITEM_MOVED))))
            side++;
        if (side < SIDES)
            at[side] +=
                add_out_of_order(comparison, side, (ItemRun){runs[side].items + at[side], runs[side].count - at[side]});
        else
            compare_pair(comparison, runs[0].items[at[0]++], runs[1].items[at[1]++]);
    }
}

void changes_from_move(Comparison *comparison, Item *item)
{
    add_group(comparison, 0, (ItemRun){&item, 1}, item);
}

void changes_from_object(Comparison *comparison, int side, const ObjectInfo *info)
{
    const Item *first = info->items->pdata[0];
    const ObjectClass *object_class = info->object->object_class;
    Change change = {
        .kind = side ? CHANGE_ADDED : CHANGE_REMOVED,
        .topic = TOPIC_CALL,
        .part = PART_SETUP,
        .subject = comparison_object_name(comparison, info->object),
        .calls = info->items->len,
    };
    change.what = comparison_text(comparison, "%s %s", object_class ? object_class->name : "variable", change.subject);
    change.sites[side] = comparison_site(comparison, first);
    *(side ? &change.after : &change.before) = change.what;
    comparison_add_change(comparison, &change);
}
