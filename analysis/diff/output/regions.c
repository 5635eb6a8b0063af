#include "analysis/diff/output/regions.h"

#include <string.h>

/* Pixels are first gathered in squares, of which this many span the picture. */
enum { MOST_SQUARES = 64, LEAST_SIDE = 4 };

/* The rest of a heat map is dim grey. */
static bool differs(const uint8_t *pixel)
{
    return pixel[0] == UINT8_MAX;
}

static uint32_t squares_in(uint32_t length, uint32_t side)
{
    return (length + side - 1) / side;
}

Picture regions_coarse_map(const Picture *heat, uint32_t side)
{
    Picture coarse = {squares_in(heat->width, side), squares_in(heat->height, side), NULL};
    coarse.rgb = g_malloc0_n((size_t)coarse.width * coarse.height, 3);
    for (uint32_t y = 0; y < heat->height; y++) {
        for (uint32_t x = 0; x < heat->width; x++) {
            uint8_t *from = picture_pixel(heat, x, y), *to = picture_pixel(&coarse, x / side, y / side);
            if (differs(from) && (!differs(to) || from[1] < to[1]))
                memcpy(to, from, 3);
        }
    }
    return coarse;
}

static void join(PictureDifference *whole, const PictureDifference *part)
{
    if (!whole->pixels)
        *whole = *part;
    else
        *whole = (PictureDifference){.pixels = whole->pixels + part->pixels,
                                     .left = MIN(whole->left, part->left),
                                     .top = MIN(whole->top, part->top),
                                     .right = MAX(whole->right, part->right),
                                     .bottom = MAX(whole->bottom, part->bottom)};
}

typedef struct Squares {
    PictureDifference *all;
    int columns, rows;
} Squares;

/* Moves the square into the region, and all that touch it. */
static void take_square(const Squares *squares, int column, int row, PictureDifference *region)
{
    if (column < 0 || row < 0 || column >= squares->columns || row >= squares->rows)
        return;
    PictureDifference *square = &squares->all[row * squares->columns + column];
    if (!square->pixels)
        return;
    join(region, square);
    square->pixels = 0;
    for (int i = 0; i < 9; i++)
        take_square(squares, column + i % 3 - 1, row + i / 3 - 1, region);
}

static void find_with_side(const Picture *heat, uint32_t side, GArray *regions)
{
    Squares squares = {NULL, (int)squares_in(heat->width, side), (int)squares_in(heat->height, side)};
    g_autofree PictureDifference *all = squares.all = g_new0(PictureDifference, (size_t)squares.columns * squares.rows);
    for (uint32_t y = 0; y < heat->height; y++) {
        for (uint32_t x = 0; x < heat->width; x++) {
            if (differs(picture_pixel(heat, x, y)))
                join(&all[y / side * squares.columns + x / side], &(PictureDifference){1, 0, x, y, x, y});
        }
    }
    g_array_set_size(regions, 0);
    for (int i = 0; i < squares.columns * squares.rows; i++) {
        PictureDifference region = {0};
        take_square(&squares, i % squares.columns, i / squares.columns, &region);
        if (region.pixels)
            g_array_append_val(regions, region);
    }
}

static int most_pixels_first(gconstpointer left, gconstpointer right)
{
    const PictureDifference *a = left, *b = right;
    return (a->pixels < b->pixels) - (a->pixels > b->pixels);
}

GArray *regions_find(const Picture *heat, unsigned most)
{
    GArray *regions = g_array_new(false, false, sizeof(PictureDifference));
    uint32_t side = MAX(squares_in(MAX(heat->width, heat->height), MOST_SQUARES), LEAST_SIDE);
    do {
        find_with_side(heat, side, regions);
        side *= 2;
    } while (regions->len > most);
    g_array_sort(regions, most_pixels_first);
    return regions;
}
