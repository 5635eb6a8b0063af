/* Buffers whose contents are given up, in a program that has never made one with no data. A driver may then give them
 * any memory, for which their old bytes stand here. */
#include "tests/kit/gl_tiles.h"

#include <string.h>

enum { SIZE = 4 * KIT_SHOWN_BYTES, WAYS = 3 };

static GLuint buffers[WAYS];

static void give_up(int way, GLuint buffer)
{
    GLbitfield access =
        GL_MAP_WRITE_BIT | (way == 1 ? GL_MAP_INVALIDATE_BUFFER_BIT : 0) | (way == 2 ? GL_MAP_INVALIDATE_RANGE_BIT : 0);
    if (way == 0)
        glInvalidateBufferData(buffer);
    kit_pattern(glMapBufferRange(GL_UNIFORM_BUFFER, 0, SIZE, access), KIT_SHOWN_BYTES, way + 1);
    glUnmapBuffer(GL_UNIFORM_BUFFER);
}

/* A command's first call always reaches the hook, so one is spent on another buffer. */
static void setup(void)
{
    kit_require("GL_ARB_invalidate_subdata");
    char bytes[SIZE];
    memset(bytes, 'I', sizeof bytes);
    give_up(0, kit_buffer(GL_UNIFORM_BUFFER, SIZE, bytes));
    for (int way = 0; way < WAYS; way++) {
        memset(bytes, 'J' + way, sizeof bytes);
        give_up(way, buffers[way] = kit_buffer(GL_UNIFORM_BUFFER, SIZE, bytes));
    }
}

static void draw(int frame)
{
    (void)frame;
    kit_tiles_begin();
    for (int way = 0; way < WAYS; way++)
        kit_show_buffer(buffers[way]);
}

KIT_TILED_CASE(.profile = KIT_CORE, .setup = setup, .draw = draw)
