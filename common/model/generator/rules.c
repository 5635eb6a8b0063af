/* Applies a rules file; docs/architecture.md has the syntax. A pattern that matches nothing is no error, since
 * registries differ between distributions. */
#include "common/model/generator/registry.h"

#include <fnmatch.h>
#include <stdlib.h>

enum { MOST_TRAITS = 64 };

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
    [KIND_VOID] = "void", [KIND_CHAR] = "char",   [KIND_INT] = "int",
    [KIND_UINT] = "uint", [KIND_FLOAT] = "float", [KIND_BOOL] = "bool",
    [KIND_ENUM] = "enum", [KIND_FLAGS] = "flags", [KIND_OPAQUE] = "opaque",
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

static uint64_t trait_bit(const Rule *rule, const char *name)
{
    GPtrArray *traits = rule->registry->traits;
    unsigned index = traits->len;
    if (!g_ptr_array_find_with_equal_func(traits, name, g_str_equal, &index))
        g_ptr_array_add(traits, (char *)name);
    if (index >= MOST_TRAITS)
        die("%s: more than %d traits; make some of them key=value attributes", rule->where, MOST_TRAITS);
    return UINT64_C(1) << index;
}

/* A group of the names in "A,B". */
static const char *group_of_constants(const Rule *rule, const char *names)
{
    Group *group = registry_group(rule->registry, g_strdelimit(g_strdup(names), ",", '_'));
    group->special = true;
    g_ptr_array_set_size(group->enumerants, 0);
    for (char **name = g_strsplit(names, ",", 0); *name; name++) {
        Enumerant *enumerant = g_tree_lookup(rule->registry->enumerants, *name);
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
        } else if (*word->key == '-')
            function->traits &= ~trait_bit(rule, word->key + 1);
        else
            function->traits |= trait_bit(rule, word->key);
    }
}

static void apply_command(const Rule *rule)
{
    /* A trait exists even where this registry has none of its commands, so that code which names it builds. */
    amend_function(rule, &(Function){.attributes = g_tree_new((GCompareFunc)strcmp)});
    EACH_VALUE (Function, function, rule->registry->functions)
        if (matches(rule->pattern, function->name) || (function->alias && matches(rule->pattern, function->alias)))
            amend_function(rule, function);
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
        else if (!read_typing(rule, word, &member->group, &member->class_name))
            die("%s: a field has no word \"%s\"", rule->where, word->key);
    }
}

/* `names` holds the members by whose names the pattern is matched: an alias may spell them differently. */
static void amend_members(const Rule *rule, const char *pattern, GPtrArray *members, const GPtrArray *names)
{
    for (unsigned i = 0; i < MIN(members->len, names->len); i++)
        if (matches(pattern, ((const Member *)names->pdata[i])->name))
            amend_member(rule, members->pdata[i]);
}

static void apply_field(const Rule *rule)
{
    char **parts = g_strsplit(rule->pattern, ".", 2);
    if (!parts[0] || !parts[1])
        die("%s: a field's pattern is HOLDER.FIELD", rule->where);
    amend_member(rule, &(Member){0}); /* checks the words, and declares the measure, even if nothing matches */
    EACH_VALUE (Function, function, rule->registry->functions) {
        const Function *canonical = function->alias ? registry_canonical(rule->registry, function) : function;
        if (canonical != function && matches(parts[0], canonical->name))
            amend_members(rule, parts[1], function->members, canonical->members);
        if (matches(parts[0], function->name))
            amend_members(rule, parts[1], function->members, function->members);
    }
    EACH_VALUE (Declared, declared, rule->registry->declared)
        if (declared->members && matches(parts[0], declared->name))
            amend_members(rule, parts[1], declared->members, declared->members);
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

static void apply_class(const Rule *rule)
{
    if (!strpbrk(rule->pattern, "*?[("))
        registry_class(rule->registry, rule->pattern);
    EACH_VALUE (Declared, declared, rule->registry->declared)
        if (declared->class_name && registry_knows(rule->registry, declared->name))
            registry_class(rule->registry, declared->class_name);
    EACH_VALUE (Class, object_class, rule->registry->classes)
        if (matches(rule->pattern, object_class->name))
            amend_class(rule, object_class);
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

static void apply_type(const Rule *rule)
{
    EACH_VALUE (Declared, declared, rule->registry->declared)
        if (matches(rule->pattern, declared->name))
            amend_type(rule, declared);
}

static void apply_variant(const Rule *rule)
{
    const char *group = NULL, *class_name = NULL;
    EACH_WORD (word, rule)
        if (!read_typing(rule, word, &group, &class_name))
            die("%s: a variant has no word \"%s\"", rule->where, word->key);
    registry_variant(rule->registry, rule->pattern, group, class_name);
}

static const struct {
    const char *subject;
    void (*apply)(const Rule *rule);
} SUBJECTS[] = {
    {"command", apply_command}, {"field", apply_field},     {"class", apply_class},
    {"type", apply_type},       {"variant", apply_variant},
};

static void apply_line(Rule *rule, const char *line)
{
    char **words = NULL;
    GError *error = NULL;
    if (!g_shell_parse_argv(line, NULL, &words, &error) || !words[1])
        die("%s: %s", rule->where, error ? error->message : "a rule is a subject, a pattern and words");
    rule->pattern = words[1];
    rule->words = g_array_new(false, false, sizeof(Word));
    for (char **text = words + 2; *text; text++) {
        char **halves = g_strsplit(*text, "=", 2);
        Word word = {halves[0], halves[1]};
        g_array_append_val(rule->words, word);
    }
    for (size_t i = 0; i < COUNT_OF(SUBJECTS); i++)
        if (g_str_equal(words[0], SUBJECTS[i].subject)) {
            SUBJECTS[i].apply(rule);
            return;
        }
    die("%s: a rule cannot begin with \"%s\"", rule->where, words[0]);
}

void registry_apply_rules(Registry *registry, const char *rules_path)
{
    char **lines = g_strsplit(read_file(rules_path), "\n", 0);
    for (unsigned i = 0; lines[i]; i++) {
        Rule rule = {.registry = registry, .where = g_strdup_printf("%s:%u", rules_path, i + 1)};
        if (*g_strstrip(lines[i]) && *lines[i] != '#')
            apply_line(&rule, lines[i]);
    }
}
