/* Programs take their queries from a ring. Each pool's are numbered from the first that the frame uses, so that two
 * frames have the same numbers. */
#pragma once

#include "serializer/capture.h"

void queries_renumber(Capture *capture);
