/* One C file as a small tree that no longer needs libclang, so that files are parsed in parallel and dropped at once.
 * The same nodes hold the values that the tree is evaluated to. */
#pragma once

#include "analysis/reader/source.h"

typedef enum SyntaxKind {
    NODE_INT,   /* `bits`, sign-extended; also a pointer that was made from a number */
    NODE_UINT,  /* `bits` */
    NODE_FLOAT, /* `bits`, of `size` bytes */
    NODE_STRING,
    NODE_LIST,       /* an initializer; `shape` is null where C took the type from what surrounds it */
    NODE_DESIGNATED, /* in a list: designators, each a NODE_FIELD or a number, and then the value */
    NODE_FIELD,      /* `text` */
    NODE_CALL,       /* `symbol`, and the arguments */

    NODE_VARIABLE, /* `symbol` */
    NODE_MEMBER,   /* `text` of the child */
    NODE_INDEX,    /* the first child, at the second */
    NODE_ADDRESS,
    NODE_DEREFERENCE,
    NODE_CAST,     /* to the number that `scalar` and `size` describe */
    NODE_OPERATOR, /* `text`, with a result that `scalar` and `size` describe */
    NODE_ASSIGN,   /* `text` is null, or the operator of a compound assignment */
    NODE_OTHER,    /* `bits` tells one sort from another */

    NODE_BLOCK,
    NODE_DECLARE, /* `symbol`, and its initializer if it has one */
    NODE_RETURN,
    NODE_CONTROL, /* a loop, branch, label or jump; `bits` tells which */

    NODE_OBJECT,  /* evaluated only: what the API put in `cell` */
    NODE_POINTER, /* evaluated only: to `cell` */
    NODE_UNKNOWN, /* evaluated only: known at run time alone; `bits` is a hash of how it is computed */
} SyntaxKind;

/* The declared type of an initializer. */
typedef struct ListShape {
    const char *name; /* of the type, or of an array's elements */
    bool is_array;
    uint8_t scalar, size; /* of that type: NODE_INT, NODE_UINT, NODE_FLOAT, else NODE_OTHER */
    uint32_t length;      /* of an array */
} ListShape;

typedef struct SyntaxNode SyntaxNode;
typedef struct SyntaxSymbol SyntaxSymbol;
typedef struct MemoryCell MemoryCell;

struct SyntaxNode {
    uint8_t kind; /* SyntaxKind */
    uint8_t scalar, size;
    bool settled;   /* evaluating it changes nothing */
    uint32_t count; /* of children; for a string, of bytes */
    SyntaxNode *children;
    union {
        uint64_t bits;
        const char *text;
        const ListShape *shape;
        SyntaxSymbol *symbol;
        MemoryCell *cell;
    };
    const Place *place; /* of a statement */
};

/* A variable or a function. */
struct SyntaxSymbol {
    const char *name;
    bool external, lasting; /* has linkage across files; outlives its function */
    const ListShape *shape; /* of a variable that is an array or a structure */
    SyntaxNode *definition; /* a function's body, or a lasting variable's initializer */
    SyntaxSymbol **parameters;
    uint32_t parameter_count;
    SourceFunction *function;

    /* The rest is for whoever follows the code. */
    SyntaxSymbol *linked; /* the one symbol that stands for it in every file */
    const Command *command;
    MemoryCell *cell;
    bool running;
    uint64_t text_hash;
    uint64_t cost; /* 1 + the calls that a run of it makes; 0 until it is counted */
};

typedef struct ParsedFile {
    const char *file; /* given; relative to the project */
    Arena arena;
    GPtrArray *symbols; /* SyntaxSymbol */
    char *failure;      /* "file:line:column: message" */
} ParsedFile;

static inline bool syntax_is_number(const SyntaxNode *node)
{
    return node->kind <= NODE_FLOAT;
}
