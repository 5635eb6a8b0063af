/* Makes the commands of VK_EXT_descriptor_buffer bind the harness's buffers and the sets that the layer has noted, in
 * place of the program's addresses and offsets. */
#pragma once

#include "serializer/capture.h"

/* Comes before any other pass looks at addresses, or at the order of calls. */
void descriptor_buffers_name_sets(Capture *capture);
