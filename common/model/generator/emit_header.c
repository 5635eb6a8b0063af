#include "common/model/generator/emit_header.h"

#include <inttypes.h>

enum { SHARED_TRAITS = 3 }; /* model.h defines these */

static void emit_members(GString *out, const GPtrArray *members)
{
    for (unsigned i = 0; i < members->len; i++) {
        const Member *member = members->pdata[i];
        const char *c_type = member->c_type + (member->is_const && !member->stars ? strlen("const") : 0);
        g_string_append_printf(out, " %s %s", c_type, member->name);
        if (member->fixed)
            g_string_append_printf(out, "[%s]", member->fixed);
        g_string_append_c(out, ';');
    }
    if (!members->len)
        g_string_append(out, " char unused;");
}

static void emit_pseudo_type(GString *out, const Registry *registry, const Declared *declared)
{
    if (declared->kind == KIND_HANDLE)
        g_string_append_printf(out, "typedef uint64_t %s;\n", declared->name);
    else if (declared->members) {
        g_string_append_printf(out, "typedef %s {", declared->kind == KIND_UNION ? "union" : "struct");
        emit_members(out, declared->members);
        g_string_append_printf(out, " } %s;\n", declared->name);
    } else {
        const Group *group = g_tree_lookup(registry->groups, declared->name);
        if (!group)
            die("the type %s has no enums", declared->name);
        g_string_append(out, "typedef enum {");
        for (unsigned i = 0; i < group->enumerants->len; i++) {
            const Enumerant *enumerant = group->enumerants->pdata[i];
            g_string_append_printf(out, " %s = %" PRId64 ",", enumerant->name, (int64_t)enumerant->value);
        }
        g_string_append_printf(out, " } %s;\n", declared->name);
    }
}

static void emit_constants(GString *out, const Registry *registry)
{
    EACH_VALUE (Enumerant, enumerant, registry->enumerants) {
        bool negative = (int64_t)enumerant->value < -1;
        if (!enumerant->pseudo)
            g_string_append_printf(out, "#define %s %s0x%" PRIX64 "\n", enumerant->name, negative ? "-" : "",
                                   negative ? -enumerant->value : enumerant->value);
    }
}

static void emit_declarations(GString *out, const Registry *registry, const char *include)
{
    if (include)
        g_string_append_printf(out, "#include <%s>\n", include);
    else
        emit_constants(out, registry);
    for (unsigned i = 0; i < registry->declared_in_order->len; i++) {
        const Declared *declared = registry->declared_in_order->pdata[i];
        if (declared->pseudo)
            emit_pseudo_type(out, registry, declared);
        else if (!include && declared->text)
            g_string_append_printf(out, "%s\n", declared->text);
    }
}

static void emit_name(GString *out, GHashTable *seen, const char *prefix, const char *name)
{
    uint32_t id = model_name_id(name);
    const char *other = g_hash_table_lookup(seen, GUINT_TO_POINTER(id));
    if (other && !g_str_equal(other, name))
        die("the names %s and %s have one number; change model_name_id()", name, other);
    if (!other)
        g_string_append_printf(out, "#define %s_%s 0x%08xU\n", prefix, name, id);
    g_hash_table_insert(seen, GUINT_TO_POINTER(id), (char *)name);
}

static void emit_field_names(GString *out, GHashTable *seen, const GPtrArray *members)
{
    for (unsigned i = 0; members && i < members->len; i++)
        emit_name(out, seen, "FIELD", ((const Member *)members->pdata[i])->name);
}

static void emit_names(GString *out, const Registry *registry)
{
    GHashTable *fields = g_hash_table_new(NULL, NULL), *keys = g_hash_table_new(NULL, NULL);
    EACH_VALUE (Function, function, registry->functions)
        emit_field_names(out, fields, function->members);
    EACH_VALUE (Declared, declared, registry->declared)
        emit_field_names(out, fields, declared->members);
    for (unsigned i = 0; i < registry->attribute_keys->len; i++)
        emit_name(out, keys, "ATTRIBUTE", registry->attribute_keys->pdata[i]);
    EACH_VALUE (char, value, registry->attribute_values)
        g_string_append_printf(out, "#define VALUE_%s \"%s\"\n", (char *)g_tree_node_key(value_node), value);
}

static void emit_traits(GString *out, const char *prefix, const GPtrArray *traits, unsigned first)
{
    for (unsigned i = first; i < traits->len; i++)
        g_string_append_printf(out, "#define %s_%s (UINT64_C(1) << %u)\n", prefix, (char *)traits->pdata[i], i);
}

/* So that code which names a command or a type holds when a newer registry promotes it. */
static void emit_promotions(GString *out, const Registry *registry)
{
    EACH_VALUE (Function, function, registry->functions)
        g_string_append_printf(out, "#define CANONICAL_%s CMD_%s\n", function->name,
                               registry_canonical(registry, function)->name);
    EACH_VALUE (Declared, declared, registry->declared) {
        const char *present = declared->alias ? registry_type(registry, declared->name)->name : NULL;
        if (present && g_tree_lookup(registry->variants, present))
            g_string_append_printf(out, "#define TYPE_%s TYPE_%s\n", declared->name, present);
    }
}

GString *emit_header(const Registry *registry, const char *include)
{
    GString *out = g_string_new(GENERATED_NOTICE "#pragma once\n#include \"common/model/model.h\"\n");
    emit_declarations(out, registry, include);
    g_string_append(out, "enum {\n");
    EACH_VALUE (Function, function, registry->functions)
        g_string_append_printf(out, "    CMD_%s,\n", function->name);
    g_string_append(out, "    CMD_COUNT\n};\nenum {\n");
    EACH_VALUE (Variant, variant, registry->variants)
        g_string_append_printf(out, "    TYPE_%s,\n", variant->id);
    g_string_append(out, "    TYPE_COUNT\n};\nenum {\n");
    EACH_VALUE (Class, object_class, registry->classes)
        g_string_append_printf(out, "    CLASS_%s,\n", object_class->name);
    g_string_append(out, "    CLASS_COUNT\n};\n");
    emit_traits(out, "TRAIT", registry->traits, SHARED_TRAITS);
    emit_traits(out, "EXTENSION_TRAIT", registry->extension_traits, 0);
    emit_traits(out, "STRUCTURE_TRAIT", registry->structure_traits, 0);
    emit_traits(out, "FIELD_TRAIT", registry->field_traits, 0);
    emit_promotions(out, registry);
    emit_names(out, registry);
    EACH_VALUE (Function, function, registry->functions) {
        g_string_append(out, "typedef struct {");
        emit_members(out, function->members);
        g_string_append_printf(out, " } %s_args;\n", function->name);
    }
    return out;
}

GString *emit_header_of_measures(const Registry *registry)
{
    GString *out = g_string_new(GENERATED_NOTICE "#pragma once\n#include \"common/wire/record.h\"\n");
    for (unsigned i = 0; i < registry->measures->len; i++)
        g_string_append_printf(out, "Extent %s(const Site *site);\n", (char *)registry->measures->pdata[i]);
    g_string_append_printf(out, "extern Measure *const %s_measures[];\n", registry->name);
    return out;
}
