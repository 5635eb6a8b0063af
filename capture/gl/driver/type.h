/* The types of vertex, index and pixel data. */
#pragma once

#include "capture/gl/driver/driver.h"

/* Bytes in one value; 0 if the type is unknown. */
size_t gl_type_size(GLenum type);
/* Whether one value of the type holds all the components. */
bool gl_type_is_packed(GLenum type);
