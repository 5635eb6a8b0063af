#include "capture/os/process_name.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static bool read_text(const char *path, char *text, size_t size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, text, size - 1);
    if (file >= 0)
        close(file);
    text[length > 0 ? length : 0] = '\0';
    return text[0];
}

static const char *last_part(const char *path)
{
    for (const char *at = path; *at; at++)
        if (*at == '/' || *at == '\\')
            path = at + 1;
    return path;
}

void process_name_get(char *name, size_t size)
{
    /* A loader such as Wine's rewrites the command line in place, which only the kernel's view of it shows. */
    char path[PATH_MAX];
    if (!read_text("/proc/self/cmdline", path, sizeof path))
        snprintf(path, sizeof path, "%s", program_invocation_name);

    /* Programs that set their own title join their options to it, and those may hold private paths. */
    char *options = strstr(path, " --");
    if (options)
        *options = '\0';
    snprintf(name, size, "%s", last_part(path));
}

const char *process_name_given_to_mesa(void)
{
    const char *name = getenv("MESA_DRICONF_EXECUTABLE_OVERRIDE");
    return name ? name : getenv("MESA_PROCESS_NAME");
}

static bool is_named(const char *name, const char *wanted)
{
    size_t length = strlen(wanted);
    return strncmp(name, wanted, length) == 0 && (!name[length] || strcasecmp(name + length, ".exe") == 0);
}

bool process_name_matches(const char *wanted)
{
    char text[PATH_MAX];
    process_name_get(text, sizeof text);
    if (is_named(text, wanted))
        return true;

    ssize_t length = readlink("/proc/self/exe", text, sizeof text - 1);
    text[length > 0 ? length : 0] = '\0';
    if (is_named(last_part(text), wanted))
        return true;

    read_text("/proc/self/comm", text, sizeof text);
    text[strcspn(text, "\n")] = '\0';
    return is_named(text, wanted);
}
