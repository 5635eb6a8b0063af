/* Has as many objects as $MANY says, of the kinds that the variant names, and draws with few of them. It prints how
 * many kilobytes of the heap they took, the driver's included. */
#include "tests/kit/gl.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SOURCE_SIZE = 30000, STORE_SIZE = 1 << 20, DRAWS = 10 };

static GLuint arrays[DRAWS];

static size_t heap_kilobytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (heap.uordblks + heap.hblkhd) / 1024;
}

/* The shaders are deleted while they are attached, and so end with no call. */
static void make_and_delete_programs(int count)
{
    static char source[SOURCE_SIZE] = "out vec4 colour;\nvoid main() { colour = vec4(1); }\n//";
    memset(source + strlen(source), 'x', sizeof source - strlen(source) - 1);
    for (int i = 0; i < count; i++) {
        GLuint program = glCreateProgram(), shader = kit_shader(GL_FRAGMENT_SHADER, source);
        glAttachShader(program, shader);
        glDeleteShader(shader);
        glDeleteProgram(program);
    }
}

static void share_deleted_store(int count)
{
    static char bytes[STORE_SIZE];
    GLuint buffer = kit_buffer(GL_TEXTURE_BUFFER, sizeof bytes, bytes);
    for (int i = 0; i < count; i++) {
        GLuint texture;
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_BUFFER, texture);
        glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, buffer);
    }
    glDeleteBuffers(1, &buffer);
}

static void make_arrays(int count)
{
    static const float corners[] = {-1, -1, 1, -1, 0, 1};
    kit_buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    for (int i = 0; i < count; i++) {
        glGenVertexArrays(1, &arrays[i % DRAWS]);
        glBindVertexArray(arrays[i % DRAWS]);
        glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
        glEnableVertexAttribArray(0);
    }
}

static void setup(void)
{
    glUseProgram(kit_program("layout(location = 0) in vec2 at;\nvoid main() { gl_Position = vec4(at, 0, 1); }\n",
                             "out vec4 colour;\nvoid main() { colour = vec4(1); }\n"));
    KIT_CHECK(getenv("MANY"));
    int count = (int)strtol(getenv("MANY"), NULL, 10);
    if (kit_variant("shared"))
        kit_context_create(kit.context);
    size_t before = heap_kilobytes();
    if (kit_variant("programs"))
        make_and_delete_programs(count);
    if (kit_variant("stores"))
        share_deleted_store(count);
    make_arrays(kit_variant("arrays") ? count : DRAWS);
    printf("%ld\n", (long)(heap_kilobytes() - before));
}

static void draw(int frame)
{
    (void)frame;
    glClear(GL_COLOR_BUFFER_BIT);
    for (int i = 0; i < DRAWS; i++) {
        glBindVertexArray(arrays[i]);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

KIT_GL_CASE(.system = KIT_PBUFFER, .profile = KIT_CORE, .setup = setup, .draw = draw)
