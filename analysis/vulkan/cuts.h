/* Which Vulkan calls reduce may leave out. A program that lacks a call is seldom wrong in a way that a trial would
 * show: it is invalid, and works by luck. So only data is tried without. All else goes when the tracker shows that it
 * serves nothing. */
#pragma once

#include "analysis/reader/source.h"
#include "analysis/tracking/cuts.h"

/* `hints` has an entry for each statement of the part. */
void vulkan_cuts_find(const Source *source, Part part, CutHint *hints);
