#include "analysis/diff/data.h"

#include "analysis/diff/liveness.h"

#include <inttypes.h>

enum { BLOCK_SIDE = 4, AXES = 3 };

/* Bytes as a box of texels, of blocks of texels, or of single bytes in one row. */
typedef struct CellGrid {
    uint64_t counts[AXES];
    uint64_t cell_size, row_size;
    uint32_t side; /* texels along a cell's edge; 0 for plain bytes */
} CellGrid;

static CellGrid grid_of(const Item *item, uint64_t size)
{
    CellGrid plain = {{size, 1, 1}, 1, size, 0};
    if (!item || !item->effect->extent[0])
        return plain;
    CellGrid grid = {.side = item->flags & EFFECT_COMPRESSED ? BLOCK_SIDE : 1};
    for (int axis = 0; axis < AXES; axis++) {
        uint64_t side = axis < 2 ? grid.side : 1;
        grid.counts[axis] = (MAX(item->effect->extent[axis], 1) + side - 1) / side;
    }
    uint64_t rows = grid.counts[1] * grid.counts[2];
    grid.cell_size = size / rows / grid.counts[0];
    /* Rows may be padded to as much as 8 bytes, all but the last. */
    for (uint64_t padding = 1; grid.cell_size && padding <= 8; padding *= 2) {
        uint64_t tight = grid.cell_size * grid.counts[0];
        grid.row_size = (tight + padding - 1) / padding * padding;
        if (size == grid.row_size * rows || size == grid.row_size * (rows - 1) + tight)
            return grid;
    }
    return plain;
}

typedef struct DifferingCells {
    uint64_t count, low[AXES], high[AXES];
} DifferingCells;

void data_explain(ObjectInfo *buffer, uint64_t offset)
{
    if (!buffer->explained)
        buffer->explained = g_array_new(false, true, sizeof(bool));
    if (offset >= buffer->explained->len)
        g_array_set_size(buffer->explained, (guint)offset + 1);
    g_array_index(buffer->explained, bool, offset) = true;
}

bool data_has_explained(const ObjectInfo *buffer)
{
    return buffer && buffer->explained;
}

bool data_is_explained(const ObjectInfo *buffer, uint64_t offset)
{
    return data_has_explained(buffer) && offset < buffer->explained->len &&
           g_array_index(buffer->explained, bool, offset);
}

static bool is_masked(const Item *item, const ObjectInfo *buffer, uint64_t offset)
{
    offset += item ? item->effect->offset : 0;
    return data_is_explained(buffer, offset) ||
           (item && item->part == PART_SETUP && liveness_is_overwritten(buffer, offset) &&
            liveness_is_overwritten(buffer->partner, offset));
}

static DifferingCells find_differing(const CellGrid *grid, const NamedBytes sides[SIDES], const Item *item,
                                     const ObjectInfo *buffer)
{
    DifferingCells found = {.low = {UINT64_MAX, UINT64_MAX, UINT64_MAX}};
    for (uint64_t row = 0; row < grid->counts[1] * grid->counts[2]; row++) {
        const uint8_t *a = sides[0].bytes + row * grid->row_size, *b = sides[1].bytes + row * grid->row_size;
        if (memcmp(a, b, grid->counts[0] * grid->cell_size) == 0)
            continue;
        for (uint64_t x = 0; x < grid->counts[0]; x++) {
            uint64_t at = x * grid->cell_size;
            if ((a[at] == b[at] && memcmp(a + at, b + at, grid->cell_size) == 0) ||
                (!grid->side && is_masked(item, buffer, at)))
                continue;
            const uint64_t position[AXES] = {x, row % grid->counts[1], row / grid->counts[1]};
            found.count++;
            for (int axis = 0; axis < AXES; axis++) {
                found.low[axis] = MIN(found.low[axis], position[axis]);
                found.high[axis] = MAX(found.high[axis], position[axis]);
            }
        }
    }
    return found;
}

static void append_range(GString *out, const char *name, uint64_t low, uint64_t high)
{
    g_string_append_printf(out, ", %s %" PRIu64, name, low);
    if (high != low)
        g_string_append_printf(out, "..%" PRIu64, high);
}

void data_compare(Comparison *comparison, Topic topic, const char *name, const Item *item, const ObjectInfo *buffer,
                  const NamedBytes sides[SIDES])
{
    bool resized = sides[0].size != sides[1].size;
    uint64_t size = MIN(sides[0].size, sides[1].size), origin = item ? item->effect->offset : 0;
    CellGrid grid = grid_of(resized ? NULL : item, size);
    DifferingCells found = size ? find_differing(&grid, sides, item, buffer) : (DifferingCells){0};
    if (!found.count && !resized)
        return;

    g_autoptr(GString) summary = g_string_new(NULL);
    uint64_t cells = grid.counts[0] * grid.counts[1] * grid.counts[2];
    if (resized)
        g_string_append_printf(summary, "%" PRIu64 " -> %" PRIu64 " bytes; ", sides[0].size, sides[1].size);
    g_string_append_printf(summary, "%" PRIu64 " of %s%" PRIu64 " %s differ", found.count, resized ? "the first " : "",
                           cells,
                           grid.side > 1 ? "blocks"
                           : grid.side   ? "texels"
                                         : "bytes");
    if (found.count && !grid.side)
        append_range(summary, "at offset", origin + found.low[0], origin + found.high[0]);
    for (int axis = 0; item && grid.side && axis < AXES && (axis == 0 || item->effect->extent[axis] > 1); axis++) {
        uint64_t side = axis < 2 ? grid.side : 1, corner = item->effect->corner[axis];
        append_range(summary, (const char *[]){"at x", "y", "z"}[axis], corner + found.low[axis] * side,
                     corner + MIN((found.high[axis] + 1) * side, item->effect->extent[axis]) - 1);
    }
    comparison_add_detail(comparison,
                          (Detail){topic, comparison_text(comparison, "%s", name), sides[0].name, sides[1].name,
                                   .summary = comparison_text(comparison, "%s", summary->str)});
}
