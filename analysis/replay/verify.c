#include "analysis/replay/verify.h"

#include "common/project/format.h"
#include "common/util/text.h"

#include <string.h>

static bool compare_pictures(Verdict *verdict, Replay *replay, const VerifyOptions *options, const char *loops,
                             GError **error)
{
    g_autofree char *path = replay_file(replay, "replayed.png");
    if (!replay_run(replay, (const char *[]){"--loop", loops, "--screenshot", path, NULL}, error))
        return false;
    if (!picture_load(&verdict->replayed, path, NULL))
        return error_set(error, "the replay of %s ended before it saved its picture. Undo any edit that exits early.",
                         replay->shown);
    verdict->difference = picture_compare(&verdict->reference, &verdict->replayed, options->tolerance);
    verdict->same = verdict->difference.pixels <= options->max_pixels &&
                    verdict->reference.width == verdict->replayed.width &&
                    verdict->reference.height == verdict->replayed.height;
    return true;
}

static bool compare_checksums(Verdict *verdict, Replay *replay, const char *loops, GError **error)
{
    if (!replay_run(replay, (const char *[]){"--loop", loops, "--check", NULL}, error))
        return false;
    GString *checked = g_string_new("");
    g_auto(GStrv) lines = g_strsplit(replay->output, "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, "check: ")) {
            g_autofree char *printable = text_printable(*line + strlen("check: "));
            g_string_append_printf(checked, "%s\n", printable);
        }
    verdict->checked = g_string_free(checked, false);
    verdict->same = replay->last.status == 0;
    return *verdict->checked ||
           error_set(error, "the replay of %s ended before it compared anything. Undo any edit that exits early.",
                     replay->shown);
}

bool verify_project(Verdict *verdict, const Project *project, const VerifyOptions *options, GError **error)
{
    *verdict = (Verdict){0};
    g_autofree char *reference = project_file(project, FORMAT_REFERENCE);
    g_autoptr(GError) cause = NULL;
    bool has_picture = g_file_test(reference, G_FILE_TEST_EXISTS);
    if (has_picture && !picture_load(&verdict->reference, reference, &cause))
        return error_set(error,
                         "cannot read %s/" FORMAT_REFERENCE ": %s. Restore it, or delete it to compare by checksum.",
                         project->shown, cause->message);

    g_autofree char *loops = g_strdup_printf("%u", MAX(options->loops, 1));
    Replay replay = {0};
    bool ran = project_check_blobs(project, error) && replay_build(&replay, project, &options->replay, error) &&
               (has_picture ? compare_pictures(verdict, &replay, options, loops, error)
                            : compare_checksums(verdict, &replay, loops, error));
    verdict->renderer = g_strdup(replay.renderer);
    verdict->advice = g_strdup(replay.advice);
    replay_finish(&replay);
    return ran;
}

void verify_finish(Verdict *verdict)
{
    picture_finish(&verdict->reference);
    picture_finish(&verdict->replayed);
    g_free(verdict->renderer);
    g_free(verdict->advice);
    g_free(verdict->checked);
    *verdict = (Verdict){0};
}
