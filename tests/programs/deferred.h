/* The scene of tests/kit/deferred.sh, for both APIs. */
#pragma once

enum { FLOOR, KART, WALL, SIGN, SURFACES };

/* As the eye sees them, with Z away from it. The floor's last corner is behind it. */
static const float CORNERS[SURFACES][3][3] = {
    [FLOOR] = {{-2, -1, 4}, {2, -1, 4}, {0, -1, -2}},
    [KART] = {{-1, -1, 2}, {1, -1, 2}, {0, 1, 2}},
    [WALL] = {{0, -1.5F, 3}, {3, 0, 3}, {0, 1.5F, 3}},
    [SIGN] = {{-0.75F, 0.25F, 1}, {0.25F, 0.25F, 1}, {-0.25F, -0.25F, 1}},
};
static const float TINTS[SURFACES][4] = {
    [FLOOR] = {0.25F, 0.5F, 0.1F, 1},
    [KART] = {11.625F, 8, 5.625F, 1},
    [WALL] = {0.5F, -0.25F, 0.75F, 1},
    [SIGN] = {3, 0, 0, 1},
};

/* By column. UP is 1 or -1. */
#define PROJECTION(UP)                                                                                                 \
    {                                                                                                                  \
        1, 0, 0, 0, 0, UP, 0, 0, 0, 0, 1, 1, 0, 0, -0.5F, 0                                                            \
    }
