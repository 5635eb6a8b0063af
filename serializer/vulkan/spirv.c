#include "serializer/vulkan/spirv.h"

enum { HEADER_WORDS = 5 };

/* Numbers from the SPIR-V specification. */
enum {
    OP_ENTRY_POINT = 15,
    OP_CAPABILITY = 17,
    OP_VARIABLE = 59,
    OP_IMAGE_TEXEL_POINTER = 60,
    OP_LOAD = 61,
    OP_ACCESS_CHAIN = 65,
    OP_IN_BOUNDS_ACCESS_CHAIN = 66,
    OP_ARRAY_LENGTH = 68,
    OP_DECORATE = 71,
    CAPABILITY_PHYSICAL_STORAGE_BUFFER_ADDRESSES = 5347,
    DECORATION_DESCRIPTOR_SET = 34,
    STORAGE_PUSH_CONSTANT = 9,
};

typedef struct SpirvInstruction {
    const uint32_t *words;
    uint32_t opcode, length;
} SpirvInstruction;

/* Begin with a zeroed instruction. Returns false at the end, or at one that is not whole. */
static bool next_instruction(const Asset *module, SpirvInstruction *instruction)
{
    const uint32_t *words = (const uint32_t *)module->bytes;
    size_t count = module->size / sizeof *words;
    size_t at = instruction->words ? (size_t)(instruction->words - words) + instruction->length : HEADER_WORDS;
    if (at >= count)
        return false;
    *instruction = (SpirvInstruction){words + at, words[at] & 0xffff, words[at] >> 16};
    return instruction->length > 0 && instruction->length <= count - at;
}

/* Counted from 1; 0 past the last. */
static uint32_t operand(const SpirvInstruction *instruction, uint32_t number)
{
    return number < instruction->length ? instruction->words[number] : 0;
}

const char *spirv_file_ending(const Asset *module)
{
    static const struct {
        uint32_t model;
        const char *ending;
    } MODELS[] = {
        {0, "vert.spv"},     {1, "tesc.spv"},     {2, "tese.spv"},     {3, "geom.spv"},
        {4, "frag.spv"},     {5, "comp.spv"},     {5267, "task.spv"},  {5268, "mesh.spv"},
        {5364, "task.spv"},  {5365, "mesh.spv"},  {5313, "rgen.spv"},  {5314, "rint.spv"},
        {5315, "rahit.spv"}, {5316, "rchit.spv"}, {5317, "rmiss.spv"}, {5318, "rcall.spv"},
    };
    for (SpirvInstruction instruction = {0}; next_instruction(module, &instruction);)
        for (size_t i = 0; instruction.opcode == OP_ENTRY_POINT && i < COUNT_OF(MODELS); i++)
            if (MODELS[i].model == operand(&instruction, 1))
                return MODELS[i].ending;
    return "spv";
}

SpirvInputs spirv_inputs(const Asset *module)
{
    g_autoptr(GHashTable) sets = g_hash_table_new(NULL, NULL); /* for each variable, 1 + its set */
    SpirvInputs inputs = {0};
    unsigned entry_points = 0;
    uint32_t constants = 0;
    bool follows_addresses = false;
    for (SpirvInstruction instruction = {0}; next_instruction(module, &instruction);) {
        uint32_t first = operand(&instruction, 1), second = operand(&instruction, 2), third = operand(&instruction, 3);
        switch (instruction.opcode) {
        case OP_CAPABILITY:
            follows_addresses |= first == CAPABILITY_PHYSICAL_STORAGE_BUFFER_ADDRESSES;
            break;
        case OP_ENTRY_POINT:
            entry_points++;
            break;
        case OP_DECORATE:
            if (second == DECORATION_DESCRIPTOR_SET && third < SPIRV_MOST_SETS)
                g_hash_table_insert(sets, GUINT_TO_POINTER(first), GUINT_TO_POINTER(1 + third));
            break;
        case OP_VARIABLE:
            constants = third == STORAGE_PUSH_CONSTANT ? second : constants;
            break;
        case OP_IMAGE_TEXEL_POINTER:
        case OP_LOAD:
        case OP_ACCESS_CHAIN:
        case OP_IN_BOUNDS_ACCESS_CHAIN:
        case OP_ARRAY_LENGTH: {
            unsigned set = GPOINTER_TO_UINT(g_hash_table_lookup(sets, GUINT_TO_POINTER(third)));
            inputs.sets |= set ? UINT64_C(1) << (set - 1) : 0;
            inputs.pushed_addresses |= follows_addresses && third == constants;
            break;
        }
        default:
            break;
        }
    }
    return entry_points == 1 ? inputs : (SpirvInputs){0};
}
