/* Puts the inputs of builds, which the layer records in calls of their own, in place of the keys that stand for their
 * addresses. A short list of instances becomes C, and a long one stays a blob. */
#pragma once

#include "serializer/capture.h"

void build_inputs_place(Capture *capture);
