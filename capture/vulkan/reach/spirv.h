/* What a shader's code does with buffers and device addresses. Where the code leaves doubt, the answer is the one that
 * reaches more. Any words are safe to give it. It needs no lock. */
#pragma once

#include "common/util/arena.h"

#include <stdbool.h>
#include <stdint.h>

#define SPIRV_UNBOUNDED (UINT64_C(1) << 60)

typedef enum DataKind {
    DATA_OTHER = 1 << 0, /* floats, and narrow integers */
    DATA_INT32 = 1 << 1,
    DATA_INT64 = 1 << 2,
    DATA_POINTER = 1 << 3,
    DATA_ARRAY = 1 << 4, /* vectors too */
    DATA_STRUCT = 1 << 5,
    DATA_CAST = 1 << 6, /* only in `holds`: a pointer that is declared as an integer (spirv_casts.h) */
} DataKind;

typedef struct DataMember {
    uint64_t offset;
    const struct DataType *type;
} DataMember;

/* How a type lies in a buffer. */
typedef struct DataType {
    DataKind kind;
    unsigned holds;           /* the kinds of its scalars */
    uint64_t size;            /* SPIRV_UNBOUNDED if it ends in an array of unknown length */
    uint32_t count;           /* of members, or of elements: then 0 if it is not known */
    uint32_t stride;          /* of an array */
    struct DataType *element; /* of an array, or what a pointer points to */
    DataMember *members;      /* several may have one offset */
    /* What the code does through a pointer to this type: */
    bool written;
    uint32_t step; /* it takes it for an element of an array with this stride; 0 if it does not */
    uint64_t hash; /* of all that, and of the types that it leads to */
    struct DataType *next;
} DataType;

/* A buffer, texel buffer, image, sampler, block of push constants or shader record that the code uses. */
typedef struct ShaderVariable {
    uint32_t set, binding;
    const DataType *type;               /* null for a texel buffer or image */
    bool is_pushed, is_array, is_image; /* a sampler or an acceleration structure counts as an image */
    bool used, written;
    bool indexed; /* by a number that is not constant, which may lead past what the type declares */
    bool is_record;
    uint32_t ray_stages;       /* VkShaderStageFlags: those of the ray tracing entry points that list it */
    uint32_t descriptor_types; /* that it can read, as descriptors/catalog.h has them */
    struct ShaderVariable *next;
} ShaderVariable;

enum PointerTrait {
    POINTERS_FOLLOWED = 1 << 0,      /* the code loads or stores through one */
    POINTERS_WRITTEN = 1 << 1,       /* it stores */
    POINTERS_FROM_INTEGERS = 1 << 2, /* it makes one of an integer whose place the code does not say */
    POINTERS_RECAST = 1 << 3,        /* it makes one of another, of any type */
    POINTERS_COMPUTED = 1 << 4,      /* it may add any offset to one */
    POINTERS_JOINS_WORDS = 1 << 5,   /* it makes 64 bits of two 32-bit integers */
    POINTERS_FLOAT_BITS = 1 << 6,    /* it takes a float's bits for an integer */
    POINTERS_STORED = 1 << 7,        /* it puts one in a buffer */
    POINTERS_TO_STRUCTURES = 1 << 8, /* it takes an integer for the address of an acceleration structure */
};

typedef struct TypeList {
    const DataType *type;
    const struct TypeList *next;
} TypeList;

typedef struct Reflection {
    ShaderVariable *variables; /* some may not be `used` */
    unsigned pointers;         /* PointerTrait */
    const TypeList *casts;     /* what the pointers that it makes point to */
} Reflection;

/* Of all entry points together. Null if the code cannot be followed, or memory is out. */
const Reflection *spirv_reflect(Arena *arena, const uint32_t *words, size_t count);
/* Adds a type to a list that lacks it. Returns the list, which is unchanged if memory is out. */
const TypeList *spirv_list_type(Arena *arena, const TypeList *list, const DataType *type);
