/* Any bytes as a blob: the harness refuses them, or gives what zstd itself makes of them.
 *
 * The loader reads a file, keeps what it loads, and ends the process on a failure. So it is compiled in here, on
 * lower modules of its own, where its file is the input and all that it holds can be freed after each run. */
#include "tests/fuzz/fuzz.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

enum { MOST_HELD = 16, MOST_BYTES = 16 << 20 };

static void *held[MOST_HELD];
static ZSTD_DStream *decoder;
static const uint8_t *input;
static size_t input_size;
static jmp_buf refused;

static void **place_of(const void *memory)
{
    for (int i = 0; i < MOST_HELD; i++)
        if (held[i] == memory)
            return &held[i];
    abort();
}

static void release(void *memory)
{
    if (memory)
        *place_of(memory) = NULL;
    free(memory);
}

#define free(memory) release(memory)
#define ZSTD_createDStream() (ZSTD_DCtx_reset(decoder, ZSTD_reset_session_only), decoder)
#define ZSTD_freeDStream(stream) (void)(stream)
#include "playback_harness/core/assets.c" // NOLINT(bugprone-suspicious-include)
#include "playback_harness/os/table.c"    // NOLINT(bugprone-suspicious-include)

void harness_fail(const char *format, ...)
{
    (void)format;
    longjmp(refused, 1);
}

void harness_fail_for_memory(const char *purpose)
{
    harness_fail("out of memory for %s", purpose);
}

void *harness_resize(void *memory, size_t size)
{
    if (size > MOST_BYTES)
        harness_fail("out of memory");
    void **place = place_of(memory);
    return *place = realloc(memory, size ? size : 1);
}

void *harness_allocate(size_t size)
{
    return memset(harness_resize(NULL, size), 0, size);
}

char *harness_format(const char *format, ...)
{
    return memcpy(harness_allocate(strlen(format) + 1), format, strlen(format) + 1);
}

char *harness_files_read(const char *name, size_t *size)
{
    (void)name;
    *size = input_size;
    return memcpy(harness_allocate(input_size + 1), input, input_size);
}

char *harness_files_try(const char *name, size_t *size)
{
    return harness_files_read(name, size);
}

char *harness_files_try_built(const char *name, size_t *size)
{
    return harness_files_read(name, size);
}

void harness_files_drop_mark(char *text, size_t *size)
{
    (void)text;
    (void)size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input = data;
    input_size = size;
    decoder = decoder ? decoder : ZSTD_createDCtx();
    if (setjmp(refused) == 0) {
        size_t loaded = 0;
        const char *bytes = load_blob("input", &loaded);
        char *expected = harness_allocate(loaded);
        size_t length = ZSTD_decompressDCtx(decoder, expected, loaded, data, size);
        if (bytes[loaded] != '\0' || (!ZSTD_isError(length) && (length != loaded || memcmp(bytes, expected, loaded))))
            abort();
    }
    for (int i = 0; i < MOST_HELD; i++)
        release(held[i]);
    return 0;
}
