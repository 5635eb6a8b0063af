/* The registry's collections. */
#include "common/model/generator/registry.h"

static const struct {
    const char *name;
    TypeKind kind;
} C_TYPES[] = {
    {"void", KIND_VOID},           {"char", KIND_CHAR},     {"bool", KIND_BOOL},    {"float", KIND_FLOAT},
    {"double", KIND_FLOAT},        {"int", KIND_INT},       {"int8_t", KIND_INT},   {"int16_t", KIND_INT},
    {"int32_t", KIND_INT},         {"int64_t", KIND_INT},   {"uint8_t", KIND_UINT}, {"uint16_t", KIND_UINT},
    {"uint32_t", KIND_UINT},       {"uint64_t", KIND_UINT}, {"size_t", KIND_UINT},  {"void *", KIND_OPAQUE},
    {"const void *", KIND_OFFSET},
};

static GTree *new_tree(void)
{
    return g_tree_new((GCompareFunc)strcmp);
}

static GHashTable *identifiers_in(const char *path)
{
    GHashTable *identifiers = g_hash_table_new(g_str_hash, g_str_equal);
    /* Projects do not ask for Vulkan's provisional names. */
    GRegex *provisional =
        g_regex_new("#ifdef VK_ENABLE_BETA_EXTENSIONS.*?#endif", G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    char *text = g_regex_replace_literal(provisional, read_file(path), -1, 0, "", 0, NULL), *rest = NULL;
    g_strcanon(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", ' ');
    for (char *word = strtok_r(text, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        g_hash_table_add(identifiers, word);
    return identifiers;
}

void registry_init(Registry *registry, const char *name, const char *header_path)
{
    *registry = (Registry){
        .name = name,
        .known = identifiers_in(header_path),
        .enumerants = new_tree(),
        .groups = new_tree(),
        .classes = new_tree(),
        .declared = new_tree(),
        .functions = new_tree(),
        .variants = new_tree(),
        .providers = new_tree(),
        .attribute_values = new_tree(),
        .enumerant_aliases = g_hash_table_new(g_str_hash, g_str_equal),
        .declared_in_order = g_ptr_array_new(),
        .traits = g_ptr_array_new(),
        .structure_traits = g_ptr_array_new(),
        .extension_traits = g_ptr_array_new(),
        .field_traits = g_ptr_array_new(),
        .attribute_keys = g_ptr_array_new(),
        .measures = g_ptr_array_new(),
    };
    /* In the order of their bits in model.h. */
    g_ptr_array_add(registry->traits, "action");
    g_ptr_array_add(registry->traits, "pseudo");
    g_ptr_array_add(registry->traits, "outputs");
    for (size_t i = 0; i < COUNT_OF(C_TYPES); i++) {
        registry_declare(registry, C_TYPES[i].name)->kind = C_TYPES[i].kind;
        g_hash_table_add(registry->known, (char *)C_TYPES[i].name);
    }
    registry_group(registry, GROUP_ANY)->used = true;
}

bool registry_knows(const Registry *registry, const char *name)
{
    return g_hash_table_contains(registry->known, name);
}

Group *registry_group(Registry *registry, const char *name)
{
    Group *group = g_tree_lookup(registry->groups, name);
    if (!group) {
        group = g_new0(Group, 1);
        *group = (Group){.name = g_strdup(name), .enumerants = g_ptr_array_new()};
        g_tree_insert(registry->groups, (char *)group->name, group);
    }
    return group;
}

/* "VkImageView" gives "image_view": the words after the API's own. */
static char *default_prefix(const char *name)
{
    GString *prefix = g_string_new(NULL);
    for (const char *at = name; *at; at++) {
        if (at > name && g_ascii_isupper(*at) && g_ascii_islower(at[-1]))
            g_string_append_c(prefix, '_');
        g_string_append_c(prefix, g_ascii_tolower(*at));
    }
    char *second_word = strchr(prefix->str, '_');
    return g_ascii_isupper(*name) && second_word ? second_word + 1 : prefix->str;
}

Class *registry_class(Registry *registry, const char *name)
{
    Class *object_class = g_tree_lookup(registry->classes, name);
    if (!object_class) {
        object_class = g_new0(Class, 1);
        *object_class = (Class){.name = g_strdup(name), .prefix = default_prefix(name)};
        g_tree_insert(registry->classes, (char *)object_class->name, object_class);
    }
    return object_class;
}

Declared *registry_declare(Registry *registry, const char *name)
{
    Declared *declared = g_tree_lookup(registry->declared, name);
    if (!declared) {
        declared = g_new0(Declared, 1);
        *declared = (Declared){.name = g_strdup(name), .kind = KIND_OPAQUE, .provided_by = g_string_new(NULL)};
        g_tree_insert(registry->declared, (char *)declared->name, declared);
        g_ptr_array_add(registry->declared_in_order, declared);
    }
    return declared;
}

Declared *registry_type(const Registry *registry, const char *name)
{
    Declared *declared = g_tree_lookup(registry->declared, name);
    if (!declared)
        die("there is no type %s", name);
    return declared->alias ? registry_type(registry, declared->alias) : declared;
}

Enumerant *registry_enumerant(const Registry *registry, const char *name)
{
    const char *present = g_hash_table_lookup(registry->enumerant_aliases, name);
    return present ? registry_enumerant(registry, present) : g_tree_lookup(registry->enumerants, name);
}

const Function *registry_canonical(const Registry *registry, const Function *function)
{
    const Function *other = function->alias ? g_tree_lookup(registry->functions, function->alias) : NULL;
    return other ? registry_canonical(registry, other) : function;
}

static void inherit(Function *alias, const Function *canonical)
{
    if (!alias->members) {
        alias->members = g_ptr_array_new();
        for (unsigned i = 0; i < canonical->members->len; i++)
            g_ptr_array_add(alias->members, g_memdup2(canonical->members->pdata[i], sizeof(Member)));
    }
    for (unsigned i = 0; i < MIN(alias->members->len, canonical->members->len); i++) {
        Member *member = alias->members->pdata[i];
        const Member *original = canonical->members->pdata[i];
        member->group = member->group ? member->group : original->group;
        member->class_name = member->class_name ? member->class_name : original->class_name;
    }
}

void registry_link_aliases(Registry *registry)
{
    EACH_VALUE (Function, function, registry->functions) {
        const Function *canonical = registry_canonical(registry, function);
        if (!canonical->members)
            die("%s is an alias of a command that the registry lacks", function->name);
        inherit(function, canonical);
    }
}
