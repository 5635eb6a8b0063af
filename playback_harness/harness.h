/* What the code in src/ may use, whatever its API. A replay has one thread. A failure prints its cause and exits 2. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* src/ defines these. The harness calls setup() once, then frame(), and reset() before each further frame(). */
void setup(void);
void frame(void);
void reset(void);

/* The contents of blobs/NAME.zst, loaded once and kept. It may be no shorter than blob-sizes.txt says. */
const void *blob(const char *name);
const void *blob_at(const char *name, ptrdiff_t offset);
size_t blob_size(const char *name);

/* The contents of shaders/NAME, followed by a NUL that the size leaves out. One in the build folder comes first. */
const void *shader(const char *name);
size_t shader_size(const char *name);

/* Zeroed room for an output that nothing reads. It lasts for the next 15 calls of scratch(). */
void *scratch(size_t size);

/* Prints the reason and exits 2. It stands before a call that needs what a left-out call made or bound. */
void cannot_replay(const char *reason);

/* An offset into a buffer, where the API takes a pointer. */
#define OFFSET(bytes) ((void *)(uintptr_t)(bytes))

/* Floats that have no literal. */
float float_bits(uint32_t bits);
double double_bits(uint64_t bits);

/* An event is a draw, dispatch, clear or copy within frame(). events.h sends each such call through its API's EVENT,
 * and so through here, which lets the harness number it, leave it out, time it or look at its target. The stream is
 * the command buffer that it is recorded into, if any. Unless an option asks, all it costs is two tests of a flag. */
#define HARNESS_EVENT(name, stream, call)                                                                              \
    (harness_intervening && !harness_event_begin(name, __FILE__, __LINE__, stream)                                     \
         ? (void)0                                                                                                     \
         : ((call), harness_intervening ? harness_event_end() : (void)0))

/* Whether events are being numbered; and whether they need the next two functions, for that or another reason. */
extern bool harness_watching, harness_intervening;
/* Returns whether the call is to be made; if so, harness_event_end() follows it. */
bool harness_event_begin(const char *call, const char *file, int line, void *stream);
void harness_event_end(void);
