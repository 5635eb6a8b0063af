#include "cli/run/program.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

char *program_find(const char *name, int *status, GError **error)
{
    char *path = g_find_program_in_path(name);
    if (path)
        return path;

    bool is_path = strchr(name, '/');
    bool exists = g_file_test(name, G_FILE_TEST_EXISTS);
    *status = is_path && exists ? EXIT_CANNOT_RUN : EXIT_NOT_FOUND;
    if (is_path && g_file_test(name, G_FILE_TEST_IS_DIR))
        error_set(error, "cannot run %s: it is a folder; name the program in it", name);
    else if (is_path && exists)
        error_set(error, "cannot run %s: it is not executable; allow that with 'chmod +x'", name);
    else if (is_path)
        error_set(error, "cannot run %s: no such file; check the path", name);
    else if (exists)
        error_set(error, "cannot run %s: no such program in PATH; for the file in this folder, write ./%s", name, name);
    else
        error_set(error, "cannot run %s: no such program in PATH; check its name, or give its path", name);
    return NULL;
}

static bool read_at(GMappedFile *file, uint64_t offset, void *out, size_t size)
{
    size_t length = file ? g_mapped_file_get_length(file) : 0;
    if (offset > length || size > length - offset)
        return false;
    memcpy(out, g_mapped_file_get_contents(file) + offset, size);
    return true;
}

static bool read_elf_header(GMappedFile *file, Elf64_Ehdr *header)
{
    return read_at(file, 0, header, sizeof *header) && memcmp(header->e_ident, ELFMAG, SELFMAG) == 0;
}

static bool has_soname(GMappedFile *file, const Elf64_Phdr *dynamic)
{
    Elf64_Dyn entry;
    for (uint64_t at = 0; at < dynamic->p_filesz && read_at(file, dynamic->p_offset + at, &entry, sizeof entry);
         at += sizeof entry)
        if (entry.d_tag == DT_SONAME)
            return true;
    return false;
}

/* The dynamic loader, run as a program, names no interpreter either; but it has a library's name. */
static bool is_static(GMappedFile *file, const Elf64_Ehdr *header)
{
    for (unsigned i = 0; i < header->e_phnum; i++) {
        Elf64_Phdr segment;
        if (!read_at(file, header->e_phoff + (uint64_t)i * header->e_phentsize, &segment, sizeof segment))
            return false;
        if (segment.p_type == PT_INTERP || (segment.p_type == PT_DYNAMIC && has_soname(file, &segment)))
            return false;
    }
    return true;
}

static const char *privilege_of(const char *path)
{
    struct stat status;
    struct statvfs volume;
    if (stat(path, &status) != 0 || (statvfs(path, &volume) == 0 && (volume.f_flag & ST_NOSUID)))
        return NULL;
    if ((status.st_mode & S_ISUID) && status.st_uid != getuid())
        return "is setuid";
    if ((status.st_mode & S_ISGID) && status.st_gid != getgid())
        return "is setgid";
    if (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0)
        return "has file capabilities";
    return NULL;
}

char *program_obstacle(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    g_autoptr(GMappedFile) self = g_mapped_file_new("/proc/self/exe", FALSE, NULL);
    Elf64_Ehdr header, own;
    bool is_elf = read_elf_header(file, &header);

    /* The kernel ignores these bits on a script; a file that cannot be read is none. */
    const char *privilege = is_elf || !file ? privilege_of(path) : NULL;
    if (privilege)
        return g_strdup_printf("%s, so the loader refuses to preload the hook; capture a plain copy, made with cp",
                               privilege);
    if (!is_elf)
        return NULL;
    if (header.e_ident[EI_CLASS] == ELFCLASS32)
        return g_strdup("is a 32-bit program, and the hook is 64-bit; capture a 64-bit build of it");
    if (read_elf_header(self, &own) && header.e_machine != own.e_machine)
        return g_strdup("is for another kind of processor than the hook; capture a build for this one");
    if (is_static(file, &header))
        return g_strdup("is statically linked, so no hook can be preloaded; capture a dynamically linked build of it");
    return NULL;
}

const char *program_sandbox(const char *path)
{
    enum { SCRIPT_HEAD = 65536 };
    static const struct {
        const char *tool, *title;
    } sandboxes[] = {{"flatpak", "Flatpak"}, {"snap", "Snap"}, {"firejail", "Firejail"}, {"bwrap", "bubblewrap"}};

    g_autofree char *real = realpath(path, NULL);
    g_autofree char *text = g_path_get_basename(real ? real : path);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    char start[2];
    if (read_at(file, 0, start, sizeof start) && memcmp(start, "#!", sizeof start) == 0) {
        g_free(text);
        text = g_strndup(g_mapped_file_get_contents(file), MIN(g_mapped_file_get_length(file), SCRIPT_HEAD));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(sandboxes); i++) {
        g_autofree char *as_command = g_strdup_printf("^([^#\\n]*[\\s/])?%s(\\s|$)", sandboxes[i].tool);
        if (g_regex_match_simple(as_command, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0))
            return sandboxes[i].title;
    }
    return NULL;
}
