/* Calls as trees of values: what the serializer decodes a spool into, what the printer prints, and what analysis/ reads
 * back from C. For frame2c's own process, where running out of memory is fatal. Everything lives in an Arena. */
#pragma once

#include "common/model/model.h"
#include "common/util/arena_alloc.h"
#include "common/wire/spool.h"
#include "common/wire/warnings.h"

#include <glib.h>

typedef struct Value Value;
typedef struct Call Call;
typedef struct Object Object;

/* One API object for its whole life, and one variable in C. */
struct Object {
    const ObjectClass *object_class;
    uint64_t name; /* as the program knew it */
    uint32_t scope, generation;
    const char *label;  /* any bytes; may be null */
    const char *c_name; /* the variable, or the member of the parent's */
    Object *parent;     /* set for a member, such as a uniform's location: printed as parent.c_name */
    bool has_members;   /* so its variable is a structure, and its own handle is the member "id" */
    uint32_t index;     /* its place in the list of its capture or project, for side tables */
};

typedef enum AssetKind { ASSET_BLOB, ASSET_SHADER } AssetKind;

/* Bytes that live in a file of the project. */
typedef struct Asset {
    AssetKind kind;
    const char *name;     /* as blob() or shader() is given it */
    const uint8_t *bytes; /* null in a project that was read back */
    size_t size;
    Object *subject;    /* whom to name it after; else the call's owner, else its field */
    const char *suffix; /* ends the name: "vert", "frag.spv"; may be null */
    bool retained;      /* the driver keeps the pointer, so however small it is, it cannot be a literal in the call */
} Asset;

/* "blobs/NAME.zst" or "shaders/NAME". The caller frees it. */
char *asset_file(const Asset *asset);

typedef enum ValueKind {
    VALUE_NULL,    /* a null pointer */
    VALUE_NUMBER,  /* any scalar, a handle that names no object included */
    VALUE_OBJECT,  /* a variable */
    VALUE_STRING,  /* may hold NUL and invalid UTF-8; a NUL follows it */
    VALUE_LIST,    /* an array, in place or behind a pointer; a pointer to one thing is a list of one */
    VALUE_STRUCT,  /* an item for each field of the type */
    VALUE_UNION,   /* one item, for the field `member` */
    VALUE_DATA,    /* blob("name"), blob_at("name", offset) or shader("name") */
    VALUE_SIZE,    /* blob_size("name") or shader_size("name") */
    VALUE_OFFSET,  /* OFFSET(bits) */
    VALUE_SCRATCH, /* scratch(bits): room for an output that nothing reads */
    VALUE_CALL,    /* the result of a pseudo-call: a value that is known only at replay */
} ValueKind;

struct Value {
    ValueKind kind;
    const Type *type; /* of the scalar or structure; of the elements for a list, data or scratch */
    union {
        uint64_t bits; /* as model_load() gives them */
        Object *object;
        Call *call;
        struct {
            const char *text;
            size_t length;
        };
        struct {
            Value *items;
            uint32_t count, member;
        };
        struct {
            Asset *asset;
            int64_t offset;
        };
    };
};

/* Where a call stands in a project that was read back. */
typedef struct Place {
    const char *file;    /* relative to the project */
    uint32_t line;       /* where the statement begins */
    uint32_t begin, end; /* its bytes in the file, the semicolon included */
} Place;

struct Call {
    const Command *command;
    Value *args; /* one for each field of command->arguments; a VALUE_OBJECT as the result is assigned to */
    CallTag tag;
    Object *owner;
    const char *section; /* a pass begins here, and takes this name (any text) */
    const char *comment; /* printed above the call (any text) */
    const char *problem; /* why it cannot be replayed as recorded: printed, and warned of, unless it is pruned */
    WarningCode code;    /* of that warning */
    bool disabled;       /* printed as a comment */
    Place place;
};

/* The value that C gives a field which an initializer leaves out; a tagged structure is given its tag. */
Value value_zero(Arena *arena, const Field *field);
Value value_new_struct(Arena *arena, const Type *type);
Value value_new_list(Arena *arena, const Type *element, uint32_t count);
Value value_new_string(Arena *arena, const char *text);
/* Refers to the bytes, and does not copy them. */
Value value_new_data(Arena *arena, AssetKind kind, const void *bytes, size_t size);
Value value_copy(Arena *arena, const Value *value);

/* Between a flat type's bytes and its value. A union is read as the first of its largest members. */
Value value_from_native(Arena *arena, const Type *type, const void *memory);
Value value_list_from_native(Arena *arena, const Type *type, const void *memory, uint32_t count);
/* A pointer is read as null. */
Value value_field_from_native(Arena *arena, const Field *field, const void *holder);
void value_to_native(const Value *value, void *memory);
/* Reads a flat union's bytes as another member. */
void value_select(Arena *arena, Value *value, uint32_t member);

/* A member of a structure or union, through a list of one too. Null if `value` is null or has no such member. */
Value *value_member(const Value *value, FieldId name);
/* The structure of this type in the chain of `holder`, which is as for value_member(); or null. */
Value *value_chained(const Value *holder, const Type *type);
/* The items of a list; 0 for a null pointer and any other kind. */
uint32_t value_length(const Value *list);
/* The bits of a number or offset; 0 for a null pointer and any other kind. */
uint64_t value_bits(const Value *value);
double value_real(const Value *value);
/* The object, or null for a null pointer and any other kind. */
Object *value_object(const Value *value);
/* These keep the type. A null object gives the null handle. */
void value_set_bits(Value *value, uint64_t bits);
void value_set_object(Value *value, Object *object);
bool value_is_zero(const Value *value);
/* Whether an initializer may leave the field out: a pointer to zeros is not zero, though a pointer to nothing is. */
bool value_is_default(const Value *value, const Field *field);
/* Objects and assets are equal only to themselves; floats are compared by their bits. */
bool value_equal(const Value *a, const Value *b);

/* A call with every argument zero. */
Call *call_new(Arena *arena, const Command *command);
Call *call_copy(Arena *arena, const Call *call);
bool call_equal(const Call *a, const Call *b);
/* Null if the command has no such parameter. The return value is "result". */
Value *call_arg(const Call *call, FieldId name);

/* Visits every value, parents first. `field` is the nearest field above the value; `flags` joins the FieldRole of all
 * fields above it. The visitor may replace the value, whose new children are then visited. */
typedef void ValueVisitor(Value *value, const Field *field, unsigned flags, void *user);
void call_visit(Call *call, ValueVisitor *visitor, void *user);
