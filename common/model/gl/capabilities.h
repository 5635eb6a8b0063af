/* What the registry does not say of the capabilities that glEnable takes. The hook and the serializer must agree. */
#pragma once

#include "common/model/gl_model.h"

#include <string.h>

/* Whether each texture unit has it for itself. By its name, so that it holds for a vendor's too. */
static inline bool gl_capabilities_is_per_unit(uint64_t capability)
{
    const char *name = model_constant_name(gl_api.constants, gl_api.constant_count, capability);
    return name && strncmp(name, "GL_TEXTURE_", strlen("GL_TEXTURE_")) == 0 &&
           capability != GL_TEXTURE_CUBE_MAP_SEAMLESS;
}
