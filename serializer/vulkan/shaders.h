/* SPIR-V as files, each with its assembly beside it. */
#pragma once

#include "serializer/capture.h"

/* Makes the code in each call an ASSET_SHADER. */
void shaders_extract(Capture *capture);
/* As Lowering.write_beside_shaders. */
bool shaders_write_assembly(Capture *capture, const GPtrArray *shaders, const char *folder, GString *meson,
                            GError **error);
