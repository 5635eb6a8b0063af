/* The library of profiled.c. */
#include <GL/gl.h>

void *const table_of_functions[] = {(void *)glRotatef, (void *)glCallList};
