/* The first contents of buffers, which the layer records a range at a time, as the frame reaches them. */
#pragma once

#include "serializer/capture.h"

/* Puts each buffer's ranges in order, and makes one call of those that lie close together, with zeros between them. */
void uploads_join(Capture *capture);
