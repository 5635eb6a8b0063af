/* What the generator knows of an API: read from XML, amended by rules, resolved into the model's types, and printed. */
#pragma once

#include "common/model/generator/xml.h"
#include "common/model/model.h"

typedef struct Enumerant {
    const char *name;
    uint64_t value;
    unsigned order; /* in the registry */
    bool core;      /* some version requires it, so it is the better name for its value */
    bool pseudo;
} Enumerant;

typedef struct Group {
    const char *name;
    GPtrArray *enumerants;
    bool flags, used;
    bool special; /* it names a few values of a number that is otherwise plain */
} Group;

typedef struct Class {
    const char *name, *prefix, *c_type;
    const char *null; /* how the null handle is spelled */
    bool local;
    unsigned index;
} Class;

typedef struct Declared Declared;

/* A C type with the group or class that a field gives it: one Type of the model. */
typedef struct Variant {
    const char *id, *name;
    TypeKind kind;
    Group *group;
    Class *object_class;
    const Declared *declared;
    unsigned index;
} Variant;

/* A parameter, a result or a structure's member. */
typedef struct Member {
    const char *name, *c_type, *type;
    const char *former_name; /* before the registry renamed it */
    const char *group, *class_name, *length, *measure;
    const char *fixed; /* the size of an array in place, as a C expression */
    unsigned stars, count, flags, traits;
    bool is_const, string, opaque, bitfield;
    /* Set by resolve_registry(). */
    const Variant *variant;
    Shape shape;
    int length_index;
} Member;

struct Declared {
    const char *name, *alias, *group, *class_name;
    const char *tag;  /* the enumerant that its sType holds */
    const char *text; /* its typedef, where the registry has one */
    TypeKind kind;
    GPtrArray *members;
    GString *provided_by;
    uint32_t traits;
    bool pseudo;
};

typedef struct Function {
    const char *name, *alias, *reason;
    GPtrArray *members; /* the parameters, then the result */
    GString *provided_by;
    GTree *attributes;
    Support support;
    uint64_t traits;
    unsigned index;
    bool renamed; /* an alias with no signature of its own: the name that the command had before a promotion */
} Function;

/* A command that a version or an extension brings. */
typedef struct Provided {
    const char *command;
    const char *condition; /* in the syntax of Provider.depends; may be null */
} Provided;

/* A version or an extension. */
typedef struct Provider {
    const char *name;
    const char *depends; /* names, with + for "and", a comma for "or", and brackets; may be null */
    const char *hidden;  /* the reason */
    const char *needed;  /* the reason why it is offered whatever it brings */
    GArray *commands;    /* Provided */
    unsigned revision, traits;
    bool of_instance;
} Provider;

/* Every tree is keyed by name. */
typedef struct Registry {
    const char *name;
    GHashTable *known; /* the identifiers of the header that projects compile against */
    GTree *enumerants, *groups, *classes, *declared, *functions, *variants, *providers;
    GTree *attribute_values;       /* those that are plain words, by "key_value" */
    GHashTable *enumerant_aliases; /* from a former name to the present one */
    const Node *formats;           /* the registry's element; may be null */
    GPtrArray *declared_in_order, *traits, *structure_traits, *field_traits, *extension_traits, *attribute_keys,
        *measures;
} Registry;

/* The group of every enumerant that is not a flag: names for values that their own group leaves out. */
#define GROUP_ANY "any"

#define GENERATED_NOTICE "/* Generated from the registry and the rules: edit those. */\n"

#define EACH_VALUE(type, item, tree)                                                                                   \
    for (GTreeNode *item##_node = g_tree_node_first(tree); item##_node; item##_node = g_tree_node_next(item##_node))   \
        for (__typeof__(type) *(item) = g_tree_node_value(item##_node); (item); (item) = NULL)

void registry_init(Registry *registry, const char *name, const char *header_path);
/* Copies to each alias what only its canonical command says. Call once all XML is read. */
void registry_link_aliases(Registry *registry);

/* These make what they do not find. */
Group *registry_group(Registry *registry, const char *name);
Class *registry_class(Registry *registry, const char *name);
Declared *registry_declare(Registry *registry, const char *name);

/* These follow aliases. A type that is not there is fatal; an enumerant is null. */
Declared *registry_type(const Registry *registry, const char *name);
Enumerant *registry_enumerant(const Registry *registry, const char *name);
const Function *registry_canonical(const Registry *registry, const Function *function);
bool registry_knows(const Registry *registry, const char *name);
