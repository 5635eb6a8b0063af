/* The data of the draw that tests/cli/info-event.sh asks about, which is the same on both APIs. */
#pragma once

#include <stdint.h>

typedef struct Vertex {
    float position[3];
    uint8_t colour[4];
    int16_t pair[2];
} Vertex;

/* The draw's base vertex passes over the first. */
static const Vertex VERTICES[] = {
    {{9, 9, 9}, {9, 9, 9, 9}, {9, 9}},      {{-1, -1, 0}, {255, 0, 51, 255}, {-32768, 7}},
    {{1, -1, 0}, {0, 255, 0, 255}, {1, 2}}, {{-1, 1, 0}, {0, 0, 255, 255}, {3, 4}},
    {{1, 1, 0}, {0, 0, 0, 0}, {5, 6}},      {{0, 2, 0.5F}, {255, 255, 255, 255}, {7, 8}},
};
static const float SHIFTS[][2] = {{9, 9}, {0.5F, 0}, {-0.5F, 0}};
/* Two strips, after one index that is passed over. */
static const uint16_t INDICES[] = {4, 0, 1, 2, 3, 0xffff, 2, 3, 4};
/* Of an indexed indirect draw: the count, instances, first index, base vertex and first instance. */
static const uint32_t ARGUMENTS[] = {8, 2, 1, 1, 1};

/* As std140 lays the block out. `skew` is stored by row. */
static const struct {
    float transform[16], skew[3][4], lights[2][4];
    uint32_t big, padding[3];
    float weights[3][4];
} SCENE = {
    .transform = {1, 0, 0, 0, 0, 0.5F, 0, 0, 0, 0, 1, 0, 0.5F, 0, 0, 2},
    .skew = {{1, 2}, {3, 4}, {5, 6}},
    .lights = {{0.1F, 0.2F, 0.3F, 4}, {0.5F, 0.6F, 0.7F, 8}},
    .big = 4294967295U,
    .weights = {{0.25F}, {0.5F}, {0.75F}},
};

/* The storage block has a count and two parts. The device fills the second part with FILLED before the draw. */
enum { BLOCK_OFFSET = 256, FILLED = 16777217, FILLED_OFFSET = 16 };
static const int32_t PARTS[] = {2, -1, -2, -3, 0, 0, 0};
