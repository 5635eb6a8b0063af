#include "analysis/events/pixel.h"

#include <string.h>

enum { EVENT = 1, WHEN, TARGET, WIDTH, HEIGHT, KIND, VALUE, FIELDS = VALUE + 4 };

static bool read_history(PixelHistory *history, const Replay *replay, uint32_t x, uint32_t y, GError **error)
{
    *history = (PixelHistory){.x = x,
                              .y = y,
                              .changes = g_array_new(false, false, sizeof(PixelChange)),
                              .records = replay_records(replay, "pixel", FIELDS)};
    GPtrArray *records = history->records;
    char **picture = records->len ? records->pdata[records->len - 1] : NULL;
    if (!picture || strcmp(picture[EVENT], "0") != 0)
        return error_set(error, "%s shows no picture, so it has no pixel %u,%u. `replay --dump` writes its buffers.",
                         replay->shown, x, y);
    for (int i = 0; i < 3; i++)
        history->shown[i] = (uint8_t)g_ascii_strtoull(picture[VALUE + i], NULL, 10);

    for (guint i = 0; i + 1 < records->len; i++) {
        char **record = records->pdata[i];
        if (strcmp(record[WIDTH], picture[WIDTH]) != 0 || strcmp(record[HEIGHT], picture[HEIGHT]) != 0)
            continue;
        PixelChange change = {.event = (uint32_t)g_ascii_strtoull(record[EVENT], NULL, 10),
                              .by_event = !strcmp(record[WHEN], "after"),
                              .target = record[TARGET],
                              .kind = record[KIND]};
        for (int channel = 0; channel < 4; channel++)
            change.value[channel] = g_ascii_strtod(record[VALUE + channel], NULL);
        g_array_append_val(history->changes, change);
    }
    return true;
}

bool pixel_check_range(const Project *project, uint32_t x, uint32_t y, GError **error)
{
    if (!project->width || (x < project->width && y < project->height))
        return true;
    return error_set(error, "pixel %u,%u is out of range: %s is %ux%u, counted from 0,0 at the top left.", x, y,
                     project->shown, project->width, project->height);
}

bool pixel_follow(PixelHistory *history, FrameOutline *outline, uint32_t x, uint32_t y, GError **error)
{
    *history = (PixelHistory){0};
    if (!pixel_check_range(&outline->project, x, y, error) || !outline_build(outline, error))
        return false;
    outline_progress(outline, "following the pixel", 0, 0);
    g_autofree char *option = g_strdup_printf("--pixel=%u,%u", x, y);
    return outline_run(outline, (const char *[]){option, NULL}, error) &&
           read_history(history, &outline->replay, x, y, error);
}

void pixel_finish(PixelHistory *history)
{
    g_clear_pointer(&history->changes, g_array_unref);
    g_clear_pointer(&history->records, g_ptr_array_unref);
}
