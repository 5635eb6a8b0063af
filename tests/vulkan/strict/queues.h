/* The program's queues. Every command on one ends the process if another thread is within one on the same queue. */
#pragma once

#include "tests/vulkan/strict/base.h"

extern const Entry queues_entries[];

/* Needs no lock. */
void queues_init(Device *device);
