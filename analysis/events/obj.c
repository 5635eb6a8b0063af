#include "analysis/events/obj.h"

#include "analysis/util/hash.h"
#include "common/util/files.h"
#include "common/util/text.h"

#include <math.h>

typedef float Position[4];

/* How the file of --meshes begins a draw. */
typedef struct CaughtHead {
    uint32_t event, corners, count, cut_short;
    float viewport[4];
} CaughtHead;

typedef struct Caught {
    CaughtHead head;
    const Position *positions;
} Caught;

static size_t row_count(const DrawVertices *mesh)
{
    return mesh->records->len / mesh->record_size;
}

static const uint8_t *row_at(const DrawVertices *mesh, size_t row)
{
    return mesh->records->data + row * mesh->record_size;
}

static void print_face(GString *out, const uint32_t *vertices, uint32_t corners)
{
    g_string_append_c(out, "plf"[corners - 1]);
    for (uint32_t i = 0; i < corners; i++)
        g_string_append_printf(out, " %u", vertices[i] + 1);
    g_string_append_c(out, '\n');
}

static void print_faces(GString *out, const DrawVertices *mesh)
{
    for (guint i = 0; i < mesh->faces->len; i++)
        print_face(out, g_array_index(mesh->faces, DrawFace, i).vertices, mesh->corners);
}

/* No API says which attribute is the position, so it goes by the name, and then by the order. */
static const DrawAttribute *position_of(const DrawVertices *mesh)
{
    const DrawAttribute *best = NULL;
    int best_score = -1;
    for (guint i = 0; i < mesh->attributes->len; i++) {
        const DrawAttribute *attribute = &g_array_index(mesh->attributes, DrawAttribute, i);
        g_autofree char *name = g_ascii_strdown(attribute->name, -1);
        int score = (attribute->per_instance ? 0 : 4) + (strstr(name, "pos") ? 2 : g_str_has_suffix(name, "vertex"));
        if (score > best_score) {
            best = attribute;
            best_score = score;
        }
    }
    return best;
}

static bool fail_with_reason(const DrawData *data, const char *lacks, GError **error)
{
    return error_set(error,
                     "event %u %s, so no mesh is written. Without --mesh, `frame2c info --event %u` shows what "
                     "it has and what is missing.",
                     data->only, lacks, data->only);
}

static bool print_input(GString *out, const DrawData *data, GError **error)
{
    const DrawVertices *mesh = &data->mesh;
    if (!mesh->records)
        return fail_with_reason(data, "has no vertices that can be read", error);
    const DrawAttribute *position = position_of(mesh);
    if (!position)
        return error_set(error, "event %u reads no attributes: its shader makes the positions. Add --transformed.",
                         data->only);
    if (!position->components)
        return fail_with_reason(data, "has positions that cannot be read", error);
    g_autofree char *name = text_printable(position->name);
    g_string_append_printf(out, "# Event %u: the attribute %s.\n", data->only, name);
    for (size_t row = 0; row < row_count(mesh); row++) {
        g_string_append_c(out, 'v');
        for (size_t i = 0; i < 3; i++) {
            g_string_append(out, i < position->components ? " " : " 0");
            if (i < position->components)
                draw_number_print(out, position->number,
                                  row_at(mesh, row) + position->place + i * position->number.size);
        }
        g_string_append_c(out, '\n');
    }
    print_faces(out, mesh);
    return true;
}

static void print_position(GString *out, const Position *position)
{
    g_string_append_c(out, 'v');
    for (int i = 0; i < 3; i++)
        draw_number_print(g_string_append_c(out, ' '), (DrawNumber){KIND_FLOAT, sizeof(float)},
                          &(float){position ? (*position)[i] / (*position)[3] : NAN});
    g_string_append_c(out, '\n');
}

/* Gives each vertex the position of its corners. False if they disagree, so that the faces are not the primitives. */
static bool place_vertices(const DrawVertices *mesh, const Caught *caught, bool turned, const Position **places)
{
    memset((void *)places, 0, row_count(mesh) * sizeof *places);
    for (guint i = 0; i < mesh->faces->len; i++) {
        const DrawFace *face = &g_array_index(mesh->faces, DrawFace, i);
        for (uint32_t corner = 0; corner < mesh->corners; corner++) {
            size_t index =
                (size_t)face->ordinal * mesh->corners + (corner + (turned && face->may_turn)) % mesh->corners;
            const Position **place = &places[face->vertices[corner]];
            if (index >= caught->head.count ||
                (*place &&
                 memcmp((const void *)*place, (const void *)&caught->positions[index], sizeof(Position)) != 0))
                return false;
            *place = &caught->positions[index];
        }
    }
    return true;
}

/* A vertex that is read twice may be a corner only once. */
static void place_repeats(const DrawVertices *mesh, const Position **places)
{
    g_autoptr(GHashTable) placed = g_hash_table_new(NULL, NULL);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t row = 0; row < row_count(mesh); row++) {
            void *key = GSIZE_TO_POINTER(hash_bytes(0, row_at(mesh, row), mesh->record_size));
            if (places[row])
                g_hash_table_insert(placed, key, (void *)places[row]);
            else
                places[row] = g_hash_table_lookup(placed, key);
        }
    }
}

static bool print_by_vertex(GString *out, const DrawVertices *mesh, const Caught *caught)
{
    if (!mesh->records || mesh->later_stages || mesh->corners != caught->head.corners)
        return false;
    g_autofree const Position **places = g_new(const Position *, row_count(mesh) + 1);
    if (!place_vertices(mesh, caught, false, places) && !place_vertices(mesh, caught, true, places))
        return false;
    place_repeats(mesh, places);
    g_string_append(out, "each vertex that it reads.\n");
    for (size_t row = 0; row < row_count(mesh); row++)
        print_position(out, places[row]);
    print_faces(out, mesh);
    return true;
}

static void print_by_primitive(GString *out, const Caught *caught)
{
    uint32_t corners = caught->head.corners;
    g_string_append(out, "each corner of each primitive that it makes.\n");
    for (uint32_t i = 0; i < caught->head.count; i++)
        print_position(out, &caught->positions[i]);
    for (uint32_t i = 0; i + corners <= caught->head.count; i += corners)
        print_face(out, (uint32_t[]){i, i + 1, i + 2}, corners);
}

static bool print_transformed(GString *out, const DrawData *data, GError **error)
{
    g_autofree char *path = replay_file(data->replay, "meshes"), *stop = g_strdup_printf("--stop-at=%u", data->only);
    g_autofree char *bytes = NULL;
    size_t size;
    if (!replay_run(data->replay, (const char *[]){stop, "--meshes", path, NULL}, error) ||
        !files_read(path, &bytes, &size, error))
        return false;
    Caught caught = {0};
    if (size >= sizeof caught.head) {
        memcpy(&caught.head, bytes, sizeof caught.head);
        caught.positions = (const Position *)(bytes + sizeof caught.head);
    }
    if (caught.head.event != data->only || caught.head.corners - 1 > 2 ||
        caught.head.count > (size - sizeof caught.head) / sizeof(Position))
        return fail_with_reason(data, "makes no primitives that this driver can catch", error);
    g_string_append_printf(out, "# Event %u: X/W, Y/W and Z/W of ", data->only);
    if (print_by_vertex(out, &data->mesh, &caught))
        return true;
    if (caught.head.cut_short)
        return fail_with_reason(data, "makes more primitives than can be caught", error);
    print_by_primitive(out, &caught);
    return true;
}

bool obj_write(const DrawData *data, const char *path, bool transformed, GError **error)
{
    g_autoptr(GString) out = g_string_new("");
    return (transformed ? print_transformed : print_input)(out, data, error) &&
           files_replace(path, out->str, out->len, error);
}
