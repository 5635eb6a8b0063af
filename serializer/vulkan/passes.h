/* Render passes and labels: where the frame's functions begin, and what they are called. */
#pragma once

#include "serializer/capture.h"

/* Sets Call.section, and drops the labels that a replay cannot give. */
void passes_mark(Capture *capture);
