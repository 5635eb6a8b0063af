#include "analysis/diff/match.h"

#include "analysis/diff/digest.h"
#include "analysis/diff/pairing.h"
#include "analysis/reader/arguments.h"
#include "analysis/util/hash.h"

/* As many as there are steps from a descriptor set to the memory behind its image. */
enum { ROUNDS = 4 };

/* The hashes by which an object may be known; 0 where it has none of that sort. */
typedef enum Signature {
    SIGNATURE_WHOLE,
    SIGNATURE_LABEL,
    SIGNATURE_FORM,
    SIGNATURE_PARTS, /* only where others have its form: see refine_provisional_keys() */
    SIGNATURE_ROOT,
    SIGNATURE_UNUSED_NAME,
    SIGNATURE_COUNT
} Signature;

typedef struct Signatures {
    uint64_t of[SIGNATURE_COUNT];
    bool changes; /* the frame changes it, or something that it is made of */
} Signatures;

typedef struct Vote {
    uint64_t key;
    ObjectInfo *objects[SIDES];
    uint32_t count, first;
    int rank, likeness;
} Vote;

typedef struct ObjectMatcher {
    DiffInput *sides;
    Signatures *signatures[SIDES];
    GQueue pending;            /* ObjectInfo of the first side whose match has not yet been propagated */
    GHashTable *votes_by_pair; /* Vote, while the frames are voting */
} ObjectMatcher;

static uint32_t count_of(const DiffInput *input)
{
    return input->source->objects->len;
}

static Signatures *signatures_of(const ObjectMatcher *matcher, int side, const ObjectInfo *info)
{
    return &matcher->signatures[side][info->object->index];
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
static uint64_t member_key(const DiffInput *input, const Object *member, bool by_c_name)
{
    uint64_t hash = hash_pointer(input_object(input, member->parent)->key, member->object_class);
    return hash_text(hash, member->label && !by_c_name ? member->label : member->c_name);
}

static void key_members(DiffInput *input)
{
    for (ObjectInfo *info = input->objects; info < input->objects + count_of(input); info++) {
        if (info->object->parent)
            info->key = member_key(input, info->object, false);
    }
}

static void use_keys(DiffInput *input, const Signatures *signatures, Signature signature)
{
    for (uint32_t i = 0; i < count_of(input); i++)
        input->objects[i].key = signatures[i].of[signature];
    key_members(input);
}

typedef struct ChangeSearch {
    const Signatures *all;
    bool found;
} ChangeSearch;

static void find_changing(Object *object, unsigned flags, void *user)
{
    (void)flags;
    ChangeSearch *search = user;
    search->found = search->found || search->all[object->index].changes;
}

static bool is_in_signature(const Item *item, Signature signature)
{
    bool unread = (item->flags & ITEM_DEAD) && !(signature == SIGNATURE_FORM && (item->flags & EFFECT_CONTENTS));
    return !unread && !(item->flags & EFFECT_DEFAULT) &&
           !(signature == SIGNATURE_FORM && (item->flags & (EFFECT_UNIFORM | EFFECT_HOST_WRITE)));
}

static void refine_signatures(DiffInput *input, Signatures *signatures, Signature signature)
{
    use_keys(input, signatures, signature);
    for (uint32_t i = 0; i < count_of(input); i++) {
        const GPtrArray *items = input->objects[i].items;
        ChangeSearch search = {signatures, signatures[i].changes};
        for (guint j = 0; j < items->len; j++) {
            const Item *item = items->pdata[j];
            if (!is_in_signature(item, signature))
                continue;
            uint64_t hash = digest_item(input, item, signature == SIGNATURE_WHOLE ? DEPTH_EXACT : DEPTH_FORM);
            signatures[i].of[signature] = hash_mix(signatures[i].of[signature], hash);
            arguments_visit_objects(item->call, find_changing, &search);
        }
        signatures[i].changes = search.found;
    }
}

static Signatures *make_signatures(DiffInput *input)
{
    Signatures *signatures = g_new0(Signatures, count_of(input) + 1);
    for (uint32_t i = 0; i < count_of(input); i++) {
        const ObjectInfo *info = &input->objects[i];
        uint64_t class_hash = hash_pointer(0, info->object->object_class);
        uint64_t name_hash = hash_text(class_hash, info->object->c_name);
        signatures[i] = (Signatures){
            .of = {class_hash, has_label(info->object) ? name_hash : 0, class_hash, 0,
                   info->effects->root ? class_hash : 0, info->named ? 0 : name_hash},
            /* With no set-up, it is made in the frame. */
            .changes = !info->object->parent && (info->effects->rewritten || !info->items->len) && !info->effects->root,
        };
    }
    for (int round = 0; round < ROUNDS; round++) {
        refine_signatures(input, signatures, SIGNATURE_WHOLE);
        refine_signatures(input, signatures, SIGNATURE_FORM);
    }
    return signatures;
}

static bool can_match(const ObjectInfo *a, const ObjectInfo *b)
{
    return !a->partner && !b->partner && a->object->object_class == b->object->object_class;
}

static void match(ObjectMatcher *matcher, ObjectInfo *a, ObjectInfo *b)
{
    a->partner = b;
    b->partner = a;
    g_queue_push_tail(&matcher->pending, a);
}

static void cast_vote(ObjectMatcher *matcher, ObjectInfo *a, ObjectInfo *b)
{
    uint64_t key = hash_mix(hash_mix(0, a->object->index), b->object->index);
    Vote *vote = g_hash_table_lookup(matcher->votes_by_pair, &key);
    if (!vote) {
        const Signatures *first = signatures_of(matcher, 0, a), *second = signatures_of(matcher, 1, b);
        bool same = first->of[SIGNATURE_WHOLE] == second->of[SIGNATURE_WHOLE];
        vote = g_new(Vote, 1);
        *vote = (Vote){key, {a, b}, .first = g_hash_table_size(matcher->votes_by_pair)};
        bool alike = first->of[SIGNATURE_FORM] == second->of[SIGNATURE_FORM];
        vote->rank = alike + (alike && a->key == b->key) + (same && !first->changes && !second->changes);
        vote->likeness =
            2 * same + (first->of[SIGNATURE_LABEL] && first->of[SIGNATURE_LABEL] == second->of[SIGNATURE_LABEL]);
        g_hash_table_add(matcher->votes_by_pair, vote);
    }
    vote->count++;
}

static void suggest_objects(ObjectMatcher *matcher, const Object *a, const Object *b)
{
    ObjectInfo *first = input_object(&matcher->sides[0], source_variable(a));
    ObjectInfo *second = input_object(&matcher->sides[1], source_variable(b));
    if (can_match(first, second))
        (matcher->votes_by_pair ? cast_vote : match)(matcher, first, second);
}

static void suggest(ObjectMatcher *matcher, const Value *a, const Value *b, uint32_t count)
{
    for (; count > 0; count--, a++, b++) {
        if (a->kind != b->kind)
            continue;
        if (a->kind == VALUE_OBJECT) {
            suggest_objects(matcher, a->object, b->object);
        } else if (a->kind == VALUE_CALL && a->call->command == b->call->command) {
            suggest(matcher, a->call->args, b->call->args, a->call->command->parameter_count);
        } else if (a->kind == VALUE_LIST || a->kind == VALUE_STRUCT || a->kind == VALUE_UNION) {
            suggest(matcher, a->items, b->items, a->type == b->type ? MIN(a->count, b->count) : 0);
        }
    }
}

static void suggest_from(ObjectMatcher *matcher, ItemRun runs[SIDES])
{
    for (uint32_t i = 0; i < runs[0].count; i++) {
        const Item *a = runs[0].items[i], *b = a->partner;
        if (b && a->call && a->call->command->canonical == b->call->command->canonical &&
            !(a->flags & b->flags & ITEM_DEAD))
            suggest(matcher, a->call->args, b->call->args,
                    MIN(a->call->command->arguments.field_count, b->call->command->arguments.field_count));
        if (b && (a->flags & b->flags & EFFECT_MAPPED))
            suggest_objects(matcher, a->effect->owner, b->effect->owner);
    }
    g_free(runs[0].items);
    g_free(runs[1].items);
}

static void suggest_from_states(ObjectMatcher *matcher, const GPtrArray *a, const GPtrArray *b)
{
    ItemRun runs[SIDES] = {pairing_run_of_list(&matcher->sides[0], a), pairing_run_of_list(&matcher->sides[1], b)};
    pairing_states(runs);
    suggest_from(matcher, runs);
}

static void propagate(ObjectMatcher *matcher)
{
    for (const ObjectInfo *info; (info = g_queue_pop_head(&matcher->pending));)
        suggest_from_states(matcher, info->items, info->partner->items);
}

/* The free objects of one side that have the signature, as a queue for each hash. */
static GHashTable *sort_by_signature(const ObjectMatcher *matcher, int side, Signature signature, bool changing_too)
{
    GHashTable *queues = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_queue_free);
    for (uint32_t i = 0; i < count_of(&matcher->sides[side]); i++) {
        ObjectInfo *info = &matcher->sides[side].objects[i];
        Signatures *signatures = &matcher->signatures[side][i];
        if (info->partner || info->object->parent || !signatures->of[signature] ||
            (signatures->changes && !changing_too))
            continue;
        GQueue *queue = g_hash_table_lookup(queues, &signatures->of[signature]);
        if (!queue)
            g_hash_table_insert(queues, &signatures->of[signature], queue = g_queue_new());
        g_queue_push_tail(queue, info);
    }
    return queues;
}

/* By default only objects that the frame leaves alone, and that no other resembles, are matched. With ALSO_ALIKE, those
 * that share a signature pair in order. */
enum { ALSO_CHANGING = 1 << 0, ALSO_ALIKE = 1 << 1 };

static void match_by_signature(ObjectMatcher *matcher, Signature signature, unsigned also)
{
    g_autoptr(GHashTable) first = sort_by_signature(matcher, 0, signature, also & ALSO_CHANGING);
    g_autoptr(GHashTable) second = sort_by_signature(matcher, 1, signature, also & ALSO_CHANGING);
    for (uint32_t i = 0; i < count_of(&matcher->sides[0]); i++) {
        GQueue *a = g_hash_table_lookup(first, &matcher->signatures[0][i].of[signature]);
        GQueue *b = g_hash_table_lookup(second, &matcher->signatures[0][i].of[signature]);
        if (a && b && a->length && b->length && ((also & ALSO_ALIKE) || (a->length == 1 && b->length == 1)))
            match(matcher, g_queue_pop_head(a), g_queue_pop_head(b));
    }
}

static uint64_t pair_key(const ObjectInfo *info, int side)
{
    return hash_mix(SIGNATURE_COUNT, (side ? info->partner : info)->object->index);
}

/* The key of an object that is not yet matched is the most exact signature that it shares with any of the other side.
 */
static void use_provisional_keys(ObjectMatcher *matcher, int side)
{
    DiffInput *input = &matcher->sides[side];
    g_autoptr(GHashTable) wholes = sort_by_signature(matcher, !side, SIGNATURE_WHOLE, false);
    g_autoptr(GHashTable) forms = sort_by_signature(matcher, !side, SIGNATURE_FORM, true);
    for (ObjectInfo *info = input->objects; info < input->objects + count_of(input); info++) {
        const Signatures *signatures = signatures_of(matcher, side, info);
        if (info->partner)
            info->key = pair_key(info, side);
        else if (!signatures->changes && g_hash_table_contains(wholes, &signatures->of[SIGNATURE_WHOLE]))
            info->key = signatures->of[SIGNATURE_WHOLE];
        else if (g_hash_table_contains(forms, &signatures->of[SIGNATURE_FORM]))
            info->key = signatures->of[SIGNATURE_FORM];
        else
            info->key = hash_pointer(0, info->object->object_class);
    }
    key_members(input);
}

/* For each object that is not matched, its key and its set-up's form with the present keys; 0 for the others. */
static uint64_t *keys_with_parts(const DiffInput *input)
{
    uint64_t *keys = g_new0(uint64_t, count_of(input) + 1);
    for (uint32_t i = 0; i < count_of(input); i++) {
        const ObjectInfo *info = &input->objects[i];
        if (info->partner || info->object->parent)
            continue;
        keys[i] = info->key;
        for (guint j = 0; j < info->items->len; j++) {
            if (is_in_signature(info->items->pdata[j], SIGNATURE_FORM))
                keys[i] = hash_mix(keys[i], digest_item(input, info->items->pdata[j], DEPTH_FORM));
        }
    }
    return keys;
}

/* Objects of one form are told apart by what they are made of, where the other side has the same: two vertex arrays by
 * their meshes, though the positions in each have changed. */
static void refine_provisional_keys(ObjectMatcher *matcher)
{
    uint64_t *keys[SIDES] = {keys_with_parts(&matcher->sides[0]), keys_with_parts(&matcher->sides[1])};
    for (int side = 0; side < SIDES; side++) {
        g_autoptr(GHashTable) others = g_hash_table_new(g_int64_hash, g_int64_equal);
        for (uint32_t i = 0; i < count_of(&matcher->sides[!side]); i++)
            g_hash_table_add(others, &keys[!side][i]);
        g_autoptr(GHashTable) forms = sort_by_signature(matcher, side, SIGNATURE_FORM, true);
        for (uint32_t i = 0; i < count_of(&matcher->sides[side]); i++) {
            Signatures *signatures = &matcher->signatures[side][i];
            if (!keys[side][i] || !g_hash_table_contains(others, &keys[side][i]))
                continue;
            const GQueue *alike = g_hash_table_lookup(forms, &signatures->of[SIGNATURE_FORM]);
            matcher->sides[side].objects[i].key = keys[side][i];
            signatures->of[SIGNATURE_PARTS] = alike && alike->length > 1 ? keys[side][i] : 0;
        }
        key_members(&matcher->sides[side]);
    }
    g_free(keys[0]);
    g_free(keys[1]);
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

static void match_by_use(ObjectMatcher *matcher)
{
    ItemRun runs[SIDES] = {pairing_run_of_part(&matcher->sides[0], PART_FRAME),
                           pairing_run_of_part(&matcher->sides[1], PART_FRAME)};
    pairing_frames(runs);
    g_autoptr(GHashTable) votes_by_pair = matcher->votes_by_pair =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    suggest_from(matcher, runs);
    matcher->votes_by_pair = NULL;

    g_autoptr(GList) votes = g_list_sort(g_hash_table_get_keys(votes_by_pair), compare_votes);
    bool alike = true;
    for (const GList *link = votes; link; link = link->next) {
        const Vote *vote = link->data;
        /* Before objects that differ are paired for their use, those that have one counterpart are paired with it. */
        if (alike && !vote->rank) {
            match_by_signature(matcher, SIGNATURE_FORM, ALSO_CHANGING);
            propagate(matcher);
        }
        alike = vote->rank;
        if (can_match(vote->objects[0], vote->objects[1]))
            match(matcher, vote->objects[0], vote->objects[1]);
        propagate(matcher);
    }
}

static uint64_t member_signature(const DiffInput *input, const Object *member, int attempt)
{
    return hash_mix(attempt == 2 ? 0 : member_key(input, member, false),
                    attempt == 1 ? 0 : member_key(input, member, true));
}

/* By both names, then by the one that is looked up, then by the one in the C. */
static void match_members(ObjectMatcher *matcher, int attempt)
{
    const DiffInput *first = &matcher->sides[0], *second = &matcher->sides[1];
    g_autoptr(GHashTable) members = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autofree uint64_t *signatures = g_new(uint64_t, count_of(second) + 1);
    for (uint32_t i = 0; i < count_of(second); i++) {
        if (second->objects[i].object->parent && !second->objects[i].partner) {
            signatures[i] = member_signature(second, second->objects[i].object, attempt);
            g_hash_table_insert(members, &signatures[i], &second->objects[i]);
        }
    }
    for (ObjectInfo *info = first->objects; info < first->objects + count_of(first); info++) {
        uint64_t signature = info->object->parent ? member_signature(first, info->object, attempt) : 0;
        ObjectInfo *other = g_hash_table_lookup(members, &signature);
        if (other && can_match(info, other))
            match(matcher, info, other);
    }
}

static void use_final_keys(ObjectMatcher *matcher)
{
    for (int side = 0; side < SIDES; side++) {
        for (uint32_t i = 0; i < count_of(&matcher->sides[side]); i++) {
            ObjectInfo *info = &matcher->sides[side].objects[i];
            info->key = info->partner ? pair_key(info, side) : hash_mix(hash_mix(0, (uint64_t)side), i);
        }
    }
}

void match_objects(DiffInput sides[SIDES])
{
    ObjectMatcher matcher = {.sides = sides};
    for (int side = 0; side < SIDES; side++)
        matcher.signatures[side] = make_signatures(&matcher.sides[side]);
    match_by_signature(&matcher, SIGNATURE_WHOLE, 0);
    match_by_signature(&matcher, SIGNATURE_LABEL, 0);
    for (int side = 0; side < SIDES; side++)
        use_provisional_keys(&matcher, side);
    for (int round = 0; round < ROUNDS; round++)
        refine_provisional_keys(&matcher);
    match_by_signature(&matcher, SIGNATURE_PARTS, ALSO_CHANGING);
    propagate(&matcher);
    match_by_use(&matcher);

    static const Signature LAST_RESORTS[] = {SIGNATURE_ROOT, SIGNATURE_LABEL, SIGNATURE_WHOLE, SIGNATURE_FORM,
                                             SIGNATURE_UNUSED_NAME};
    suggest_from_states(&matcher, matcher.sides[0].ownerless, matcher.sides[1].ownerless);
    for (size_t i = 0; i < COUNT_OF(LAST_RESORTS); i++) {
        propagate(&matcher);
        match_by_signature(&matcher, LAST_RESORTS[i], ALSO_CHANGING | ALSO_ALIKE);
    }
    propagate(&matcher);

    use_final_keys(&matcher);
    for (int attempt = 0; attempt < 3; attempt++)
        match_members(&matcher, attempt);
    use_final_keys(&matcher);
    g_queue_clear(&matcher.pending);
    g_free(matcher.signatures[0]);
    g_free(matcher.signatures[1]);
}
