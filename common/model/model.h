/* The API model: tables that describe every command and type of a graphics API.
 *
 * The generator makes them from the Khronos registry, our own pseudo.xml and the *.rules files
 * (docs/architecture.md). Recording, printing and diffing all walk these tables. They are constant, so any thread may
 * read them, and they need libc alone. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef enum ApiId { API_GL, API_VULKAN, API_COUNT } ApiId;

typedef enum TypeKind {
    KIND_VOID, /* untyped bytes behind a pointer */
    KIND_CHAR,
    KIND_INT,
    KIND_UINT,
    KIND_FLOAT,
    KIND_BOOL,
    KIND_ENUM,
    KIND_FLAGS,
    KIND_HANDLE,
    KIND_STRUCT,
    KIND_UNION,
    KIND_OFFSET,  /* a pointer, in an array of them, that is an offset into a bound buffer */
    KIND_ADDRESS, /* of a device's memory: a project spells it as a buffer and an offset */
    KIND_OPAQUE,  /* means something in the program's process only: a callback, a display, a user pointer */
} TypeKind;

/* How a field holds values of its type. */
typedef enum Shape {
    SHAPE_VALUE,    /* T */
    SHAPE_FIXED,    /* T[count], in place */
    SHAPE_POINTER,  /* T *, to `count` times the value of field `length` elements */
    SHAPE_STRING,   /* char *, ending in NUL */
    SHAPE_POINTERS, /* T **: as many as for SHAPE_POINTER, each a string if T is a character, else one T */
    SHAPE_CHAIN,    /* void *, to a structure that begins with its tag and its own chain pointer */
} Shape;

enum FieldRole {
    ROLE_OUTPUT = 1 << 0,   /* the call writes it; a handle written here is a new object */
    ROLE_DESTROYS = 1 << 1, /* the call ends the object that it names */
    ROLE_FETCHES = 1 << 2,  /* an output that names an object which may exist already */
    ROLE_RESULT = 1 << 3,   /* the return value */
    ROLE_SHOWN = 1 << 4,    /* its zero is a choice like any other, so an initializer spells it */
};

typedef enum Support {
    SUPPORT_GENERIC,     /* the tables say all there is to say */
    SUPPORT_CUSTOM,      /* a hand-written hook takes part */
    SUPPORT_IGNORABLE,   /* no effect on any picture: passed on and not recorded */
    SUPPORT_UNSUPPORTED, /* passed on, and reported with Command.reason */
} Support;

/* Bits of Command.traits that every API has. Each API's generated header goes on from here with a TRAIT_name for each
 * bare word in its rules. */
#define TRAIT_action (UINT64_C(1) << 0)  /* a draw, dispatch, clear or copy: one event */
#define TRAIT_pseudo (UINT64_C(1) << 1)  /* from pseudo.xml: ours, not the driver's */
#define TRAIT_outputs (UINT64_C(1) << 2) /* has a result or an output field */

typedef struct Constant {
    const char *name;
    uint64_t value;
} Constant;

/* A field's name or an attribute's key, as model_name_id() gives it. Code spells these FIELD_name and ATTRIBUTE_key,
 * from the API's generated header, so that a name which the API does not have fails to compile. */
typedef uint32_t FieldId, AttributeId;

/* Names that shared code asks of every API. */
#define FIELD_result 0x0a377624U
#define ATTRIBUTE_target 0x32608848U
#define ATTRIBUTE_layout 0xcac17cffU

/* 32-bit FNV-1a. The generator sees to it that no two names of an API have one number. */
static inline uint32_t model_name_id(const char *name)
{
    uint32_t hash = 0x811c9dc5U;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 0x01000193U;
    return hash;
}

typedef struct Attribute {
    AttributeId key;
    const char *value;
} Attribute;

typedef struct ObjectClass {
    const char *name;   /* "texture", "VkImage" */
    const char *prefix; /* begins its variables in generated C: "tex" */
    const char *c_type; /* of those variables */
    bool local;         /* its names belong to one context, not to a share group */
} ObjectClass;

typedef struct Type Type;

typedef struct Field {
    const char *name;
    const char *c_type; /* as a parameter or result is declared: "const GLfloat *" */
    const Type *type;
    FieldId id;
    uint32_t offset;
    uint32_t count;   /* see Shape; 0 on a pointer means that only `measure` knows */
    int16_t length;   /* index of the sibling that holds (or points to) the length, or -1 */
    uint16_t measure; /* index into the API's measure functions (record.h), or 0 */
    uint8_t shape;    /* Shape */
    uint8_t flags;    /* FieldRole */
    uint16_t traits;  /* FIELD_TRAIT_word, from the rules */
} Field;

struct Type {
    const char *name; /* as C spells it */
    const char *id;   /* unique in the API: "GLenum_TextureTarget", "GLuint_texture", "VkImageCreateInfo" */
    TypeKind kind;
    uint32_t size;
    bool flat;               /* its own bytes are all of it: no pointer or measured field, however deep */
    bool tagged;             /* a structure that can stand in a chain */
    uint32_t tag;            /* its sType */
    bool hidden;             /* a structure that only hidden extensions and versions provide */
    uint32_t traits;         /* STRUCTURE_TRAIT_word, from the rules */
    const char *provided_by; /* for a tagged structure: its versions and extensions, parted by spaces */
    uint32_t field_count, constant_count;
    const Field *fields;
    const Constant *constants; /* by value, the best name of each value first */
    const ObjectClass *object_class;
};

typedef struct Command Command;
struct Command {
    const char *name;
    Type arguments; /* the generated NAME_args structure: the parameters, then "result" if there is one */
    uint32_t parameter_count;
    Support support;
    uint64_t traits;
    const Command *canonical;    /* the command that this is another name of, else itself */
    const char *provided_by;     /* its versions and extensions, parted by spaces */
    const char *reason;          /* why it is unsupported */
    const Attribute *attributes; /* the key=value words of its rules; ends with a null value; may be null */
    bool hidden;                 /* only hidden extensions and versions provide it */
};

/* An extension, or a version by the registry's name for it, such as VK_VERSION_1_3. */
typedef struct Extension {
    const char *name;
    const char *hidden; /* why a program is not offered it by default; null if it is */
    uint32_t revision;  /* the newest that the registry knows; 0 where the API has none */
    bool of_instance;   /* Vulkan: not a device's */
    uint32_t traits;    /* EXTENSION_TRAIT_word, from the rules */
} Extension;

typedef struct Api {
    ApiId id;
    const char *name; /* "gl", "vulkan": in folders, flags and the manifest */
    uint64_t stamp;   /* changes with the tables, so that a spool is never read with another build's */
    uint32_t command_count, type_count, class_count, constant_count, tagged_count, extension_count;
    const Command *commands;     /* by name; CMD_name is the index */
    const Type *types;           /* by id; TYPE_id is the index */
    const ObjectClass *classes;  /* by name; CLASS_name is the index */
    const Constant *constants;   /* names for enumerants that their own type does not list; ordered as in a Type */
    const Type *const *tagged;   /* by tag */
    const Extension *extensions; /* by name */
} Api;

extern const Api gl_api, vulkan_api;
extern const Api *const model_apis[API_COUNT];

/* Each look-up returns null, or -1 for an index, when there is no such thing. */
const Api *model_api(const char *name);
const Command *model_command(const Api *api, const char *name);
const Type *model_type(const Api *api, const char *id);
const Type *model_tagged(const Api *api, uint32_t tag);
const Extension *model_extension(const Api *api, const char *name);
int model_field(const Type *type, FieldId name);
/* For a name that is only known as text: from a rule, or from a project's source. */
int model_field_named(const Type *type, const char *name);
const char *model_attribute(const Command *command, AttributeId key);
const char *model_constant_name(const Constant *constants, size_t count, uint64_t value);

/* The allowlist: whether the model knows this extension or version, and does not hide it. */
bool model_offers(const Api *api, const char *name);

/* Why a hidden extension is so, without the name of the command that it is hidden for. */
const char *model_hidden_reason(const Extension *extension);

/* Reads a scalar from memory: sign-extended if it is a signed integer, the bit pattern if it is a float. */
uint64_t model_load(const Type *type, const void *memory);

static inline uint32_t model_index(const Api *api, const Command *command)
{
    return (uint32_t)(command - api->commands);
}
