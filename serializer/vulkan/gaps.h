/* The layer learns some of what a submission needs only once that has run. It leaves a note_gap() before the
 * submission, and later records the calls between note_filling() with the gap's number and note_filling(0). */
#pragma once

#include "serializer/capture.h"

/* Moves those calls into their gaps. It comes before all other passes. */
void gaps_fill(Capture *capture);
