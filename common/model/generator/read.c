#include "common/model/generator/read.h"

#include <stdlib.h>

enum { FIRST_EXTENSION_VALUE = 1000000000, VALUES_OF_AN_EXTENSION = 1000, FIRST_DISTINCT_VALUE = 0x100 };

static const struct {
    const char *category;
    TypeKind kind;
} CATEGORIES[] = {
    {"struct", KIND_STRUCT}, {"union", KIND_UNION},   {"enum", KIND_ENUM},
    {"bitmask", KIND_FLAGS}, {"handle", KIND_HANDLE},
};

/* Newer registries also describe safety-critical profiles, whose entries repeat names. */
static bool is_for_other_profile(const Node *node)
{
    return xml_attribute_is(node, "api", "vulkansc") || xml_attribute_is(node, "api", "glsc2");
}

/* Newer registries declare a function pointer as they do a command. */
static const char *name_of(const Node *node)
{
    const char *name = xml_attribute(node, "name");
    const Node *proto = xml_seek(node->first, "proto");
    return name ? name : xml_child_text(proto ? proto : node, "name");
}

static char *identifier_from(const char *text)
{
    return text ? g_strdelimit(g_strdup(text), " ", '_') : NULL;
}

/* Understands "n", "4", "n*4" and "null-terminated". Anything else is left for a rule to say. */
static void read_length(Member *member, const char *length)
{
    char **factors = g_strsplit(g_strsplit(length, ",", 2)[0], "*", 2), *end = NULL;
    if (!factors[0])
        return;
    unsigned number = (unsigned)strtoul(factors[factors[1] ? 1 : 0], &end, 10);
    if (g_str_equal(factors[0], "null-terminated"))
        member->string = true;
    else if (!factors[1] && !*end)
        member->count = number;
    else if (!factors[1] || !*end) {
        member->length = factors[0];
        member->count = factors[1] ? number : 1;
    }
}

/* "[3][4]" gives "(3)*(4)". */
static char *array_size(const char *suffix)
{
    GString *size = g_string_new(suffix);
    g_string_replace(size, "][", ")*(", 0);
    return g_strdelimit(g_strdelimit(size->str, "[", '('), "]", ')');
}

static Member *read_member(const Node *node, bool parameter)
{
    GString *before = g_string_new(NULL), *after = g_string_new(NULL), *part = before;
    for (const Node *child = node->first; child; child = child->next) {
        if (g_strcmp0(child->tag, "name") == 0)
            part = after;
        else
            g_string_append(part, xml_text(child));
    }
    const char *length = xml_attribute(node, "len"), *suffix = g_strstrip(after->str);
    const char *single_type = xml_child_text(node, "type"), *other_type = xml_child_text(node, "ptype");
    Member *member = g_new0(Member, 1);
    *member = (Member){
        .name = xml_child_text(node, "name"),
        .former_name = xml_attribute(node, "alias"),
        .c_type = g_strstrip(before->str),
        .type = single_type  ? single_type
                : other_type ? other_type
                             : "void",
        .group = xml_attribute(node, "group"),
        .class_name = identifier_from(xml_attribute(node, "class")),
        .bitfield = *suffix == ':',
    };
    member->is_const = g_str_has_prefix(member->c_type, "const");
    for (const char *at = member->c_type; *at; at++)
        member->stars += *at == '*';
    if (*suffix == '[' && parameter) {
        member->c_type = g_strconcat(member->c_type, " *", NULL);
        member->stars++;
        member->count = (unsigned)strtoul(suffix + 1, NULL, 10);
    } else if (*suffix == '[')
        member->fixed = array_size(suffix);
    else if (length && *length)
        read_length(member, length);
    else if (single_type && !g_str_equal(single_type, "void") && !g_str_equal(single_type, "char"))
        member->count = 1; /* in vk.xml's dialect, a pointer with no length points to one thing */
    if (parameter && member->stars && !member->is_const)
        member->flags = ROLE_OUTPUT;
    return member;
}

static void read_structure(const Registry *registry, Declared *declared, const Node *node)
{
    declared->members = g_ptr_array_new();
    EACH_CHILD (child, node, "member") {
        if (is_for_other_profile(child))
            continue;
        Member *member = read_member(child, false);
        g_ptr_array_add(declared->members, member);
        /* A header may have a structure whose tag is still provisional. */
        if (xml_attribute(child, "values") && registry_knows(registry, xml_attribute(child, "values")))
            declared->tag = xml_attribute(child, "values");
        if (member->bitfield)
            declared->kind = KIND_OPAQUE;
    }
}

static void read_type(Registry *registry, const Node *node, bool pseudo)
{
    const char *name = name_of(node);
    if (!name || is_for_other_profile(node))
        return;
    Declared *declared = registry_declare(registry, name);
    declared->alias = xml_attribute(node, "alias");
    declared->pseudo = pseudo;
    declared->text = xml_text(node);
    if (pseudo)
        g_hash_table_add(registry->known, (char *)name);
    for (size_t i = 0; i < COUNT_OF(CATEGORIES) && !declared->alias; i++)
        if (xml_attribute_is(node, "category", CATEGORIES[i].category))
            declared->kind = CATEGORIES[i].kind;

    const char *bits = xml_attribute(node, "bitvalues"), *class_name = xml_attribute(node, "class");
    if (declared->kind == KIND_STRUCT || declared->kind == KIND_UNION)
        read_structure(registry, declared, node);
    else if (declared->kind == KIND_ENUM)
        declared->group = name;
    else if (declared->kind == KIND_FLAGS)
        declared->group = bits ? bits : xml_attribute(node, "requires");
    else if (declared->kind == KIND_HANDLE)
        declared->class_name = class_name ? class_name : name;
}

static bool enumerant_value(const Node *node, const char *extension, uint64_t *value)
{
    const char *text = xml_attribute(node, "value"), *bit = xml_attribute(node, "bitpos");
    const char *offset = xml_attribute(node, "offset"), *number = xml_attribute(node, "extnumber");
    if (text && g_str_has_prefix(text, "(~")) {
        *value = ~strtoull(text + 2, NULL, 0);
        *value &= strstr(text, "LL") ? UINT64_MAX : UINT32_MAX;
    } else if (text)
        *value = strtoull(text, NULL, 0);
    else if (bit)
        *value = UINT64_C(1) << strtoul(bit, NULL, 10);
    else if (offset && (number || extension)) {
        uint64_t block = strtoull(number ? number : extension, NULL, 10) - 1;
        *value = FIRST_EXTENSION_VALUE + block * VALUES_OF_AN_EXTENSION + strtoull(offset, NULL, 10);
        *value = xml_attribute(node, "dir") ? -*value : *value;
    }
    return text || bit || (offset && (number || extension));
}

static Enumerant *read_enumerant(Registry *registry, const Node *node, const char *groups, const char *extension)
{
    Enumerant read = {.name = xml_attribute(node, "name"), .order = (unsigned)g_tree_nnodes(registry->enumerants)};
    if (xml_attribute(node, "alias") && !xml_attribute(node, "value"))
        g_hash_table_insert(registry->enumerant_aliases, (char *)read.name, (char *)xml_attribute(node, "alias"));
    if (is_for_other_profile(node) || g_tree_lookup(registry->enumerants, read.name) ||
        !enumerant_value(node, extension, &read.value))
        return NULL;
    Enumerant *enumerant = g_memdup2(&read, sizeof read);
    g_tree_insert(registry->enumerants, (char *)read.name, enumerant);
    for (char **group = g_strsplit(groups ? groups : "", ",", 0); *group && registry_knows(registry, read.name);
         group++)
        g_ptr_array_add(registry_group(registry, *group)->enumerants, enumerant);
    return enumerant;
}

static void read_enums(Registry *registry, const Node *block, bool pseudo)
{
    const char *name = xml_attribute(block, "name"), *group = name ? name : xml_attribute(block, "group");
    bool flags = xml_attribute_is(block, "type", "bitmask");
    if (group && flags)
        registry_group(registry, group)->flags = true;
    EACH_CHILD (node, block, "enum") {
        if (pseudo)
            g_hash_table_add(registry->known, (char *)xml_attribute(node, "name"));
        Enumerant *enumerant = read_enumerant(registry, node, name ? name : xml_attribute(node, "group"), NULL);
        if (enumerant)
            enumerant->pseudo = pseudo;
        /* A block with a name is a type of its own. The others share one space, where large values are distinct. */
        if (enumerant && !name && !flags && enumerant->value >= FIRST_DISTINCT_VALUE && enumerant->value < INT32_MAX &&
            registry_knows(registry, enumerant->name))
            g_ptr_array_add(registry_group(registry, GROUP_ANY)->enumerants, enumerant);
    }
}

static void read_signature(Function *function, const Node *node, const Node *proto)
{
    Member *result = read_member(proto, false);
    function->name = result->name;
    function->members = g_ptr_array_new();
    EACH_CHILD (parameter, node, "param") {
        Member *member = read_member(parameter, true);
        if (g_str_equal(member->name, "result"))
            member->name = "result_";
        if (!is_for_other_profile(parameter))
            g_ptr_array_add(function->members, member);
    }
    result->name = "result";
    result->flags = ROLE_RESULT | ROLE_OUTPUT;
    if (!g_str_equal(result->c_type, "void"))
        g_ptr_array_add(function->members, result);
}

static void read_command(Registry *registry, const Node *node, bool pseudo)
{
    const Node *proto = xml_seek(node->first, "proto"), *alias = xml_seek(node->first, "alias");
    Function *function = g_new0(Function, 1);
    *function = (Function){
        .name = xml_attribute(node, "name"),
        .alias = alias ? xml_attribute(alias, "name") : xml_attribute(node, "alias"),
        .provided_by = g_string_new(NULL),
        .attributes = g_tree_new((GCompareFunc)strcmp),
        .traits = pseudo ? TRAIT_pseudo : 0,
        .renamed = !proto,
    };
    if (proto)
        read_signature(function, node, proto);
    if (pseudo)
        g_hash_table_add(registry->known, (char *)function->name);
    g_tree_insert(registry->functions, (char *)function->name, function);
}

/* Older registries list what must all be there, parted by commas; newer ones have an expression. */
static const char *condition_of(const Node *node)
{
    static const char *const LISTS[] = {"requires", "extension", "feature"};
    const char *condition = xml_attribute(node, "depends");
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        char *list = g_strdup(xml_attribute(node, LISTS[i]));
        if (list && i == 0)
            g_strdelimit(list, ",", '+');
        if (list)
            condition = condition ? g_strdup_printf("(%s)+(%s)", condition, list) : list;
    }
    return condition;
}

/* One that is only reserved, or is another profile's, is left out of the registry's list. */
static Provider *add_provider(Registry *registry, const Node *node, const char *name, bool core)
{
    Provider *provider = g_tree_lookup(registry->providers, name);
    if (provider)
        return provider;
    provider = g_new0(Provider, 1);
    *provider = (Provider){
        .name = name,
        .depends = core ? NULL : condition_of(node),
        .commands = g_array_new(false, false, sizeof(Provided)),
        .of_instance = xml_attribute_is(node, "type", "instance"),
    };
    if (!xml_attribute_is(node, "supported", "disabled") && !xml_attribute_is(node, "supported", "vulkansc"))
        g_tree_insert(registry->providers, (char *)name, provider);
    return provider;
}

static void name_provider(GString *provided_by, const char *name)
{
    if (!g_str_has_suffix(provided_by->str, name))
        g_string_append_printf(provided_by, "%s%s", provided_by->len ? " " : "", name);
}

static void read_requirement(Registry *registry, Provider *provider, const Node *require, bool core)
{
    EACH_CHILD (node, require, "enum") {
        const char *name = xml_attribute(node, "name"), *value = xml_attribute(node, "value");
        if (xml_attribute(node, "extends"))
            read_enumerant(registry, node, xml_attribute(node, "extends"), xml_attribute(require->parent, "number"));
        Enumerant *enumerant = g_tree_lookup(registry->enumerants, name);
        if (enumerant)
            enumerant->core |= core;
        if (value && g_str_has_suffix(name, "_SPEC_VERSION"))
            provider->revision = (unsigned)strtoul(value, NULL, 10);
    }
    EACH_CHILD (node, require, "type")
        if (g_tree_lookup(registry->declared, xml_attribute(node, "name")))
            name_provider(registry_type(registry, xml_attribute(node, "name"))->provided_by, provider->name);
    EACH_CHILD (node, require, "command") {
        Function *function = g_tree_lookup(registry->functions, xml_attribute(node, "name"));
        if (!function)
            continue;
        name_provider(function->provided_by, provider->name);
        Provided provided = {function->name, condition_of(require)};
        g_array_append_val(provider->commands, provided);
    }
}

static void read_provider(Registry *registry, const Node *node, bool core)
{
    const char *name = xml_attribute(node, "name");
    if (is_for_other_profile(node))
        return;
    /* Newer registries cut a version into parts, such as VK_BASE_VERSION_1_0, which no header names. */
    if (xml_attribute_is(node, "apitype", "internal") && strstr(name, "_VERSION_"))
        name = g_strconcat("VK", strstr(name, "_VERSION_"), NULL);
    Provider *provider = add_provider(registry, node, name, core);
    EACH_CHILD (require, node, "require")
        read_requirement(registry, provider, require, core);
}

/* A pseudo-call whose types are newer than some headers names one of them as `needs`. */
static bool has_what_it_needs(const Registry *registry, const Node *command)
{
    const char *type = xml_attribute(command, "needs");
    return !type || registry_knows(registry, type);
}

void read_registry(Registry *registry, const char *xml_path, bool pseudo)
{
    const Node *root = xml_read(xml_path);
    EACH_CHILD (types, root, "types")
        EACH_CHILD (node, types, "type")
            read_type(registry, node, pseudo);
    EACH_CHILD (block, root, "enums")
        read_enums(registry, block, pseudo);
    EACH_CHILD (commands, root, "commands")
        EACH_CHILD (node, commands, "command")
            if (!is_for_other_profile(node) && has_what_it_needs(registry, node))
                read_command(registry, node, pseudo);
    if (xml_seek(root->first, "formats"))
        registry->formats = xml_seek(root->first, "formats");
    EACH_CHILD (feature, root, "feature")
        read_provider(registry, feature, true);
    EACH_CHILD (extensions, root, "extensions")
        EACH_CHILD (extension, extensions, "extension")
            read_provider(registry, extension, false);
}
