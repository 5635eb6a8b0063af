/* Two threads present at once, each to its own window, with contexts that share a texture. */
#include "tests/kit/gl.h"

#include <pthread.h>

typedef struct Painter {
    KitWindow window;
    KitContext context;
    float shade;
} Painter;

static GLuint texture;
static pthread_barrier_t round_begins;

static void *paint(void *pointer)
{
    const Painter *painter = pointer;
    kit_make_current(painter->window, painter->context);
    GLuint program = kit_program(NULL, "uniform sampler2D tiles;\n"
                                       "uniform float shade;\n"
                                       "in vec2 uv;\n"
                                       "out vec4 colour;\n"
                                       "void main() { colour = texture(tiles, uv) * shade; }\n");
    glUseProgram(program);
    for (int frame = 1; kit_wants_frame(frame, KIT_FRAMES); frame++) {
        pthread_barrier_wait(&round_begins);
        GLuint buffer = kit_buffer(GL_ARRAY_BUFFER, sizeof frame, &frame);
        glBindTexture(GL_TEXTURE_2D, texture);
        glUniform1f(glGetUniformLocation(program, "shade"), painter->shade);
        kit_draw_cover();
        glDeleteBuffers(1, &buffer);
        kit_present(painter->window);
    }
    kit_make_current((KitWindow){0}, NULL);
    return NULL;
}

int main(int argc, char **argv)
{
    kit_gl_open(argc, argv, (KitCase){0});
    texture = kit_texture(4, 4, 1);
    glFinish();
    Painter first = {kit.window, kit.context, 1};
    Painter second = {kit_window_create(KIT_WIDTH, KIT_HEIGHT), kit_context_create(kit.context), 0.5F};
    pthread_t thread;
    KIT_CHECK(pthread_barrier_init(&round_begins, NULL, 2) == 0 && pthread_create(&thread, NULL, paint, &second) == 0);
    paint(&first);
    pthread_join(thread, NULL);
    return 0;
}
