#include "inspect/vulkan/spirv.h"

#include <stdlib.h>
#include <string.h>

/* The numbers of the SPIR-V specification. */
enum { HEADER_WORDS = 5, HEADER_BOUND = 3 };
enum {
    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    OP_CAPABILITY = 17,
    OP_TYPE_IMAGE = 25,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_RUNTIME_ARRAY = 29,
    OP_TYPE_POINTER = 32,
    OP_FUNCTION_PARAMETER = 55,
    OP_VARIABLE = 59,
    OP_IMAGE_TEXEL_POINTER = 60,
    OP_STORE = 62,
    OP_COPY_MEMORY = 63,
    OP_ACCESS_CHAIN = 65,
    OP_IN_BOUNDS_ACCESS_CHAIN = 66,
    OP_DECORATE = 71,
    OP_MEMBER_DECORATE = 72,
    OP_IMAGE_WRITE = 99,
    OP_ATOMIC_STORE = 228,
    OP_ATOMIC_XOR = 242,
    OP_ATOMIC_FMIN = 5614,
    OP_ATOMIC_FMAX = 5615,
    OP_ATOMIC_FADD = 6035,
};
enum {
    BUILT_IN = 11,
    NON_WRITABLE = 24,
    BINDING = 33,
    DESCRIPTOR_SET = 34,
    OFFSET = 35,
    XFB_BUFFER = 36,
    XFB_STRIDE = 37
};
enum { CLASS_OUTPUT = 3, CLASS_WORKGROUP = 4, CLASS_PRIVATE = 6, CLASS_FUNCTION = 7, CLASS_TASK_PAYLOAD = 5402 };
enum { POSITION = 0, MODE_XFB = 11, CAN_FEED_BACK = 53, HAS_STREAMS = 54, IMAGE_FOR_STORAGE = 2 };

typedef struct {
    const uint32_t *made; /* the instruction that defines it, if it is a pointer or a type that matters here */
    uint32_t set, binding;
    uint32_t position; /* 1 more than the member that is the position, or 1 for a variable that is */
    bool read_only, output_type;
} Id;

typedef struct {
    const uint32_t *first, *end;
    uint32_t bound;
    Id *ids;
} Module;

static uint32_t opcode(const uint32_t *at)
{
    return at ? *at & 0xffff : 0;
}

static uint32_t length(const uint32_t *at)
{
    return *at >> 16;
}

#define EACH_INSTRUCTION(at, module)                                                                                   \
    for (const uint32_t *(at) = (module)->first;                                                                       \
         (at) < (module)->end && length(at) && (at) + length(at) <= (module)->end; (at) += length(at))

/* Zero if there is no such instruction or word. */
static uint32_t word(const uint32_t *at, uint32_t index)
{
    return at && index < length(at) ? at[index] : 0;
}

static Id *id_at(const Module *module, const uint32_t *at, uint32_t index)
{
    return &module->ids[word(at, index) < module->bound ? word(at, index) : 0];
}

/* What a variable holds, or an array of which it holds. */
static Id *element_type(const Module *module, const uint32_t *variable)
{
    Id *type = id_at(module, id_at(module, variable, 1)->made, 3);
    /* A type follows its elements' type, so this ends. */
    while ((opcode(type->made) == OP_TYPE_ARRAY || opcode(type->made) == OP_TYPE_RUNTIME_ARRAY) &&
           (uintptr_t)id_at(module, type->made, 2)->made < (uintptr_t)type->made)
        type = id_at(module, type->made, 2);
    return type;
}

static void note_decoration(Id *id, uint32_t decoration, uint32_t value)
{
    id->set = decoration == DESCRIPTOR_SET ? value : id->set;
    id->binding = decoration == BINDING ? value : id->binding;
    id->read_only |= decoration == NON_WRITABLE;
    id->position |= decoration == BUILT_IN && value == POSITION;
}

/* The caller frees the ids. */
static Module read_module(const uint32_t *code, size_t size)
{
    Module module = {code, code, 1, NULL};
    if (size > HEADER_WORDS * sizeof *code)
        module = (Module){code + HEADER_WORDS, code + size / sizeof *code, code[HEADER_BOUND], NULL};
    module.ids = harness_allocate(((size_t)module.bound + 1) * sizeof *module.ids);
    EACH_INSTRUCTION(at, &module)
    {
        uint32_t op = opcode(at);
        if (op == OP_DECORATE)
            note_decoration(id_at(&module, at, 1), word(at, 2), word(at, 3));
        else if (op == OP_MEMBER_DECORATE && word(at, 3) == BUILT_IN && word(at, 4) == POSITION)
            id_at(&module, at, 1)->position = word(at, 2) + 1;
        else if (op == OP_TYPE_IMAGE || op == OP_TYPE_ARRAY || op == OP_TYPE_RUNTIME_ARRAY || op == OP_TYPE_POINTER)
            id_at(&module, at, 1)->made = at;
        else if (op == OP_VARIABLE || op == OP_FUNCTION_PARAMETER || op == OP_ACCESS_CHAIN ||
                 op == OP_IN_BOUNDS_ACCESS_CHAIN)
            id_at(&module, at, 2)->made = at;
        if (op == OP_VARIABLE && word(at, 3) == CLASS_OUTPUT)
            element_type(&module, at)->output_type = true;
    }
    return module;
}

/* A pointer that was made in any other way than those that Id.made has may point anywhere. */
static bool stores_outside(const Module *module, const uint32_t *at)
{
    uint32_t op = opcode(at);
    bool is_store = op == OP_STORE || op == OP_COPY_MEMORY || op == OP_ATOMIC_STORE;
    if (!is_store && (op < OP_ATOMIC_STORE || op > OP_ATOMIC_XOR) && op != OP_ATOMIC_FMIN && op != OP_ATOMIC_FMAX &&
        op != OP_ATOMIC_FADD)
        return op == OP_IMAGE_WRITE;
    const uint32_t *pointer = id_at(module, at, is_store ? 1 : 3)->made;
    uint32_t storage = word(id_at(module, pointer, 1)->made, 2);
    return storage != CLASS_OUTPUT && storage != CLASS_WORKGROUP && storage != CLASS_PRIVATE &&
           storage != CLASS_FUNCTION && storage != CLASS_TASK_PAYLOAD;
}

void spirv_find_stores(const uint32_t *code, size_t size, VkShaderStageFlags stage, HarnessStores *stores)
{
    Module module = read_module(code, size);
    bool writes_images = false;
    EACH_INSTRUCTION(at, &module)
    {
        stores->stages |= stores_outside(&module, at) ? stage : 0;
        writes_images |= opcode(at) == OP_IMAGE_WRITE || opcode(at) == OP_IMAGE_TEXEL_POINTER;
    }
    for (const Id *id = module.ids; writes_images && id < module.ids + module.bound; id++) {
        const uint32_t *type = opcode(id->made) == OP_VARIABLE ? element_type(&module, id->made)->made : NULL;
        if (opcode(type) == OP_TYPE_IMAGE && word(type, 7) == IMAGE_FOR_STORAGE && !id->read_only &&
            id->set < MOST_SETS)
            stores->images[id->set] |= UINT64_C(1) << id->binding % 64;
    }
    free(module.ids);
}

static bool is_feedback(const Module *module, const uint32_t *at)
{
    uint32_t op = opcode(at), decoration = word(at, op == OP_DECORATE ? 2 : 3);
    if (op == OP_DECORATE || (op == OP_MEMBER_DECORATE && id_at(module, at, 1)->output_type))
        return decoration == OFFSET || decoration == XFB_BUFFER || decoration == XFB_STRIDE;
    return (op == OP_CAPABILITY && word(at, 1) == CAN_FEED_BACK) ||
           (op == OP_EXECUTION_MODE && word(at, 2) == MODE_XFB);
}

/* The output variable that is or has the position, among the interface of the entry point. */
static const uint32_t *find_position(const Module *module, const char *name, const uint32_t **entry)
{
    size_t name_size = strlen(name) + 1, interface = 3 + (name_size + 3) / 4;
    EACH_INSTRUCTION(at, module)
    {
        if (opcode(at) == OP_CAPABILITY && word(at, 1) == HAS_STREAMS)
            return NULL;
        if (opcode(at) != OP_ENTRY_POINT || length(at) < interface || memcmp(at + 3, name, name_size) != 0)
            continue;
        *entry = at;
        for (uint32_t i = (uint32_t)interface; i < length(at); i++) {
            const Id *id = id_at(module, at, i);
            if (word(id->made, 3) == CLASS_OUTPUT && (id->position || element_type(module, id->made)->position))
                return id->made;
        }
    }
    return NULL;
}

static uint32_t *append(uint32_t *out, uint32_t op, const uint32_t *operands, size_t size)
{
    *out = (uint32_t)(size / sizeof *out + 1) << 16 | op;
    return (uint32_t *)memcpy(out + 1, operands, size) + size / sizeof *out;
}

#define APPEND(out, op, ...) append(out, op, (uint32_t[]){__VA_ARGS__}, sizeof(uint32_t[]){__VA_ARGS__})

static uint32_t *decorate(const Module *module, uint32_t *out, const uint32_t *variable)
{
    const Id *block = element_type(module, variable);
    out = APPEND(out, OP_DECORATE, variable[2], XFB_BUFFER, 0);
    out = APPEND(out, OP_DECORATE, variable[2], XFB_STRIDE, 4 * sizeof(float));
    if (block->position)
        return APPEND(out, OP_MEMBER_DECORATE, (uint32_t)(block - module->ids), block->position - 1, OFFSET, 0);
    return APPEND(out, OP_DECORATE, variable[2], OFFSET, 0);
}

uint32_t *spirv_feed_back_position(const uint32_t *code, size_t *size, const char *entry_name)
{
    enum { MOST_ADDED_WORDS = 18 };
    Module module = read_module(code, *size);
    const uint32_t *entry = NULL, *variable = find_position(&module, entry_name, &entry);
    uint32_t *copy = variable ? harness_allocate(*size + MOST_ADDED_WORDS * sizeof *copy) : NULL;
    if (copy) {
        memcpy(copy, code, HEADER_WORDS * sizeof *copy);
        uint32_t *out = APPEND(copy + HEADER_WORDS, OP_CAPABILITY, CAN_FEED_BACK);
        bool has_mode = false, decorated = false;
        EACH_INSTRUCTION(at, &module)
        {
            if (!has_mode && at > entry && opcode(at) != OP_ENTRY_POINT) {
                out = APPEND(out, OP_EXECUTION_MODE, entry[2], MODE_XFB);
                has_mode = true;
            }
            if (!decorated && (opcode(at) == OP_DECORATE || opcode(at) == OP_MEMBER_DECORATE)) {
                out = decorate(&module, out, variable);
                decorated = true;
            }
            if (!is_feedback(&module, at))
                out = append(out, opcode(at), at + 1, (length(at) - 1) * sizeof *at);
        }
        *size = (size_t)(out - copy) * sizeof *copy;
    }
    free(module.ids);
    return copy;
}
