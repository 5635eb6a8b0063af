#include "analysis/diff/reading.h"

#include "analysis/api/dialect.h"
#include "analysis/diff/comparison.h"
#include "analysis/util/hash.h"

static bool survey_asset(void *asset, void *user, GError **error)
{
    const Reading *reading = user;
    const Project *project = reading->source->project;
    g_autoptr(GBytes) bytes = project_read_asset(project, asset, error);
    if (!bytes)
        return false;
    Content *content = g_hash_table_lookup(reading->contents, asset);
    content->size = g_bytes_get_size(bytes);
    content->hash = ((const Asset *)asset)->kind == ASSET_SHADER
                        ? shader_hash(project, asset, bytes)
                        : hash_bytes(0, g_bytes_get_data(bytes, NULL), content->size);
    return true;
}

/* No blob is kept: the few that differ are read again. */
static bool survey_assets(Reading *reading, GError **error)
{
    const GPtrArray *assets = reading->source->project->assets;
    for (guint i = 0; i < assets->len; i++)
        g_hash_table_insert(reading->contents, assets->pdata[i], ARENA_NEW(&reading->arena, Content, 1));
    return parallel_each(assets, survey_asset, reading, NULL, (Progress){0}, error);
}

const Content *reading_content(const Reading *reading, const Asset *asset)
{
    return g_hash_table_lookup(reading->contents, asset);
}

uint64_t reading_number(const Reading *reading, const Value *value)
{
    return value && value->kind == VALUE_SIZE ? reading_content(reading, value->asset)->size : value_bits(value);
}

GBytes *reading_bytes(const Reading *reading, const Value *value)
{
    if (value && value->kind == VALUE_STRING)
        return g_bytes_new_static(value->text, value->length);
    if (value && value->kind == VALUE_DATA) {
        g_autoptr(GBytes) whole = project_read_asset(reading->source->project, value->asset, NULL);
        size_t size = whole ? g_bytes_get_size(whole) : 0, skipped = MIN((size_t)MAX(value->offset, 0), size);
        return whole ? g_bytes_new_from_bytes(whole, skipped, size - skipped) : NULL;
    }
    if (!value || !digest_is_numbers(value))
        return NULL;
    size_t size = (size_t)value->count * value->type->size;
    void *bytes = g_malloc0(size);
    value_to_native(value, bytes);
    return g_bytes_new_take(bytes, size);
}

bool reading_blocks(Reading *reading, const Value *shader, GPtrArray *blocks)
{
    g_autoptr(GBytes) bytes = reading_bytes(reading, shader);
    size_t size = 0;
    const char *text = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    if (!text)
        return false;
    return layout_is_spirv(text, size) ? layout_from_spirv(&reading->arena, text, size, blocks)
                                       : layout_from_glsl(&reading->arena, text, size, blocks);
}

typedef struct Visit {
    ObjectVisitor *visit;
    void *user;
} Visit;

static void visit_value(Value *value, const Field *field, unsigned flags, void *user)
{
    (void)field;
    const Visit *visit = user;
    if (value->kind == VALUE_OBJECT)
        visit->visit(value->object, flags, visit->user);
}

void item_visit_objects(const Item *item, ObjectVisitor *visit, void *user)
{
    if (item->call)
        call_visit(item->call, visit_value, &(Visit){visit, user});
}

typedef struct Candidates {
    const ObjectClass *ambient;
    Object *made, *named;
} Candidates;

static void consider(Object *object, unsigned flags, void *user)
{
    Candidates *candidates = user;
    if (flags & (ROLE_OUTPUT | ROLE_RESULT))
        candidates->made = candidates->made ? candidates->made : object;
    else if (!candidates->named && (!object->object_class || object->object_class != candidates->ambient))
        candidates->named = object;
}

Object *item_default_owner(const Item *item, const ObjectClass *ambient)
{
    Candidates candidates = {.ambient = ambient};
    item_visit_objects(item, consider, &candidates);
    Object *owner = candidates.made ? candidates.made : candidates.named;
    return owner && owner->parent ? owner->parent : owner;
}

static void make_items(Reading *reading, Part part)
{
    const GArray *statements = reading->source->parts[part];
    reading->counts[part] = statements->len;
    reading->items[part] = ARENA_NEW(&reading->arena, Item, statements->len);
    uint32_t event = 0;
    for (guint i = statements->len; i-- > 0;) {
        const Statement *statement = &g_array_index(statements, Statement, i);
        event = statement->event ? statement->event : event;
        reading->items[part][i] = (Item){.statement = statement, .call = statement->call, .part = part, .event = event};
    }
}

static guint hash_place(gconstpointer item)
{
    const Place *place = &((const Item *)item)->statement->place;
    return g_str_hash(place->file) + place->begin;
}

static gboolean equal_places(gconstpointer left, gconstpointer right)
{
    const Item *a = left, *b = right;
    return a->statement->place.begin == b->statement->place.begin &&
           g_str_equal(a->statement->place.file, b->statement->place.file);
}

static uint64_t hash_call(const Reading *reading, const Item *item)
{
    return item->call ? digest_value(reading, item, &(Value){.kind = VALUE_CALL, .call = item->call}, DEPTH_EXACT) : 0;
}

/* The reset runs again the set-up of what the frame changes. That says what those objects are, and nothing new. */
static void find_repeats(Reading *reading)
{
    g_autoptr(GHashTable) setup = g_hash_table_new(hash_place, equal_places);
    g_autoptr(GHashTable) calls = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t i = 0; i < reading->counts[PART_SETUP]; i++) {
        Item *item = &reading->items[PART_SETUP][i];
        item->exact = hash_call(reading, item);
        g_hash_table_add(setup, item);
        g_hash_table_add(calls, &item->exact);
    }
    for (uint32_t i = 0; i < reading->counts[PART_RESET]; i++) {
        Item *item = &reading->items[PART_RESET][i];
        const Item *original = g_hash_table_lookup(setup, item);
        /* A function that both call may have been written out in each. */
        bool copied = item->call && !item->statement->unread &&
                      g_hash_table_contains(calls, &(uint64_t){hash_call(reading, item)});
        if (original || copied || (item->call && (item->call->command->traits & TRAIT_pseudo)))
            item->flags |= ITEM_SKIP;
        if (original && original->owner)
            reading_facts(reading, original->owner)->rewritten = true;
    }
}

/* Code that cannot be followed may bind anything, or keep a binding from being replaced. */
static bool is_followed(const Reading *reading)
{
    for (Part part = PART_SETUP; part <= PART_FRAME; part++) {
        for (uint32_t i = 0; i < reading->counts[part]; i++) {
            if (reading->items[part][i].statement->unread)
                return false;
        }
    }
    return true;
}

bool reading_init(Reading *reading, Source *source, GError **error)
{
    *reading = (Reading){
        .source = source,
        .api = source->project->api,
        .ownerless = g_ptr_array_new(),
        .contents = g_hash_table_new(NULL, NULL),
        .moot = g_hash_table_new(NULL, NULL),
    };
    reading->facts = ARENA_NEW(&reading->arena, Facts, source->objects->len);
    for (guint i = 0; i < source->objects->len; i++)
        reading->facts[i] = (Facts){.object = source->objects->pdata[i], .items = g_ptr_array_new(), .key = i + 1};
    buffers_init(reading);
    order_init(reading);
    if (!survey_assets(reading, error))
        return false;

    for (Part part = 0; part < PART_COUNT; part++)
        make_items(reading, part);
    dialect_of(reading->api)->study(reading);
    if (!is_followed(reading))
        buffers_expose_all(reading);
    order_find(reading);
    for (uint32_t i = 0; i < reading->counts[PART_SETUP]; i++) {
        Item *item = &reading->items[PART_SETUP][i];
        if (!(item->flags & ITEM_SKIP))
            g_ptr_array_add(item->owner ? reading_facts(reading, item->owner)->items : reading->ownerless, item);
    }
    find_repeats(reading);
    liveness_find(reading);
    return true;
}

void reading_finish(Reading *reading)
{
    if (!reading->source)
        return;
    buffers_finish(reading);
    for (guint i = 0; i < reading->source->objects->len; i++) {
        g_ptr_array_unref(reading->facts[i].items);
        g_slist_free(reading->facts[i].overwrites);
    }
    g_array_unref(reading->reliances);
    g_ptr_array_unref(reading->ownerless);
    g_hash_table_unref(reading->contents);
    g_hash_table_unref(reading->moot);
    arena_finish(&reading->arena);
    *reading = (Reading){0};
}
