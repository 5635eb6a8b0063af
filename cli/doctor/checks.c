#include "cli/doctor/checks.h"

#include "cli/doctor/probe.h"
#include "cli/run/hook_folder.h"
#include "cli/run/hotkey.h"
#include "cli/run/key.h"
#include "cli/run/program.h"
#include "common/util/folder.h"
#include "common/util/text.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PROBE_SECONDS = 60, PROBE_TEXT = 32768 };

typedef enum Severity { SEVERITY_OK, SEVERITY_HIDDEN, SEVERITY_NOTE, SEVERITY_PROBLEM } Severity;

G_GNUC_PRINTF(4, 5)
static void report(Findings *findings, Severity severity, const char *topic, const char *format, ...)
{
    static const char *const words[] = {"ok", "hidden", "note", "problem"};
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = text_printable(text);
    printf("%-8s %-9s %s\n", words[severity], topic, printable);
    fflush(stdout);
    findings->notes += severity == SEVERITY_NOTE;
    findings->problems += severity == SEVERITY_PROBLEM;
}

static _Noreturn void answer_probe(Probe *probe, const char *hook_folder, int answer)
{
    /* Drivers that do not apply to this machine say so at length. */
    int quiet = open("/dev/null", O_WRONLY);
    dup2(quiet, STDOUT_FILENO);
    dup2(quiet, STDERR_FILENO);
    alarm(PROBE_SECONDS);
    GString *text = g_string_new(NULL);
    bool works = probe(hook_folder, text);
    _exit(write(answer, text->str, MIN(text->len, PROBE_TEXT)) > 0 && works ? 0 : 1);
}

static bool try_probe(Findings *findings, const char *topic, Probe *probe, const char *hook_folder, Severity otherwise)
{
    int ends[2], status = -1;
    char text[PROBE_TEXT + 1] = "";
    if (pipe2(ends, O_CLOEXEC) == 0) {
        pid_t pid = fork();
        if (pid == 0)
            answer_probe(probe, hook_folder, ends[1]);
        close(ends[1]);
        if (pid > 0 && waitpid(pid, &status, 0) == pid && read(ends[0], text, PROBE_TEXT) <= 0)
            status = -1;
        close(ends[0]);
    }
    g_auto(GStrv) lines = g_strsplit(text, "\n", status == 0 ? 0 : 1);
    report(findings, status == 0 ? SEVERITY_OK : otherwise, topic, "%s",
           text[0] ? lines[0] : "it crashes or hangs when it is loaded; install it again");
    for (char **line = lines; *line && *++line;)
        report(findings, SEVERITY_HIDDEN, topic, "%s", *line);
    return status == 0;
}

void checks_drivers(Findings *findings)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *made = NULL;
    g_autofree char *found = hook_folder_find(&cause);
    g_autofree char *hook_folder = found ? hook_folder_place(found, NULL, &made, &cause) : NULL;
    if (hook_folder)
        try_probe(findings, "hook", probe_hook, found, SEVERITY_PROBLEM);
    else
        report(findings, SEVERITY_PROBLEM, "hook", "%s", cause->message);

    bool has_gl = try_probe(findings, "OpenGL", probe_gl, hook_folder, SEVERITY_NOTE);
    bool has_vulkan = try_probe(findings, "Vulkan", probe_vulkan, hook_folder, SEVERITY_NOTE);
    if (has_vulkan && hook_folder)
        try_probe(findings, "layer", probe_layer, hook_folder, SEVERITY_PROBLEM);
    if (!has_gl && !has_vulkan)
        report(findings, SEVERITY_PROBLEM, "drivers", "neither API has one that works; install either, as above");
    if (made)
        folder_remove(made);
}

void checks_display(Findings *findings)
{
    Key key;
    key_parse("F12", &key, NULL);
    g_autoptr(GError) cause = NULL;
    hotkey_destroy(hotkey_create(&key, &cause));
    const char *wayland = g_getenv("WAYLAND_DISPLAY");
    if (!cause)
        report(findings, SEVERITY_OK, "display", "X11 on %s, where the key can be heard", g_getenv("DISPLAY"));
    if (wayland && wayland[0]) {
        const char *runtime = g_getenv("XDG_RUNTIME_DIR");
        g_autofree char *socket = g_canonicalize_filename(wayland, runtime && runtime[0] == '/' ? runtime : "/");
        if (g_file_test(socket, G_FILE_TEST_EXISTS))
            report(findings, SEVERITY_OK, "display", "Wayland on %s, where the hook listens for the key", wayland);
        else
            report(findings, SEVERITY_NOTE, "display", "Wayland's %s does not exist; check WAYLAND_DISPLAY", socket);
    } else if (cause) {
        report(findings, SEVERITY_NOTE, "display",
               "the key cannot be heard: %s; set DISPLAY, or capture with --frame or 'frame2c trigger'",
               cause->message);
    }
}

/* The first line that it prints, or null if it fails. */
static char *first_line_of(const char *command)
{
    g_autofree char *output = NULL;
    g_autofree char *ignored = NULL;
    int status = -1;
    if (!g_spawn_command_line_sync(command, &output, &ignored, &status, NULL) || status != 0)
        return NULL;
    return g_strndup(output, strcspn(output, "\n"));
}

void checks_build_tools(Findings *findings)
{
    const char *compiler = g_getenv("CC");
    g_autofree char *ask_compiler = g_strconcat(compiler && compiler[0] ? compiler : "cc", " --version", NULL);
    const struct {
        const char *topic, *command, *package, *needed_by;
    } needs[] = {
        {"compiler", ask_compiler, "gcc", "projects"},
        {"meson", "meson --version", "meson", "projects"},
        {"ninja", "ninja --version", "ninja-build", "projects"},
        {"pkgconf", "pkg-config --version", "pkg-config", "projects"},
        {"zstd", "pkg-config --modversion libzstd", "libzstd-dev", "projects"},
        {"epoxy", "pkg-config --modversion epoxy", "libepoxy-dev", "OpenGL projects"},
        {"egl", "pkg-config --modversion egl", "libegl-dev", "OpenGL projects"},
        {"vulkan", "pkg-config --modversion vulkan", "libvulkan-dev", "Vulkan projects"},
        {"x11", "pkg-config --modversion x11", "libx11-dev", "the replay's window"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++) {
        g_autofree char *version = first_line_of(needs[i].command);
        if (version)
            report(findings, SEVERITY_OK, needs[i].topic, "%s", version);
        else
            report(findings, SEVERITY_NOTE, needs[i].topic, "missing, and needed to build %s; install %s",
                   needs[i].needed_by, needs[i].package);
    }
}

void checks_program(Findings *findings, const char *name)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *path = program_find(name, &(int){0}, &cause);
    if (!path) {
        report(findings, SEVERITY_PROBLEM, "program", "%s", cause->message);
        return;
    }
    g_autofree char *obstacle = program_obstacle(path);
    const char *sandbox = program_sandbox(path);
    struct stat status;
    if (obstacle)
        report(findings, SEVERITY_PROBLEM, "program", "%s %s", path, obstacle);
    else if (sandbox)
        report(findings, SEVERITY_NOTE, "program",
               "%s is sandboxed by %s; share the output folder with it, writable and at the same path, and let "
               "LD_PRELOAD, XDG_DATA_DIRS, FRAME2C_RUN and FRAME2C_VULKAN through",
               path, sandbox);
    else if (stat(path, &status) == 0 && (status.st_mode & (S_ISUID | S_ISGID)))
        report(findings, SEVERITY_NOTE, "program",
               "%s is setuid or setgid, which has no effect for you; other users must capture a plain copy", path);
    else
        report(findings, SEVERITY_OK, "program", "%s can take the hook", path);
}
