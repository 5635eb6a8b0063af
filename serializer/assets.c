#include "serializer/assets.h"

#include "common/util/error.h"
#include "common/util/files.h"
#include "common/util/shortage.h"
#include "common/util/text.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { LARGEST_LITERAL = 128, COMPRESSION_LEVEL = 3, PIECE = 8 << 20, LEAST_SHARED = 32 << 20 };

typedef struct AssetUse {
    Asset *asset;
    const char *stem;
    XXH128_hash_t hash;
} AssetUse;

typedef struct AssetCollector {
    Capture *capture;
    const Call *call;
    GPtrArray *uses;
    GHashTable *seen;
} AssetCollector;

typedef struct AssetStore {
    const Capture *capture;
    const char *folder;
    size_t total_size; /* of what is to be written */
} AssetStore;

/* Untyped bytes have no right spelling, so they take the one that is likeliest to mean something to the reader. */
static const char *likely_type(const Asset *asset)
{
    bool floats = asset->size % sizeof(float) == 0, counts = floats;
    for (size_t at = 0; at + sizeof(float) <= asset->size; at += sizeof(float)) {
        float number;
        uint32_t count;
        memcpy(&number, asset->bytes + at, sizeof number);
        memcpy(&count, asset->bytes + at, sizeof count);
        floats &= number == 0 || (fabsf(number) > 1e-12F && fabsf(number) < 1e12F);
        counts &= count <= UINT16_MAX;
    }
    return counts ? "uint32_t" : floats ? "float" : "uint8_t";
}

static void make_literal(Capture *capture, Value *value)
{
    const Asset *asset = value->asset;
    const Type *type = value->type->kind == KIND_VOID ? model_type(capture->api, likely_type(asset)) : value->type;
    *value = value_list_from_native(&capture->arena, type, asset->bytes, (uint32_t)(asset->size / type->size));
}

static void collect_value(Value *value, const Field *field, G_GNUC_UNUSED unsigned flags, void *user)
{
    AssetCollector *collector = user;
    if (value->kind != VALUE_DATA && value->kind != VALUE_SIZE)
        return;
    Asset *asset = value->asset;
    if (value->kind == VALUE_DATA && asset->kind == ASSET_BLOB && asset->size && asset->size <= LARGEST_LITERAL &&
        !asset->retained && !value->offset && field->shape != SHAPE_POINTERS) {
        make_literal(collector->capture, value);
        return;
    }
    if (collector->call->disabled || !g_hash_table_add(collector->seen, asset))
        return;
    const Object *subject = asset->subject ? asset->subject : collector->call->owner;
    AssetUse *use = ARENA_NEW(&collector->capture->arena, AssetUse, 1);
    use->asset = asset;
    use->stem = subject && subject->c_name ? subject->c_name : asset->suffix ? NULL : field->name;
    g_ptr_array_add(collector->uses, use);
}

/* The spool is as large as the frame's resources: its pages are let go once read, to keep this process small. */
static void release_pages(const Capture *capture, const uint8_t *bytes, size_t size)
{
    const uint8_t *spool = capture->spool ? (const uint8_t *)g_mapped_file_get_contents(capture->spool) : NULL;
    size_t page = (size_t)getpagesize();
    if (!spool || size < page || bytes < spool || bytes >= spool + g_mapped_file_get_length(capture->spool))
        return;
    size_t lead = (size_t)(bytes - spool) % page;
    madvise((void *)(bytes - lead), size + lead, MADV_DONTNEED);
}

static bool hash_use(void *item, void *user, G_GNUC_UNUSED GError **error)
{
    AssetUse *use = item;
    const AssetStore *store = user;
    use->hash = (XXH128_hash_t){use->asset->size, 0};
    for (size_t at = 0; at < use->asset->size; at += PIECE) {
        size_t size = MIN(use->asset->size - at, PIECE);
        XXH128_hash_t chain[] = {use->hash, XXH3_128bits(use->asset->bytes + at, size)};
        use->hash = XXH3_128bits(chain, sizeof chain);
        release_pages(store->capture, use->asset->bytes + at, size);
    }
    return true;
}

static guint hash_contents(const void *use)
{
    return (guint)((const AssetUse *)use)->hash.low64;
}

/* Shaders of different objects stay apart, so that editing one changes nothing else. */
static gboolean same_contents(const void *first, const void *second)
{
    const AssetUse *a = first, *b = second;
    return XXH128_isEqual(a->hash, b->hash) && a->asset->kind == b->asset->kind &&
           (a->asset->kind == ASSET_BLOB || (a->stem == b->stem && g_strcmp0(a->asset->suffix, b->asset->suffix) == 0));
}

/* Returns the uses that have a file of their own. */
static GPtrArray *name_uses(Arena *arena, const GPtrArray *uses)
{
    GPtrArray *distinct = g_ptr_array_new();
    g_autoptr(GHashTable) by_contents = g_hash_table_new(hash_contents, same_contents);
    NameSpace names;
    names_init(&names, arena);
    EACH (AssetUse, use, uses) {
        const AssetUse *equal = g_hash_table_lookup(by_contents, use);
        if (equal) {
            use->asset->name = equal->asset->name;
            continue;
        }
        g_autofree char *suffix = use->asset->suffix ? text_file_name(use->asset->suffix) : NULL;
        g_autofree char *ending = g_strconcat(use->stem && suffix ? "." : "", use->stem ? suffix : NULL, NULL);
        use->asset->name = names_claim(&names, use->stem ? use->stem : suffix, ".", ending);
        g_hash_table_add(by_contents, use);
        g_ptr_array_add(distinct, use);
    }
    names_finish(&names);
    return distinct;
}

static void free_compressor(void *compressor)
{
    ZSTD_freeCCtx(compressor);
}

/* Blobs are compressed side by side, but one that is much of the whole needs its share of the cores. */
static int worker_count(const AssetStore *store, const Asset *asset)
{
    if (asset->size < LEAST_SHARED)
        return 0;
    size_t share = (g_get_num_processors() * asset->size + store->total_size / 2) / store->total_size;
    return share > 1 ? (int)share : 0;
}

/* Returns zstd's last result. */
static size_t compress(const AssetStore *store, const Asset *asset, FILE *file)
{
    static GPrivate compressors = G_PRIVATE_INIT(free_compressor);
    if (!g_private_get(&compressors))
        g_private_set(&compressors, ZSTD_createCCtx());
    ZSTD_CCtx *compressor = g_private_get(&compressors);
    if (!compressor)
        shortage_exit();
    ZSTD_CCtx_reset(compressor, ZSTD_reset_session_only);
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_checksumFlag, true);
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_nbWorkers, worker_count(store, asset));
    ZSTD_CCtx_setPledgedSrcSize(compressor, asset->size);

    uint8_t packed[1 << 16];
    size_t at = 0, result;
    do {
        ZSTD_inBuffer in = {asset->bytes + at, MIN(asset->size - at, PIECE), 0};
        bool last = at + in.size == asset->size;
        do {
            ZSTD_outBuffer out = {packed, sizeof packed, 0};
            result = ZSTD_compressStream2(compressor, &out, &in, last ? ZSTD_e_end : ZSTD_e_continue);
            fwrite(packed, 1, out.pos, file);
        } while (!ZSTD_isError(result) && (last ? result != 0 : in.pos < in.size));
        release_pages(store->capture, asset->bytes + at, in.size);
        at += in.size;
    } while (at < asset->size && !ZSTD_isError(result) && !ferror(file));
    return result;
}

static bool write_use(void *item, void *user, GError **error)
{
    const Asset *asset = ((const AssetUse *)item)->asset;
    const AssetStore *store = user;
    g_autofree char *path = asset_file(asset);
    if (asset->kind == ASSET_SHADER)
        return files_write(store->folder, path, asset->bytes, asset->size, error);
    FILE *file = files_open(store->folder, path, error);
    size_t result = file ? compress(store, asset, file) : 0;
    if (!file || !files_close(file, path, error))
        return false;
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        shortage_exit();
    return !ZSTD_isError(result) || error_set(error, "cannot compress %s: %s", path, ZSTD_getErrorName(result));
}

bool assets_write(Plan *plan, const char *folder, Progress progress, GString *meson, AssetTotals *totals,
                  GError **error)
{
    Capture *capture = plan->capture;
    g_autoptr(GPtrArray) uses = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (Routine, routine, plan->routines)
        EACH_STATEMENT (statement, routine)
            if (statement->call)
                call_visit(statement->call, collect_value, &(AssetCollector){capture, statement->call, uses, seen});

    AssetStore store = {capture, folder, 0};
    if (!parallel_each(uses, hash_use, &store, "comparing data", progress, error))
        return false;
    g_autoptr(GPtrArray) distinct = name_uses(&capture->arena, uses);
    EACH (AssetUse, use, distinct)
        store.total_size += use->asset->size;
    if (!parallel_each(distinct, write_use, &store, "compressing", progress, error))
        return false;
    g_autoptr(GPtrArray) shaders = g_ptr_array_new();
    EACH (AssetUse, use, distinct)
        if (use->asset->kind == ASSET_SHADER)
            g_ptr_array_add(shaders, use->asset);
    *totals = (AssetTotals){.blobs = distinct->len - shaders->len, .shaders = shaders->len};
    return !capture->lowering->write_beside_shaders ||
           capture->lowering->write_beside_shaders(capture, shaders, folder, meson, error);
}
