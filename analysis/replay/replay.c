#include "analysis/replay/replay.h"

#include "analysis/replay/stored_harness.h"
#include "common/project/format.h"
#include "common/util/files.h"
#include "common/util/folder.h"
#include "common/util/shortage.h"
#include "common/util/temporary.h"
#include "common/util/text.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUILD_LIMIT_S = 3600, MOST_QUOTED_LINES = 6, MOST_LOG_LINES = 60 };

#define NEEDS "A project needs a C compiler, Meson, Ninja, pkg-config, zstd, and libepoxy or the Vulkan loader"
#define UPGRADE "`frame2c upgrade PROJECT -o DIR` writes a copy on the current harness, which knows newer drivers; "

static char *read_text(const char *path)
{
    char *text = NULL;
    return files_read(path, &text, NULL, NULL) ? text : g_strdup("");
}

static char *quote_lines(const char *path, const char *pattern, guint most)
{
    g_autofree char *text = read_text(path);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    guint count = g_strv_length(lines), quoted = 0;
    GString *out = g_string_new("");
    for (int pass = !pattern; pass < 2 && !quoted; pass++)
        for (guint i = pass && count > MOST_QUOTED_LINES ? count - MOST_QUOTED_LINES : 0; i < count; i++) {
            g_autofree char *line = text_printable(lines[i]);
            if (quoted < most && (pass || g_regex_match_simple(pattern, line, 0, 0))) {
                g_string_append_printf(out, "\n  %.400s", line);
                quoted++;
            }
        }
    return g_string_free(out, false);
}

char *replay_quote(const char *path, const char *pattern)
{
    return quote_lines(path, pattern, MOST_QUOTED_LINES);
}

static void show(const Replay *replay, const char *stage, size_t done, size_t total)
{
    if (replay->options.progress)
        replay->options.progress(stage, done, total, NULL);
}

/* Ninja begins each line with [done/total]. */
static void show_build(void *user)
{
    const Replay *replay = user;
    g_autofree char *log = replay_file(replay, "build.log");
    g_autofree char *text = read_text(log);
    char *last = g_strrstr(text, "\n[");
    size_t done = last ? g_ascii_strtoull(last + 2, &last, 10) : 0;
    show(replay, "building", done, last && *last == '/' ? g_ascii_strtoull(last + 1, NULL, 10) : 0);
}

/* For a program that could not be started, or that failed. Replaces the error if the cause was a lack of room. */
static bool had_room(const Replay *replay, const Process *process, GError **error)
{
    g_autoptr(GError) shortage = NULL;
    bool passed_limit = process->end == PROCESS_SIGNALLED && process->status == SIGXFSZ;
    if (passed_limit ? shortage_set_file_limit(&shortage) : shortage_check_room(replay->folder, &shortage))
        return true;
    g_clear_error(error);
    g_propagate_error(error, g_steal_pointer(&shortage));
    return false;
}

static bool build_step(Replay *replay, const char *const *argv, const char *remedy, GError **error)
{
    g_autofree char *tool = g_find_program_in_path(argv[0]);
    if (!tool)
        return error_set(error, "cannot build %s: %s is not installed. " NEEDS "; `frame2c doctor` names the packages.",
                         replay->shown, argv[0]);
    g_autofree char *log = replay_file(replay, "build.log");
    /* A compiler that is killed leaves its own temporary files. */
    g_autofree char *temporary = g_strconcat("TMPDIR=", replay->folder, NULL);
    Process process = {.argv = argv,
                       .environment = (const char *[]){temporary, NULL},
                       .out = log,
                       .limit_s = BUILD_LIMIT_S,
                       .tick = show_build,
                       .user = replay};
    bool ran = process_run(&process, error);
    if (ran && process_succeeded(&process))
        return true;
    g_autofree char *text = read_text(log);
    if (!had_room(replay, &process, error) || !ran || !shortage_check_log(text, replay->folder, error))
        return false;
    /* Meson tells of a compiler that failed only in its own log. */
    g_autofree char *meson_log = replay_file(replay, "build/meson-logs/meson-log.txt"), *more = read_text(meson_log);
    if (!shortage_check_log(more, replay->folder, error))
        return false;
    if (process.end == PROCESS_SIGNALLED) {
        g_autofree char *end = process_describe_end(&process);
        return error_set(error, "cannot build %s: %s %s.", replay->shown, argv[0], end);
    }
    g_autofree char *said = replay_quote(log, "ERROR|error:|undefined reference");
    return error_set(error, "cannot build %s:%s\n%s", replay->shown, said, remedy);
}

bool replay_init(Replay *replay, const Project *project, const ReplayOptions *options, GError **error)
{
    *replay = (Replay){
        .shown = g_strdup(project->shown), .api = project->api, .options = options ? *options : (ReplayOptions){0}};
    process_catch_interrupts();
    g_autofree char *folder = g_build_filename(g_get_tmp_dir(), "frame2c-replay-XXXXXX", NULL);
    g_autofree char *parent = text_printable(g_get_tmp_dir());
    if (!temporary_make_folder(folder, 0700))
        return error_set(error, "cannot make a folder to build in, in %s: %s. Set TMPDIR to one with room.", parent,
                         g_strerror(errno));
    replay->folder = g_canonicalize_filename(folder, NULL);
    replay->program = replay_file(replay, "build/replay");
    return true;
}

static bool build_source(Replay *replay, const char *source, GError **error)
{
    g_autofree char *build = replay_file(replay, "build");
    g_autofree char *jobs = g_strdup_printf("-j%u", g_get_num_processors());
    folder_remove(build);
    return build_step(replay, (const char *[]){"meson", "setup", build, source, NULL},
                      NEEDS "; `frame2c doctor` names the packages that are missing.", error) &&
           build_step(replay, (const char *[]){"ninja", "-C", build, jobs, NULL},
                      "Mend the source, or restore it from a copy of the project.", error);
}

/* Makes replay->upgraded: the current harness, and a link to everything else in `source`. */
static bool link_upgraded(Replay *replay, const StoredHarness *stored, const char *source, GError **error)
{
    replay->upgraded = replay_file(replay, "upgraded");
    g_autoptr(GDir) folder = g_dir_open(source, 0, NULL);
    bool linked = mkdir(replay->upgraded, 0777) == 0;
    for (const char *item; linked && folder && (item = g_dir_read_name(folder));) {
        g_autofree char *target = g_build_filename(source, item, NULL);
        g_autofree char *link = g_build_filename(replay->upgraded, item, NULL);
        linked =
            g_str_equal(item, FORMAT_HARNESS) || g_str_equal(item, FORMAT_BUILD_FILE) || symlink(target, link) == 0;
    }
    if (!linked)
        return error_set(error, "cannot make a link in the temporary folder. Set TMPDIR to one that allows links.");
    return stored_harness_write_replacement(stored, source, replay->upgraded, error);
}

/* Returns false, for `return add_advice(...)`. */
static bool add_advice(const Replay *replay, GError **error)
{
    if (replay->advice && error && *error && !process_interrupted() && !shortage_is(*error)) {
        g_autoptr(GError) cause = g_steal_pointer(error);
        error_set(error, "%s\n%s", cause->message, replay->advice);
    }
    return false;
}

static bool build_stored(Replay *replay, const StoredHarness *stored, const char *source, GError **error)
{
    if (stored_harness_is_replaceable(stored)) {
        if (!link_upgraded(replay, stored, source, error))
            return false;
        g_autoptr(GError) cause = NULL;
        if (build_source(replay, replay->upgraded, &cause))
            return true;
        if (shortage_is(cause)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
        g_clear_pointer(&replay->upgraded, g_free);
        if (!build_source(replay, source, error))
            return false;
        replay->advice =
            g_strdup_printf("%s does not build with the current harness, so it ran on its own old one. " UPGRADE
                            "build that copy to see what to mend.",
                            replay->shown);
        return true;
    }
    if (stored->edited->len) {
        g_autofree char *edits = stored_harness_name_edits(stored);
        replay->advice = g_strdup_printf("The harness of %s is old and edited (%s), so it was used as it is. " UPGRADE
                                         "it keeps your edited files beside it.",
                                         replay->shown, edits);
    }
    return build_source(replay, source, error) || add_advice(replay, error);
}

bool replay_build_folder(Replay *replay, const char *path, GError **error)
{
    g_autofree char *source = g_canonicalize_filename(path, NULL);
    StoredHarness stored;
    stored_harness_init(&stored, replay->api, source);
    bool built = build_stored(replay, &stored, source, error);
    stored_harness_finish(&stored);
    return built;
}

bool replay_upgrade_copy(const Replay *replay, const char *path, GError **error)
{
    if (!replay->upgraded)
        return true;
    StoredHarness stored;
    stored_harness_init(&stored, replay->api, path);
    bool written = true;
    if (stored_harness_is_replaceable(&stored)) {
        g_autofree char *harness = g_build_filename(path, FORMAT_HARNESS, NULL);
        g_autofree char *build_file = g_build_filename(path, FORMAT_BUILD_FILE, NULL);
        folder_remove(harness);
        unlink(build_file);
        written = stored_harness_write_replacement(&stored, replay->upgraded, path, error);
    }
    stored_harness_finish(&stored);
    return written;
}

bool replay_build(Replay *replay, const Project *project, const ReplayOptions *options, GError **error)
{
    return replay_init(replay, project, options, error) && replay_build_folder(replay, project->path, error);
}

void replay_finish(Replay *replay)
{
    if (replay->folder)
        folder_remove(replay->folder);
    g_free(replay->shown);
    g_free(replay->upgraded);
    g_free(replay->advice);
    g_free(replay->folder);
    g_free(replay->program);
    g_free(replay->renderer);
    g_free(replay->output);
    *replay = (Replay){0};
}

char *replay_file(const Replay *replay, const char *name)
{
    return g_build_filename(replay->folder, name, NULL);
}

static void read_renderer(Replay *replay)
{
    const char *start = strstr(replay->output, "renderer: ");
    if (!start)
        return;
    start += strlen("renderer: ");
    g_autofree char *line = g_strndup(start, strcspn(start, "\n"));
    g_free(replay->renderer);
    replay->renderer = text_printable(line);
}

static bool describe_failure(const Replay *replay, const Process *process, GError **error)
{
    /* A shader's log may have its error after many warnings. */
    g_autofree char *quoted = quote_lines(process->err, "^replay: ", MOST_LOG_LINES),
                    *end = process_describe_end(process);
    g_autoptr(GString) said = g_string_new(quoted);
    if (replay->upgraded)
        g_string_replace(said, replay->upgraded, replay->shown, 0);
    if (process->end == PROCESS_SIGNALLED && process->status == SIGKILL)
        return error_set(error, "the replay of %s %s: " SHORTAGE_MEMORY_REMEDY ".", replay->shown, end);
    if (process->end == PROCESS_EXITED && said->len)
        error_set(error, "the replay of %s failed:%s", replay->shown, said->str);
    else
        error_set(error, "the replay of %s %s.%s\n%s", replay->shown, end, said->str,
                  process->end == PROCESS_TIMED_OUT
                      ? "If it is only slow, raise --timeout."
                      : "Undo any edit to it; or, to find the calls at fault, use `frame2c reduce --test`.");
    return add_advice(replay, error);
}

bool replay_run(Replay *replay, const char *const *arguments, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, replay->program);
    g_strv_builder_add(builder, "--headless");
    if (replay->options.device) {
        g_strv_builder_add(builder, "--device");
        g_strv_builder_add(builder, replay->options.device);
    }
    for (; *arguments; arguments++)
        g_strv_builder_add(builder, *arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_autofree char *out = replay_file(replay, "replay.out");
    g_autofree char *err = replay_file(replay, "replay.err");
    Process process = {.argv = (const char *const *)argv,
                       .out = out,
                       .err = err,
                       .limit_s = replay->options.limit_s ? replay->options.limit_s : REPLAY_DEFAULT_LIMIT_S};
    if (!process_run(&process, error)) {
        had_room(replay, &process, error);
        return false;
    }
    replay->last = (Process){.end = process.end, .status = process.status, .took_s = process.took_s};
    g_free(replay->output);
    replay->output = read_text(out);
    read_renderer(replay);
    return (process.end == PROCESS_EXITED && process.status <= 1) ||
           (had_room(replay, &process, error) && describe_failure(replay, &process, error));
}

GPtrArray *replay_records(const Replay *replay, const char *word, unsigned fields)
{
    GPtrArray *records = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    size_t word_length = strlen(word);
    for (const char *line = replay->output, *end; *line; line = end + !!*end) {
        end = strchrnul(line, '\n');
        if (strncmp(line, word, word_length) != 0 || line[word_length] != '\t')
            continue;
        g_autofree char *text = g_strndup(line, (size_t)(end - line));
        char **record = g_strsplit(text, "\t", -1);
        for (char **field = record; *field; field++) {
            g_autofree char *raw = *field;
            *field = text_printable(raw);
        }
        if (g_strv_length(record) >= fields)
            g_ptr_array_add(records, record);
        else
            g_strfreev(record);
    }
    return records;
}

static void clear_event(void *element)
{
    ReplayEvent *event = element;
    g_free(event->call);
    g_free(event->file);
    g_free(event->target);
}

static uint32_t number(const char *text)
{
    return (uint32_t)g_ascii_strtoull(text, NULL, 10);
}

GArray *replay_events(const Replay *replay)
{
    GArray *events = g_array_new(false, true, sizeof(ReplayEvent));
    g_array_set_clear_func(events, clear_event);
    g_autoptr(GPtrArray) listed = replay_records(replay, "event", 5);
    for (guint i = 0; i < listed->len; i++) {
        char **record = listed->pdata[i];
        ReplayEvent event = {.call = g_strdup(record[2]), .file = g_strdup(record[3]), .line = number(record[4])};
        g_array_append_val(events, event);
    }
    g_autoptr(GPtrArray) checksums = replay_records(replay, "checksum", 6);
    for (guint i = 0; i < checksums->len; i++) {
        char **record = checksums->pdata[i];
        if (number(record[1]) - 1 >= events->len)
            continue;
        ReplayEvent *event = &g_array_index(events, ReplayEvent, number(record[1]) - 1);
        g_free(event->target);
        event->target = g_strdup(record[2]);
        event->width = number(record[3]);
        event->height = number(record[4]);
        event->checksum = g_ascii_strtoull(record[5], NULL, 16);
    }
    return events;
}
