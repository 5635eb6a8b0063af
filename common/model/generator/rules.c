#include "common/model/generator/rules.h"

#include "common/model/generator/resolve.h"

#include <fnmatch.h>
#include <stdlib.h>

/* The widths of the `traits` of Command, Type, Field and Extension. */
enum { MOST_COMMAND_TRAITS = 64, MOST_STRUCTURE_TRAITS = 32, MOST_FIELD_TRAITS = 16, MOST_EXTENSION_TRAITS = 32 };

typedef struct Word {
    const char *key, *value; /* a bare word has no value */
} Word;

typedef struct Rule {
    Registry *registry;
    const char *where;
    char *pattern;
    GArray *words;
} Rule;

#define EACH_WORD(word, rule)                                                                                          \
    for (const Word *(word) = (Word *)(rule)->words->data; (word) < (Word *)(rule)->words->data + (rule)->words->len;  \
         (word)++)

static const char *const KIND_WORDS[] = {
    [KIND_VOID] = "void",     [KIND_CHAR] = "char",       [KIND_INT] = "int",   [KIND_UINT] = "uint",
    [KIND_FLOAT] = "float",   [KIND_BOOL] = "bool",       [KIND_ENUM] = "enum", [KIND_FLAGS] = "flags",
    [KIND_OPAQUE] = "opaque", [KIND_ADDRESS] = "address",
};
static const char *const SUPPORT_WORDS[] = {"generic", "custom", "ignorable", "unsupported"};

static bool matches(const char *pattern, const char *name)
{
    size_t literal = strcspn(pattern, "*?[@+!");
    return strncmp(pattern, name, literal) == 0 && fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

static int position_in(const char *const *words, size_t count, const char *word)
{
    for (size_t i = 0; i < count; i++)
        if (g_strcmp0(words[i], word) == 0)
            return (int)i;
    return -1;
}

static bool is_bare(const Word *word, const char *key)
{
    return !word->value && g_str_equal(word->key, key);
}

static bool is_pair(const Word *word, const char *key)
{
    return word->value && g_str_equal(word->key, key);
}

static const char *value_or_null(const Word *word)
{
    return *word->value ? word->value : NULL;
}

static uint64_t trait_bit(const Rule *rule, GPtrArray *traits, unsigned most, const char *name)
{
    unsigned index = traits->len;
    if (!g_ptr_array_find_with_equal_func(traits, name, g_str_equal, &index))
        g_ptr_array_add(traits, (char *)name);
    if (index >= most)
        die("%s: more than %u traits; make some of them key=value attributes", rule->where, most);
    return UINT64_C(1) << index;
}

/* "word" sets that trait, and "-word" clears it. */
static uint64_t with_trait(const Rule *rule, GPtrArray *traits, unsigned most, uint64_t bits, const char *word)
{
    return *word == '-' ? bits & ~trait_bit(rule, traits, most, word + 1) : bits | trait_bit(rule, traits, most, word);
}

/* A group of the names in "A,B". */
static const char *group_of_constants(const Rule *rule, const char *names)
{
    Group *group = registry_group(rule->registry, g_strdelimit(g_strdup(names), ",", '_'));
    group->special = true;
    g_ptr_array_set_size(group->enumerants, 0);
    for (char **name = g_strsplit(names, ",", 0); *name; name++) {
        Enumerant *enumerant = registry_enumerant(rule->registry, *name);
        if (!enumerant)
            die("%s: the registry has no constant %s", rule->where, *name);
        g_ptr_array_add(group->enumerants, enumerant);
    }
    return group->name;
}

/* Reads group=, constants= and class=, which fields, types and variants share. */
static bool read_typing(const Rule *rule, const Word *word, const char **group, const char **class_name)
{
    if (is_pair(word, "group"))
        *group = value_or_null(word);
    else if (is_pair(word, "constants"))
        *group = group_of_constants(rule, word->value);
    else if (is_pair(word, "class"))
        *class_name = value_or_null(word);
    else
        return false;
    return true;
}

static void amend_function(const Rule *rule, Function *function)
{
    EACH_WORD (word, rule) {
        int support = position_in(SUPPORT_WORDS, COUNT_OF(SUPPORT_WORDS), word->key);
        if (support >= 0) {
            function->support = (Support)support;
            function->reason = word->value;
        } else if (word->value) {
            g_tree_insert(function->attributes, (char *)word->key, (char *)word->value);
            if (!g_ptr_array_find_with_equal_func(rule->registry->attribute_keys, word->key, g_str_equal, NULL))
                g_ptr_array_add(rule->registry->attribute_keys, (char *)word->key);
            if (!word->value[strspn(word->value, G_CSET_a_2_z G_CSET_DIGITS "_")])
                g_tree_insert(rule->registry->attribute_values, g_strconcat(word->key, "_", word->value, NULL),
                              (char *)word->value);
        } else
            function->traits =
                with_trait(rule, rule->registry->traits, MOST_COMMAND_TRAITS, function->traits, word->key);
    }
}

/* The commands whose name matches, and those that a command of a matching name has been promoted to. */
static GHashTable *matching_commands(const Registry *registry, const char *pattern)
{
    GHashTable *found = g_hash_table_new(NULL, NULL);
    EACH_VALUE (Function, function, registry->functions)
        if (matches(pattern, function->name))
            g_hash_table_add(found, function->renamed ? (void *)registry_canonical(registry, function) : function);
    return found;
}

/* The same for types. */
static GHashTable *matching_types(const Registry *registry, const char *pattern)
{
    GHashTable *found = g_hash_table_new(NULL, NULL);
    EACH_VALUE (Declared, declared, registry->declared)
        if (matches(pattern, declared->name))
            g_hash_table_add(found, registry_type(registry, declared->name));
    return found;
}

/* Each apply_ function returns whether its pattern matched. */
static bool apply_command(const Rule *rule)
{
    /* A trait exists even where this registry has none of its commands, so that code which names it builds. */
    amend_function(rule, &(Function){.attributes = g_tree_new((GCompareFunc)strcmp)});
    GHashTable *found = matching_commands(rule->registry, rule->pattern);
    EACH_VALUE (Function, function, rule->registry->functions)
        if (g_hash_table_contains(found, function) ||
            g_hash_table_contains(found, registry_canonical(rule->registry, function)) ||
            (function->alias && matches(rule->pattern, function->alias)))
            amend_function(rule, function);
    return g_hash_table_size(found);
}

static void amend_member(const Rule *rule, Member *member)
{
    bool counted = false;
    EACH_WORD (word, rule) {
        if (is_pair(word, "measure")) {
            member->measure = value_or_null(word);
            if (member->measure &&
                !g_ptr_array_find_with_equal_func(rule->registry->measures, word->value, g_str_equal, NULL))
                g_ptr_array_add(rule->registry->measures, (char *)word->value);
        } else if (is_pair(word, "length")) {
            member->length = value_or_null(word);
            member->count = counted ? member->count : member->length != NULL;
        } else if (is_pair(word, "count")) {
            member->count = (unsigned)strtoul(word->value, NULL, 10);
            counted = true;
        } else if (is_pair(word, "type"))
            member->type = word->value;
        else if (is_pair(word, "trait"))
            member->traits = (unsigned)with_trait(rule, rule->registry->field_traits, MOST_FIELD_TRAITS, member->traits,
                                                  word->value);
        else if (is_bare(word, "string"))
            member->string = true;
        else if (is_bare(word, "opaque"))
            member->opaque = true;
        else if (is_bare(word, "input"))
            member->flags &= ~(unsigned)ROLE_OUTPUT;
        else if (is_bare(word, "output"))
            member->flags |= ROLE_OUTPUT;
        else if (is_bare(word, "destroys"))
            member->flags |= ROLE_DESTROYS;
        else if (is_bare(word, "fetches"))
            member->flags |= ROLE_FETCHES;
        else if (is_bare(word, "shown"))
            member->flags |= ROLE_SHOWN;
        else if (!read_typing(rule, word, &member->group, &member->class_name))
            die("%s: a field has no word \"%s\"", rule->where, word->key);
    }
}

/* `names` holds the members by whose names the pattern is matched: an alias may spell them differently. */
static bool amend_members(const Rule *rule, const char *pattern, GPtrArray *members, const GPtrArray *names)
{
    bool matched = false;
    for (unsigned i = 0; i < MIN(members->len, names->len); i++) {
        const Member *named = names->pdata[i];
        if (matches(pattern, named->name) || (named->former_name && matches(pattern, named->former_name))) {
            amend_member(rule, members->pdata[i]);
            matched = true;
        }
    }
    return matched;
}

static bool apply_field(const Rule *rule)
{
    char **parts = g_strsplit(rule->pattern, ".", 2);
    if (!parts[0] || !parts[1])
        die("%s: a field's pattern is HOLDER.FIELD", rule->where);
    amend_member(rule, &(Member){0}); /* checks the words, and declares the measure, even if nothing matches */
    GHashTable *commands = matching_commands(rule->registry, parts[0]),
               *types = matching_types(rule->registry, parts[0]);
    bool matched = false;
    EACH_VALUE (Function, function, rule->registry->functions) {
        const Function *canonical = registry_canonical(rule->registry, function);
        if (canonical != function && g_hash_table_contains(commands, canonical))
            matched |= amend_members(rule, parts[1], function->members, canonical->members);
        if (g_hash_table_contains(commands, function))
            matched |= amend_members(rule, parts[1], function->members, function->members);
    }
    EACH_VALUE (Declared, declared, rule->registry->declared)
        if (declared->members && g_hash_table_contains(types, declared))
            matched |= amend_members(rule, parts[1], declared->members, declared->members);
    return matched;
}

static void amend_structure(const Rule *rule, Declared *declared)
{
    EACH_WORD (word, rule) {
        if (word->value)
            die("%s: a structure has only traits, and no \"%s=\"", rule->where, word->key);
        declared->traits = (uint32_t)with_trait(rule, rule->registry->structure_traits, MOST_STRUCTURE_TRAITS,
                                                declared->traits, word->key);
    }
}

static bool apply_structure(const Rule *rule)
{
    amend_structure(rule, &(Declared){0}); /* declares the traits */
    GHashTable *types = matching_types(rule->registry, rule->pattern);
    bool matched = false;
    EACH_VALUE (Declared, declared, rule->registry->declared)
        if (declared->members && g_hash_table_contains(types, declared)) {
            amend_structure(rule, declared);
            matched = true;
        }
    return matched;
}

static void give_trait_to_commands(const Rule *rule, const Provider *provider, const char *word)
{
    GPtrArray *traits = rule->registry->traits;
    with_trait(rule, traits, MOST_COMMAND_TRAITS, 0, word); /* declares it */
    for (unsigned i = 0; provider->commands && i < provider->commands->len; i++) {
        Function *function =
            g_tree_lookup(rule->registry->functions, g_array_index(provider->commands, Provided, i).command);
        if (function)
            function->traits = with_trait(rule, traits, MOST_COMMAND_TRAITS, function->traits, word);
    }
}

static void amend_provider(const Rule *rule, Provider *provider)
{
    EACH_WORD (word, rule) {
        if (!word->value) {
            give_trait_to_commands(rule, provider, word->key);
            continue;
        }
        if (is_pair(word, "trait")) {
            provider->traits = (unsigned)with_trait(rule, rule->registry->extension_traits, MOST_EXTENSION_TRAITS,
                                                    provider->traits, word->value);
            continue;
        }
        bool keeps = is_pair(word, "needed") || is_pair(word, "offered");
        if ((!keeps && !is_pair(word, "hidden")) || !*word->value)
            die("%s: an extension is hidden=\"reason\", needed=\"reason\" or offered=\"reason\"", rule->where);
        provider->hidden = keeps ? NULL : word->value;
        provider->needed = keeps ? word->value : NULL;
    }
}

/* Drivers have extensions that the registry lacks. offered= on a plain name adds one, with no commands. */
static void declare_provider(const Rule *rule)
{
    Registry *registry = rule->registry;
    EACH_WORD (word, rule) {
        if (!is_pair(word, "offered") || strpbrk(rule->pattern, "*?[(") ||
            g_tree_lookup(registry->providers, rule->pattern))
            continue;
        Provider *provider = g_new(Provider, 1);
        *provider = (Provider){.name = rule->pattern, .commands = g_array_new(false, false, sizeof(Provided))};
        g_tree_insert(registry->providers, rule->pattern, provider);
    }
}

static bool apply_extension(const Rule *rule)
{
    amend_provider(rule, &(Provider){0}); /* checks the words */
    declare_provider(rule);
    bool matched = false;
    EACH_VALUE (Provider, provider, rule->registry->providers)
        if (matches(rule->pattern, provider->name)) {
            amend_provider(rule, provider);
            matched = true;
        }
    return matched;
}

static void amend_class(const Rule *rule, Class *object_class)
{
    EACH_WORD (word, rule) {
        if (is_pair(word, "prefix"))
            object_class->prefix = word->value;
        else if (is_pair(word, "c_type"))
            object_class->c_type = word->value;
        else if (is_pair(word, "null"))
            object_class->null = word->value;
        else if (is_bare(word, "local"))
            object_class->local = true;
        else
            die("%s: a class has no word \"%s\"", rule->where, word->key);
    }
}

static bool apply_class(const Rule *rule)
{
    if (!strpbrk(rule->pattern, "*?[("))
        registry_class(rule->registry, rule->pattern);
    EACH_VALUE (Declared, declared, rule->registry->declared)
        if (declared->class_name && registry_knows(rule->registry, declared->name))
            registry_class(rule->registry, declared->class_name);
    bool matched = false;
    EACH_VALUE (Class, object_class, rule->registry->classes)
        if (matches(rule->pattern, object_class->name)) {
            amend_class(rule, object_class);
            matched = true;
        }
    return matched;
}

static void amend_type(const Rule *rule, Declared *declared)
{
    EACH_WORD (word, rule) {
        int kind = is_pair(word, "kind") ? position_in(KIND_WORDS, COUNT_OF(KIND_WORDS), word->value) : -1;
        if (kind >= 0)
            declared->kind = (TypeKind)kind;
        else if (!read_typing(rule, word, &declared->group, &declared->class_name))
            die("%s: a type has no word \"%s\"", rule->where, word->key);
    }
}

static bool apply_type(const Rule *rule)
{
    GHashTable *types = matching_types(rule->registry, rule->pattern);
    EACH_VALUE (Declared, declared, rule->registry->declared)
        if (g_hash_table_contains(types, declared))
            amend_type(rule, declared);
    return g_hash_table_size(types);
}

static bool apply_variant(const Rule *rule)
{
    const char *group = NULL, *class_name = NULL;
    EACH_WORD (word, rule)
        if (!read_typing(rule, word, &group, &class_name))
            die("%s: a variant has no word \"%s\"", rule->where, word->key);
    resolve_variant(rule->registry, rule->pattern, group, class_name);
    return true;
}

static const struct {
    const char *subject;
    bool (*apply)(const Rule *rule);
} SUBJECTS[] = {
    {"command", apply_command}, {"field", apply_field},         {"class", apply_class},         {"type", apply_type},
    {"variant", apply_variant}, {"structure", apply_structure}, {"extension", apply_extension},
};

static void apply_line(Rule *rule, const char *line)
{
    char **words = NULL;
    GError *error = NULL;
    if (!g_shell_parse_argv(line, NULL, &words, &error) || !words[1])
        die("%s: %s", rule->where, error ? error->message : "a rule is a subject, a pattern and words");
    rule->pattern = words[1];
    rule->words = g_array_new(false, false, sizeof(Word));
    bool optional = false;
    for (char **text = words + 2; *text; text++) {
        char **halves = g_strsplit(*text, "=", 2);
        Word word = {halves[0], halves[1]};
        if (is_bare(&word, "optional"))
            optional = true;
        else
            g_array_append_val(rule->words, word);
    }
    for (size_t i = 0; i < COUNT_OF(SUBJECTS); i++)
        if (g_str_equal(words[0], SUBJECTS[i].subject)) {
            if (!SUBJECTS[i].apply(rule) && !optional)
                die("%s: no %s matches %s; correct the rule, or mark it optional if only some registries have that",
                    rule->where, words[0], rule->pattern);
            return;
        }
    die("%s: a rule cannot begin with \"%s\"", rule->where, words[0]);
}

void rules_apply(Registry *registry, const char *rules_path)
{
    char **lines = g_strsplit(read_file(rules_path), "\n", 0);
    for (unsigned i = 0; lines[i]; i++) {
        Rule rule = {.registry = registry, .where = g_strdup_printf("%s:%u", rules_path, i + 1)};
        if (*g_strstrip(lines[i]) && *lines[i] != '#')
            apply_line(&rule, lines[i]);
    }
}
