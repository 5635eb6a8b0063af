/* A frame in which a device was lost. */
#pragma once

#include "serializer/capture.h"

/* Takes out the layer's note of the loss, marks the submissions that had not finished, and warns. The calls must have
 * their objects, and be in the program's order. */
void loss_mark(Capture *capture);
