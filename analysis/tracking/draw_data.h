/* What each event reads, as an API's folder answers it, in terms that hold for every API. docs/draws.md has the JSON.
 *
 * An answer is made of items: a uniform, a texture, a piece of state. Each distinct item is built and kept once, and an
 * event is a list of their numbers, so the cost follows what changes. Text may be any bytes. One thread. */
#pragma once

#include "analysis/reader/source.h"
#include "analysis/replay/replay.h"

/* An index into DrawData.items. */
typedef uint32_t DrawItem;

typedef enum DrawList {
    DRAW_UNIFORMS,
    DRAW_TEXTURES,
    DRAW_ATTRIBUTES,
    DRAW_SHADERS,
    DRAW_STATE,
    DRAW_MISSING,
    DRAW_VERTICES, /* no list: an event has one such item, or none */
    DRAW_LIST_COUNT,
} DrawList;

extern const char *const draw_list_names[DRAW_LIST_COUNT];

/* The type of a number in memory. The kind is KIND_FLOAT, KIND_INT, KIND_UINT or KIND_BOOL. */
typedef struct DrawNumber {
    TypeKind kind;
    uint32_t size;
} DrawNumber;

typedef struct DrawUniform {
    const char *name, *source;
    DrawNumber number;
    uint32_t rows, columns;
    bool is_array;
    uint64_t length;     /* of an array */
    const void *numbers; /* with no padding, and matrices by column */
    size_t count;        /* of those; the rest are omitted */
} DrawUniform;

typedef struct DrawTexture {
    const char *name, *sampler, *binding;
    uint64_t level, levels, layer, layers;
} DrawTexture;

/* A number that does not apply is -1, and such a buffer is null. */
typedef struct DrawAttribute {
    const char *name, *format, *buffer;
    int64_t location, offset, stride;
    bool per_instance;
    /* Where a DrawVertices record has its value. It has no components if it could not be read. */
    DrawNumber number;
    uint32_t components, place;
} DrawAttribute;

/* A point, line or triangle of the first instance. */
typedef struct DrawFace {
    uint32_t vertices[3];
    uint32_t ordinal; /* among the primitives of all instances */
    bool may_turn;    /* a driver may catch its last corner first */
} DrawFace;

/* The vertices that a draw reads. Each record begins with the vertex's number, as an int32_t. */
typedef struct DrawVertices {
    GArray *attributes; /* DrawAttribute */
    GByteArray *records;
    uint32_t record_size;
    uint64_t count; /* of the draw; `records` may have only the first */
    bool numbered;
    /* Only where a mesh is wanted: */
    GArray *faces; /* DrawFace */
    uint32_t corners;
    bool later_stages; /* the primitives that leave the vertex stages are others */
} DrawVertices;

typedef struct DrawData {
    /* The question. */
    const Source *source;
    Replay *replay;               /* built */
    const Statement **statements; /* event N's is at N - 1, and may be null */
    uint32_t event_count;
    uint32_t only; /* the one event that is asked about; 0 for all, in less detail */
    bool wants_mesh;

    /* The answer. */
    GPtrArray *items;                    /* cJSON */
    DrawItem (*events)[DRAW_LIST_COUNT]; /* event N's are at N - 1: each an array of items' numbers, or the vertices */
    DrawVertices mesh;                   /* with all its records, if it is wanted and could be had; else zero */

    Arena arena;
    GHashTable *known; /* a hash of what an item is made from, to its number */
    GArray *marks;
    uint32_t mark;
} DrawData;

/* The question must be filled in, and the rest zero. Every event starts with empty lists. */
void draw_data_init(DrawData *data);
void draw_data_finish(DrawData *data);

static inline bool draw_data_wants(const DrawData *data, uint32_t event)
{
    return event >= 1 && event <= data->event_count && (!data->only || event == data->only);
}

/* The most numbers of one array, and rows of vertices, that an answer holds. */
size_t draw_data_most_numbers(const DrawData *data);
size_t draw_data_most_rows(const DrawData *data);

/* Each of these appends an item to `items`, an array of DrawItem. */
void draw_data_add_uniform(DrawData *data, GArray *items, const DrawUniform *uniform);
void draw_data_add_texture(DrawData *data, GArray *items, const DrawTexture *texture);
void draw_data_add_attribute(DrawData *data, GArray *items, const DrawAttribute *attribute);
/* `file` is null for a shader whose text stands in the C. */
void draw_data_add_shader(DrawData *data, GArray *items, const char *stage, const Asset *file);
void draw_data_add_state(DrawData *data, GArray *items, const char *key, const char *value);
void draw_data_add_missing(DrawData *data, GArray *items, const char *format, ...) G_GNUC_PRINTF(3, 4);
void draw_data_add_vertices(DrawData *data, GArray *items, const DrawVertices *vertices);
/* Gives the event these items, in this order within each list. One that repeats counts once. */
void draw_data_set_event(DrawData *data, uint32_t event, const GArray *items);

/* Makes empty arrays. */
void draw_vertices_init(DrawVertices *vertices);
/* Accepts a zeroed one, and leaves it so. */
void draw_vertices_finish(DrawVertices *vertices);

/* The shortest text that reads back as that number; "NaN", "Infinity" or "-Infinity" for what is none. */
void draw_number_print(GString *out, DrawNumber number, const void *memory);
/* A float with five bits of exponent, such as a half. */
float draw_number_small_float(uint32_t bits, unsigned mantissa_bits);
