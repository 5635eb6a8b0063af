/* Which images each event writes, and the copies between images, from a run of the frame in another process. */
#pragma once

#include "inspect/targets.h"

#include <stdio.h>

/* An image by its name and size. It never moves. */
typedef struct {
    char name[96];
    int width, height;
    size_t number;    /* from 0, in the order in which they were met */
    bool is_target;   /* of some event, or a side of some copy */
    bool from_bottom; /* as in HarnessTarget */
} HarnessKnownImage;

typedef struct {
    int event;
    bool by_event;
    const HarnessKnownImage *from, *to;
    int from_box[4], to_box[4]; /* as in HarnessCopy */
} HarnessKnownCopy;

typedef struct {
    HarnessKnownImage **images;
    HarnessKnownCopy *copies; /* in order; if the frame has a picture, the last is into that */
    size_t image_count, copy_count;
    int event_count;
    const HarnessKnownImage *picture; /* null if it has none */
} HarnessSurvey;

extern HarnessSurvey harness_survey;

/* The first runs the frame; the second fills in harness_survey from what that wrote. */
void harness_survey_write(FILE *file);
void harness_survey_read(FILE *file);
/* Adds the image if it is new. */
HarnessKnownImage *harness_survey_image(const HarnessTarget *target);
const HarnessKnownImage *const *harness_survey_targets(int event, size_t *count);
/* Does nothing outside harness_survey_write(). */
void harness_survey_take_copy(const HarnessCopy *copy);
