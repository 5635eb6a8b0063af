#include "inspect/survey.h"

#include "core/output.h"
#include "inspect/api.h"
#include "inspect/events.h"
#include "os/base.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    size_t first, count; /* in `written` */
} Written;

/* Of the file. A target has only `copy.to`. */
typedef struct {
    enum { ENTRY_TARGET, ENTRY_COPY, ENTRY_PRESENT, ENTRY_END } kind;
    int event;
    HarnessCopy copy;
} Entry;

HarnessSurvey harness_survey;

static HarnessTable known, written_by_event;
static const HarnessKnownImage **written;
static size_t written_count;
static FILE *surveying;

HarnessKnownImage *harness_survey_image(const HarnessTarget *target)
{
    HarnessImage key = {.width = target->width, .height = target->height};
    memcpy(key.name, target->name, sizeof key.name);
    HarnessKnownImage *image = harness_image_entry(&known, &key, sizeof *image);
    if (known.count == harness_survey.image_count)
        return image;
    *image = (HarnessKnownImage){.width = key.width, .height = key.height, .number = harness_survey.image_count++};
    image->from_bottom = target->from_bottom;
    memcpy(image->name, key.name, sizeof image->name);
    harness_survey.images = harness_grow(harness_survey.images, image->number, sizeof(HarnessKnownImage *));
    return harness_survey.images[image->number] = image;
}

static const HarnessKnownImage *note_target(const HarnessTarget *target)
{
    HarnessKnownImage *image = harness_survey_image(target);
    image->is_target = true;
    return image;
}

static void add_target(const Entry *entry)
{
    Written *own = harness_table_get(&written_by_event, &entry->event, sizeof entry->event, sizeof *own);
    if (!own->count++)
        own->first = written_count;
    written = harness_grow(written, written_count, sizeof(HarnessKnownImage *));
    written[written_count++] = note_target(&entry->copy.to);
}

static void add_copy(const Entry *entry)
{
    HarnessKnownCopy added = {.event = entry->event, .by_event = entry->copy.by_event};
    added.from = note_target(&entry->copy.from);
    added.to = note_target(&entry->copy.to);
    memcpy(added.from_box, entry->copy.from_box, sizeof added.from_box);
    memcpy(added.to_box, entry->copy.to_box, sizeof added.to_box);
    harness_survey.copies = harness_grow(harness_survey.copies, harness_survey.copy_count, sizeof added);
    harness_survey.copies[harness_survey.copy_count++] = added;
    if (entry->kind == ENTRY_PRESENT)
        harness_survey.picture = added.to;
}

void harness_survey_read(FILE *file)
{
    Entry entry = {0};
    while (fread(&entry, sizeof entry, 1, file) && entry.kind != ENTRY_END)
        (entry.kind == ENTRY_TARGET ? add_target : add_copy)(&entry);
    harness_survey.event_count = entry.event;
}

const HarnessKnownImage *const *harness_survey_targets(int event, size_t *count)
{
    const Written *own = harness_table_find(&written_by_event, &event, sizeof event);
    *count = own ? own->count : 0;
    return own ? written + own->first : NULL;
}

static void write_entry(Entry entry)
{
    entry.event = harness_events_count();
    fwrite(&entry, sizeof entry, 1, surveying);
}

static void write_targets(int event)
{
    (void)event;
    HarnessTarget targets[HARNESS_MOST_TARGETS];
    for (size_t i = 0, count = harness_targets_followed(targets, NULL); i < count; i++)
        write_entry((Entry){.kind = ENTRY_TARGET, .copy.to = targets[i]});
}

void harness_survey_take_copy(const HarnessCopy *copy)
{
    if (surveying)
        write_entry((Entry){.kind = ENTRY_COPY, .copy = *copy});
}

static void write_present(const HarnessImage *picture)
{
    HarnessTarget whole = {.width = picture->width, .height = picture->height};
    HarnessCopy copy = {whole, whole, {0, 0, whole.width, whole.height}, {0, 0, whole.width, whole.height}, false};
    snprintf(copy.from.name, sizeof copy.from.name, "%s", harness_output_source());
    memcpy(copy.to.name, picture->name, sizeof copy.to.name);
    write_entry((Entry){.kind = ENTRY_PRESENT, .copy = copy});
}

void harness_survey_write(FILE *file)
{
    static const HarnessVisit VISIT = {.after = write_targets};
    surveying = file;
    harness_output_begin(true);
    harness_events_visit(&VISIT);
    if (harness_output_picture())
        write_present(harness_output_picture());
    write_entry((Entry){.kind = ENTRY_END});
    harness_output_begin(false);
    surveying = NULL;
}
