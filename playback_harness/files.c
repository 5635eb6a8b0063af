/* Finds the project's folder, and loads its blobs and shaders. */
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include "shared.h"

enum { BUCKETS = 1 << 14, SCRATCH_ROOMS = 16 };
/* No zstd frame expands by more than this, so a header that says otherwise is damaged. */
enum { MOST_EXPANSION = 1 << 16 };

typedef struct Asset {
    struct Asset *next;
    char *name, *bytes; /* null until it is loaded */
    size_t size;
    size_t least; /* what the calls may read of it */
} Asset;

typedef struct {
    char *(*load)(const char *name, size_t *size);
    Asset *buckets[BUCKETS];
} Shelf;

char *harness_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = harness_allocate(size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

/* Null, with errno set, on failure. */
static char *read_in(const char *folder, const char *name, size_t *size)
{
    char *path = harness_format("%s/%s", folder, name), *bytes = NULL;
    FILE *file = fopen(path, "rb");
    free(path);
    if (!file)
        return NULL;
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode)) {
        bytes = harness_allocate((size_t)status.st_size + 1);
        *size = fread(bytes, 1, (size_t)status.st_size, file);
    }
    fclose(file);
    errno = EISDIR;
    return bytes;
}

static void go_up(char *path)
{
    char *slash = strrchr(path, '/');
    if (slash)
        *slash = '\0';
}

static const char *build_folder(void)
{
    static char folder[PATH_MAX];
    if (!*folder) {
        if (readlink("/proc/self/exe", folder, sizeof folder - 1) < 0)
            harness_fail("cannot find its own folder: %s; is /proc mounted?", strerror(errno));
        go_up(folder);
    }
    return folder;
}

/* A build folder inside the project moves with it, so there the way up counts and not the path that Meson saw. */
static const char *project_folder(void)
{
    static char *folder;
    if (folder)
        return folder;
    folder = harness_format("%s", build_folder());
    size_t size;
    char *project = read_in(folder, "project-folder.txt", &size);
    char *build = project ? strchr(project, '\n') : NULL;
    if (build) {
        /* Its template may have been saved with CRLF. */
        build[build > project && build[-1] == '\r' ? -1 : 0] = '\0';
        build++;
        size_t length = strlen(project);
        if (strncmp(build, project, length) != 0 || build[length] != '/') {
            free(folder);
            return folder = project;
        }
        for (const char *step = build + length; step; step = strchr(step + 1, '/'))
            go_up(folder);
    }
    free(project);
    return folder;
}

char *harness_read(const char *name, size_t *size)
{
    const char *folder = project_folder();
    char *bytes = read_in(folder, name, size);
    if (!bytes)
        harness_fail("cannot read %s/%s: %s; restore it from a copy of the project, or capture the frame again", folder,
                     name, strerror(errno));
    return bytes;
}

FILE *harness_create(const char *path)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        harness_fail("cannot write %s: %s; choose another path", path, strerror(errno));
    return file;
}

void harness_close(FILE *file, const char *path)
{
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        harness_fail("cannot write %s: %s; make room or choose another path", path, strerror(errno));
}

static char *load_blob(const char *name, size_t *size)
{
    size_t packed_size;
    char *path = harness_format("blobs/%s.zst", name), *packed = harness_read(path, &packed_size);
    unsigned long long room = ZSTD_getFrameContentSize(packed, packed_size);
    /* zstd leaves the size out when it compresses from a pipe. */
    bool sized = room != ZSTD_CONTENTSIZE_UNKNOWN;
    const char *fault = sized && room / MOST_EXPANSION > packed_size ? "it has no valid zstd header" : NULL;
    char *bytes = NULL;
    ZSTD_DStream *stream = ZSTD_createDStream();
    ZSTD_inBuffer in = {.src = packed, .size = packed_size};
    ZSTD_outBuffer out = {0};
    for (size_t left = 1; !fault && (left || in.pos < in.size);) {
        if (out.pos == out.size) {
            out.size = sized && !out.size ? (size_t)room + 1 : 2 * out.size + packed_size;
            out.dst = bytes = harness_resize(bytes, out.size + 1);
        }
        left = ZSTD_decompressStream(stream, &out, &in);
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

void harness_drop_mark(char *text, size_t *size)
{
    if (!strncmp(text, "\xef\xbb\xbf", 3)) {
        *size -= 3;
        memmove(text, text + 3, *size + 1);
    }
}

static char *load_shader(const char *name, size_t *size)
{
    char *bytes = read_in(build_folder(), name, size);
    if (!bytes) {
        char *path = harness_format("shaders/%s", name);
        bytes = harness_read(path, size);
        free(path);
    }
    harness_drop_mark(bytes, size);
    return bytes;
}

static Shelf blobs = {.load = load_blob}, shaders = {.load = load_shader};

static Asset *entry_for(Shelf *shelf, const char *name)
{
    uint32_t hash = 0;
    for (const char *c = name; *c; c++)
        hash = hash * 31 + (uint8_t)*c;
    Asset **place = &shelf->buckets[hash % BUCKETS];
    while (*place && strcmp((*place)->name, name) != 0)
        place = &(*place)->next;
    if (!*place) {
        *place = harness_allocate(sizeof **place);
        (*place)->name = harness_format("%s", name);
    }
    return *place;
}

/* A call is given a bare pointer, so only this list can keep the driver from reading past a blob's end. */
static void read_blob_sizes(void)
{
    size_t size = 0;
    char *text = read_in(project_folder(), "blob-sizes.txt", &size), *rest;
    if (!text)
        return;
    harness_drop_mark(text, &size);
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

static void load(Shelf *shelf, Asset *asset)
{
    static bool sizes_known;
    if (!sizes_known)
        read_blob_sizes();
    sizes_known = true;
    asset->bytes = shelf->load(asset->name, &asset->size);
    if (asset->size < asset->least)
        harness_fail(
            "blobs/%s.zst holds %zu bytes, and the calls in src/ may read %zu; restore it or pad it, or if you "
            "have changed those calls, put its new size in blob-sizes.txt",
            asset->name, asset->size, asset->least);
}

static const Asset *fetch(Shelf *shelf, const char *name)
{
    Asset *asset = entry_for(shelf, name);
    if (!asset->bytes)
        load(shelf, asset);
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

const void *shader(const char *name)
{
    return fetch(&shaders, name)->bytes;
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
