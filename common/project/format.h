/* The facts of the stored format (docs/format.md) that both its writer and its readers need. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { FORMAT_VERSION = 1 };

#define FORMAT_MANIFEST "manifest.json"
#define FORMAT_BUILD_FILE "meson.build"
#define FORMAT_HARNESS "harness"
#define FORMAT_HARNESS_RECORD FORMAT_HARNESS "/origin.txt"
#define FORMAT_REFERENCE "reference.png"
#define FORMAT_CHECKSUMS "checksums.txt"
#define FORMAT_BLOB_SIZES "blob-sizes.txt"
#define FORMAT_BLOB_SUFFIX ".zst"
/* Added to the name of a SPIR-V module, which ends in ".spv", for the assembly beside it. */
#define FORMAT_ASSEMBLY_ENDING "asm"

/* The checksum of checksums.txt: 64-bit FNV-1a. */
static inline uint64_t format_checksum(const uint8_t *bytes, size_t size)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ bytes[i]) * UINT64_C(0x100000001b3);
    return hash;
}
