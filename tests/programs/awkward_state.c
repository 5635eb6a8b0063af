/* Leaves other state in the way of an overlay at each swap, and at the window's first use after it. It never clears,
 * and prints all that it then finds. The variant says what happens in the last frames. */
#include "tests/kit/gl_tiles.h"

#include <stdio.h>

enum { WIDTH = 320, HEIGHT = 200, FRAMES = 10, CHOSEN_NAMES = 200 };

static GLuint framebuffer, nothing_passed, queries[3];
static int messages;

static bool is_desktop(void)
{
    return kit.options.profile != KIT_ES;
}

static void count_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const GLchar *text,
                          const void *user)
{
    (void)source, (void)id, (void)severity, (void)length, (void)text, (void)user;
    messages += type == GL_DEBUG_TYPE_ERROR;
}

static void setup(void)
{
    kit_require("GL_KHR_debug");
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(count_message, NULL);
    GLuint program = kit_program(NULL, "in vec2 uv;\n"
                                       "out vec4 colour;\n"
                                       "void main() { colour = vec4(uv, fract(uv.x * 9.0), 0.25); }\n");
    glTransformFeedbackVaryings(program, 1, &(const char *){"uv"}, GL_INTERLEAVED_ATTRIBS);
    kit_link(program);
    glUseProgram(program);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, kit_pattern_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, 256, 1));
    framebuffer = kit_framebuffer(kit_texture(8, 8, 1));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    kit_draw_cover();
    glGenQueries(1, &nothing_passed);
    glGenQueries(3, queries);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, nothing_passed);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
}

static void print_pixels(void)
{
    static uint8_t pixels[WIDTH * HEIGHT * 4];
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    unsigned checksum = 0;
    for (size_t i = 0; i < sizeof pixels; i++)
        checksum = checksum * 31 + pixels[i];
    printf("pixels %08x\n", checksum);
}

static void print_state(void)
{
    static const GLenum names[] = {GL_DRAW_FRAMEBUFFER_BINDING,
                                   GL_READ_FRAMEBUFFER_BINDING,
                                   GL_RENDERBUFFER_BINDING,
                                   GL_TEXTURE_BINDING_2D,
                                   GL_PIXEL_UNPACK_BUFFER_BINDING,
                                   GL_DRAW_BUFFER0,
                                   GL_READ_BUFFER,
                                   GL_UNPACK_ALIGNMENT,
                                   GL_UNPACK_ROW_LENGTH,
                                   GL_UNPACK_SKIP_ROWS,
                                   GL_UNPACK_SKIP_PIXELS,
                                   GL_SCISSOR_TEST,
                                   GL_RASTERIZER_DISCARD,
                                   GL_TRANSFORM_FEEDBACK_ACTIVE};
    printf("error %#x, %d messages, state", glGetError(), messages);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        GLint value = 0;
        glGetIntegerv(names[i], &value);
        printf(" %#x", value);
    }
    if (is_desktop())
        printf(" %d %d", glIsEnabled(GL_FRAMEBUFFER_SRGB), glIsEnabledi(GL_SCISSOR_TEST, 1));
    puts("");
}

static void begin_queries(void)
{
    glBeginQuery(GL_ANY_SAMPLES_PASSED, queries[0]);
    glBeginQuery(GL_PRIMITIVES_GENERATED, queries[1]);
}

static void print_query(GLenum target, GLuint query)
{
    GLuint result = 0;
    glEndQuery(target);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
    printf("query %#x gives %u\n", target, result);
}

static void set_obstacles(bool on)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDrawBuffers(1, &(GLenum){on ? GL_NONE : is_desktop() ? GL_BACK_LEFT : GL_BACK});
    glReadBuffer(on ? GL_NONE : GL_BACK);
    glBindFramebuffer(GL_FRAMEBUFFER, on ? framebuffer : 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, on ? kit_pattern_buffer(GL_PIXEL_UNPACK_BUFFER, 64, 2) : 0);
    glPixelStorei(GL_UNPACK_ALIGNMENT, on ? 8 : 4);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, on * 7);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, on * 3);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, on * 5);
    glScissor(1, 1, 2, 2);
    (on ? glEnable : glDisable)(GL_SCISSOR_TEST);
    (on ? glEnable : glDisable)(GL_RASTERIZER_DISCARD);
    if (is_desktop()) {
        glDisablei(GL_SCISSOR_TEST, 1);
        (on ? glEnable : glDisable)(GL_FRAMEBUFFER_SRGB);
    }
}

static void pass_obstacles(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    kit_draw_cover();
    print_state();
    set_obstacles(false);
    GLuint names[3];
    glGenTextures(1, &names[0]);
    glGenRenderbuffers(1, &names[1]);
    glGenFramebuffers(1, &names[2]);
    printf("names %u %u %u\n", names[0], names[1], names[2]);
}

/* Among these are the names that an overlay has been given. */
static void choose_names(bool of_textures)
{
    for (GLuint name = 10; name < CHOSEN_NAMES; name++) {
        GLint old = 0;
        if (of_textures) {
            glBindTexture(GL_TEXTURE_2D, name);
            glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &old);
        } else {
            glBindFramebufferEXT(GL_FRAMEBUFFER, name);
            old = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
        }
        KIT_CHECK(!old);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

/* The binding is then all that keeps the texture. */
static void delete_bound_texture_elsewhere(void)
{
    GLuint texture = kit_texture(24, 8, 3);
    kit_make_current((KitWindow){0}, kit_context_create(kit.context));
    glDeleteTextures(1, &texture);
    kit_make_current(kit.window, kit.context);
}

static void finish(void)
{
    GLint width = 0;
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    printf("the bound texture is %d wide\n", width);
    if (kit_variant("statistics"))
        print_query(GL_FRAGMENT_SHADER_INVOCATIONS, queries[2]);
}

static void use_window(int frame)
{
    bool has_lists = kit.options.profile == KIT_COMPAT;
    if (frame == 2)
        pass_obstacles();
    if (frame == 4 && is_desktop())
        glBeginConditionalRender(nothing_passed, GL_QUERY_WAIT);
    if (frame == 6 && has_lists)
        glNewList(1, GL_COMPILE);
    if (frame == 8 && (kit_variant("textures") || kit_variant("framebuffers")))
        choose_names(kit_variant("textures"));
    if (frame == 8 && kit_variant("statistics"))
        glBeginQuery(GL_FRAGMENT_SHADER_INVOCATIONS, queries[2]);
    if (frame == 8 && kit_variant("shared"))
        delete_bound_texture_elsewhere();
    if (frame == 9)
        begin_queries();
    print_pixels();
    if (kit_variant("front") && (frame == 5 || frame == 8 || frame == 9)) {
        glReadBuffer(GL_FRONT);
        print_pixels();
        glReadBuffer(GL_BACK);
    }
    if (frame == 3)
        glEndTransformFeedback();
    if (frame == 3 || frame == 9) {
        print_query(GL_ANY_SAMPLES_PASSED, queries[0]);
        print_query(GL_PRIMITIVES_GENERATED, queries[1]);
    }
    if (frame == 5 && is_desktop())
        glEndConditionalRender();
    if (frame == 7 && has_lists) {
        glEndList();
        glCallList(1);
    }
}

/* The fewest that a frame takes, as the first ones and some others may take more. */
static void print_requests(void)
{
    unsigned long fewest = -1;
    for (int i = 0; i < 30; i++) {
        unsigned long before = NextRequest(kit_display());
        glClear(GL_DEPTH_BUFFER_BIT);
        glXSwapBuffers(kit_display(), kit.window.x11);
        fewest = NextRequest(kit_display()) - before < fewest ? NextRequest(kit_display()) - before : fewest;
    }
    printf("%lu requests to the X server\n", fewest);
}

static void grow(void)
{
    for (int frame = 1; frame <= 4; frame++) {
        if (frame == 3)
            glEndTransformFeedback();
        if (frame == 3 || frame == 9) {
            kit_window_resize(kit.window, WIDTH, 2 * HEIGHT);
            glViewport(0, 0, WIDTH, 2 * HEIGHT);
        }
        kit_draw_cover();
        kit_present(kit.window);
    }
}

static void draw(int frame)
{
    print_state();
    use_window(frame);
    glViewport(frame * 9, HEIGHT - 10 * frame - 30, 70, 50);
    kit_draw_cover();
    if (frame == 1) {
        set_obstacles(true);
        glEnable(GL_RGBA);
    } else if (frame == 2) {
        begin_queries();
        glBeginTransformFeedback(GL_TRIANGLES);
    } else if (frame == 9) {
        glBeginTransformFeedback(GL_TRIANGLES);
    } else if (frame == 10) {
        glEndTransformFeedback();
    }
}

int main(int argc, char **argv)
{
    kit_gl_open(argc, argv, (KitCase){.width = WIDTH, .height = HEIGHT, .debug = true});
    setup();
    if (kit_variant("requests"))
        print_requests();
    else if (kit_variant("resized"))
        grow();
    else
        for (int frame = 1; frame <= FRAMES; frame++) {
            draw(frame);
            kit_present(kit.window);
        }
    finish();
    return 0;
}
