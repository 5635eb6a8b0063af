#include "common/util/temporary.h"

#include "common/util/folder.h"

#include <limits.h>
#include <sys/mman.h>

/* That are there at one time. */
enum { MOST_FOLDERS = 16 };

static struct Note {
    char path[PATH_MAX];
    volatile bool made; /* and `path` is whole */
} * notes;

void temporary_share(void)
{
    void *page = mmap(NULL, MOST_FOLDERS * sizeof *notes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    notes = page == MAP_FAILED ? NULL : page;
}

bool temporary_make_folder(char *pattern, int mode)
{
    struct Note *note = NULL;
    for (int i = 0; notes && i < MOST_FOLDERS; i++) {
        notes[i].made = notes[i].made && g_file_test(notes[i].path, G_FILE_TEST_EXISTS);
        note = note || notes[i].made ? note : &notes[i];
    }
    if (!g_mkdtemp_full(pattern, mode))
        return false;
    if (note)
        note->made = g_strlcpy(note->path, pattern, sizeof note->path) < sizeof note->path;
    return true;
}

void temporary_remove_all(void)
{
    for (int i = 0; notes && i < MOST_FOLDERS; i++)
        if (notes[i].made)
            folder_remove(notes[i].path);
}
