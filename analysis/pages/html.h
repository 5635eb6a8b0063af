/* Pages that stand alone: one file, which loads nothing and runs only its own script.
 *
 * A page is made of the files of analysis/pages/, which are built in: NAME.html is its body, common.css and NAME.css
 * its style, and its script is the module NAME.js with all that it imports. Modules keep to this much of JavaScript's
 * syntax, each at the start of a line, and import nothing in a circle:
 *
 *   import { a, b } from "./other.js";
 *   export const|class|function|async function NAME
 *
 * A page's data travels as JSON, and its script puts that into the document as text nodes, so that no label or shader
 * from a project is ever parsed as markup. */
#pragma once

#include <cJSON.h>
#include <glib.h>
#include <stdbool.h>

typedef struct HtmlPage {
    const char *title; /* any bytes */
    const char *name;
    const cJSON *data; /* the script's constant DATA. Its strings must be valid UTF-8: make them with json.h */
} HtmlPage;

/* Replaces the file whole, or leaves it as it was. */
bool html_write(const char *path, const HtmlPage *page, GError **error);
/* A string of JSON that a script can give to an <img> as its source. */
cJSON *html_png(const void *png, size_t size);
