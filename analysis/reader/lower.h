/* Turns libclang's cursors for statements and expressions into nodes. Code that is nested too deeply sets the file's
 * `failure`. */
#pragma once

#include "analysis/reader/cursor.h"

/* The initializer of a variable, or null. */
SyntaxNode *lower_initializer(FileParser *parser, CXCursor variable);
SyntaxNode lower_node(FileParser *parser, CXCursor cursor);
