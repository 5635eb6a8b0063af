/* Spool in, project out. */
#pragma once

#include "common/util/parallel.h"

typedef struct SerializerResult {
    char *path;      /* of the project */
    char **warnings; /* "code: message", printable; ends with null */
    bool incomplete;
} SerializerResult;

/* Builds the project in a hidden folder beside the spool, which must be on the file system of `output`, and renames it
 * to the first free name there. On failure nothing is left and the spool is untouched. `progress` may be null, and is
 * called from the calling thread only. Several threads may each write a project. */
bool serializer_write_project(const char *spool_path, const char *output, ProgressShow *progress, void *user,
                              SerializerResult *result, GError **error);
void serializer_result_finish(SerializerResult *result);
