/* Takes out what cut statements leave behind: the names of functions, objects and uniforms tell of the program too. */
#pragma once

#include "analysis/reduce/edit.h"

/* Takes out empty functions and their calls, the declarations that nothing names, and files that are then empty. */
void tidy_texts(Texts *texts);
