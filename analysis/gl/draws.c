#include "analysis/gl/draws.h"

#include "analysis/gl/event_shaders.h"
#include "analysis/gl/rules.h"
#include "analysis/reader/arguments.h"
#include "analysis/tracking/draw_blocks.h"
#include "analysis/util/hash.h"
#include "common/util/files.h"

/* A record of a vertex begins with its number and its instance's. */
enum { RECORD_HEAD_BYTES = 8, MOST_COMPONENTS = 4 };

/* One item of the file. */
typedef struct FileItem {
    GStrv lines, fields; /* the fields are the first line's */
    const uint8_t *bytes;
    size_t size;
} FileItem;

typedef struct GlDrawReader {
    DrawData *data;
    GPtrArray *made;     /* for each item of the file, an array of DrawItem */
    GHashTable *shaders; /* by statement, an array of DrawItem */
    bool later_stages;   /* of the one event that is asked about */
    bool *answered;
} GlDrawReader;

static int64_t field_number(GStrv fields, size_t index)
{
    return g_ascii_strtoll(fields[index], NULL, 10);
}

/* From the four fields that begin at `fields`: the kind, the size, the rows and the columns. */
static BlockMember read_shape(GStrv fields)
{
    char kind = *fields[0];
    return (BlockMember){.kind = kind == 'f'   ? KIND_FLOAT
                                 : kind == 'i' ? KIND_INT
                                 : kind == 'u' ? KIND_UINT
                                               : KIND_BOOL,
                         .size = field_number(fields, 1) == 8 ? 8 : 4,
                         .rows = (uint32_t)CLAMP(field_number(fields, 2), 1, MOST_COMPONENTS),
                         .columns = (uint32_t)CLAMP(field_number(fields, 3), 1, MOST_COMPONENTS)};
}

static void read_state(GlDrawReader *reader, const FileItem *item, GArray *items)
{
    draw_data_add_state(reader->data, items, item->fields[1], item->fields[2]);
}

static void read_missing(GlDrawReader *reader, const FileItem *item, GArray *items)
{
    draw_data_add_missing(reader->data, items, "%s", item->fields[1]);
}

static void read_uniform(GlDrawReader *reader, const FileItem *item, GArray *items)
{
    BlockMember shape = read_shape(item->fields + 3);
    size_t each = (size_t)shape.rows * shape.columns, length = (size_t)field_number(item->fields, 7);
    size_t count = MIN(item->size / shape.size, draw_data_most_numbers(reader->data)) / each * each;
    draw_data_add_uniform(reader->data, items,
                          &(DrawUniform){item->fields[2],
                                         item->fields[1],
                                         {shape.kind, shape.size},
                                         shape.rows,
                                         shape.columns,
                                         length,
                                         length,
                                         item->bytes,
                                         count});
}

/* A member as the driver lists it. Of a storage block's outermost array, it lists only the first element. */
typedef struct ListedMember {
    BlockMember member;
    BlockMember outer; /* with no name unless it lies in such an array */
} ListedMember;

enum {
    MEMBER_NAME,
    MEMBER_SHAPE,
    MEMBER_OFFSET = 5,
    MEMBER_COUNT,
    MEMBER_STRIDE,
    MEMBER_MATRIX_STRIDE,
    MEMBER_ROW_MAJOR,
    MEMBER_OUTER_COUNT,
    MEMBER_OUTER_STRIDE,
    MEMBER_FIELDS
};

static uint32_t length_from(GStrv fields, size_t index)
{
    return field_number(fields, index) > 0 ? (uint32_t)field_number(fields, index) : LAYOUT_UNSIZED;
}

/* False for one that another stands for. */
static bool read_member(Arena *arena, const char *block, GStrv fields, ListedMember *listed)
{
    BlockMember *member = &listed->member;
    *listed = (ListedMember){.member = read_shape(fields + MEMBER_SHAPE)};
    member->offset = (uint32_t)field_number(fields, MEMBER_OFFSET);
    member->stride = (uint32_t)field_number(fields, MEMBER_STRIDE);
    uint32_t between = (uint32_t)field_number(fields, MEMBER_MATRIX_STRIDE);
    bool by_row = member->columns > 1 && field_number(fields, MEMBER_ROW_MAJOR);
    member->row_step = by_row ? between : member->size;
    member->column_step = by_row ? member->size : between;

    /* The block's name comes first if it has an instance. */
    char *name = fields[MEMBER_NAME];
    size_t prefix = strcspn(block, "[");
    name += strncmp(name, block, prefix) == 0 && name[prefix] == '.' ? prefix + 1 : 0;
    if (member->stride) {
        member->count = length_from(fields, MEMBER_COUNT);
        name[strlen(name) - (g_str_has_suffix(name, "[0]") ? strlen("[0]") : 0)] = '\0';
    }
    size_t first = strcspn(name, ".[");
    if (name[first] == '[' && field_number(fields, MEMBER_OUTER_STRIDE) > 0) {
        if (!g_str_has_prefix(name + first, "[0]"))
            return false;
        listed->outer = (BlockMember){.name = arena_strndup(arena, name, first),
                                      .kind = KIND_STRUCT,
                                      .count = length_from(fields, MEMBER_OUTER_COUNT),
                                      .stride = (uint32_t)field_number(fields, MEMBER_OUTER_STRIDE)};
        name += first + strlen("[0]");
        name += *name == '.';
    }
    member->name =
        *name || listed->outer.name ? arena_printf(arena, "%s", name) : arena_printf(arena, "at%u", member->offset);
    return true;
}

static int by_offset(const void *left, const void *right)
{
    uint32_t a = ((const ListedMember *)left)->member.offset, b = ((const ListedMember *)right)->member.offset;
    return (a > b) - (a < b);
}

/* Puts the members of each outer array back into it. */
static BlockMember nest_members(Arena *arena, const GArray *listed)
{
    BlockMember *top = ARENA_NEW(arena, BlockMember, listed->len + 1),
                *inner = ARENA_NEW(arena, BlockMember, listed->len + 1);
    BlockMember root = {.kind = KIND_STRUCT, .members = top}, *holder = NULL;
    for (guint i = 0; i < listed->len; i++) {
        const ListedMember *next = &g_array_index(listed, ListedMember, i);
        if (!next->outer.name) {
            top[root.member_count++] = next->member;
            continue;
        }
        if (!holder || !g_str_equal(holder->name, next->outer.name)) {
            holder = &top[root.member_count++];
            *holder = next->outer;
            holder->offset = next->member.offset;
            holder->members = inner;
        }
        *inner = next->member;
        inner++->offset -= holder->offset;
        holder->member_count++;
    }
    return root;
}

static void read_block(GlDrawReader *reader, const FileItem *item, GArray *items)
{
    Arena arena = {0};
    g_autoptr(GArray) listed = g_array_new(false, false, sizeof(ListedMember));
    for (char **line = item->lines + 1; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "\t", -1);
        ListedMember member;
        if (g_strv_length(fields) == MEMBER_FIELDS && read_member(&arena, item->fields[2], fields, &member))
            g_array_append_val(listed, member);
    }
    g_array_sort(listed, by_offset);
    BlockMember root = nest_members(&arena, listed);
    draw_blocks_add(reader->data, items,
                    &(BlockContents){&root, item->fields[2], item->fields[1], (uint64_t)field_number(item->fields, 3),
                                     item->bytes, item->size, NULL});
    arena_finish(&arena);
}

static void read_texture(GlDrawReader *reader, const FileItem *item, GArray *items)
{
    GStrv fields = item->fields;
    draw_data_add_texture(reader->data, items,
                          &(DrawTexture){fields[1], fields[2], fields[3], (uint64_t)field_number(fields, 4),
                                         (uint64_t)field_number(fields, 5), (uint64_t)field_number(fields, 6),
                                         (uint64_t)field_number(fields, 7)});
}

static void read_attribute(GlDrawReader *reader, const FileItem *item, GArray *items)
{
    GStrv fields = item->fields;
    DrawAttribute attribute = {.name = fields[1],
                               .location = field_number(fields, 2),
                               .format = fields[3],
                               .buffer = *fields[4] ? fields[4] : NULL,
                               .offset = field_number(fields, 5),
                               .stride = field_number(fields, 6),
                               .per_instance = field_number(fields, 7)};
    draw_data_add_attribute(reader->data, items, &attribute);
    /* The file of one event has no attributes but its own. */
    if (reader->data->wants_mesh) {
        attribute = (DrawAttribute){.name = arena_printf(&reader->data->arena, "%s", fields[1]),
                                    .per_instance = attribute.per_instance};
        g_array_append_val(reader->data->mesh.attributes, attribute);
    }
}

/* The last field has a letter and a digit for each attribute: its kind and its components. */
static void read_vertices(GlDrawReader *reader, const FileItem *item, GArray *items)
{
    DrawVertices own, *vertices = reader->data->wants_mesh ? &reader->data->mesh : &own;
    draw_vertices_init(&own);
    const char *shapes = item->fields[3];
    vertices->record_size = RECORD_HEAD_BYTES;
    g_array_set_size(vertices->attributes, (guint)(strlen(shapes) / 2));
    for (guint i = 0; i < vertices->attributes->len; i++, shapes += 2) {
        DrawAttribute *attribute = &g_array_index(vertices->attributes, DrawAttribute, i);
        attribute->number = (DrawNumber){*shapes == 'f'   ? KIND_FLOAT
                                         : *shapes == 'i' ? KIND_INT
                                                          : KIND_UINT,
                                         sizeof(float)};
        attribute->components = (uint32_t)CLAMP(shapes[1] - '0', 0, MOST_COMPONENTS);
        attribute->place = vertices->record_size;
        vertices->record_size += attribute->components * attribute->number.size;
    }
    vertices->count = (uint64_t)field_number(item->fields, 1);
    vertices->numbered = field_number(item->fields, 2);
    g_byte_array_append(vertices->records, item->bytes, (guint)item->size);
    draw_data_add_vertices(reader->data, items, vertices);
    draw_vertices_finish(&own);
}

/* The rows of the mesh, as far as its primitives have reached. */
typedef struct RowFinder {
    const DrawVertices *mesh;
    uint32_t reached;
    GHashTable *latest; /* a hash of a record, to the last of those rows that has it */
} RowFinder;

/* A corner is the next row if it can be, else an earlier one, else a later. UINT32_MAX if no row is like it. */
static uint32_t find_row(RowFinder *finder, const uint8_t *corner)
{
    size_t size = finder->mesh->record_size;
    void *key = GSIZE_TO_POINTER(hash_bytes(0, corner, size));
    for (; (finder->reached + (size_t)1) * size <= finder->mesh->records->len;) {
        const uint8_t *next = finder->mesh->records->data + finder->reached * size;
        bool is_next = memcmp(next, corner, size) == 0;
        if (!is_next && g_hash_table_contains(finder->latest, key))
            break;
        g_hash_table_insert(finder->latest, GSIZE_TO_POINTER(hash_bytes(0, next, size)),
                            GUINT_TO_POINTER(++finder->reached));
        if (is_next)
            break;
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(finder->latest, key)) - 1;
}

/* The driver has put the vertices together, so no mode needs to be known here. */
static void read_primitives(GlDrawReader *reader, const FileItem *item, G_GNUC_UNUSED GArray *items)
{
    DrawVertices *mesh = &reader->data->mesh;
    if (!reader->data->wants_mesh || mesh->record_size < RECORD_HEAD_BYTES)
        return;
    g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL);
    RowFinder finder = {mesh, 0, latest};
    mesh->corners = (uint32_t)CLAMP(field_number(item->fields, 1), 1, 3);
    size_t size = (size_t)mesh->corners * mesh->record_size;
    for (DrawFace face = {0}; (face.ordinal + (size_t)1) * size <= item->size; face.ordinal++) {
        const uint8_t *corners = item->bytes + face.ordinal * size;
        bool is_found = memcmp(corners + sizeof(int32_t), &(int32_t){0}, sizeof(int32_t)) == 0;
        for (size_t i = 0; is_found && i < mesh->corners; i++)
            is_found = (face.vertices[i] = find_row(&finder, corners + i * mesh->record_size)) != UINT32_MAX;
        if (is_found)
            g_array_append_val(mesh->faces, face);
    }
}

static void append_items(GArray *items, const GArray *more)
{
    if (more)
        g_array_append_vals(items, more->data, more->len);
}

static void read_event(GlDrawReader *reader, const FileItem *item, G_GNUC_UNUSED GArray *unused)
{
    uint32_t event = (uint32_t)field_number(item->fields, 1);
    if (!draw_data_wants(reader->data, event))
        return;
    g_autoptr(GArray) items = g_array_new(false, false, sizeof(DrawItem));
    append_items(items, g_hash_table_lookup(reader->shaders, reader->data->statements[event - 1]));
    for (size_t at = 0; at + sizeof(uint32_t) <= item->size; at += sizeof(uint32_t)) {
        uint32_t number;
        memcpy(&number, item->bytes + at, sizeof number);
        append_items(items, number < reader->made->len ? reader->made->pdata[number] : NULL);
    }
    draw_data_set_event(reader->data, event, items);
    reader->answered[event] = true;
}

static const struct {
    const char *word;
    unsigned fields;
    void (*read)(GlDrawReader *reader, const FileItem *item, GArray *items);
} READERS[] = {
    {"state", 3, read_state},       {"missing", 2, read_missing},       {"uniform", 8, read_uniform},
    {"block", 4, read_block},       {"texture", 8, read_texture},       {"attribute", 8, read_attribute},
    {"vertices", 4, read_vertices}, {"primitives", 2, read_primitives}, {"event", 2, read_event},
};

static void read_items(GlDrawReader *reader, const char *bytes, size_t size)
{
    for (uint32_t sizes[2]; size >= sizeof sizes;) {
        memcpy(sizes, bytes, sizeof sizes);
        uint64_t whole = sizeof sizes + (uint64_t)sizes[0] + sizes[1];
        if (whole > size)
            break;
        g_autofree char *text = g_strndup(bytes + sizeof sizes, sizes[0]);
        g_auto(GStrv) lines = g_strsplit(text, "\n", -1), fields = g_strsplit(*lines ? *lines : "", "\t", -1);
        FileItem item = {lines, fields, (const uint8_t *)bytes + sizeof sizes + sizes[0], sizes[1]};
        GArray *items = g_array_new(false, false, sizeof(DrawItem));
        for (size_t i = 0; i < COUNT_OF(READERS); i++)
            if (g_strv_length(fields) == READERS[i].fields && g_str_equal(*fields, READERS[i].word))
                READERS[i].read(reader, &item, items);
        g_ptr_array_add(reader->made, items);
        bytes += whole;
        size -= whole;
    }
}

static GArray *shaders_of(GlDrawReader *reader, const Statement *event)
{
    GArray *items = g_hash_table_lookup(reader->shaders, event);
    if (!items) {
        items = g_array_new(false, false, sizeof(DrawItem));
        g_hash_table_insert(reader->shaders, (Statement *)event, items);
    }
    return items;
}

static void note_shader(const Statement *event, const char *stage, const Asset *shader, void *user)
{
    GlDrawReader *reader = user;
    if (reader->data->only && event != reader->data->statements[reader->data->only - 1])
        return;
    draw_data_add_shader(reader->data, shaders_of(reader, event), stage, shader);
    reader->later_stages |= !g_str_equal(stage, "vertex") && !g_str_equal(stage, "fragment");
}

/* Which program is in use cannot be read from a call that may not be made. */
static void find_shaders(GlDrawReader *reader)
{
    const DrawData *data = reader->data;
    bool is_sure = true;
    for (Part part = PART_SETUP; part <= PART_FRAME; part++) {
        for (guint i = 0; i < data->source->parts[part]->len; i++) {
            const Statement *statement = source_statement(data->source, part, i);
            const Call *call = statement->conditional || statement->unread ? statement->call : NULL;
            is_sure &= !call || !(call_arg(call, FIELD_program) || call_arg(call, FIELD_pipeline)) ||
                       gl_rules_of(call->command)->step == GL_STEP_UNIFORM;
        }
    }
    if (is_sure)
        gl_event_shaders_find(data->source, note_shader, reader);
    for (uint32_t event = 1; !is_sure && event <= data->event_count; event++)
        if (draw_data_wants(data, event))
            draw_data_add_missing(
                reader->data, shaders_of(reader, data->statements[event - 1]),
                "the shaders' files: code added by hand chooses programs in a way that cannot be followed by reading");
}

bool gl_draws_describe(DrawData *data, GError **error)
{
    g_autofree char *path = replay_file(data->replay, "draws"), *bytes = NULL;
    g_autofree char *stop = data->only ? g_strdup_printf("--stop-at=%u", data->only) : NULL;
    size_t size;
    if (!replay_run(data->replay, (const char *[]){"--draws", path, stop, NULL}, error) ||
        !files_read(path, &bytes, &size, error))
        return false;
    g_autoptr(GPtrArray) made = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) shaders = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autofree bool *answered = g_new0(bool, data->event_count + 1);
    GlDrawReader reader = {data, made, shaders, false, answered};
    if (data->wants_mesh)
        draw_vertices_init(&data->mesh);
    find_shaders(&reader);
    read_items(&reader, bytes, size);
    data->mesh.later_stages = reader.later_stages;
    if (data->mesh.record_size < RECORD_HEAD_BYTES)
        draw_vertices_finish(&data->mesh);
    for (uint32_t event = 1; event <= data->event_count; event++) {
        if (answered[event] || !draw_data_wants(data, event))
            continue;
        g_autoptr(GArray) items = g_array_new(false, false, sizeof(DrawItem));
        draw_data_add_missing(data, items, "everything: the driver could not be asked before this event");
        draw_data_set_event(data, event, items);
    }
    return true;
}
