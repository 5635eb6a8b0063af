/* Three passes: a shadow map, the lit scene in floating point, and a tone map onto the window. */
#include "demo/scene.h"

#include "demo/demo.h"
#include "demo/mesh.h"
#include "demo/programs.h"
#include "demo/window.h"

#include <math.h>
#include <stddef.h>

enum { SHADOW_SIZE = 1024, SAMPLES = 4 };

typedef struct Vector {
    float x, y, z, unused;
} Vector;

typedef struct Matrix {
    float columns[4][4];
} Matrix;

/* The shaders' block of that name. */
typedef struct View {
    Matrix camera, light;
    Vector eye, sun;
} View;

/* Angles are in degrees. */
typedef struct Thing {
    Mesh mesh;
    float lift, tilt, spin_rate, swell, metal;
    float trough_colour[3], crest_colour[3];
} Thing;

static Thing things[3];
static Programs programs;
static GLuint shadow_target, scene_target, resolve_target, shadow_map, scene_colour, no_vertices;
static bool has_groups;

static float dot(Vector a, Vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Vector unit(float x, float y, float z)
{
    float length = sqrtf(x * x + y * y + z * z);
    return (Vector){x / length, y / length, z / length, 0};
}

static Vector cross(Vector a, Vector b)
{
    return unit(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/* The projection, of an eye that looks at a point on the upright axis. */
static Matrix seen_from(Vector eye, float height, Matrix projection)
{
    Vector back = unit(eye.x, eye.y - height, eye.z), right = cross(unit(0, 1, 0), back), up = cross(back, right);
    Matrix view = {{{right.x, up.x, back.x, 0},
                    {right.y, up.y, back.y, 0},
                    {right.z, up.z, back.z, 0},
                    {-dot(right, eye), -dot(up, eye), -dot(back, eye), 1}}};
    Matrix product = {0};
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 4; row++)
            for (int i = 0; i < 4; i++)
                product.columns[column][row] += projection.columns[i][row] * view.columns[column][i];
    return product;
}

static void create_view(void)
{
    const float zoom = 3.1F;
    const Matrix perspective = {{{zoom * DEMO_HEIGHT / DEMO_WIDTH}, {0, zoom}, {0, 0, -1.04F, -1}, {0, 0, -2.04F}}};
    const Matrix parallel = {{{1 / 11.0F}, {0, 1 / 9.0F}, {0, 0, -1 / 16.0F}, {0, 0, -1 / 16.0F, 1}}};
    View view = {.eye = {1.5F, 6.4F, 14.5F, 0}, .sun = unit(-0.75F, 0.62F, 0.12F)};
    view.camera = seen_from(view.eye, 1.7F, perspective);
    view.light = seen_from(view.sun, 0, parallel);

    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof view, &view, GL_STATIC_DRAW);
    demo_label(GL_BUFFER, buffer, "view", "");
}

static GLuint create_target(const char *name)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    demo_label(GL_FRAMEBUFFER, framebuffer, name, "");
    return framebuffer;
}

static GLuint attach_texture(const char *name, GLenum attachment, GLint format, int width, int height)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    demo_label(GL_TEXTURE, texture, name, "");
    GLenum channels = attachment == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT : GL_RGB;
    glTexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0, channels, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    return texture;
}

static void attach_samples(const char *name, GLenum attachment, GLenum format)
{
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    demo_label(GL_RENDERBUFFER, renderbuffer, name, " samples");
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, SAMPLES, format, DEMO_WIDTH, DEMO_HEIGHT);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

static void create_targets(void)
{
    shadow_target = create_target("shadow");
    shadow_map = attach_texture("shadow map", GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, SHADOW_SIZE, SHADOW_SIZE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);

    scene_target = create_target("scene");
    attach_samples("colour", GL_COLOR_ATTACHMENT0, GL_R11F_G11F_B10F);
    attach_samples("depth", GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);

    resolve_target = create_target("resolve");
    scene_colour = attach_texture("scene", GL_COLOR_ATTACHMENT0, GL_R11F_G11F_B10F, DEMO_WIDTH, DEMO_HEIGHT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 5);
    glGenerateMipmap(GL_TEXTURE_2D);
}

void scene_create(void)
{
    has_groups = epoxy_has_gl_extension("GL_KHR_debug");
    programs = programs_create();
    things[0] = (Thing){mesh_create_ring(), 3.1F, 24, 0, 0, 1, {1, 0.62F, 0.2F}, {1, 0.62F, 0.2F}};
    things[1] = (Thing){mesh_create_pearls(), 3.1F, -12, 30, 0, 0.85F, {0.9F, 0.88F, 0.92F}, {0.9F, 0.88F, 0.92F}};
    things[2] = (Thing){mesh_create_pillars(), 0, 0, 0, 0.75F, 0, {0.01F, 0.13F, 0.2F}, {0.75F, 0.2F, 0.12F}};
    create_view();
    create_targets();
    glGenVertexArrays(1, &no_vertices);
    glBindVertexArray(no_vertices);
    demo_label(GL_VERTEX_ARRAY, no_vertices, "empty", "");
    glEnable(GL_CULL_FACE);
    glDepthFunc(GL_LEQUAL);
}

static void set(GLuint program, const char *uniform, float value)
{
    glUniform1f(glGetUniformLocation(program, uniform), value);
}

static void draw_things(GLuint program, float seconds)
{
    glUseProgram(program);
    set(program, "phase", 1.5F * seconds);
    for (const Thing *thing = things; thing < things + sizeof things / sizeof things[0]; thing++) {
        glBindVertexArray(thing->mesh.vertex_array);
        set(program, "lift", thing->lift);
        set(program, "tilt", thing->tilt);
        set(program, "spin", thing->spin_rate * seconds);
        set(program, "swell", thing->swell);
        if (program == programs.lit) {
            set(program, "metal", thing->metal);
            glUniform3fv(glGetUniformLocation(program, "trough_colour"), 1, thing->trough_colour);
            glUniform3fv(glGetUniformLocation(program, "crest_colour"), 1, thing->crest_colour);
        }
        glDrawElementsInstanced(GL_TRIANGLES, thing->mesh.indices, GL_UNSIGNED_SHORT, NULL, thing->mesh.instances);
    }
}

static void begin_pass(const char *name, GLuint target, int width, int height)
{
    if (has_groups)
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glViewport(0, 0, width, height);
}

static void end_pass(void)
{
    if (has_groups)
        glPopDebugGroup();
}

void scene_draw(float seconds)
{
    begin_pass("shadow map", shadow_target, SHADOW_SIZE, SHADOW_SIZE);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_things(programs.shadow, seconds);
    end_pass();

    begin_pass("scene", scene_target, DEMO_WIDTH, DEMO_HEIGHT);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glBindTexture(GL_TEXTURE_2D, shadow_map);
    draw_things(programs.lit, seconds);
    glUseProgram(programs.sky);
    glBindVertexArray(no_vertices);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolve_target);
    glBlitFramebuffer(0, 0, DEMO_WIDTH, DEMO_HEIGHT, 0, 0, DEMO_WIDTH, DEMO_HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    end_pass();

    begin_pass("tone map", 0, DEMO_WIDTH, DEMO_HEIGHT);
    glDisable(GL_DEPTH_TEST);
    glBindTexture(GL_TEXTURE_2D, scene_colour);
    glGenerateMipmap(GL_TEXTURE_2D);
    glUseProgram(programs.tone_map);
    set(programs.tone_map, "exposure", 0.8F);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    end_pass();
}
