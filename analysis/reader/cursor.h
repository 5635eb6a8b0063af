/* What libclang says of a cursor or a type, kept in the arena of the file that is being parsed. */
#pragma once

#include "analysis/reader/syntax.h"

#include <clang-c/Index.h>

typedef struct FileParser {
    ParsedFile *unit;
    const Project *project;
    CXTranslationUnit translation;
    GHashTable *symbols; /* CXCursor to SyntaxSymbol */
    GArray *cursors;     /* a stack of the children of the cursors that are being lowered */
    unsigned depth;

    CXCursor definition;         /* the function or variable that is being lowered */
    const char *definition_text; /* that, with its macros expanded; made on demand */

    CXFile file; /* the last that was asked about, and then what is known of it */
    const char *file_name, *text;
    size_t text_size;
} FileParser;

/* These two dispose of the string. */
const char *cursor_text(FileParser *parser, CXString string);
/* The name of a file from the project's root, or its whole path if it lies outside. */
const char *cursor_file_name(FileParser *parser, CXString path);

/* For FileParser.symbols. The caller unrefs it. */
GHashTable *cursor_new_symbols(void);
/* The file's one symbol for what the cursor declares. */
SyntaxSymbol *cursor_symbol(FileParser *parser, CXCursor declaration);
Place cursor_place(FileParser *parser, CXCursor cursor);
/* Null for a type that is neither an array nor a structure. */
const ListShape *cursor_shape(FileParser *parser, CXType type);
/* NODE_INT, NODE_UINT or NODE_FLOAT, and the size; NODE_OTHER for a type that is no number. */
SyntaxKind cursor_scalar(CXType type, uint8_t *size);
