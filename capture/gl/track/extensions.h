/* The extensions that a context shows to the program: the driver's, less those that the model does not offer. The
 * hook's own calls go past this, and see the driver's list. Call these on the context's thread. */
#pragma once

#include "capture/gl/driver/call.h"

extern const GlContextPart gl_extensions_part;

/* Call when the context is first made current and its version is known. It raises no error. With --all-extensions it
 * does nothing, and the commands that list extensions are then not hooked. */
void gl_extensions_hide(GlContext *context);
/* Call for a command that only hidden extensions provide. Tells the user, if this context hides one of them. */
void gl_extensions_tell_asked(const GlCall *call);
/* Whether the driver lists an extension that provides the command. */
bool gl_extensions_driver_has(const GlContext *context, const Command *command);

/* glGetString, glGetStringi, and the glGet commands that can give GL_NUM_EXTENSIONS. */
GlHandler gl_extensions_filter_string, gl_extensions_translate_index, gl_extensions_correct_count;
