/* Has each trace name the ShaderTables that the layer made of its regions, and set a stack size that the replay works
 * out. For each trace of a submission, in order, the layer gives a note_trace() and four of note_region().
 *
 * The record of vkCmdTraceRaysIndirect2KHR has the program's regions, and ends with that of vkCmdTraceRaysIndirectKHR.
 * So it becomes that command, which every device with ray tracing pipelines has.
 *
 * An execution of generated traces has a note_generated_traces(), and then those notes for each sequence, which become
 * a write_trace_regions() before it. */
#pragma once

#include "serializer/capture.h"

/* Before address_arguments_name(). */
void traces_name_tables(Capture *capture);
