#include "capture/vulkan/shading/binaries.h"

#include "capture/vulkan/base/hash.h"
#include "common/util/arena.h"
#include "common/util/map.h"

#include <string.h>

#ifdef VK_EXT_shader_object

enum { MOST_KEPT_BYTES = 64 << 20 };

typedef struct ShaderSource {
    const void *code;
    size_t code_size;
    const char *name;
    VkSpecializationInfo constants;
} ShaderSource;

static Arena arena;
static Map sources; /* by a hash of the binary */
static size_t kept_bytes;

static uint64_t hash_binary(const uint8_t *bytes, size_t size)
{
    uint64_t hash = size;
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, size - at < sizeof word ? size - at : sizeof word);
        hash = HASH(hash, word);
    }
    return hash;
}

static void *keep(const void *bytes, size_t size, bool *failed)
{
    void *copy = size && kept_bytes + size <= MOST_KEPT_BYTES ? arena_try_alloc(&arena, size) : NULL;
    *failed |= size && !copy;
    kept_bytes += copy ? size : 0;
    return copy ? memcpy(copy, bytes, size) : NULL;
}

void binaries_add(const void *binary, size_t size, const VkShaderCreateInfoEXT *info)
{
    uint64_t key = hash_binary(binary, size);
    if (map_get(&sources, key))
        return;
    bool failed = false;
    ShaderSource source = {.code = keep(info->pCode, info->codeSize, &failed), .code_size = info->codeSize};
    source.name = keep(info->pName, strlen(info->pName) + 1, &failed);
    const VkSpecializationInfo *given = info->pSpecializationInfo;
    if (given) {
        source.constants = *given;
        source.constants.pMapEntries =
            keep(given->pMapEntries, given->mapEntryCount * sizeof *given->pMapEntries, &failed);
        source.constants.pData = keep(given->pData, given->dataSize, &failed);
    }
    ShaderSource *kept = keep(&source, sizeof source, &failed);
    if (!failed)
        map_put(&sources, key, kept);
}

bool binaries_translate(VkShaderCreateInfoEXT *info)
{
    const ShaderSource *source = map_get(&sources, hash_binary(info->pCode, info->codeSize));
    if (!source)
        return false;
    info->codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT;
    info->codeSize = source->code_size;
    info->pCode = source->code;
    info->pName = source->name;
    info->pSpecializationInfo = source->constants.mapEntryCount ? &source->constants : NULL;
    return true;
}

#endif
