#include "analysis/diff/input.h"

#include "analysis/api/analyzer.h"
#include "analysis/shader/text.h"
#include "analysis/util/hash.h"

static bool hash_asset(void *element, void *user, GError **error)
{
    Asset *asset = element;
    const DiffInput *input = user;
    const Project *project = input->source->project;
    g_autoptr(GBytes) bytes = project_read_asset(project, asset, error);
    if (!bytes)
        return false;
    uint64_t *hash = g_hash_table_lookup(input->asset_hashes, asset);
    asset->size = g_bytes_get_size(bytes);
    *hash = asset->kind == ASSET_SHADER ? shader_text_hash(project, asset, bytes)
                                        : hash_bytes(0, g_bytes_get_data(bytes, NULL), asset->size);
    return true;
}

/* No blob is kept: the few that differ are read again. */
static bool hash_assets(DiffInput *input, GError **error)
{
    const GPtrArray *assets = input->source->project->assets;
    for (guint i = 0; i < assets->len; i++)
        g_hash_table_insert(input->asset_hashes, assets->pdata[i], ARENA_NEW(&input->arena, uint64_t, 1));
    return parallel_each(assets, hash_asset, input, NULL, (Progress){0}, error);
}

uint64_t input_asset_hash(const DiffInput *input, const Asset *asset)
{
    return *(const uint64_t *)g_hash_table_lookup(input->asset_hashes, asset);
}

static void make_items(DiffInput *input, Part part)
{
    input->counts[part] = input->source->parts[part]->len;
    input->items[part] = ARENA_NEW(&input->arena, Item, input->counts[part]);
    uint32_t event = 0;
    for (guint i = input->counts[part]; i-- > 0;) {
        const CallEffect *effect = &input->effects.parts[part][i];
        const Statement *statement = effect->statement;
        event = statement->event ? statement->event : event;
        input->items[part][i] = (Item){statement, statement->call, part, effect, effect->flags, .event = event};
    }
}

static void make_objects(DiffInput *input)
{
    const GPtrArray *objects = input->source->objects;
    input->objects = ARENA_NEW(&input->arena, ObjectInfo, objects->len);
    for (guint i = 0; i < objects->len; i++) {
        ObjectEffects *effects = &input->effects.objects[i];
        input->objects[i] =
            (ObjectInfo){objects->pdata[i], effects, g_ptr_array_new(), .key = i + 1, .live = effects->read_initially};
    }
}

static bool has_unread_code(const Source *source)
{
    for (Part part = PART_SETUP; part <= PART_FRAME; part++) {
        for (guint i = 0; i < source->parts[part]->len; i++) {
            if (source_statement(source, part, i)->unread)
                return true;
        }
    }
    return false;
}

bool input_init(DiffInput *input, Source *source, GError **error)
{
    *input = (DiffInput){
        .source = source,
        .api = source->project->api,
        .ownerless = g_ptr_array_new(),
        .asset_hashes = g_hash_table_new(NULL, NULL),
        .masked = g_hash_table_new(NULL, NULL),
    };
    effects_init(&input->effects, source);
    if (!hash_assets(input, error))
        return false;
    analyzer_of(input->api)->find_effects(&input->effects);
    /* Code that cannot be followed may bind anything, or keep a binding from being replaced. */
    if (has_unread_code(source))
        effects_mark_all_read_anywhere(&input->effects);
    make_objects(input);
    for (Part part = 0; part < PART_COUNT; part++)
        make_items(input, part);
    return true;
}

void input_sort_setup(DiffInput *input)
{
    for (uint32_t i = 0; i < input->counts[PART_SETUP]; i++) {
        Item *item = &input->items[PART_SETUP][i];
        const Object *owner = item->effect->owner;
        if (!(item->flags & EFFECT_SKIP))
            g_ptr_array_add(owner ? input_object(input, owner)->items : input->ownerless, item);
    }
}

void input_finish(DiffInput *input)
{
    if (!input->source)
        return;
    for (guint i = 0; input->objects && i < input->source->objects->len; i++) {
        g_ptr_array_unref(input->objects[i].items);
        g_slist_free(input->objects[i].overwrites);
        g_clear_pointer(&input->objects[i].explained, g_array_unref);
    }
    g_ptr_array_unref(input->ownerless);
    g_hash_table_unref(input->asset_hashes);
    g_hash_table_unref(input->masked);
    effects_finish(&input->effects);
    arena_finish(&input->arena);
    *input = (DiffInput){0};
}
