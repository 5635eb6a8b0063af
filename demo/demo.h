/* The scene that `frame2c demo` captures: an ordinary OpenGL 3.3 program, which knows nothing of frame2c.
 * A failure prints its cause and ends the program. */
#pragma once

#include <epoxy/gl.h>
#include <stdbool.h>

enum { DEMO_WIDTH = 960, DEMO_HEIGHT = 540 };

_Noreturn void demo_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* An X11 window if there is a display, else a pbuffer; its context is current. Returns whether it can be seen. */
bool window_open(void);
/* False once the user has closed it. */
bool window_present(void);

typedef struct Mesh {
    GLuint vertex_array;
    GLsizei indices, instances;
} Mesh;

Mesh mesh_create_pillars(void);
Mesh mesh_create_ring(void);
Mesh mesh_create_pearls(void);

typedef struct Programs {
    GLuint shadow, sky, lit, tone_map;
} Programs;

Programs programs_create(void);

void scene_create(void);
void scene_draw(float seconds);

/* Does nothing on a driver that has no labels. */
void demo_label(GLenum kind, GLuint object, const char *name, const char *part);
