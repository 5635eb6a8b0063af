/* Temporary folders that are removed however the process that made them ends. For the main thread. */
#pragma once

#include <stdbool.h>

/* Call before fork(), for this process to learn of the folders that its child makes. */
void temporary_share(void);
/* As g_mkdtemp_full(), of an absolute path or a relative one. The caller removes or renames the folder. */
bool temporary_make_folder(char *pattern, int mode);
/* Removes those that are still there, once the child has ended. */
void temporary_remove_all(void);
