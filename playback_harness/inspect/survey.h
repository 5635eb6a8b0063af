/* Which images each event writes, and the copies between images, from one run of the frame that looks at none. */
#pragma once

#include "inspect/targets.h"

/* An image by its name and size. It never moves. */
typedef struct {
    char name[96];
    int width, height;
    size_t number;  /* from 0, in the order in which they were met */
    bool is_target; /* of some event, or a side of some copy */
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
    const HarnessKnownImage *picture; /* null if it has none */
} HarnessSurvey;

extern HarnessSurvey harness_survey;

/* Only the first call runs the frame. Its picture is then harness_output_picture(). */
void harness_survey_run(void);
/* Adds the image if it is new. */
HarnessKnownImage *harness_survey_image(const HarnessTarget *target);
const HarnessKnownImage *const *harness_survey_targets(int event, size_t *count);
/* Does nothing outside that run. */
void harness_survey_take_copy(const HarnessCopy *copy);
