#include "core/assets.h"

#include "core/files.h"
#include "harness.h"
#include "os/base.h"
#include "os/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { SCRATCH_ROOMS = 16 };
/* No zstd frame expands by more than this, so a header that says otherwise is damaged. */
enum { MOST_EXPANSION = 1 << 16 };

typedef struct {
    char *name, *bytes; /* null until it is loaded */
    size_t size;
    size_t least; /* what the calls may read of it */
} HarnessAsset;

typedef struct {
    char *(*load)(const char *name, size_t *size);
    HarnessTable assets;
} AssetTable;

static char *load_blob(const char *name, size_t *size)
{
    size_t packed_size;
    char *path = harness_format("blobs/%s.zst", name), *packed = harness_files_read(path, &packed_size);
    unsigned long long room = ZSTD_getFrameContentSize(packed, packed_size);
    /* zstd leaves the size out when it compresses from a pipe. */
    bool sized = room != ZSTD_CONTENTSIZE_UNKNOWN;
    const char *fault = sized && room / MOST_EXPANSION > packed_size ? "it has no valid zstd header" : NULL;
    char *bytes = NULL;
    ZSTD_DStream *stream = ZSTD_createDStream();
    if (!stream)
        harness_fail_for_memory(path);
    ZSTD_inBuffer in = {.src = packed, .size = packed_size};
    ZSTD_outBuffer out = {0};
    for (size_t left = 1; !fault && (left || in.pos < in.size);) {
        if (out.pos == out.size) {
            out.size = sized && !out.size ? (size_t)room + 1 : 2 * out.size + packed_size;
            out.dst = bytes = harness_resize(bytes, out.size + 1);
        }
        left = ZSTD_decompressStream(stream, &out, &in);
        if (ZSTD_getErrorCode(left) == ZSTD_error_memory_allocation)
            harness_fail_for_memory(path);
        if (ZSTD_isError(left))
            fault = ZSTD_getErrorName(left);
        else if (left && in.pos == in.size && out.pos < out.size)
            fault = "it is cut short";
    }
    if (fault)
        harness_fail("%s is damaged (%s); restore it from a copy of the project, or capture the frame again", path,
                     fault);
    bytes[out.pos] = '\0';
    *size = out.pos;
    ZSTD_freeDStream(stream);
    free(packed);
    free(path);
    return bytes;
}

static char *load_shader(const char *name, size_t *size)
{
    char *bytes = harness_files_try_built(name, size);
    if (!bytes) {
        char *path = harness_format("shaders/%s", name);
        bytes = harness_files_read(path, size);
        free(path);
    }
    harness_files_drop_mark(bytes, size);
    return bytes;
}

static AssetTable blobs = {.load = load_blob}, shaders = {.load = load_shader};

static HarnessAsset *entry_for(AssetTable *table, const char *name)
{
    HarnessAsset *asset = harness_table_get(&table->assets, name, strlen(name), sizeof *asset);
    if (!asset->name)
        asset->name = harness_format("%s", name);
    return asset;
}

/* A call is given a bare pointer, so only this list can keep the driver from reading past a blob's end. */
static void read_blob_sizes(void)
{
    size_t size = 0;
    char *text = harness_files_try("blob-sizes.txt", &size), *rest;
    if (!text)
        return;
    harness_files_drop_mark(text, &size);
    for (char *line = strtok_r(text, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        char name[256], digits[20], more;
        int fields = sscanf(line, "%255s %19[0-9] %c", name, digits, &more);
        if (fields == 2)
            entry_for(&blobs, name)->least = strtoull(digits, NULL, 10);
        else if (fields > 0)
            harness_fail("blob-sizes.txt is damaged: each line is NAME BYTES; restore it from a copy");
    }
    free(text);
}

static void load(AssetTable *table, HarnessAsset *asset)
{
    static bool sizes_known;
    if (!sizes_known)
        read_blob_sizes();
    sizes_known = true;
    asset->bytes = table->load(asset->name, &asset->size);
    if (asset->size < asset->least)
        harness_fail(
            "blobs/%s.zst holds %zu bytes, and the calls in src/ may read %zu; restore it or pad it, or if you "
            "have changed those calls, put its new size in blob-sizes.txt",
            asset->name, asset->size, asset->least);
}

static const HarnessAsset *fetch(AssetTable *table, const char *name)
{
    HarnessAsset *asset = entry_for(table, name);
    if (!asset->bytes)
        load(table, asset);
    return asset;
}

const void *blob(const char *name)
{
    return fetch(&blobs, name)->bytes;
}

const void *blob_at(const char *name, ptrdiff_t offset)
{
    return fetch(&blobs, name)->bytes + offset;
}

size_t blob_size(const char *name)
{
    return fetch(&blobs, name)->size;
}

static const HarnessAsset *last_shader;

const void *shader(const char *name)
{
    last_shader = fetch(&shaders, name);
    return last_shader->bytes;
}

const char *harness_assets_shader_name(const void *bytes)
{
    return last_shader && last_shader->bytes == bytes ? last_shader->name : NULL;
}

size_t shader_size(const char *name)
{
    return fetch(&shaders, name)->size;
}

void *scratch(size_t size)
{
    static void *rooms[SCRATCH_ROOMS];
    static unsigned next;
    void **room = &rooms[next++ % SCRATCH_ROOMS];
    free(*room);
    return *room = harness_allocate(size);
}

float float_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

double double_bits(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
