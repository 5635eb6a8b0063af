/* SPIR-V as files, each with its assembly beside it. */
#include "serializer/vulkan/lowering.h"

#include "common/project/format.h"
#include "common/project/template.h"
#include "common/util/files.h"
#include "common/util/parallel.h"

#include <spirv-tools/libspirv.h>

enum { HEADER_WORDS = 5, OP_ENTRY_POINT = 15 };

typedef struct Listing {
    const Asset *shader;
    char *digest;  /* of its assembly, if Meson can read that */
    char *trouble; /* if not */
} Listing;

static const char *suffix_of(const uint32_t *words, size_t count)
{
    static const char *const MODELS[] = {"vert.spv", "tesc.spv", "tese.spv", "geom.spv", "frag.spv", "comp.spv"};
    for (size_t at = HEADER_WORDS; at + 1 < count && words[at] >> 16; at += words[at] >> 16)
        if ((words[at] & 0xffff) == OP_ENTRY_POINT)
            return words[at + 1] < COUNT_OF(MODELS) ? MODELS[words[at + 1]] : "spv";
    return "spv";
}

static void extract(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *user)
{
    Capture *capture = user;
    if (value->kind != VALUE_STRUCT || value->type != TYPE(VkShaderModuleCreateInfo))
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
    code->asset->suffix = suffix_of((const uint32_t *)code->asset->bytes, code->asset->size / sizeof(uint32_t));
    *size = (Value){.kind = VALUE_SIZE, .type = size->type, .asset = code->asset};
}

void vulkan_extract_shaders(Capture *capture)
{
    EACH (Call, call, capture->calls) {
        if (!g_str_has_prefix(call->command->name, "vkCreate"))
            continue;
        call_visit(call, extract, capture);
        Value *code = value_member(call_arg(call, FIELD_pCreateInfo), FIELD_pCode);
        const Value *module = call_arg(call, FIELD_pShaderModule);
        if (code && code->kind == VALUE_DATA && list_length(module))
            code->asset->subject = value_object(module->items);
    }
}

static bool write_listing(void *item, void *folder, GError **error)
{
    Listing *listing = item;
    const Asset *shader = listing->shader;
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
        listing->trouble = g_strdup_printf("%s has no assembly beside it: %s", shader->name,
                                           diagnostic ? diagnostic->error : "it is not SPIR-V");
    else if (!g_utf8_validate(assembly->str, (gssize)assembly->length, NULL))
        listing->trouble = g_strdup_printf("edits to the assembly of %s are not built: it is not UTF-8", shader->name);
    else
        listing->digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, assembly->str, (gssize)assembly->length);
    spvDiagnosticDestroy(diagnostic);
    spvTextDestroy(assembly);
    spvContextDestroy(context);
    return written;
}

static void free_listing(void *item)
{
    Listing *listing = item;
    g_free(listing->digest);
    g_free(listing->trouble);
    g_free(listing);
}

bool vulkan_write_assembly(Capture *capture, const GPtrArray *shaders, const char *folder, GString *meson,
                           GError **error)
{
    g_autoptr(GPtrArray) listings = g_ptr_array_new_with_free_func(free_listing);
    EACH (Asset, shader, shaders)
        g_ptr_array_add(listings, g_memdup2(&(Listing){.shader = shader}, sizeof(Listing)));
    if (!parallel_each(listings, write_listing, (void *)folder, NULL, (Progress){0}, error))
        return false;

    g_autoptr(GString) list = g_string_new(NULL);
    EACH (Listing, listing, listings) {
        if (listing->trouble) {
            capture_warn(capture, WARNING_NO_ASSEMBLY, "%s", listing->trouble);
            continue;
        }
        uint32_t version = ((const uint32_t *)listing->shader->bytes)[1];
        g_string_append_printf(list, "  '%s': ['spv%u.%u', '%s'],\n", listing->shader->name, version >> 16 & 0xff,
                               version >> 8 & 0xff, listing->digest);
    }
    if (list->len)
        template_expand(meson, "vulkan/shaders", (const TemplateWord[]){{"@list@", list->str}, {NULL, NULL}});
    return true;
}
