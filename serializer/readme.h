/* A project's README.md. */
#pragma once

#include "serializer/capture.h"

/* The capture must have all its warnings. */
bool readme_write(const Capture *capture, const char *folder, GError **error);
