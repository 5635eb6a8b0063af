/* SPIR-V as files, each with its assembly beside it. */
#include "serializer/vulkan/lowering.h"

#include "common/files.h"
#include "common/format.h"

#include <spirv-tools/libspirv.h>

enum { HEADER_WORDS = 5, OP_ENTRY_POINT = 15 };

static const char MESON_HEAD[] =
    "\n# Each shader, with its SPIR-V version and the SHA-256 of its assembly as captured.\n"
    "shaders = {\n";
static const char MESON_TAIL[] =
    "}\n"
    "fs = import('fs')\n"
    "foreach name, captured : shaders\n"
    "  assembly = 'shaders' / name + 'asm'\n"
    "  # Reading the file makes Meson look again whenever it changes.\n"
    "  if fs.exists(assembly) and fs.read(assembly) != '' and fs.hash(assembly, 'sha256') != captured[1]\n"
    "    # spirv-as refuses a byte-order mark.\n"
    "    text = custom_target(input: assembly, output: name + 'asm', command: ['sed', '1s/^\\ufeff//', '@INPUT@'],\n"
    "                         capture: true)\n"
    "    assemble = [find_program('spirv-as'), '--target-env', captured[0], '@INPUT@', '-o', '@OUTPUT@']\n"
    "    custom_target(name, input: text, output: name, command: assemble, build_by_default: true)\n"
    "  elif fs.exists(meson.current_build_dir() / name)\n"
    "    configure_file(input: 'shaders' / name, output: name, copy: true)\n"
    "  endif\n"
    "endforeach\n";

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
    Value *code = value_member(value, "pCode"), *size = value_member(value, "codeSize");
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
        Value *code = value_member(call_arg(call, "pCreateInfo"), "pCode");
        const Value *module = call_arg(call, "pShaderModule");
        if (code && code->kind == VALUE_DATA && list_length(module))
            code->asset->subject = value_object(module->items);
    }
}

static void list_in_meson(GString *meson, const Asset *shader, spv_text assembly)
{
    uint32_t version = ((const uint32_t *)shader->bytes)[1];
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, assembly->str, (gssize)assembly->length);
    g_string_truncate(meson, meson->len ? meson->len - strlen(MESON_TAIL) : 0);
    g_string_append_printf(meson, "%s  '%s': ['spv%u.%u', '%s'],\n%s", meson->len ? "" : MESON_HEAD, shader->name,
                           version >> 16 & 0xff, version >> 8 & 0xff, digest, MESON_TAIL);
}

bool vulkan_write_shader(Capture *capture, const Asset *shader, const char *path, GString *meson, GError **error)
{
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_text assembly = NULL;
    spv_diagnostic diagnostic = NULL;
    spv_result_t result = spvBinaryToText(context, (const uint32_t *)shader->bytes, shader->size / sizeof(uint32_t),
                                          SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES,
                                          &assembly, &diagnostic);
    g_autofree char *folder = g_path_get_dirname(path),
                    *beside = g_strconcat(shader->name, FORMAT_ASSEMBLY_ENDING, NULL);
    bool written = true;
    if (result != SPV_SUCCESS) {
        capture_warn(capture, "no-assembly", "%s has no assembly beside it: %s", shader->name,
                     diagnostic ? diagnostic->error : "it is not SPIR-V");
    } else {
        written = files_write(folder, beside, assembly->str, assembly->length, error);
        /* Meson can read only UTF-8, and a shader's names may be any bytes. */
        if (g_utf8_validate(assembly->str, (gssize)assembly->length, NULL))
            list_in_meson(meson, shader, assembly);
        else
            capture_warn(capture, "no-assembly", "edits to the assembly of %s are not built: it is not UTF-8",
                         shader->name);
    }
    spvDiagnosticDestroy(diagnostic);
    spvTextDestroy(assembly);
    spvContextDestroy(context);
    return written;
}
