/* Turns a region of a shader binding table into a ShaderTable of the project, which has for each record the number of
 * its group and the data that the group's shaders declare. A record that names no group of its kind is left null.
 *
 * A ShaderTable never changes, and regions with the same records share one. The set-up makes it, unless it needs a
 * pipeline or an address that only the frame has. The program's own buffer is read but not reached. */
#pragma once

#include "capture/vulkan/objects/resource.h"
#include "capture/vulkan/reach/groups.h"

typedef struct TableRegion {
    const PipelineGroups *groups;
    TableKind kind;
    VkStridedDeviceAddressRegionKHR given;
    bool has_run; /* the trace's submission has, and the calls that are recorded now will be moved before it */
} TableRegion;

/* The buffer that holds the region, and the part of it that the records may take up. Null if the region is empty. */
LayerResource *tables_locate(const TableRegion *region, Range *range);
/* Reads the region as it is now, and reaches what its records point to. Returns the id of its table, or 0 for none. */
uint64_t tables_record(const TableRegion *region);
/* Only reaches what the records point to. */
void tables_reach(const TableRegion *region);
/* These bytes mean something to this device alone. If the frame's commands put them there, a project has zeros for
 * them, and they are no part of the frame's results. */
void tables_hide_bytes(LayerResource *buffer, Range range);
void tables_end_frame(void);
