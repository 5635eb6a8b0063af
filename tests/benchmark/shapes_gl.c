/* What engines do besides drawing. The variant names a row of SHAPES, and CROWD is how often it is done in a frame. */
#include "tests/benchmark/meter.h"
#include "tests/kit/gl.h"

#include <stdlib.h>
#include <string.h>

enum { IDLE_TEXTURES = 20000, RING_BYTES = 256 << 20, MESH_BYTES = 64 << 10, OBJECTS_A_PROGRAM = 50 };

static const char VERTEX[] = "layout(location = 0) in vec2 corner; out vec2 uv;\n"
                             "void main() { uv = corner; gl_Position = vec4(corner, 0.0, 1.0); }\n";
static const char FRAGMENT[] = "uniform sampler2D image; in vec2 uv; out vec4 color;\n"
                               "void main() { color = texture(image, uv); }\n";
static const GLfloat TRIANGLE[] = {0, 0, 0.1f, 0, 0, 0.1f};

/* Of the buffer that is bound. */
static GLuint create_vertex_array(void)
{
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    return array;
}

static void bind_triangle(void)
{
    kit_buffer(GL_ARRAY_BUFFER, sizeof TRIANGLE, TRIANGLE);
}

static void churn_vertex_array(int index, int frame)
{
    (void)index, (void)frame;
    GLuint array = create_vertex_array();
    glDeleteVertexArrays(1, &array);
}

static void create_idle_textures(void)
{
    for (unsigned i = 0; i < IDLE_TEXTURES; i++)
        kit_texture(1, 1, i);
}

static void churn_buffer(int index, int frame)
{
    (void)index, (void)frame;
    GLuint buffer = kit_buffer(GL_ARRAY_BUFFER, sizeof TRIANGLE, TRIANGLE);
    glDeleteBuffers(1, &buffer);
}

static char *ring;

static void map_ring(void)
{
    const GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferStorage(GL_ARRAY_BUFFER, RING_BYTES, NULL, access);
    ring = glMapBufferRange(GL_ARRAY_BUFFER, 0, RING_BYTES, access);
    KIT_CHECK(ring);
    memset(ring, 0, RING_BYTES);
    create_vertex_array();
}

static void draw_from_ring(int index, int frame)
{
    size_t slot = ((size_t)frame * (size_t)meter_crowd() + (size_t)index) * 101 % (RING_BYTES / sizeof TRIANGLE);
    memcpy(ring + slot * sizeof TRIANGLE, TRIANGLE, sizeof TRIANGLE);
    glDrawArrays(GL_TRIANGLES, (GLint)(3 * slot), 3);
}

static void share_context(void)
{
    kit_make_current((KitWindow){0}, kit_context_create(kit.context));
    kit_make_current(kit.window, kit.context);
}

static void churn_program(int index, int frame)
{
    (void)index, (void)frame;
    GLuint program = kit_program(VERTEX, FRAGMENT), shaders[2];
    glGetAttachedShaders(program, 2, NULL, shaders);
    glDeleteShader(shaders[0]);
    glDeleteShader(shaders[1]);
    glUseProgram(program);
    glDeleteProgram(program);
}

/* A buffer that is deleted lives on in a vertex array that is not bound. */
static void leave_mesh_to_vertex_array(int index, int frame)
{
    (void)index, (void)frame;
    static char mesh[MESH_BYTES];
    kit_pattern(mesh, sizeof mesh, (unsigned)index);
    GLuint buffer = kit_buffer(GL_ARRAY_BUFFER, sizeof mesh, mesh);
    create_vertex_array();
    glBindVertexArray(0);
    glDeleteBuffers(1, &buffer);
}

static struct {
    GLuint texture, sampler, framebuffer, array, program, query;
} * things;

static void create_things(void)
{
    things = calloc((size_t)meter_crowd(), sizeof *things);
    KIT_CHECK(things);
    for (int i = 0; i < meter_crowd(); i++) {
        things[i].texture = kit_texture(2, 2, (unsigned)i);
        glGenFramebuffers(1, &things[i].framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, things[i].framebuffer);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, things[i].texture, 0);
        glGenSamplers(1, &things[i].sampler);
        glSamplerParameteri(things[i].sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glGenQueries(1, &things[i].query);
        kit_buffer(GL_ARRAY_BUFFER, sizeof TRIANGLE, (GLfloat[]){0, 0, 0.1f, 0, 1 / (float)(i + 1), 0.1f});
        things[i].array = create_vertex_array();
        things[i].program = i % OBJECTS_A_PROGRAM ? things[i - 1].program : kit_program(VERTEX, FRAGMENT);
    }
}

static void use_thing(int index, int frame)
{
    glBindFramebuffer(GL_FRAMEBUFFER, things[index].framebuffer);
    glColorMask(frame % 2, GL_FALSE, GL_FALSE, GL_FALSE);
    glClear(GL_COLOR_BUFFER_BIT);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glUseProgram(things[index].program);
    glBindTexture(GL_TEXTURE_2D, things[index].texture);
    glBindSampler(0, things[index].sampler);
    glBindVertexArray(things[index].array);
    glBeginQuery(GL_SAMPLES_PASSED, things[index].query);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glEndQuery(GL_SAMPLES_PASSED);
}

static const struct Shape {
    const char *name;
    void (*setup)(void); /* may be null */
    void (*step)(int index, int frame);
} SHAPES[] = {
    {"arrays", bind_triangle, churn_vertex_array},
    {"deletes", create_idle_textures, churn_buffer},
    {"ring", map_ring, draw_from_ring},
    {"programs", share_context, churn_program},
    {"meshes", NULL, leave_mesh_to_vertex_array},
    {"things", create_things, use_thing},
};

static const struct Shape *shape;

static void setup(void)
{
    for (size_t i = 0; i < KIT_COUNT(SHAPES); i++)
        shape = kit_variant(SHAPES[i].name) ? &SHAPES[i] : shape;
    if (!shape)
        kit_fail("the argument must name a shape");
    glUseProgram(kit_program(VERTEX, FRAGMENT));
    kit_texture(2, 2, 0);
    if (shape->setup)
        shape->setup();
}

static void draw(int frame)
{
    meter_tick();
    glClear(GL_COLOR_BUFFER_BIT);
    for (int i = 0, count = meter_crowd(); i < count; i++)
        shape->step(i, frame);
}

KIT_GL_CASE(.profile = KIT_CORE, .setup = setup, .draw = draw, .finish = meter_report)
