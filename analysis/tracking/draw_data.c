#include "analysis/tracking/draw_data.h"

#include "analysis/util/hash.h"
#include "analysis/util/json.h"
#include "common/ir/print.h"

#include <math.h>

/* A script reads an integer of more digits than this as a double, which may be another. */
enum { MOST_PLAIN_DIGITS = 15 };

const char *const draw_list_names[DRAW_LIST_COUNT] = {"uniforms", "textures", "attributes", "shaders",
                                                      "state",    "missing",  "vertices"};

typedef struct ItemMark {
    DrawList list;
    uint32_t mark; /* of the last event that had it */
} ItemMark;

float draw_number_small_float(uint32_t bits, unsigned mantissa_bits)
{
    uint32_t mantissa = bits & ((1U << mantissa_bits) - 1), exponent = bits >> mantissa_bits & 31;
    float size = exponent == 31 ? (mantissa ? NAN : INFINITY)
                                : ldexpf((float)(mantissa | (exponent ? 1U << mantissa_bits : 0)),
                                         (int)MAX(exponent, 1) - 15 - (int)mantissa_bits);
    return bits >> mantissa_bits & 32 ? -size : size;
}

void draw_number_print(GString *out, DrawNumber number, const void *memory)
{
    uint64_t bits =
        model_load(&(Type){.kind = number.kind == KIND_INT ? KIND_INT : KIND_UINT, .size = number.size}, memory);
    if (number.kind != KIND_FLOAT) {
        g_string_append_printf(out, number.kind == KIND_INT ? "%" G_GINT64_FORMAT : "%" G_GUINT64_FORMAT, bits);
        return;
    }
    union {
        uint64_t bits;
        double real;
    } wide = {bits};
    union {
        uint32_t bits;
        float real;
    } single = {(uint32_t)bits};
    if (number.size == 2)
        single.real = draw_number_small_float((uint32_t)bits, 10);
    double real = number.size == 8 ? wide.real : single.real;
    if (!isfinite(real)) {
        g_string_append(out, isnan(real) ? "NaN" : real < 0 ? "-Infinity" : "Infinity");
        return;
    }
    if (number.size == 8)
        print_double(out, wide.bits);
    else
        print_float(out, single.bits);
    g_string_truncate(out, out->len - (number.size != 8));
    if (out->str[out->len - 2] == '.' && out->str[out->len - 1] == '0')
        g_string_truncate(out, out->len - 2);
}

/* As a JSON array. What would not survive as a number is a string. */
static void print_numbers(const DrawData *data, GString *out, DrawNumber number, const uint8_t *memory, size_t count)
{
    g_string_append_c(out, '[');
    for (size_t i = 0; i < count; i++) {
        size_t start = g_string_append(out, i ? ", " : "")->len;
        draw_number_print(out, number, memory + i * number.size);
        bool is_long = !data->only && number.kind != KIND_FLOAT && out->len - start > MOST_PLAIN_DIGITS;
        if (is_long || g_ascii_isalpha(out->str[out->len - 1]))
            g_string_append_c(g_string_insert_c(out, (gssize)start, '"'), '"');
    }
    g_string_append_c(out, ']');
}

/* Whether the list has an item with this hash. If not, the caller makes it next, with keep(). */
static bool find(DrawData *data, DrawList list, uint64_t hash, DrawItem *item)
{
    hash = hash_mix(hash, list);
    void *found;
    if (g_hash_table_lookup_extended(data->known, &hash, NULL, &found)) {
        *item = GPOINTER_TO_UINT(found);
        return true;
    }
    *item = data->items->len;
    uint64_t *key = ARENA_NEW(&data->arena, uint64_t, 1);
    *key = hash;
    g_hash_table_insert(data->known, key, GUINT_TO_POINTER(*item));
    g_array_append_vals(data->marks, &(ItemMark){list, 0}, 1);
    return false;
}

static bool append_known(DrawData *data, GArray *items, DrawList list, uint64_t hash)
{
    DrawItem item;
    bool known = find(data, list, hash, &item);
    g_array_append_val(items, item);
    return known;
}

static cJSON *keep(DrawData *data, cJSON *json)
{
    g_ptr_array_add(data->items, json);
    return json;
}

static DrawItem item_of_list(DrawData *data, const DrawItem *items, size_t count)
{
    DrawItem list;
    if (!find(data, DRAW_LIST_COUNT, hash_bytes(0, items, count * sizeof *items), &list))
        keep(data, count ? cJSON_CreateIntArray((const int *)items, (int)count) : cJSON_CreateArray());
    return list;
}

/* The first two items are the empty list and null. */
void draw_data_init(DrawData *data)
{
    data->items = g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete);
    data->known = g_hash_table_new(g_int64_hash, g_int64_equal);
    data->marks = g_array_new(false, false, sizeof(ItemMark));
    data->events = arena_alloc(&data->arena, sizeof *data->events * (data->event_count + 1));
    DrawItem empty = item_of_list(data, NULL, 0), null;
    find(data, DRAW_VERTICES, 0, &null);
    keep(data, cJSON_CreateNull());
    for (uint32_t i = 0; i < data->event_count; i++)
        for (DrawList list = 0; list < DRAW_LIST_COUNT; list++)
            data->events[i][list] = list == DRAW_VERTICES ? null : empty;
}

void draw_data_finish(DrawData *data)
{
    draw_vertices_finish(&data->mesh);
    g_ptr_array_unref(data->items);
    g_hash_table_unref(data->known);
    g_array_unref(data->marks);
    arena_finish(&data->arena);
}

size_t draw_data_most_numbers(const DrawData *data)
{
    return data->only ? 65536 : data->event_count <= 256 ? 8192 : data->event_count <= 4096 ? 1024 : 64;
}

size_t draw_data_most_rows(const DrawData *data)
{
    return data->only ? 256 : CLAMP(65536 / (data->event_count + 1), 1, 16);
}

/* As GLSL spells it. */
static void print_type(GString *out, const DrawUniform *uniform)
{
    static const struct {
        TypeKind kind;
        const char *scalar, *prefix;
    } KINDS[] = {
        {KIND_FLOAT, "float", "f"}, {KIND_INT, "int", "i"}, {KIND_UINT, "uint", "u"}, {KIND_BOOL, "bool", "b"}};
    size_t row = 0;
    while (row + 1 < COUNT_OF(KINDS) && KINDS[row].kind != uniform->number.kind)
        row++;
    unsigned bits = uniform->number.size * 8;
    bool is_scalar = uniform->rows * uniform->columns == 1;
    if (uniform->number.kind == KIND_FLOAT && bits >= 32)
        g_string_append(out, bits == 32 ? (is_scalar ? "float" : "") : (is_scalar ? "double" : "d"));
    else
        g_string_append(out, is_scalar ? KINDS[row].scalar : KINDS[row].prefix);
    if (bits != 32 && (bits != 64 || uniform->number.kind != KIND_FLOAT))
        g_string_append_printf(out, "%u%s", bits, is_scalar ? "_t" : "");
    if (uniform->columns > 1)
        g_string_append_printf(out, "mat%u", uniform->columns);
    if (!is_scalar && uniform->rows != uniform->columns)
        g_string_append_printf(out, "%s%u", uniform->columns > 1 ? "x" : "vec", uniform->rows);
    if (uniform->is_array)
        g_string_append_printf(out, "[%" G_GUINT64_FORMAT "]", uniform->length);
}

void draw_data_add_uniform(DrawData *data, GArray *items, const DrawUniform *uniform)
{
    const uint64_t shape[] = {uniform->number.kind, uniform->number.size, uniform->rows,
                              uniform->columns,     uniform->is_array,    uniform->length};
    uint64_t hash = hash_bytes(hash_text(hash_text(0, uniform->name), uniform->source), shape, sizeof shape);
    if (append_known(data, items, DRAW_UNIFORMS,
                     hash_bytes(hash, uniform->numbers, uniform->count * uniform->number.size)))
        return;
    cJSON *json = keep(data, cJSON_CreateObject());
    g_autoptr(GString) text = g_string_new("");
    json_add_text(json, "name", uniform->name);
    print_type(text, uniform);
    cJSON_AddStringToObject(json, "type", text->str);
    print_numbers(data, g_string_truncate(text, 0), uniform->number, uniform->numbers, uniform->count);
    cJSON_AddRawToObject(json, "value", text->str);
    if (uniform->columns > 1) {
        cJSON_AddNumberToObject(json, "rows", uniform->rows);
        cJSON_AddNumberToObject(json, "columns", uniform->columns);
    }
    json_add_text(json, "source", uniform->source);
    uint64_t total = (uniform->is_array ? uniform->length : 1) * uniform->rows * uniform->columns;
    if (total > uniform->count)
        cJSON_AddNumberToObject(json, "omitted", (double)(total - uniform->count));
}

void draw_data_add_texture(DrawData *data, GArray *items, const DrawTexture *texture)
{
    static const char *const KEYS[] = {"level", "levels", "layer", "layers"};
    const uint64_t range[] = {texture->level, texture->levels, texture->layer, texture->layers};
    uint64_t hash = hash_text(hash_text(hash_text(0, texture->name), texture->sampler), texture->binding);
    if (append_known(data, items, DRAW_TEXTURES, hash_bytes(hash, range, sizeof range)))
        return;
    cJSON *json = keep(data, cJSON_CreateObject());
    json_add_text(json, "name", texture->name);
    json_add_text(json, "sampler", texture->sampler);
    json_add_text(json, "binding", texture->binding);
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        cJSON_AddNumberToObject(json, KEYS[i], (double)range[i]);
}

static void add_if_applies(cJSON *object, const char *key, int64_t number)
{
    cJSON_AddItemToObject(object, key, number < 0 ? cJSON_CreateNull() : cJSON_CreateNumber((double)number));
}

void draw_data_add_attribute(DrawData *data, GArray *items, const DrawAttribute *attribute)
{
    const int64_t numbers[] = {attribute->location, attribute->offset, attribute->stride, attribute->per_instance};
    uint64_t hash = hash_text(hash_text(hash_text(0, attribute->name), attribute->format), attribute->buffer);
    if (append_known(data, items, DRAW_ATTRIBUTES, hash_bytes(hash, numbers, sizeof numbers)))
        return;
    cJSON *json = keep(data, cJSON_CreateObject());
    json_add_text(json, "name", attribute->name);
    add_if_applies(json, "location", attribute->location);
    json_add_text(json, "format", attribute->format);
    json_add_text(json, "buffer", attribute->buffer);
    add_if_applies(json, "offset", attribute->offset);
    add_if_applies(json, "stride", attribute->stride);
    cJSON_AddBoolToObject(json, "per_instance", attribute->per_instance);
}

void draw_data_add_shader(DrawData *data, GArray *items, const char *stage, const Asset *file)
{
    if (append_known(data, items, DRAW_SHADERS, hash_pointer(hash_text(0, stage), file)))
        return;
    cJSON *json = keep(data, cJSON_CreateObject());
    g_autofree char *path = file ? asset_file(file) : NULL;
    json_add_text(json, "stage", stage);
    json_add_text(json, "file", path);
}

void draw_data_add_state(DrawData *data, GArray *items, const char *key, const char *value)
{
    if (append_known(data, items, DRAW_STATE, hash_text(hash_text(0, key), value)))
        return;
    cJSON *pair = keep(data, cJSON_CreateArray());
    cJSON_AddItemToArray(pair, json_text(key));
    cJSON_AddItemToArray(pair, json_text(value));
}

void draw_data_add_missing(DrawData *data, GArray *items, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!append_known(data, items, DRAW_MISSING, hash_text(0, text)))
        keep(data, json_text(text));
}

static cJSON *row_json(const DrawData *data, const DrawVertices *vertices, const uint8_t *record, GString *text)
{
    int32_t index;
    memcpy(&index, record, sizeof index);
    g_string_assign(text, "[");
    for (guint i = 0; i < vertices->attributes->len; i++) {
        const DrawAttribute *attribute = &g_array_index(vertices->attributes, DrawAttribute, i);
        print_numbers(data, g_string_append(text, i ? ", " : ""), attribute->number, record + attribute->place,
                      attribute->components);
    }
    cJSON *row = cJSON_CreateObject();
    cJSON_AddItemToObject(row, "index", vertices->numbered ? cJSON_CreateNumber(index) : cJSON_CreateNull());
    cJSON_AddRawToObject(row, "values", g_string_append_c(text, ']')->str);
    return row;
}

void draw_data_add_vertices(DrawData *data, GArray *items, const DrawVertices *vertices)
{
    size_t rows = MIN(vertices->records->len / vertices->record_size, draw_data_most_rows(data));
    uint64_t hash =
        hash_bytes(vertices->count * 2 + vertices->numbered, vertices->records->data, rows * vertices->record_size);
    for (guint i = 0; i < vertices->attributes->len; i++) {
        const DrawAttribute *attribute = &g_array_index(vertices->attributes, DrawAttribute, i);
        const uint32_t shape[] = {attribute->number.kind, attribute->number.size, attribute->components,
                                  attribute->place};
        hash = hash_bytes(hash, shape, sizeof shape);
    }
    if (append_known(data, items, DRAW_VERTICES, hash))
        return;
    cJSON *json = keep(data, cJSON_CreateObject());
    cJSON_AddNumberToObject(json, "count", (double)vertices->count);
    cJSON *list = cJSON_AddArrayToObject(json, "rows");
    g_autoptr(GString) text = g_string_new("");
    for (size_t i = 0; i < rows; i++)
        cJSON_AddItemToArray(list, row_json(data, vertices, vertices->records->data + i * vertices->record_size, text));
}

void draw_data_set_event(DrawData *data, uint32_t event, const GArray *items)
{
    g_autofree DrawItem *own = g_new(DrawItem, items->len + 1);
    data->mark++;
    for (DrawList list = 0; list < DRAW_LIST_COUNT; list++) {
        size_t count = 0;
        for (guint i = 0; i < items->len; i++) {
            ItemMark *mark = &g_array_index(data->marks, ItemMark, g_array_index(items, DrawItem, i));
            if (mark->list != list || mark->mark == data->mark)
                continue;
            mark->mark = data->mark;
            own[count++] = g_array_index(items, DrawItem, i);
        }
        if (count)
            data->events[event - 1][list] = list == DRAW_VERTICES ? own[0] : item_of_list(data, own, count);
    }
}

void draw_vertices_init(DrawVertices *vertices)
{
    *vertices = (DrawVertices){.attributes = g_array_new(false, false, sizeof(DrawAttribute)),
                               .records = g_byte_array_new(),
                               .record_size = sizeof(int32_t),
                               .faces = g_array_new(false, false, sizeof(DrawFace))};
}

void draw_vertices_finish(DrawVertices *vertices)
{
    g_clear_pointer(&vertices->attributes, g_array_unref);
    g_clear_pointer(&vertices->records, g_byte_array_unref);
    g_clear_pointer(&vertices->faces, g_array_unref);
    *vertices = (DrawVertices){0};
}
