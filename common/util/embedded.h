/* Text files that are built into frame2c, so that it needs none of its own. embed.c makes each array. */
#pragma once

#include <glib.h>

/* An array of them ends with a null name. */
typedef struct EmbeddedFile {
    const char *name, *text;
} EmbeddedFile;

/* There must be such a file. */
static inline const char *embedded_text(const EmbeddedFile *files, const char *name)
{
    while (files->name && !g_str_equal(files->name, name))
        files++;
    g_assert(files->name);
    return files->text;
}
