/* Takes out what ties a call to the program's window, queues and caches, and to other processes. */
#pragma once

#include "serializer/capture.h"

/* Also clears each call's context, by which the layer gave its queue family. */
void portable_rewrite_calls(Capture *capture);
