/* The files of a project's reduced copies. The original is only read. */
#pragma once

#include "analysis/reduce/edit.h"

/* Every .c and .h file under src/. */
Texts *copy_read_sources(const Project *project, GError **error);
/* Each makes the folders that it needs, and replaces what is there. */
bool copy_write(const char *folder, const char *name, const void *bytes, size_t size, GError **error);
bool copy_write_sources(const char *folder, Texts *texts, GError **error);
/* A file or a whole folder of the project, if it is there. */
bool copy_item(const Project *project, const char *name, const char *folder, GError **error);
/* The blob with the chosen pieces as zeros. `pieces` has BLOB_PIECES flags. */
bool copy_blob(const Project *project, const Asset *asset, const Choice *pieces, int level, const char *folder,
               GError **error);
/* Of a blob of this size. The last piece may be shorter, and a small blob has fewer than BLOB_PIECES. */
size_t copy_piece_size(size_t size);

/* The harness, the tidied sources, the shaders and blobs that they name, and a build file that lists no others. Adds
 * the names of those assets to `assets`. */
bool copy_reduced(const Units *units, Texts *texts, const Choice *choices, const char *folder, GPtrArray *assets,
                  GError **error);
/* Of src/, shaders/ and blobs/. */
uint64_t copy_size(const char *folder);
