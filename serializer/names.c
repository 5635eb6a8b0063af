#include "serializer/names.h"

#include "common/util/text.h"

#include <inttypes.h>

/* A larger name is an address, which would differ between runs. */
enum { LARGEST_SMALL_NAME = 999999, LONGEST_LABEL = 48 };

static const char *const HARNESS_NAMES[] = {"shader_size", "blob_size", "blob_at", "float_bits", "double_bits"};

/* Keywords, the lower-case macros of the compiler and the headers, and a structure's own handle. */
static const char *const NOT_MEMBERS[] = {
    "alignas",
    "alignof",
    "asm",
    "auto",
    "bool",
    "break",
    "case",
    "char",
    "const",
    "constexpr",
    "continue",
    "default",
    "do",
    "double",
    "else",
    "enum",
    "errno",
    "extern",
    "false",
    "float",
    "for",
    "goto",
    "i386",
    "id",
    "if",
    "inline",
    "int",
    "linux",
    "long",
    "math_errhandling",
    "nullptr",
    "register",
    "restrict",
    "return",
    "short",
    "signed",
    "sizeof",
    "static",
    "static_assert",
    "stderr",
    "stdin",
    "stdout",
    "struct",
    "switch",
    "thread_local",
    "true",
    "typedef",
    "typeof",
    "typeof_unqual",
    "union",
    "unix",
    "unsigned",
    "void",
    "volatile",
    "while",
    NULL,
};

void names_init(NameSpace *names, Arena *arena)
{
    *names = (NameSpace){arena, g_hash_table_new(g_str_hash, g_str_equal)};
}

void names_finish(NameSpace *names)
{
    g_clear_pointer(&names->taken, g_hash_table_unref);
}

const char *names_claim(NameSpace *names, const char *stem, const char *separator, const char *ending)
{
    char *first = arena_printf(names->arena, "%s%s", stem, ending), *name = first;
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(names->taken, first));
    while (g_hash_table_contains(names->taken, name))
        name = arena_printf(names->arena, "%s%s%u%s", stem, separator, ++number, ending);
    g_hash_table_insert(names->taken, first, GUINT_TO_POINTER(number));
    g_hash_table_insert(names->taken, name, GUINT_TO_POINTER(1));
    return name;
}

const char *names_claim_identifier(NameSpace *names, const char *prefix, const char *text)
{
    g_autofree char *words = text_identifier(text, LONGEST_LABEL);
    g_autofree char *stem = g_strconcat(prefix, "_", *words ? words : "unnamed", NULL);
    return names_claim(names, stem, "_", "");
}

/* A member has no prefix to keep it apart from macros, which begin with capitals or are the API's commands. */
static const char *member_name(NameSpace *members, const Capture *capture, const Object *member)
{
    g_autofree char *name = text_identifier(member->label ? member->label : "", LONGEST_LABEL);
    if (g_ascii_isupper(name[0]) && !g_ascii_islower(name[1]))
        for (char *at = name; *at; at++)
            *at = g_ascii_tolower(*at);
    if (!g_ascii_isalpha(*name) || g_strv_contains(NOT_MEMBERS, name) || model_command(capture->api, name))
        return names_claim_identifier(members, member->object_class->prefix, name);
    return names_claim(members, name, "_", "");
}

static const char *variable_name(NameSpace *names, Object *object, unsigned ordinal)
{
    const char *prefix = tracked(object)->prefix;
    g_autofree char *label = text_identifier(object->label ? object->label : "", LONGEST_LABEL);
    bool small = object->name && object->name <= LARGEST_SMALL_NAME;
    g_autofree char *number = g_strdup_printf("%" PRIu64, small ? object->name : ordinal);
    return names_claim_identifier(names, prefix ? prefix : object->object_class->prefix, *label ? label : number);
}

void names_assign(NameSpace *names, Capture *capture)
{
    const Api *api = capture->api;
    for (size_t i = 0; i < COUNT_OF(HARNESS_NAMES); i++)
        names_claim(names, HARNESS_NAMES[i], "_", "");
    for (uint32_t i = 0; i < api->command_count; i++)
        if (api->commands[i].traits & TRAIT_pseudo)
            names_claim(names, api->commands[i].name, "_", "");

    g_autofree unsigned *ordinals = g_new0(unsigned, api->class_count);
    g_autofree NameSpace *members = g_new0(NameSpace, capture->objects->len + 1);
    EACH (Object, object, capture->objects) {
        if (!tracked(object)->reached)
            continue;
        NameSpace *siblings = object->parent ? &members[object->parent->index] : NULL;
        if (siblings && !siblings->taken)
            names_init(siblings, names->arena);
        object->c_name = siblings ? member_name(siblings, capture, object)
                                  : variable_name(names, object, ++ordinals[object->object_class - api->classes]);
    }
    EACH (Object, object, capture->objects)
        names_finish(&members[object->index]);
}
