/* Pages that stand alone: one file, which loads nothing and runs only its own script.
 *
 * A page's data travels as JSON, and its script puts that into the document as text nodes, so that no label or shader
 * from a project is ever parsed as markup. */
#pragma once

#include <cJSON.h>
#include <glib.h>
#include <stdbool.h>

typedef struct HtmlPage {
    const char *title;  /* any bytes */
    const char *style;  /* CSS */
    const char *body;   /* our own markup */
    const char *script; /* runs after the body, with `data` as the constant DATA */
    const cJSON *data;  /* its strings must be valid UTF-8: make them with json.h */
} HtmlPage;

/* A file of analysis/pages/, which is built in. */
const char *html_file(const char *name);
/* Replaces the file whole, or leaves it as it was. */
bool html_write(const char *path, const HtmlPage *page, GError **error);
/* A string of JSON that a script can give to an <img> as its source. */
cJSON *html_png(const void *png, size_t size);
