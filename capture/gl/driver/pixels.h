/* How pixels lie in memory, and the state that says so. */
#pragma once

#include "capture/gl/driver/context.h"

/* Each gives 0 for an unknown format or type. */
size_t gl_pixels_bits(GLenum format, GLenum type);
size_t gl_pixels_row_size(size_t bits, size_t width, size_t alignment);
/* The bytes of an image under the default pixel store. */
size_t gl_pixels_size(GLenum format, GLenum type, size_t width, size_t height, size_t depth);

/* The parameters of glPixelStore, in one order for both directions. */
enum {
    STORE_ALIGNMENT,
    STORE_ROW_LENGTH,
    STORE_IMAGE_HEIGHT,
    STORE_SKIP_PIXELS,
    STORE_SKIP_ROWS,
    STORE_SKIP_IMAGES,
    STORE_SWAP_BYTES,
    STORE_LSB_FIRST,
    STORE_BLOCK_WIDTH,
    STORE_BLOCK_HEIGHT,
    STORE_BLOCK_DEPTH,
    STORE_BLOCK_SIZE,
    STORE_COUNT
};

/* The names of those parameters. Packing has two more, from extensions that turn the rows upside down. */
extern const GLenum gl_pixels_unpack_names[STORE_COUNT], gl_pixels_pack_names[STORE_COUNT + 2];
GLint gl_pixels_initial_store(size_t index);

/* A parameter of glPixelTransfer. */
typedef struct GlPixelTransfer {
    GLenum name;
    GLfloat initial;
} GlPixelTransfer;

extern const GlPixelTransfer gl_pixels_transfers[14];

/* The program's state that bears on reading pixels back, or on uploading them. */
typedef struct GlPacking {
    bool unpacks;
    GLuint buffer;
    GLint store[COUNT_OF(gl_pixels_pack_names)];
    GLfloat transfer[COUNT_OF(gl_pixels_transfers)];
} GlPacking;

/* These put that state at its defaults in the current context, and back. They leave glPixelTransfer's while a display
 * list is compiled. Call them between gl_errors_suppress() and gl_errors_restore(). */
void gl_pixels_reset_packing(const GlContext *context, GlPacking *saved);
void gl_pixels_reset_unpacking(const GlContext *context, GlPacking *saved);
void gl_pixels_restore_packing(const GlContext *context, const GlPacking *saved);
