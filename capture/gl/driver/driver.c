#include "capture/gl/driver/driver.h"

#include "capture/gl/driver/libraries.h"

GlFunction *gl_driver_resolve(uint32_t command)
{
    GlFunction *found = gl_libraries_system(gl_api.commands[command].name);
    if (found != (GlFunction *)gl_libraries_absent)
        gl_driver_functions[command] = found;
    return found;
}
