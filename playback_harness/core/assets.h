/* The data of harness.h: blobs, shaders, scratch room and floats. */
#pragma once

/* The name that shader() was last given, if these are the bytes that it returned; else null. The name lasts. */
const char *harness_assets_shader_name(const void *bytes);
