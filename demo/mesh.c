/* Every shape is an outline turned about the upright axis, and drawn at several places. */
#include "demo/mesh.h"

#include "demo/demo.h"

#include <math.h>
#include <stddef.h>

enum { MOST_POINTS = 25, MOST_STEPS = 72, FIELD_RADIUS = 10 };

static const float TURN = 2 * (float)M_PI;

/* `facing` is the angle of the normal above the horizontal. */
typedef struct Point {
    float radius, height, facing;
} Point;

typedef struct Outline {
    Point points[MOST_POINTS];
    int count, steps;
} Outline;

typedef struct Vertex {
    float position[3], normal[3];
} Vertex;

typedef struct Instance {
    float x, y, z, scale;
} Instance;

static void add_arc(Outline *outline, Point centre, float radius, float sweep, int pieces)
{
    for (int i = 0; i <= pieces; i++) {
        float angle = centre.facing + sweep * (float)i / (float)pieces;
        outline->points[outline->count++] =
            (Point){centre.radius + radius * cosf(angle), centre.height + radius * sinf(angle), angle};
    }
}

static void upload(GLenum target, size_t size, const void *data, const char *name, const char *part)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    demo_label(GL_BUFFER, buffer, name, part);
}

static void upload_vertices(const Outline *outline, const char *name)
{
    static Vertex vertices[MOST_POINTS * MOST_STEPS];
    size_t count = 0;
    for (const Point *point = outline->points; point < outline->points + outline->count; point++)
        for (int step = 0; step < outline->steps; step++) {
            float angle = TURN * (float)step / (float)outline->steps, x = cosf(angle), z = -sinf(angle);
            vertices[count++] = (Vertex){{point->radius * x, point->height, point->radius * z},
                                         {cosf(point->facing) * x, sinf(point->facing), cosf(point->facing) * z}};
        }
    upload(GL_ARRAY_BUFFER, count * sizeof(Vertex), vertices, name, " vertices");
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex), NULL);
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex), (void *)offsetof(Vertex, normal));
}

static GLsizei upload_indices(const Outline *outline, const char *name)
{
    static GLushort indices[MOST_POINTS * MOST_STEPS * 6];
    int count = 0, steps = outline->steps;
    for (int row = 0; row < (outline->count - 1) * steps; row += steps)
        for (int step = 0; step < steps; step++) {
            int here = row + step, next = row + (step + 1) % steps;
            const int quad[] = {here, next, next + steps, here, next + steps, here + steps};
            for (int i = 0; i < 6; i++)
                indices[count++] = (GLushort)quad[i];
        }
    upload(GL_ELEMENT_ARRAY_BUFFER, count * sizeof(GLushort), indices, name, " indices");
    return count;
}

static Mesh create(const char *name, const Outline *outline, const Instance *places, int count)
{
    Mesh mesh = {.instances = count};
    glGenVertexArrays(1, &mesh.vertex_array);
    glBindVertexArray(mesh.vertex_array);
    demo_label(GL_VERTEX_ARRAY, mesh.vertex_array, name, "");
    upload_vertices(outline, name);
    mesh.indices = upload_indices(outline, name);
    upload(GL_ARRAY_BUFFER, count * sizeof(Instance), places, name, " places");
    glVertexAttribPointer(2, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glVertexAttribDivisor(2, 1);
    for (GLuint attribute = 0; attribute < 3; attribute++)
        glEnableVertexAttribArray(attribute);
    return mesh;
}

Mesh mesh_create_pillars(void)
{
    Outline outline = {.points = {{0.47F, -1.3F, 0}}, .count = 1, .steps = 18};
    add_arc(&outline, (Point){0.38F, -0.09F, 0}, 0.09F, TURN / 4, 2);
    outline.points[outline.count++] = (Point){0, 0, TURN / 4};

    /* A honeycomb, nearest first, so that the depth test spares the rest. */
    static Instance places[16 * FIELD_RADIUS * FIELD_RADIUS];
    int count = 0;
    for (int row = 2 * FIELD_RADIUS; row > -2 * FIELD_RADIUS; row--)
        for (int column = -2 * FIELD_RADIUS; column < 2 * FIELD_RADIUS; column++) {
            Instance place = {(float)column + (row % 2 ? 0.5F : 0), 0, (float)row * sqrtf(0.75F), 1};
            if (hypotf(place.x, place.z) < FIELD_RADIUS)
                places[count++] = place;
        }
    return create("pillars", &outline, places, count);
}

Mesh mesh_create_ring(void)
{
    Outline outline = {.steps = MOST_STEPS};
    add_arc(&outline, (Point){2.1F, 0, 0}, 0.2F, TURN, 16);
    return create("ring", &outline, &(Instance){.scale = 1}, 1);
}

Mesh mesh_create_pearls(void)
{
    Outline outline = {.steps = 48};
    add_arc(&outline, (Point){0, 0, -TURN / 4}, 1, TURN / 2, MOST_POINTS - 1);
    static const Instance places[] = {
        {0, 0, 0, 1.2F}, {3.5F, 0, 0, 0.42F}, {-2.2F, 0, 2.6F, 0.3F}, {-2.6F, 0, -2.9F, 0.36F}};
    return create("pearls", &outline, places, sizeof places / sizeof places[0]);
}
