/* The templates and the harness, built into frame2c so that it needs no files of its own. */
#pragma once

typedef struct EmbeddedFile {
    const char *name; /* a template's path in templates/, or a harness file's in a project */
    const char *text;
} EmbeddedFile;

/* Ends with a null name. */
extern const EmbeddedFile embedded_files[];
