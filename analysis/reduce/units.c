#include "analysis/reduce/units.h"

#include "analysis/reduce/tokens.h"

#include <string.h>

static void note_value(Value *value, const Field *field, unsigned flags, void *user)
{
    (void)field;
    Unit *unit = user;
    if (value->kind == VALUE_DATA && value->asset->kind == ASSET_BLOB)
        g_ptr_array_add(unit->blobs, value->asset);
    if (value->kind != VALUE_OBJECT)
        return;
    g_ptr_array_add(unit->names, value->object);
    if (flags & (ROLE_OUTPUT | ROLE_RESULT | ROLE_DESTROYS))
        g_ptr_array_add(unit->made, value->object);
}

/* What the reader could not follow may name anything that it spells. */
static void note_spelled(Unit *unit, const GString *text, const Source *source)
{
    g_autoptr(GHashTable) words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (CToken token = tokens_at(text, unit->place.begin); token.kind && token.begin < unit->place.end;
         token = tokens_at(text, token.end))
        if (token.kind == TOKEN_WORD)
            g_hash_table_add(words, tokens_text(text, token));
    for (guint i = 0; i < source->objects->len; i++)
        if (g_hash_table_contains(words, ((Object *)source->objects->pdata[i])->c_name))
            g_ptr_array_add(unit->names, source->objects->pdata[i]);
}

static bool is_plain_statement(const GString *text, Place place)
{
    if (!text || place.begin >= place.end || place.end > text->len || !strchr(";}", text->str[place.end - 1]))
        return false;
    CToken first = tokens_at(text, place.begin);
    g_autofree char *word = tokens_text(text, first);
    if (first.kind != TOKEN_WORD || !strcmp(word, "return"))
        return false;
    return !strcmp(word, "do") || strchr("(=.[", text->str[tokens_at(text, first.end).begin]);
}

static void clear_unit(void *element)
{
    Unit *unit = element;
    g_ptr_array_unref(unit->names);
    g_ptr_array_unref(unit->made);
    g_ptr_array_unref(unit->blobs);
}

static int container_of(const Units *units, const GArray *unread, Place place)
{
    for (guint i = unread->len; i-- > 0;) {
        int index = g_array_index(unread, int, i);
        Place around = units_at(units, (size_t)index)->place;
        if (around.begin <= place.begin && place.end <= around.end && !strcmp(around.file, place.file))
            return index;
    }
    return -1;
}

static uint32_t unit_for(Units *units, GHashTable *known, GArray *unread, const Statement *statement,
                         const GString *text)
{
    char *key = g_strdup_printf("%u %s", statement->place.begin, statement->place.file);
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(known, key));
    if (!number) {
        Unit unit = {.place = statement->place,
                     .statement = statement,
                     .fixed = !is_plain_statement(text, statement->place),
                     .container = container_of(units, unread, statement->place),
                     .names = g_ptr_array_new(),
                     .made = g_ptr_array_new(),
                     .blobs = g_ptr_array_new()};
        if (text && (statement->unread || !statement->call))
            note_spelled(&unit, text, units->source);
        if (!statement->call)
            g_array_append_val(unread, units->list->len);
        number = g_array_append_val(units->list, unit)->len;
    }
    g_hash_table_insert(known, key, GUINT_TO_POINTER(number));
    return number - 1;
}

void units_init(Units *units, const Source *source, GHashTable *texts)
{
    *units = (Units){.source = source, .list = g_array_new(false, false, sizeof(Unit))};
    g_array_set_clear_func(units->list, clear_unit);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) unread = g_array_new(false, false, sizeof(int));
    for (Part part = 0; part < PART_COUNT; part++) {
        units->of[part] = g_new(uint32_t, source->parts[part]->len);
        units->owners[part] = source_owners(source, part);
        for (guint i = 0; i < source->parts[part]->len; i++) {
            const Statement *statement = source_statement(source, part, i);
            const GString *text = g_hash_table_lookup(texts, statement->place.file);
            units->of[part][i] = unit_for(units, known, unread, statement, text);
            Unit *unit = units_at(units, units->of[part][i]);
            unit->in_reset |= part == PART_RESET;
            if (statement->call)
                call_visit(statement->call, note_value, unit);
        }
    }
}

void units_finish(Units *units)
{
    g_clear_pointer(&units->list, g_array_unref);
    for (Part part = 0; part < PART_COUNT; part++) {
        g_clear_pointer(&units->of[part], g_free);
        g_clear_pointer(&units->owners[part], g_free);
    }
}

static void clear_hint(void *element)
{
    g_clear_pointer(&((CutHint *)element)->subjects, g_ptr_array_unref);
}

GArray *units_find_cuts(const Units *units, Part part, const bool *gone)
{
    guint count = units->source->parts[part]->len;
    GArray *hints = g_array_sized_new(false, false, sizeof(CutHint), count);
    g_array_set_clear_func(hints, clear_hint);
    for (guint i = 0; i < count; i++) {
        CutHint one = {.gone = gone[units->of[part][i]], .owner = units->owners[part][i], .leader = i};
        g_array_append_val(hints, one);
    }
    analyzer_of(units->source->project->api)->find_cuts(units->source, part, (CutHint *)hints->data);
    return hints;
}

/* A unit is needed if it serves the frame itself or a live object, and an object lives if a needed unit names it. */
typedef struct Sweep {
    const Units *units;
    bool *needed, *live;
    GSList **serving; /* by object: units */
    GPtrArray *newly_live;
} Sweep;

static void make_live(Sweep *sweep, const Object *object)
{
    for (; object && !sweep->live[object->index]; object = object->parent) {
        sweep->live[object->index] = true;
        g_ptr_array_add(sweep->newly_live, (Object *)object);
    }
}

static void need(Sweep *sweep, uint32_t index)
{
    const GPtrArray *names = units_at(sweep->units, index)->names;
    for (guint i = 0; !sweep->needed[index] && i < names->len; i++)
        make_live(sweep, names->pdata[i]);
    sweep->needed[index] = true;
}

static void serve(Sweep *sweep, uint32_t index, const Object *object)
{
    sweep->serving[object->index] = g_slist_prepend(sweep->serving[object->index], GUINT_TO_POINTER(index));
}

static void follow_hint(Sweep *sweep, uint32_t index, const CutHint *hint)
{
    const Unit *unit = units_at(sweep->units, index);
    const GPtrArray *subjects = hint->subjects ? hint->subjects : unit->made;
    if (unit->fixed || (!subjects->len && !hint->owner))
        need(sweep, index);
    else if (!subjects->len)
        serve(sweep, index, hint->owner);
    for (guint i = 0; i < subjects->len; i++)
        serve(sweep, index, subjects->pdata[i]);
}

bool *units_sweep(const Units *units, const Choice *choices)
{
    const GPtrArray *objects = units->source->objects;
    bool *gone = g_new(bool, units->list->len + 1);
    for (guint i = 0; i < units->list->len; i++) {
        const Unit *unit = units_at(units, i);
        gone[i] = (choices[i] && !unit->fixed) || (unit->container >= 0 && gone[unit->container]);
    }
    g_autofree bool *needed = g_new0(bool, units->list->len), *live = g_new0(bool, objects->len);
    g_autofree GSList **serving = g_new0(GSList *, objects->len);
    g_autoptr(GPtrArray) newly_live = g_ptr_array_new();
    Sweep sweep = {units, needed, live, serving, newly_live};
    for (guint i = 0; i < objects->len; i++)
        if (!choices[choice_of_object(units, i)])
            make_live(&sweep, objects->pdata[i]);
    for (Part part = 0; part < PART_COUNT; part++) {
        g_autoptr(GArray) hints = units_find_cuts(units, part, gone);
        for (guint i = 0; i < hints->len; i++) {
            const CutHint *one = &g_array_index(hints, CutHint, i);
            uint32_t index = units->of[part][i];
            if (!one->gone && (!one->idle || !choices[choice_of_idle(units)] || units_at(units, index)->fixed))
                follow_hint(&sweep, index, one);
        }
    }
    for (guint i = 0; i < newly_live->len; i++)
        for (const GSList *link = serving[((Object *)newly_live->pdata[i])->index]; link; link = link->next)
            need(&sweep, GPOINTER_TO_UINT(link->data));
    for (guint i = 0; i < objects->len; i++)
        g_slist_free(serving[i]);
    for (guint i = 0; i < units->list->len; i++)
        gone[i] = !needed[i];
    return gone;
}
