/* A project whose C a test writes, in a temporary folder, on the checkout's own harness. */
#pragma once

#include "analysis/api/analyzer.h"

typedef struct Sample {
    char *folder;
    Project project;
    Source source;
} Sample;

/* With an empty setup(), frame() and reset(), each in its own file of src/, and an objects.h that declares nothing. */
void sample_init(Sample *sample, const Api *api);
/* Removes the folder. */
void sample_finish(Sample *sample);

/* A `size` of -1 is up to the NUL. */
void sample_write(const Sample *sample, const char *file, const void *bytes, gssize size);
/* Writes src/NAME.c: objects.h, what goes `above`, and the function with this body. */
void sample_write_function(const Sample *sample, const char *name, const char *above, const char *body);
void sample_write_objects(const Sample *sample, const Api *api, const char *declarations);
/* Reads it afresh. */
bool sample_read(Sample *sample, GError **error);
