#include "inspect/meshes.h"

#include "core/files.h"
#include "core/options.h"
#include "inspect/api.h"
#include "inspect/events.h"

#include <math.h>

/* MARGIN, in pixels, allows for snapping, smoothing and conservative rasterization. */
enum { MOST_OF_ONE = 16 << 20, MOST_OF_EACH = 1 << 20, MOST_IN_FILE = 4 << 20, MARGIN = 2 };

typedef struct {
    float left, top, right, bottom;
} Bounds;

static HarnessTable bounds; /* by event, where they are known */
static FILE *mesh_file;
static size_t positions_written;

size_t harness_meshes_most(void)
{
    return harness_options.stop_at ? MOST_OF_ONE : MOST_OF_EACH;
}

/* In normalized device coordinates. A primitive with a corner behind the eye may reach anywhere in the viewport. */
static Bounds box_of(const HarnessMesh *mesh)
{
    Bounds box = {1, 1, -1, -1};
    for (size_t i = 0; i < mesh->count || mesh->cut_short; i++) {
        const float *position = mesh->positions[i];
        if (mesh->cut_short || !(position[3] > 0 && isfinite(position[0] + position[1] + position[3])))
            return (Bounds){-1, -1, 1, 1};
        float x = position[0] / position[3], y = position[1] / position[3];
        box = (Bounds){x < box.left ? x : box.left, y < box.top ? y : box.top, x > box.right ? x : box.right,
                       y > box.bottom ? y : box.bottom};
    }
    return (Bounds){fmaxf(box.left, -1), fmaxf(box.top, -1), fminf(box.right, 1), fminf(box.bottom, 1)};
}

static void note_bounds(const HarnessMesh *mesh)
{
    Bounds box = box_of(mesh);
    float x0 = mesh->x + mesh->width * (box.left + 1) / 2, x1 = mesh->x + mesh->width * (box.right + 1) / 2;
    float y0 = mesh->y + mesh->height * (box.top + 1) / 2, y1 = mesh->y + mesh->height * (box.bottom + 1) / 2;
    float more = mesh->reach + MARGIN, left = (float)mesh->scissor.x, top = (float)mesh->scissor.y;
    Bounds *kept = harness_table_get(&bounds, &mesh->event, sizeof mesh->event, sizeof box);
    if (mesh->count)
        *kept = (Bounds){fmaxf(fminf(x0, x1) - more, left), fmaxf(fminf(y0, y1) - more, top),
                         fminf(fmaxf(x0, x1) + more, left + (float)mesh->scissor.width),
                         fminf(fmaxf(y0, y1) + more, top + (float)mesh->scissor.height)};
}

void harness_meshes_take(const HarnessMesh *mesh)
{
    if (isfinite(mesh->reach) && (mesh->count || !mesh->cut_short))
        note_bounds(mesh);
    if (!mesh_file || (!harness_options.stop_at && positions_written + mesh->count > MOST_IN_FILE))
        return;
    positions_written += mesh->count;
    const uint32_t numbers[] = {(uint32_t)mesh->event, (uint32_t)mesh->corners, (uint32_t)mesh->count, mesh->cut_short};
    const float viewport[] = {mesh->x, mesh->y, mesh->width, mesh->height};
    fwrite(numbers, sizeof numbers, 1, mesh_file);
    fwrite(viewport, sizeof viewport, 1, mesh_file);
    if (mesh->count)
        fwrite(mesh->positions, sizeof *mesh->positions, mesh->count, mesh_file);
}

void harness_meshes_write_bounds(FILE *to)
{
    for (int event = 1; event <= harness_events_count(); event++) {
        const Bounds *box = harness_table_find(&bounds, &event, sizeof event);
        if (box && fwrite(&event, sizeof event, 1, to))
            fwrite(box, sizeof *box, 1, to);
    }
}

void harness_meshes_read_bounds(FILE *from)
{
    Bounds box;
    for (int event; fread(&event, sizeof event, 1, from) && fread(&box, sizeof box, 1, from);)
        *(Bounds *)harness_table_get(&bounds, &event, sizeof event, sizeof box) = box;
}

static int within(float value, int most)
{
    return value > 0 ? (value < (float)most ? (int)value : most) : 0;
}

HarnessArea harness_meshes_bounds(int event, int width, int height)
{
    const Bounds *box = harness_table_find(&bounds, &event, sizeof event);
    if (!box)
        return (HarnessArea){0, 0, width, height};
    int left = within(box->left, width), top = within(box->top, height);
    int right = within(ceilf(box->right), width), bottom = within(ceilf(box->bottom), height);
    return right > left && bottom > top ? (HarnessArea){left, top, right - left, bottom - top} : (HarnessArea){0};
}

static bool wants_mesh(int event)
{
    return !harness_options.stop_at || event == harness_options.stop_at;
}

void harness_meshes_run(void)
{
    static const HarnessVisit VISIT = {.wants = wants_mesh, .before = harness_api_catch_mesh, .repeats = true};
    if (harness_options.meshes)
        mesh_file = harness_files_create(harness_options.meshes);
    harness_events_visit(&VISIT);
    if (mesh_file)
        harness_files_close(mesh_file, harness_options.meshes);
}
