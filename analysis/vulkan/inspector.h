/* What the files of Vulkan's inspector share. */
#pragma once

#include "analysis/api/inspector.h"
#include "common/model/vulkan_model.h"

/* Appends the objects of this class that the call names. */
void vulkan_objects_named(Call *call, const char *class_name, GPtrArray *objects);
/* The call that makes each object, or null, by Object.index. The caller frees it. */
Call **vulkan_creations(const Source *source);
/* For a command that binds or sets state, a name that is the same for those that set the same piece; else null. The
 * caller frees it. */
char *vulkan_state_key(const Call *call);

void vulkan_advise(const Source *source, Part part, Advice *advice);
void vulkan_follow_state(const Source *source, StateVisitor *visit, void *user);
