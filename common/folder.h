/* Whole folders, for frame2c's own process. Symbolic links are never followed. */
#pragma once

/* Removes as much of it as can be removed. */
void folder_remove(const char *path);
