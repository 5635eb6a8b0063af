#include "common/model/generator/xml.h"

#include <expat.h>

static Node *add_child(Node *parent)
{
    Node *node = g_new0(Node, 1);
    node->parent = parent;
    *(parent->last ? &parent->last->next : &parent->first) = node;
    parent->last = node;
    return node;
}

static void on_start(void *user, const char *tag, const char **attributes)
{
    Node **open = user;
    *open = add_child(*open);
    (*open)->tag = g_intern_string(tag);
    (*open)->attributes = g_strdupv((char **)attributes);
}

static void on_end(void *user, G_GNUC_UNUSED const char *tag)
{
    Node **open = user;
    *open = (*open)->parent;
}

static void on_text(void *user, const char *text, int length)
{
    add_child(*(Node **)user)->text = g_string_new_len(text, length);
}

const Node *xml_read(const char *path)
{
    const char *text = read_file(path);
    Node *document = g_new0(Node, 1), *open = document;
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetUserData(parser, &open);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    if (XML_Parse(parser, text, (int)strlen(text), true) != XML_STATUS_OK)
        die("%s is not valid XML: %s", path, XML_ErrorString(XML_GetErrorCode(parser)));
    XML_ParserFree(parser);
    return document->first;
}

const Node *xml_seek(const Node *node, const char *tag)
{
    while (node && g_strcmp0(node->tag, tag) != 0)
        node = node->next;
    return node;
}

const char *xml_attribute(const Node *node, const char *key)
{
    for (char **pair = node->attributes; *pair; pair += 2)
        if (g_str_equal(pair[0], key))
            return pair[1];
    return NULL;
}

bool xml_attribute_is(const Node *node, const char *key, const char *value)
{
    return g_strcmp0(xml_attribute(node, key), value) == 0;
}

static void append_text(GString *out, const Node *node)
{
    if (node->text)
        g_string_append(out, node->text->str);
    else if (!g_str_equal(node->tag, "comment"))
        for (const Node *child = node->first; child; child = child->next)
            append_text(out, child);
}

char *xml_text(const Node *node)
{
    GString *out = g_string_new(NULL);
    append_text(out, node);
    return g_string_free(out, false);
}

char *xml_child_text(const Node *node, const char *tag)
{
    const Node *child = xml_seek(node->first, tag);
    return child ? xml_text(child) : NULL;
}
