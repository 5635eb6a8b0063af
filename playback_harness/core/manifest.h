/* Reads manifest.json, if the project has one. A project depends on no JSON library. */
#pragma once

enum { HARNESS_MANIFEST_TEXT = 256 };

/* `section` is the top-level key that the member lies under, or is. `value` is a string's text, cut to fit and with "?"
 * for what is not printable ASCII; or a word such as "true"; or empty for an object or array. */
typedef void HarnessManifestVisitor(const char *section, const char *key, const char *value);

/* Visits each member of each object, in the file's order. */
void harness_manifest_visit(HarnessManifestVisitor *visit);
/* One member's value, for the caller to free; null if there is none. It keeps its UTF-8, and so is not for printing. */
char *harness_manifest_find(const char *section, const char *key);
