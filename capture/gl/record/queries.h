/* Calls that take a query's result into a buffer, or make drawing depend on it. If the result is from before the frame,
 * the replay is given it first. A result that only goes to the program's memory is left out. */
#pragma once

#include "capture/gl/driver/call.h"

GlRecordHandler gl_record_queries_use;
