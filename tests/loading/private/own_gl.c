/* Stands in for OSMesa or ANGLE. */
int own_gl_calls;

void glClear(void)
{
    own_gl_calls++;
}

void eglMakeCurrent(void)
{
    own_gl_calls++;
}
