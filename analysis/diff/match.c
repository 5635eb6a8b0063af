/* Which object of one project is which of the other.
 *
 * What the frame only reads is known by its set-up and contents, or by its label. What the frame changes may have
 * taken turns with others like it, as fences, swapchain images and per-frame buffers do, so it is known by its use: the
 * frames are aligned once with what is known so far, and each pair of calls votes for the objects that it names. A
 * match spreads to the objects that the two set-ups name in the same places. Numbers play no part. */
#include "analysis/diff/comparison.h"
#include "analysis/util/hash.h"

/* As many as there are steps from a descriptor set to the memory behind its image. */
enum { ROUNDS = 4 };

/* The hashes by which an object may be known; 0 where it has none of that sort. */
typedef enum Mark { MARK_WHOLE, MARK_LABEL, MARK_FORM, MARK_ROOT, MARK_SPARE, MARK_COUNT } Mark;

typedef struct Marks {
    uint64_t of[MARK_COUNT];
    bool restless; /* the frame changes it, or something that it is made of */
} Marks;

typedef struct Vote {
    uint64_t key;
    Facts *objects[SIDES];
    uint32_t count, first;
    int rank, likeness;
} Vote;

typedef struct Matcher {
    Reading *sides;
    Marks *marks[SIDES];
    GQueue fresh;       /* Facts of the first side whose match has not yet spread */
    GHashTable *ballot; /* Vote, while the frames are voting */
} Matcher;

static uint32_t count_of(const Reading *reading)
{
    return reading->source->objects->len;
}

static Marks *marks_of(const Matcher *matcher, int side, const Facts *facts)
{
    return &matcher->marks[side][facts->object->index];
}

static bool has_label(const Object *object)
{
    const char *prefix = object->object_class ? object->object_class->prefix : NULL;
    if (!prefix || !g_str_has_prefix(object->c_name, prefix))
        return true;
    const char *rest = object->c_name + strlen(prefix);
    return rest[strspn(rest, "_0123456789")] != '\0';
}

/* A member is known by the name that it is looked up by, whatever the C calls it. */
static uint64_t member_key(const Reading *reading, const Object *member, bool by_c_name)
{
    uint64_t hash = hash_pointer(reading_facts(reading, member->parent)->key, member->object_class);
    return hash_text(hash, member->label && !by_c_name ? member->label : member->c_name);
}

static void key_members(Reading *reading)
{
    for (Facts *facts = reading->facts; facts < reading->facts + count_of(reading); facts++) {
        if (facts->object->parent)
            facts->key = member_key(reading, facts->object, false);
    }
}

static void use_keys(Reading *reading, const Marks *marks, Mark mark)
{
    for (uint32_t i = 0; i < count_of(reading); i++)
        reading->facts[i].key = marks[i].of[mark];
    key_members(reading);
}

typedef struct Unrest {
    const Marks *all;
    bool found;
} Unrest;

static void find_unrest(Object *object, unsigned flags, void *user)
{
    (void)flags;
    Unrest *unrest = user;
    unrest->found = unrest->found || unrest->all[object->index].restless;
}

static void refine_marks(Reading *reading, Marks *marks, Mark mark)
{
    use_keys(reading, marks, mark);
    for (uint32_t i = 0; i < count_of(reading); i++) {
        const GPtrArray *items = reading->facts[i].items;
        Unrest unrest = {marks, marks[i].restless};
        for (guint j = 0; j < items->len; j++) {
            const Item *item = items->pdata[j];
            bool moot = (item->flags & ITEM_DEAD) && !(mark == MARK_FORM && (item->flags & ITEM_CONTENTS));
            if (moot || (item->flags & ITEM_DEFAULT) ||
                (mark == MARK_FORM && (item->flags & (ITEM_UNIFORM | ITEM_HOST_WRITE))))
                continue;
            uint64_t hash = digest_item(reading, item, mark == MARK_WHOLE ? DEPTH_EXACT : DEPTH_FORM);
            marks[i].of[mark] = hash_mix(marks[i].of[mark], hash);
            item_visit_objects(item, find_unrest, &unrest);
        }
        marks[i].restless = unrest.found;
    }
}

static Marks *make_marks(Reading *reading)
{
    Marks *marks = g_new0(Marks, count_of(reading) + 1);
    for (uint32_t i = 0; i < count_of(reading); i++) {
        const Facts *facts = &reading->facts[i];
        uint64_t class_hash = hash_pointer(0, facts->object->object_class);
        uint64_t name_hash = hash_text(class_hash, facts->object->c_name);
        marks[i] = (Marks){
            .of = {class_hash, has_label(facts->object) ? name_hash : 0, class_hash, facts->root ? class_hash : 0,
                   facts->named ? 0 : name_hash},
            /* With no set-up, it is made in the frame. */
            .restless = !facts->object->parent && (facts->rewritten || !facts->items->len) && !facts->root,
        };
    }
    for (int round = 0; round < ROUNDS; round++) {
        refine_marks(reading, marks, MARK_WHOLE);
        refine_marks(reading, marks, MARK_FORM);
    }
    return marks;
}

static bool can_match(const Facts *a, const Facts *b)
{
    return !a->partner && !b->partner && a->object->object_class == b->object->object_class;
}

static void match(Matcher *matcher, Facts *a, Facts *b)
{
    a->partner = b;
    b->partner = a;
    g_queue_push_tail(&matcher->fresh, a);
}

static void cast_vote(Matcher *matcher, Facts *a, Facts *b)
{
    uint64_t key = hash_mix(hash_mix(0, a->object->index), b->object->index);
    Vote *vote = g_hash_table_lookup(matcher->ballot, &key);
    if (!vote) {
        const Marks *first = marks_of(matcher, 0, a), *second = marks_of(matcher, 1, b);
        bool same = first->of[MARK_WHOLE] == second->of[MARK_WHOLE];
        vote = g_new(Vote, 1);
        *vote = (Vote){key, {a, b}, .first = g_hash_table_size(matcher->ballot)};
        vote->rank = (first->of[MARK_FORM] == second->of[MARK_FORM]) + (same && !first->restless && !second->restless);
        vote->likeness = 2 * same + (first->of[MARK_LABEL] && first->of[MARK_LABEL] == second->of[MARK_LABEL]);
        g_hash_table_add(matcher->ballot, vote);
    }
    vote->count++;
}

static void suggest(Matcher *matcher, const Value *a, const Value *b, uint32_t count)
{
    for (; count > 0; count--, a++, b++) {
        if (a->kind != b->kind)
            continue;
        if (a->kind == VALUE_OBJECT) {
            Facts *first = reading_facts(&matcher->sides[0], a->object->parent ? a->object->parent : a->object);
            Facts *second = reading_facts(&matcher->sides[1], b->object->parent ? b->object->parent : b->object);
            if (can_match(first, second))
                (matcher->ballot ? cast_vote : match)(matcher, first, second);
        } else if (a->kind == VALUE_CALL && a->call->command == b->call->command) {
            suggest(matcher, a->call->args, b->call->args, a->call->command->parameter_count);
        } else if (a->kind == VALUE_LIST || a->kind == VALUE_STRUCT || a->kind == VALUE_UNION) {
            suggest(matcher, a->items, b->items, a->type == b->type ? MIN(a->count, b->count) : 0);
        }
    }
}

static void suggest_from(Matcher *matcher, Run runs[SIDES])
{
    for (uint32_t i = 0; i < runs[0].count; i++) {
        const Item *a = runs[0].items[i], *b = a->partner;
        if (b && a->call && a->call->command->canonical == b->call->command->canonical &&
            !(a->flags & b->flags & ITEM_DEAD))
            suggest(matcher, a->call->args, b->call->args,
                    MIN(a->call->command->arguments.field_count, b->call->command->arguments.field_count));
    }
    g_free(runs[0].items);
    g_free(runs[1].items);
}

static void suggest_from_states(Matcher *matcher, const GPtrArray *a, const GPtrArray *b)
{
    Run runs[SIDES] = {pairing_run_of_list(&matcher->sides[0], a), pairing_run_of_list(&matcher->sides[1], b)};
    pairing_states(runs);
    suggest_from(matcher, runs);
}

static void spread(Matcher *matcher)
{
    for (const Facts *facts; (facts = g_queue_pop_head(&matcher->fresh));)
        suggest_from_states(matcher, facts->items, facts->partner->items);
}

/* The free objects of one side that have the mark, as a queue for each hash. */
static GHashTable *sort_by_mark(const Matcher *matcher, int side, Mark mark, bool restless_too)
{
    GHashTable *queues = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_queue_free);
    for (uint32_t i = 0; i < count_of(&matcher->sides[side]); i++) {
        Facts *facts = &matcher->sides[side].facts[i];
        Marks *marks = &matcher->marks[side][i];
        if (facts->partner || facts->object->parent || !marks->of[mark] || (marks->restless && !restless_too))
            continue;
        GQueue *queue = g_hash_table_lookup(queues, &marks->of[mark]);
        if (!queue)
            g_hash_table_insert(queues, &marks->of[mark], queue = g_queue_new());
        g_queue_push_tail(queue, facts);
    }
    return queues;
}

/* Beyond objects that the frame leaves alone and that no other resembles. Those that are alike pair in order. */
enum { ALSO_RESTLESS = 1 << 0, ALSO_ALIKE = 1 << 1 };

static void match_by_mark(Matcher *matcher, Mark mark, unsigned also)
{
    g_autoptr(GHashTable) first = sort_by_mark(matcher, 0, mark, also & ALSO_RESTLESS);
    g_autoptr(GHashTable) second = sort_by_mark(matcher, 1, mark, also & ALSO_RESTLESS);
    for (uint32_t i = 0; i < count_of(&matcher->sides[0]); i++) {
        GQueue *a = g_hash_table_lookup(first, &matcher->marks[0][i].of[mark]);
        GQueue *b = g_hash_table_lookup(second, &matcher->marks[0][i].of[mark]);
        if (a && b && a->length && b->length && ((also & ALSO_ALIKE) || (a->length == 1 && b->length == 1)))
            match(matcher, g_queue_pop_head(a), g_queue_pop_head(b));
    }
}

static uint64_t pair_key(const Facts *facts, int side)
{
    return hash_mix(MARK_COUNT, (side ? facts->partner : facts)->object->index);
}

/* An object that is not yet matched stands as all that it has in common with any of the other side. */
static void use_provisional_keys(Matcher *matcher, int side)
{
    Reading *reading = &matcher->sides[side];
    g_autoptr(GHashTable) wholes = sort_by_mark(matcher, !side, MARK_WHOLE, false);
    g_autoptr(GHashTable) forms = sort_by_mark(matcher, !side, MARK_FORM, true);
    for (Facts *facts = reading->facts; facts < reading->facts + count_of(reading); facts++) {
        const Marks *marks = marks_of(matcher, side, facts);
        if (facts->partner)
            facts->key = pair_key(facts, side);
        else if (!marks->restless && g_hash_table_contains(wholes, &marks->of[MARK_WHOLE]))
            facts->key = marks->of[MARK_WHOLE];
        else if (g_hash_table_contains(forms, &marks->of[MARK_FORM]))
            facts->key = marks->of[MARK_FORM];
        else
            facts->key = hash_pointer(0, facts->object->object_class);
    }
    key_members(reading);
}

static int compare_votes(gconstpointer left, gconstpointer right)
{
    const Vote *a = left, *b = right;
    if (a->rank != b->rank)
        return b->rank - a->rank;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    if (a->likeness != b->likeness)
        return b->likeness - a->likeness;
    return a->first < b->first ? -1 : 1;
}

static void match_by_use(Matcher *matcher)
{
    Run runs[SIDES] = {pairing_run_of_part(&matcher->sides[0], PART_FRAME),
                       pairing_run_of_part(&matcher->sides[1], PART_FRAME)};
    pairing_frames(runs);
    g_autoptr(GHashTable) ballot = matcher->ballot = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    suggest_from(matcher, runs);
    matcher->ballot = NULL;

    g_autoptr(GList) votes = g_list_sort(g_hash_table_get_keys(ballot), compare_votes);
    bool alike = true;
    for (const GList *link = votes; link; link = link->next) {
        const Vote *vote = link->data;
        /* Before objects that differ are paired for their use, those that have one twin are paired with it. */
        if (alike && !vote->rank) {
            match_by_mark(matcher, MARK_FORM, ALSO_RESTLESS);
            spread(matcher);
        }
        alike = vote->rank;
        if (can_match(vote->objects[0], vote->objects[1]))
            match(matcher, vote->objects[0], vote->objects[1]);
        spread(matcher);
    }
}

static uint64_t member_mark(const Reading *reading, const Object *member, int attempt)
{
    return hash_mix(attempt == 2 ? 0 : member_key(reading, member, false),
                    attempt == 1 ? 0 : member_key(reading, member, true));
}

/* By both names, then by the one that is looked up, then by the one in the C. */
static void match_members(Matcher *matcher, int attempt)
{
    const Reading *first = &matcher->sides[0], *second = &matcher->sides[1];
    g_autoptr(GHashTable) members = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autofree uint64_t *marks = g_new(uint64_t, count_of(second) + 1);
    for (uint32_t i = 0; i < count_of(second); i++) {
        if (second->facts[i].object->parent && !second->facts[i].partner) {
            marks[i] = member_mark(second, second->facts[i].object, attempt);
            g_hash_table_insert(members, &marks[i], &second->facts[i]);
        }
    }
    for (Facts *facts = first->facts; facts < first->facts + count_of(first); facts++) {
        uint64_t mark = facts->object->parent ? member_mark(first, facts->object, attempt) : 0;
        Facts *other = g_hash_table_lookup(members, &mark);
        if (other && can_match(facts, other))
            match(matcher, facts, other);
    }
}

static void use_final_keys(Matcher *matcher)
{
    for (int side = 0; side < SIDES; side++) {
        for (uint32_t i = 0; i < count_of(&matcher->sides[side]); i++) {
            Facts *facts = &matcher->sides[side].facts[i];
            facts->key = facts->partner ? pair_key(facts, side) : hash_mix(hash_mix(0, (uint64_t)side), i);
        }
    }
}

void match_objects(Comparison *comparison)
{
    Matcher matcher = {.sides = comparison->sides};
    for (int side = 0; side < SIDES; side++)
        matcher.marks[side] = make_marks(&matcher.sides[side]);
    match_by_mark(&matcher, MARK_WHOLE, 0);
    match_by_mark(&matcher, MARK_LABEL, 0);
    for (int side = 0; side < SIDES; side++)
        use_provisional_keys(&matcher, side);
    spread(&matcher);
    match_by_use(&matcher);

    static const Mark LAST_RESORTS[] = {MARK_ROOT, MARK_LABEL, MARK_WHOLE, MARK_FORM, MARK_SPARE};
    suggest_from_states(&matcher, matcher.sides[0].ownerless, matcher.sides[1].ownerless);
    for (size_t i = 0; i < COUNT_OF(LAST_RESORTS); i++) {
        spread(&matcher);
        match_by_mark(&matcher, LAST_RESORTS[i], ALSO_RESTLESS | ALSO_ALIKE);
    }
    spread(&matcher);

    use_final_keys(&matcher);
    for (int attempt = 0; attempt < 3; attempt++)
        match_members(&matcher, attempt);
    use_final_keys(&matcher);
    g_queue_clear(&matcher.fresh);
    g_free(matcher.marks[0]);
    g_free(matcher.marks[1]);
}
