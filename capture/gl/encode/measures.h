/* The lengths that the registry leaves to prose. capture.rules names each measure function, and the generated
 * gl_measures.h declares it. One runs while its call is encoded, with the recorder as Site.user, and may ask the
 * driver. The two functions here are the rules that other modules need too. */
#pragma once

#include "capture/gl/driver/driver.h"

/* The bytes of commands that an indirect draw reads. With a `count` of 1, the size of one command. */
size_t gl_measure_indirect_size(const Command *command, int64_t count, int64_t stride);
/* The numbers in each control point of an evaluator; 0 for an unknown target. */
int gl_measure_evaluator_components(GLenum target);
