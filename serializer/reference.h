/* What the program itself showed or wrote, as files of its project. */
#pragma once

#include "serializer/capture.h"

/* Writes what the replay is judged by: reference.png, if the frame showed anything, and checksums.txt. */
bool reference_write(const Capture *capture, const char *folder, GError **error);
