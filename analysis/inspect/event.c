#include "analysis/inspect/event.h"

#include "analysis/util/json.h"

enum { MOST_LINES = 32, MOST_ROWS = 16 };

/* The words of a raw JSON array of numbers. */
static GStrv numbers_of(const char *raw)
{
    g_autoptr(GString) text = g_string_new("");
    for (; *raw; raw++)
        if (!strchr("[]\" ", *raw))
            g_string_append_c(text, *raw);
    return g_strsplit(text->str, ",", -1);
}

static void print_shader(GString *out, const cJSON *shader)
{
    const char *file = json_string(shader, "file");
    g_string_append_printf(out, "  %-24s %s\n", json_string(shader, "stage"), *file ? file : "(in the C)");
}

/* A line for each element of an array of vectors, and for each row of a matrix. */
static void print_uniform(GString *out, const cJSON *uniform)
{
    g_auto(GStrv) numbers = numbers_of(json_item(uniform, "value")->valuestring);
    const char *type = json_string(uniform, "type"), *vector = strstr(type, "vec");
    size_t count = g_strv_length(numbers), rows = MAX((size_t)json_number(uniform, "rows"), 1), shown = 0;
    size_t across = rows > 1 ? (size_t)json_number(uniform, "columns") : vector ? (size_t)(vector[3] - '0') : 8;
    int width = 0;
    for (size_t i = 0; count > across && i < MIN(count, MOST_LINES * across); i++)
        width = MAX(width, (int)strlen(numbers[i]));
    size_t start = out->len;
    g_string_append_printf(out, "  %-32s %-10s", json_string(uniform, "name"), type);
    int indent = (int)g_utf8_strlen(out->str + start, -1);
    for (size_t line = 0; shown < count && (line < MOST_LINES || line % rows); line++) {
        if (line)
            g_string_append_printf(out, "\n%*s", indent, "");
        for (size_t i = 0; i < across && shown < count; i++, shown++)
            g_string_append_printf(out, " %*s", width, numbers[line / rows * rows * across + i * rows + line % rows]);
    }
    double more = (double)(count - shown) + json_number(uniform, "omitted");
    if (more > 0)
        g_string_append_printf(out, "\n%*s and %.0f more numbers", indent, "", more);
    g_string_append_c(out, '\n');
}

static void print_range(GString *out, const cJSON *texture, const char *first, const char *count)
{
    double from = json_number(texture, first), length = json_number(texture, count);
    if (length > 1)
        g_string_append_printf(out, ", %s %.0f to %.0f", count, from, from + length - 1);
    else if (from > 0)
        g_string_append_printf(out, ", %s %.0f", first, from);
}

static void print_texture(GString *out, const cJSON *texture)
{
    g_string_append_printf(out, "  %-24s %-24s %s", json_string(texture, "sampler"), json_string(texture, "name"),
                           json_string(texture, "binding"));
    print_range(out, texture, "level", "levels");
    print_range(out, texture, "layer", "layers");
    g_string_append_c(out, '\n');
}

static void print_attribute(GString *out, const cJSON *attribute)
{
    g_string_append_printf(out, "  %-24s %s", json_string(attribute, "name"), json_string(attribute, "format"));
    if (*json_string(attribute, "buffer"))
        g_string_append_printf(out, ", from %s", json_string(attribute, "buffer"));
    if (cJSON_IsNumber(json_item(attribute, "offset")))
        g_string_append_printf(out, " at %.0f", json_number(attribute, "offset"));
    if (cJSON_IsNumber(json_item(attribute, "stride")))
        g_string_append_printf(out, ", stride %.0f", json_number(attribute, "stride"));
    g_string_append(out, cJSON_IsTrue(json_item(attribute, "per_instance")) ? ", per instance\n" : "\n");
}

static void print_state(GString *out, const cJSON *value)
{
    g_string_append_printf(out, "  %-36s %s\n", value->string, value->valuestring);
}

static void print_missing(GString *out, const cJSON *text)
{
    g_string_append_printf(out, "  %s\n", text->valuestring);
}

static void print_list(GString *out, const char *title, const cJSON *list, void (*print)(GString *, const cJSON *))
{
    const cJSON *item;
    if (list->child)
        g_string_append_printf(out, "\n%s\n", title);
    cJSON_ArrayForEach(item, list) print(out, item);
}

static void add_cells(GPtrArray *cells, const cJSON *row, size_t attributes)
{
    const cJSON *index = json_item(row, "index");
    g_ptr_array_add(cells, cJSON_IsNumber(index) ? g_strdup_printf("%.0f", index->valuedouble) : g_strdup("-"));
    g_auto(GStrv) values = g_strsplit(json_item(row, "values")->valuestring, "], [", -1);
    for (size_t i = 0; i < attributes && values[i]; i++) {
        g_auto(GStrv) numbers = numbers_of(values[i]);
        g_ptr_array_add(cells, *numbers ? g_strjoinv(" ", numbers) : g_strdup("?"));
    }
}

static void print_vertices(GString *out, const cJSON *vertices, const cJSON *attributes)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    const cJSON *item;
    g_ptr_array_add(cells, g_strdup("index"));
    cJSON_ArrayForEach(item, attributes) g_ptr_array_add(cells, g_strdup(json_string(item, "name")));
    size_t columns = cells->len, rows = 0;
    for (item = json_item(vertices, "rows")->child; item && rows < MOST_ROWS; item = item->next, rows++)
        add_cells(cells, item, columns - 1);
    g_string_append_printf(out, "\nVertices: %.0f", json_number(vertices, "count"));
    if ((double)rows < json_number(vertices, "count"))
        g_string_append_printf(out, ", of which the first %zu", rows);
    g_autofree int *widths = g_new0(int, columns);
    for (size_t i = 0; i < cells->len; i++)
        widths[i % columns] = MAX(widths[i % columns], (int)strlen(cells->pdata[i]));
    for (size_t i = 0; rows && i < cells->len; i++)
        g_string_append_printf(out, "%s  %-*s", i % columns ? " " : "\n", (i + 1) % columns ? widths[i % columns] : 0,
                               (char *)cells->pdata[i]);
    g_string_append_c(out, '\n');
}

void event_print(GString *out, const cJSON *event)
{
    g_string_append_printf(out, "Event %.0f: %s, at %s:%.0f, in %s\n", json_number(event, "event"),
                           json_string(event, "call"), json_string(event, "file"), json_number(event, "line"),
                           json_string(event, "pass"));
    print_list(out, "Shaders", json_item(event, "shaders"), print_shader);
    print_list(out, "Uniforms", json_item(event, "uniforms"), print_uniform);
    print_list(out, "Textures", json_item(event, "textures"), print_texture);
    print_list(out, "Attributes", json_item(event, "attributes"), print_attribute);
    if (cJSON_IsObject(json_item(event, "vertices")))
        print_vertices(out, json_item(event, "vertices"), json_item(event, "attributes"));
    print_list(out, "State", json_item(event, "state"), print_state);
    print_list(out, "Missing", json_item(event, "missing"), print_missing);
}
