/* The HUD, as pixels. Each API copies them over the window just before a present, and puts back what they covered
 * before the program or a snapshot can see it. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { HUD_BARS = 192, HUD_MOST_WIDTH = 400, HUD_MOST_HEIGHT = 200 };

/* What the session has to show. Text ends in NUL, and may be any bytes. */
typedef struct HudStatus {
    uint64_t frame; /* the one about to be presented, from 1 */
    char key[64];   /* as the user wrote it; empty if no key is armed */
    char news[256]; /* "saved to ..." or why not; empty if there is no news */
} HudStatus;

/* Of a 32-bit pixel, from its lowest bits up. */
typedef enum HudLayout { HUD_RGBA8, HUD_BGRA8, HUD_RGB10A2, HUD_BGR10A2 } HudLayout;

typedef struct HudTarget {
    uint32_t width, height; /* of the window */
    HudLayout layout;
    bool bottom_up;
    bool keeps_pixels; /* from one call to the next, so that only what has changed is painted */
} HudTarget;

/* Where the pixels go, counted from the target's first row. Empty if the window is too small for them. */
typedef struct HudArea {
    uint32_t x, y, width, height;
} HudArea;

/* Of the pixels, as they lie in memory. */
typedef struct HudRows {
    uint32_t first, count;
} HudRows;

/* What is kept from one present to the next. It starts zeroed, and belongs to one thread at a time. */
typedef struct Hud {
    uint64_t last_time, last_draws, presents;
    float milliseconds[HUD_BARS];
    HudRows changed; /* by the last call */

    /* What the pixels show. */
    uint64_t painted_at, draws;
    HudStatus status;
    HudArea area;
    int number_widths[2];
} Hud;

extern _Atomic uint64_t hud_draws;

/* Any thread. It takes no lock, so threads that draw at the same moment may lose a count. */
static inline void hud_count_draws(uint64_t count)
{
    uint64_t before = atomic_load_explicit(&hud_draws, memory_order_relaxed);
    atomic_store_explicit(&hud_draws, before + count, memory_order_relaxed);
}

/* Call once a present. `pixels` has room for HUD_MOST_WIDTH * HUD_MOST_HEIGHT, and gets rows with no padding. */
HudArea hud_paint(Hud *hud, const HudStatus *status, HudTarget target, uint32_t *pixels);
