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

HarnessSurvey harness_survey;

static HarnessTable known, written_by_event;
static const HarnessKnownImage **written;
static size_t written_count;
static bool surveying;

HarnessKnownImage *harness_survey_image(const HarnessTarget *target)
{
    HarnessImage key = {.width = target->width, .height = target->height};
    memcpy(key.name, target->name, sizeof key.name);
    HarnessKnownImage *image = harness_image_entry(&known, &key, sizeof *image);
    if (known.count == harness_survey.image_count)
        return image;
    *image = (HarnessKnownImage){.width = key.width, .height = key.height, .number = harness_survey.image_count++};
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

static void note_targets(int event)
{
    HarnessTarget targets[HARNESS_MOST_TARGETS];
    Written *own = harness_table_get(&written_by_event, &event, sizeof event, sizeof *own);
    *own = (Written){written_count, harness_api_targets(targets)};
    for (size_t i = 0; i < own->count; i++) {
        written = harness_grow(written, written_count, sizeof(HarnessKnownImage *));
        written[written_count++] = note_target(&targets[i]);
    }
}

const HarnessKnownImage *const *harness_survey_targets(int event, size_t *count)
{
    const Written *own = harness_table_find(&written_by_event, &event, sizeof event);
    *count = own ? own->count : 0;
    return *count ? written + own->first : NULL;
}

void harness_survey_take_copy(const HarnessCopy *copy)
{
    if (!surveying)
        return;
    HarnessKnownCopy added = {.event = harness_events_count(), .by_event = copy->by_event};
    added.from = note_target(&copy->from);
    added.to = note_target(&copy->to);
    memcpy(added.from_box, copy->from_box, sizeof added.from_box);
    memcpy(added.to_box, copy->to_box, sizeof added.to_box);
    harness_survey.copies = harness_grow(harness_survey.copies, harness_survey.copy_count, sizeof added);
    harness_survey.copies[harness_survey.copy_count++] = added;
}

static void note_present(const HarnessImage *picture)
{
    HarnessTarget whole = {.width = picture->width, .height = picture->height};
    HarnessCopy copy = {whole, whole, {0, 0, whole.width, whole.height}, {0, 0, whole.width, whole.height}, false};
    snprintf(copy.from.name, sizeof copy.from.name, "%s", harness_output_source());
    memcpy(copy.to.name, picture->name, sizeof copy.to.name);
    harness_survey_take_copy(&copy);
    harness_survey.picture = harness_survey_image(&copy.to);
}

void harness_survey_run(void)
{
    static bool done;
    if (done)
        return;
    done = surveying = true;
    harness_output_begin(true);
    static const HarnessVisit VISIT = {.after = note_targets};
    harness_events_visit(&VISIT);
    if (harness_output_picture())
        note_present(harness_output_picture());
    surveying = false;
}
