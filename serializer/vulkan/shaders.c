#include "serializer/vulkan/shaders.h"

#include "common/project/format.h"
#include "common/project/template.h"
#include "common/util/files.h"
#include "common/util/parallel.h"
#include "serializer/vulkan/command.h"
#include "serializer/vulkan/spirv.h"

#include <spirv-tools/libspirv.h>

typedef struct Disassembly {
    const Asset *shader;
    char *digest;  /* of its assembly, if Meson can read that */
    char *trouble; /* if not */
} Disassembly;

/* The data is often a structure of the program's, with padding and other members that no entry names. */
static void keep_named_constants(Capture *capture, const Value *info)
{
    const Value *entries = value_member(info, FIELD_pMapEntries), *data = value_member(info, FIELD_pData);
    if (data->kind != VALUE_DATA)
        return;
    Asset *asset = data->asset;
    uint8_t *bytes = ARENA_NEW(&capture->arena, uint8_t, asset->size);
    for (uint32_t i = 0; i < value_length(entries); i++) {
        uint64_t offset = value_bits(value_member(&entries->items[i], FIELD_offset));
        if (offset < asset->size)
            memcpy(bytes + offset, asset->bytes + offset,
                   MIN(value_bits(value_member(&entries->items[i], FIELD_size)), asset->size - offset));
    }
    asset->bytes = bytes;
}

static void extract(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *user)
{
    Capture *capture = user;
    if (value->kind == VALUE_STRUCT && value->type == TYPE(VkSpecializationInfo))
        keep_named_constants(capture, value);
    if (value->kind != VALUE_STRUCT || !(value->type->traits & STRUCTURE_TRAIT_has_code))
        return;
    Value *code = value_member(value, FIELD_pCode), *size = value_member(value, FIELD_codeSize);
    if (code->kind == VALUE_LIST) {
        uint32_t *words = ARENA_NEW(&capture->arena, uint32_t, code->count);
        for (uint32_t i = 0; i < code->count; i++)
            words[i] = (uint32_t)value_bits(&code->items[i]);
        *code = value_new_data(&capture->arena, ASSET_SHADER, words, code->count * sizeof *words);
    }
    if (code->kind != VALUE_DATA)
        return;
    code->asset->kind = ASSET_SHADER;
    code->asset->suffix = spirv_file_ending(code->asset);
    *size = (Value){.kind = VALUE_SIZE, .type = size->type, .asset = code->asset};
}

void shaders_extract(Capture *capture)
{
    EACH (Call, call, capture->calls) {
        if (!(call->command->traits & TRAIT_outputs))
            continue;
        call_visit(call, extract, capture);
        const Value *single = call_arg(call, FIELD_pCreateInfo);
        const Value *infos = single ? single : call_arg(call, FIELD_pCreateInfos);
        for (uint32_t i = 0; i < value_length(infos); i++) {
            const Value *code = value_member(&infos->items[i], FIELD_pCode);
            if (code && code->kind == VALUE_DATA)
                code->asset->subject = command_made_object(call);
        }
    }
}

static bool write_disassembly(void *item, void *folder, GError **error)
{
    Disassembly *disassembly = item;
    const Asset *shader = disassembly->shader;
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_text assembly = NULL;
    spv_diagnostic diagnostic = NULL;
    spv_result_t result = spvBinaryToText(context, (const uint32_t *)shader->bytes, shader->size / sizeof(uint32_t),
                                          SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES,
                                          &assembly, &diagnostic);
    g_autofree char *module = asset_file(shader), *beside = g_strconcat(module, FORMAT_ASSEMBLY_ENDING, NULL);
    bool written = result != SPV_SUCCESS || files_write(folder, beside, assembly->str, assembly->length, error);
    /* Meson can read only UTF-8, and a shader's names may be any bytes. */
    if (result != SPV_SUCCESS)
        disassembly->trouble = g_strdup_printf("%s has no assembly beside it: %s", shader->name,
                                               diagnostic ? diagnostic->error : "it is not SPIR-V");
    else if (!g_utf8_validate(assembly->str, (gssize)assembly->length, NULL))
        disassembly->trouble =
            g_strdup_printf("edits to the assembly of %s are not built: it is not UTF-8", shader->name);
    else
        disassembly->digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, assembly->str, (gssize)assembly->length);
    spvDiagnosticDestroy(diagnostic);
    spvTextDestroy(assembly);
    spvContextDestroy(context);
    return written;
}

static void free_disassembly(void *item)
{
    Disassembly *disassembly = item;
    g_free(disassembly->digest);
    g_free(disassembly->trouble);
    g_free(disassembly);
}

bool shaders_write_assembly(Capture *capture, const GPtrArray *shaders, const char *folder, GString *meson,
                            GError **error)
{
    g_autoptr(GPtrArray) disassemblies = g_ptr_array_new_with_free_func(free_disassembly);
    EACH (Asset, shader, shaders)
        g_ptr_array_add(disassemblies, g_memdup2(&(Disassembly){.shader = shader}, sizeof(Disassembly)));
    if (!parallel_each(disassemblies, write_disassembly, (void *)folder, NULL, (Progress){0}, error))
        return false;

    g_autoptr(GString) list = g_string_new(NULL);
    EACH (Disassembly, disassembly, disassemblies) {
        if (disassembly->trouble) {
            capture_warn(capture, WARNING_NO_ASSEMBLY, "%s", disassembly->trouble);
            continue;
        }
        uint32_t version = ((const uint32_t *)disassembly->shader->bytes)[1];
        g_string_append_printf(list, "  '%s': ['spv%u.%u', '%s'],\n", disassembly->shader->name, version >> 16 & 0xff,
                               version >> 8 & 0xff, disassembly->digest);
    }
    if (list->len)
        template_expand(meson, "vulkan/shaders", (const TemplateWord[]){{"@list@", list->str}, {NULL, NULL}});
    return true;
}
