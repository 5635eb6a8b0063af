/* From libclang's cursors to nodes: what parse.c and lower.c share. */
#pragma once

#include "analysis/reader/syntax.h"

#include <clang-c/Index.h>

typedef struct Lowerer {
    Unit *unit;
    const Project *project;
    CXTranslationUnit translation;
    GHashTable *symbols; /* CXCursor to Symbol */
    GArray *cursors;     /* a stack of the children of the cursors that are being lowered */
    unsigned depth;

    CXCursor definition;         /* the function or variable that is being lowered */
    const char *definition_text; /* that, with its macros expanded; made on demand */

    CXFile file; /* the last that was asked about, and then what is known of it */
    const char *file_name, *text;
    size_t text_size;
} Lowerer;

/* These take the string over. */
const char *lower_keep(Lowerer *lowerer, CXString string);

Symbol *lower_symbol(Lowerer *lowerer, CXCursor declaration);
Place lower_place(Lowerer *lowerer, CXCursor cursor);
/* Null for a type that is neither an array nor a structure. */
const ListShape *lower_shape(Lowerer *lowerer, CXType type);
/* NODE_INT, NODE_UINT or NODE_FLOAT, and the size; NODE_OTHER for a type that is no number. */
NodeKind lower_scalar(CXType type, uint8_t *size);
/* The initializer of a variable, or null. */
Node *lower_initializer(Lowerer *lowerer, CXCursor variable);
Node lower_node(Lowerer *lowerer, CXCursor cursor);
