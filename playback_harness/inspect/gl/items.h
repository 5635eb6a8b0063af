/* The file of --draws: all that each event reads, for frame2c to put into words (analysis/gl/draws.c).
 *
 * It is a row of items. An item is two uint32_t sizes, then that much text and that many bytes. The text is fields
 * parted by tabs, of which the first says what it is. Each distinct item is written once, and they count from 0. The
 * last item of an event is "event", whose bytes are the uint32_t numbers of its others. */
#pragma once

#include "gl/driver.h"

/* A GLSL type that holds numbers. The kind is 'f', 'i', 'u' or 'b'; it is 0 for any other type. */
typedef struct {
    char kind;
    int size, rows, columns;
} HarnessShape;

/* Without --draws, these four do nothing. */
void harness_items_open(void);
void harness_items_add(const void *bytes, size_t size, const char *format, ...) __attribute__((format(printf, 3, 4)));
void harness_items_end_event(int event);
void harness_items_flush(void);

/* Adds it as an item, or else prints it for --print state. */
void harness_items_state(const char *key, const char *value);
HarnessShape harness_items_shape(GLenum type);
/* The name of an enumerant that a piece of state may have. */
const char *harness_items_word(GLint value);
/* Whether the context is of at least this version of OpenGL, or of that of OpenGL ES. */
bool harness_items_has_version(int desktop, int embedded);
