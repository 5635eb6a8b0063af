#include "common/model/generator/emit_tables.h"

#include "common/model/generator/allowlist.h"

#include <inttypes.h>

static bool is_aggregate(const Variant *variant)
{
    return variant->kind == KIND_STRUCT || variant->kind == KIND_UNION;
}

static bool are_flat(const GPtrArray *members)
{
    for (unsigned i = 0; i < members->len; i++) {
        const Member *member = members->pdata[i];
        if (member->measure || member->shape > SHAPE_FIXED ||
            (is_aggregate(member->variant) && !are_flat(member->variant->declared->members)))
            return false;
    }
    return true;
}

static const char *quoted(const char *text)
{
    return text ? g_strdup_printf("\"%s\"", g_strescape(text, NULL)) : "0";
}

static void emit_fields(GString *out, const Registry *registry, const char *holder, const GPtrArray *members)
{
    if (!members->len)
        return;
    g_string_append_printf(out, "static const Field fields_%s[] = {\n", holder);
    for (unsigned i = 0; i < members->len; i++) {
        const Member *member = members->pdata[i];
        unsigned measure = 0;
        if (member->measure)
            g_ptr_array_find_with_equal_func(registry->measures, member->measure, g_str_equal, &measure);
        g_string_append_printf(
            out, "    {\"%s\", \"%s\", types + %u, FIELD_%s, offsetof(%s, %s), %s, %d, %u, %d, %u, %u},\n",
            member->name, member->c_type, member->variant->index, member->name, holder, member->name,
            member->fixed ? member->fixed : g_strdup_printf("%u", member->count), member->length_index,
            member->measure ? measure + 1 : 0, member->shape, member->flags, member->traits);
    }
    g_string_append(out, "};\n");
}

static void emit_aggregate(GString *out, const char *holder, const GPtrArray *members)
{
    g_string_append_printf(out, ".flat = %d", are_flat(members));
    if (members->len)
        g_string_append_printf(out, ", .field_count = %u, .fields = fields_%s", members->len, holder);
}

static void emit_groups(GString *out, const Registry *registry)
{
    EACH_VALUE (Group, group, registry->groups) {
        if (!group->used || !group->enumerants->len)
            continue;
        g_string_append_printf(out, "static const Constant constants_%s[] = {\n", group->name);
        for (unsigned i = 0; i < group->enumerants->len; i++) {
            const Enumerant *enumerant = group->enumerants->pdata[i];
            g_string_append_printf(out, "    {\"%s\", 0x%" PRIx64 "},\n", enumerant->name, enumerant->value);
        }
        g_string_append(out, "};\n");
    }
}

static void emit_constants_of(GString *out, const Group *group)
{
    if (group && group->enumerants->len)
        g_string_append_printf(out, ", .constant_count = %u, .constants = constants_%s", group->enumerants->len,
                               group->name);
}

static void emit_type(GString *out, const Registry *registry, const Variant *variant)
{
    g_string_append_printf(out, "    {.name = \"%s\", .id = \"%s\", .kind = %d, .size = sizeof(%s), ", variant->name,
                           variant->id, variant->kind, variant->kind == KIND_VOID ? "char" : variant->name);
    if (is_aggregate(variant))
        emit_aggregate(out, variant->name, variant->declared->members);
    else
        g_string_append(out, ".flat = 1");
    if (is_aggregate(variant) && variant->declared->tag)
        g_string_append_printf(out, ", .tagged = 1, .tag = %s, .provided_by = \"%s\"", variant->declared->tag,
                               variant->declared->provided_by->str);
    if (is_aggregate(variant))
        g_string_append_printf(out, ", .traits = %u, .hidden = %d", variant->declared->traits,
                               allowlist_hides_all(registry, variant->declared->provided_by->str));
    emit_constants_of(out, variant->group);
    if (variant->object_class)
        g_string_append_printf(out, ", .object_class = classes + %u", variant->object_class->index);
    if (variant->object_class && variant->object_class->null)
        g_string_append_printf(out, ", .constant_count = 1, .constants = (const Constant[]){{\"%s\", 0}}",
                               variant->object_class->null);
    g_string_append(out, "},\n");
}

static gboolean emit_attribute(void *key, void *value, void *out)
{
    g_string_append_printf(out, "{ATTRIBUTE_%s, %s}, ", (char *)key, quoted(value));
    return false;
}

static void emit_command(GString *out, const Registry *registry, const Function *function)
{
    const char *holder = g_strconcat(function->name, "_args", NULL);
    unsigned count = function->members->len;
    bool has_result = count && (((const Member *)function->members->pdata[count - 1])->flags & ROLE_RESULT);
    g_string_append_printf(out, "    {\"%s\", {.name = \"%s\", .id = \"%s\", .kind = %d, .size = sizeof(%s), ",
                           function->name, function->name, function->name, KIND_STRUCT, holder);
    emit_aggregate(out, holder, function->members);
    g_string_append_printf(out, "}, %u, %d, 0x%" PRIx64 ", commands + %u, \"%s\", %s, ", count - has_result,
                           function->support, function->traits, registry_canonical(registry, function)->index,
                           function->provided_by->str, quoted(function->reason));
    if (g_tree_nnodes(function->attributes)) {
        g_string_append(out, "(const Attribute[]){");
        g_tree_foreach(function->attributes, emit_attribute, out);
        g_string_append(out, "{0, 0}}");
    } else
        g_string_append(out, "0");
    g_string_append_printf(out, ", %d},\n", allowlist_hides_all(registry, function->provided_by->str));
}

static void emit_extensions(GString *out, const Registry *registry)
{
    g_string_append(out, "static const Extension extensions[] = {\n");
    EACH_VALUE (Provider, provider, registry->providers)
        g_string_append_printf(out, "    {\"%s\", %s, %u, %d, %u},\n", provider->name, quoted(provider->hidden),
                               provider->revision, provider->of_instance, provider->traits);
    g_string_append(out, "};\n");
}

/* Returns how many there are. */
static unsigned emit_tagged(GString *out, const Registry *registry)
{
    GTree *by_tag = g_tree_new((GCompareFunc)strcmp);
    EACH_VALUE (Variant, variant, registry->variants) {
        const char *tag = is_aggregate(variant) ? variant->declared->tag : NULL;
        const Enumerant *enumerant = tag ? g_tree_lookup(registry->enumerants, tag) : NULL;
        if (enumerant)
            g_tree_insert(by_tag, g_strdup_printf("%016" PRIx64, enumerant->value), variant);
    }
    g_string_append(out, "static const Type *const tagged[] = {\n");
    EACH_VALUE (Variant, variant, by_tag)
        g_string_append_printf(out, "    types + %u,\n", variant->index);
    g_string_append(out, "    0,\n};\n");
    return (unsigned)g_tree_nnodes(by_tag);
}

GString *emit_tables(const Registry *registry)
{
    GString *out = g_string_new(GENERATED_NOTICE);
    g_string_append_printf(out, "#include \"common/model/%s_model.h\"\n", registry->name);
    g_string_append(out, "static const Type types[TYPE_COUNT];\nstatic const ObjectClass classes[] = {\n");
    EACH_VALUE (Class, object_class, registry->classes)
        g_string_append_printf(out, "    {\"%s\", \"%s\", %s, %d},\n", object_class->name, object_class->prefix,
                               quoted(object_class->c_type), object_class->local);
    g_string_append(out, "};\n");
    emit_groups(out, registry);
    EACH_VALUE (Variant, variant, registry->variants)
        if (is_aggregate(variant))
            emit_fields(out, registry, variant->name, variant->declared->members);
    EACH_VALUE (Function, function, registry->functions)
        emit_fields(out, registry, g_strconcat(function->name, "_args", NULL), function->members);
    g_string_append(out, "static const Type types[TYPE_COUNT] = {\n");
    EACH_VALUE (Variant, variant, registry->variants)
        emit_type(out, registry, variant);
    g_string_append(out, "};\nstatic const Command commands[CMD_COUNT] = {\n");
    EACH_VALUE (Function, function, registry->functions)
        emit_command(out, registry, function);
    g_string_append(out, "};\n");
    unsigned tagged = emit_tagged(out, registry);
    emit_extensions(out, registry);

    const char *stamp = g_compute_checksum_for_string(G_CHECKSUM_SHA256, out->str, -1);
    g_string_append_printf(out,
                           "const Api %s_api = {.id = API_%s, .name = \"%s\", .stamp = 0x%.16s,\n"
                           "    .command_count = CMD_COUNT, .commands = commands, .type_count = TYPE_COUNT,\n"
                           "    .types = types, .class_count = CLASS_COUNT, .classes = classes, .tagged_count = %u,\n"
                           "    .tagged = tagged, .extension_count = COUNT_OF(extensions), .extensions = extensions",
                           registry->name, g_ascii_strup(registry->name, -1), registry->name, stamp, tagged);
    emit_constants_of(out, g_tree_lookup(registry->groups, GROUP_ANY));
    return g_string_append(out, "};\n");
}

GString *emit_tables_of_measures(const Registry *registry)
{
    GString *out = g_string_new(GENERATED_NOTICE);
    g_string_append_printf(out,
                           "#include \"common/model/%s_measures.h\"\nMeasure *const %s_measures[] = {\n    NULL,\n",
                           registry->name, registry->name);
    for (unsigned i = 0; i < registry->measures->len; i++)
        g_string_append_printf(out, "    %s,\n", (char *)registry->measures->pdata[i]);
    return g_string_append(out, "};\n");
}
