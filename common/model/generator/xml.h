/* An XML file as a tree. */
#pragma once

#include "common/model/generator/base.h"

#include <stdbool.h>

typedef struct Node {
    const char *tag;   /* null for a run of text */
    char **attributes; /* key, value, key, value ... null */
    GString *text;     /* of a run of text */
    struct Node *parent, *first, *last, *next;
} Node;

#define EACH_CHILD(child, node, name)                                                                                  \
    for (const Node *(child) = xml_seek((node)->first, name); (child); (child) = xml_seek((child)->next, name))

const Node *xml_read(const char *path);
/* The first element with this tag among the node and its later siblings, or null. */
const Node *xml_seek(const Node *node, const char *tag);
const char *xml_attribute(const Node *node, const char *key);
bool xml_attribute_is(const Node *node, const char *key, const char *value);
/* All the text within, less that of comment elements. */
char *xml_text(const Node *node);
/* The text of the first child with this tag, or null. */
char *xml_child_text(const Node *node, const char *tag);
