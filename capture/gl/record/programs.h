/* The frame= handlers of shaders and programs. A link is recorded with the locations and names that it gave, and a
 * program that is made in one call is recorded as the sources that it stands for. */
#pragma once

#include "capture/gl/driver/call.h"

GlHandler gl_record_programs_compile, gl_record_programs_attach, gl_record_programs_link, gl_record_programs_create,
    gl_record_programs_load_binary;
