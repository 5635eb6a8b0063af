#include "capture/core/hud.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* The font rounds widths that are whole already, and the hook may not link libm. */
#define ceil(width) (width)
#include <stb_easy_font.h>

/* Lengths are in the font's pixels, of which each becomes `scale` by `scale`. */
enum {
    MARGIN = 4,
    PADDING = 4,
    LINE = 11,
    WIDTH = HUD_BARS + 2 * PADDING,
    GRAPH_TOP = PADDING + 2 * LINE,
    GRAPH_HEIGHT = 20,
    STATUS_TOP = GRAPH_TOP + GRAPH_HEIGHT + PADDING,
    STATUS_LINES = 4,
    LARGE_WINDOW = 1000,
    AVERAGED_FRAMES = 30,
    REPAINT_NS = 50000000, /* how old the mean and the graph may be where pixels are kept */
};
_Static_assert(2 * WIDTH <= HUD_MOST_WIDTH && 2 * (STATUS_TOP + STATUS_LINES * LINE) <= HUD_MOST_HEIGHT, "it fits");

enum { PANEL = 0x14181f, WELL = 0x232a36, TEXT = 0xe8ecf2, DIM = 0x9aa6b8, CALM = 0x4cc38a, ALERT = 0xffb454 };

typedef struct Canvas {
    uint32_t *pixels;
    HudArea area;
    HudTarget target;
    int scale;
} Canvas;

_Atomic uint64_t hud_draws;

static uint32_t pack(HudLayout layout, uint32_t colour)
{
    uint32_t red = colour >> 16, green = colour >> 8 & 255, blue = colour & 255;
    bool blue_first = layout == HUD_BGRA8 || layout == HUD_BGR10A2;
    uint32_t low = blue_first ? blue : red, high = blue_first ? red : blue;
    if (layout == HUD_RGBA8 || layout == HUD_BGRA8)
        return low | green << 8 | high << 16 | 255U << 24;
    return low << 2 | green << 12 | high << 22 | 3U << 30;
}

static void fill(const Canvas *canvas, int left, int top, int width, int height, uint32_t colour)
{
    uint32_t value = pack(canvas->target.layout, colour);
    int columns = (int)canvas->area.width, rows = (int)canvas->area.height, scale = canvas->scale;
    for (int y = top < 0 ? 0 : top * scale; y < (top + height) * scale && y < rows; y++) {
        uint32_t *row = canvas->pixels + (size_t)(canvas->target.bottom_up ? rows - 1 - y : y) * columns;
        for (int x = left < 0 ? 0 : left * scale; x < (left + width) * scale && x < columns; x++)
            row[x] = value;
    }
}

/* The font has printable ASCII, and reads outside its tables for anything else. */
static char glyph(char byte)
{
    return byte >= ' ' && byte <= '~' ? byte : '?';
}

static int glyph_width(char byte)
{
    return stb_easy_font_width((char[]){glyph(byte), '\0'});
}

static void write_text(const Canvas *canvas, int x, int y, const char *text, size_t length, uint32_t colour)
{
    struct {
        float x, y, z;
        uint8_t colour[4];
    } quads[32][4];
    for (size_t i = 0; i < length; x += glyph_width(text[i++])) {
        int count = stb_easy_font_print((float)x, (float)y, (char[]){glyph(text[i]), '\0'}, NULL, quads, sizeof quads);
        for (int q = 0; q < count; q++)
            fill(canvas, (int)quads[q][0].x, (int)quads[q][0].y, (int)(quads[q][2].x - quads[q][0].x),
                 (int)(quads[q][2].y - quads[q][0].y), colour);
    }
}

/* At the right of a row, in place of the one before. */
static void write_number(const Canvas *canvas, Hud *hud, int row, char *text, uint32_t colour)
{
    int y = PADDING + row * LINE, *width = &hud->number_widths[row];
    fill(canvas, WIDTH - PADDING - *width, y, *width, LINE, PANEL);
    *width = stb_easy_font_width(text);
    write_text(canvas, WIDTH - PADDING - *width, y, text, strlen(text), colour);
}

static void write_frame(const Canvas *canvas, Hud *hud, uint64_t frame)
{
    char text[32];
    snprintf(text, sizeof text, "frame %" PRIu64, frame);
    write_number(canvas, hud, 0, text, TEXT);
}

static void write_draws(const Canvas *canvas, Hud *hud, uint64_t draws)
{
    char text[32];
    snprintf(text, sizeof text, "%" PRIu64 " draw%s", draws, draws == 1 ? "" : "s");
    write_number(canvas, hud, 1, text, DIM);
    hud->draws = draws;
}

/* How much of the text goes on one line: through a space or a slash if it must break and can. */
static size_t line_length(const char *text)
{
    size_t length = 0, good = 0;
    for (int width = 0; text[length]; length++) {
        width += glyph_width(text[length]);
        if (width > HUD_BARS)
            return good ? good : length;
        if (text[length] == ' ' || text[length] == '/')
            good = length + 1;
    }
    return length;
}

static int count_lines(const char *text)
{
    int lines = 0;
    for (; *text && lines < STATUS_LINES; text += line_length(text))
        lines++;
    return lines;
}

static void note_time(Hud *hud)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    uint64_t now = (uint64_t)clock.tv_sec * 1000000000 + (uint64_t)clock.tv_nsec;
    if (hud->last_time)
        hud->milliseconds[hud->presents++ % HUD_BARS] = (float)(now - hud->last_time) / 1e6F;
    hud->last_time = now;
}

static float mean_time(const Hud *hud)
{
    uint64_t count = hud->presents < AVERAGED_FRAMES ? hud->presents : AVERAGED_FRAMES;
    float sum = 0;
    for (uint64_t i = 1; i <= count; i++)
        sum += hud->milliseconds[(hud->presents - i) % HUD_BARS];
    return count ? sum / (float)count : 0;
}

/* The mean is at half height whatever the frame rate, and a frame that reaches the top stands out. */
static void draw_graph(const Canvas *canvas, const Hud *hud, float mean)
{
    fill(canvas, PADDING, GRAPH_TOP, HUD_BARS, GRAPH_HEIGHT, WELL);
    for (int i = 0; i < HUD_BARS && mean > 0; i++) {
        float share = hud->milliseconds[(hud->presents + i) % HUD_BARS] / (2 * mean);
        int height = share < 1 ? (int)(share * GRAPH_HEIGHT) + (share > 0) : GRAPH_HEIGHT;
        fill(canvas, PADDING + i, GRAPH_TOP + GRAPH_HEIGHT - height, 1, height, share < 1 ? CALM : ALERT);
    }
}

static void draw_panel(const Canvas *canvas, Hud *hud, const HudStatus *status, uint64_t draws)
{
    hud->painted_at = hud->last_time;
    hud->status = *status;
    hud->area = canvas->area;
    hud->changed = (HudRows){0, canvas->area.height};
    char left[sizeof status->key + 16];
    fill(canvas, 0, 0, WIDTH, HUD_MOST_HEIGHT, PANEL);
    snprintf(left, sizeof left, "%s captures", status->key[0] ? status->key : "frame2c trigger");
    write_text(canvas, PADDING, PADDING, left, strlen(left), TEXT);
    write_frame(canvas, hud, status->frame);

    float mean = mean_time(hud);
    snprintf(left, sizeof left, "%.1f ms", (double)mean);
    write_text(canvas, PADDING, PADDING + LINE, left, strlen(left), DIM);
    write_draws(canvas, hud, draws);
    draw_graph(canvas, hud, mean);

    const char *text = status->news;
    for (int line = 0; *text && line < STATUS_LINES; line++, text += line_length(text))
        write_text(canvas, PADDING, STATUS_TOP + line * LINE, text, line_length(text), ALERT);
}

static uint32_t clipped(uint32_t length, uint32_t start, uint32_t room)
{
    if (room <= start)
        return 0;
    return length < room - start ? length : room - start;
}

static bool is_recent(const Hud *hud, const HudStatus *status, HudArea area)
{
    return hud->last_time - hud->painted_at < REPAINT_NS && memcmp(&area, &hud->area, sizeof area) == 0 &&
           strcmp(status->key, hud->status.key) == 0 && strcmp(status->news, hud->status.news) == 0;
}

static void draw_numbers(const Canvas *canvas, Hud *hud, uint64_t frame, uint64_t draws)
{
    int lines = draws == hud->draws ? 1 : 2;
    write_frame(canvas, hud, frame);
    if (lines == 2)
        write_draws(canvas, hud, draws);
    uint32_t top = PADDING * canvas->scale, count = clipped(lines * LINE * canvas->scale, top, canvas->area.height);
    hud->changed = (HudRows){!count ? 0 : canvas->target.bottom_up ? canvas->area.height - top - count : top, count};
}

HudArea hud_paint(Hud *hud, const HudStatus *status, HudTarget target, uint32_t *pixels)
{
    note_time(hud);
    uint64_t total = atomic_load_explicit(&hud_draws, memory_order_relaxed);
    uint64_t draws = total > hud->last_draws ? total - hud->last_draws : 0;
    hud->last_draws = total;

    int scale = target.width >= LARGE_WINDOW ? 2 : 1;
    HudArea area = {.x = MARGIN * scale, .y = MARGIN * scale};
    area.width = clipped(WIDTH * scale, area.x, target.width);
    area.height = clipped((STATUS_TOP + count_lines(status->news) * LINE) * scale, area.y, target.height);
    if (!area.width || !area.height)
        return (HudArea){0};
    if (target.bottom_up)
        area.y = target.height - area.y - area.height;
    Canvas canvas = {pixels, area, target, scale};
    if (target.keeps_pixels && is_recent(hud, status, area))
        draw_numbers(&canvas, hud, status->frame, draws);
    else
        draw_panel(&canvas, hud, status, draws);
    return area;
}
