#include "analysis/diff/output/terminal.h"

#include <inttypes.h>

enum { UNFOLDED = 3, MOST_GROUPS = 60, MOST_DETAILS = 6, MOST_PATCH_LINES = 24, MOST_VALUE = 110, SHORT_LINE = 80 };

typedef enum TerminalColour { PLAIN, BOLD, DIM, RED, GREEN, YELLOW, CYAN } TerminalColour;

typedef struct DiffPrinter {
    FILE *out;
    bool colour, all;
} DiffPrinter;

/* Changes of one kind to the same arguments of the same command. */
typedef struct Fold {
    uint64_t key;
    unsigned count, shown;
} Fold;

static void G_GNUC_PRINTF(3, 4) put(const DiffPrinter *printer, TerminalColour colour, const char *format, ...)
{
    static const char *const CODES[] = {"", "1", "2", "31", "32", "33", "36"};
    bool painted = printer->colour && colour != PLAIN;
    if (painted)
        fprintf(printer->out, "\033[%sm", CODES[colour]);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(printer->out, format, arguments);
    va_end(arguments);
    if (painted)
        fputs("\033[0m", printer->out);
}

static void put_value(const DiffPrinter *printer, TerminalColour colour, const char *text)
{
    bool cut = !printer->all && g_utf8_strlen(text, -1) > MOST_VALUE;
    put(printer, colour, "%.*s%s",
        (int)(cut ? (size_t)(g_utf8_offset_to_pointer(text, MOST_VALUE) - text) : strlen(text)), text,
        cut ? "..." : "");
}

static void put_sites(const DiffPrinter *printer, const ChangeSite sites[SIDES])
{
    put(printer, PLAIN, "  ");
    for (int side = 0; side < SIDES; side++) {
        if (!sites[side].file)
            continue;
        put(printer, DIM, "%s%c:%s", side && sites[0].file ? " " : "", "AB"[side], sites[side].file);
        if (sites[side].line)
            put(printer, DIM, ":%u", sites[side].line);
    }
    put(printer, PLAIN, "\n");
}

static void put_detail(const DiffPrinter *printer, const Detail *detail)
{
    put(printer, PLAIN, "%s: ", detail->name);
    if (detail->summary) {
        put(printer, YELLOW, "%s", detail->summary);
        return;
    }
    put_value(printer, RED, detail->before);
    put(printer, PLAIN, " -> ");
    put_value(printer, GREEN, detail->after);
}

static void put_patch(const DiffPrinter *printer, const char *patch)
{
    g_auto(GStrv) lines = g_strsplit(patch, "\n", -1);
    guint count = g_strv_length(lines) - 1, shown = printer->all ? count : MIN(count, MOST_PATCH_LINES);
    for (guint i = 0; i < shown; i++) {
        char sign = lines[i][0];
        put(printer, sign == '-' ? RED : sign == '+' ? GREEN : sign == '@' ? CYAN : PLAIN, "      %s", lines[i]);
        put(printer, PLAIN, "\n");
    }
    if (shown < count)
        put(printer, DIM, "      ... and %u more lines\n", count - shown);
}

static void put_changed(const DiffPrinter *printer, const Change *change)
{
    put(printer, PLAIN, "%s%s%s", change->call ? change->call : "", change->call && change->subject ? " of " : "",
        change->subject ? change->subject : "");
    size_t width = 0;
    for (const Detail *detail = change->details; detail < change->details + change->detail_count; detail++)
        width += strlen(detail->name) +
                 (detail->summary ? strlen(detail->summary) : strlen(detail->before) + strlen(detail->after));
    bool one_line = change->detail_count == 1 || width + 8 * change->detail_count <= SHORT_LINE;
    uint32_t shown = printer->all || one_line ? change->detail_count : MIN(change->detail_count, MOST_DETAILS);
    if (!one_line)
        put_sites(printer, change->sites);
    for (uint32_t i = 0; i < shown; i++) {
        put(printer, PLAIN, "%s", !one_line ? "      " : i ? "; " : change->subject ? ", " : " ");
        put_detail(printer, &change->details[i]);
        put(printer, PLAIN, "%s", one_line ? "" : "\n");
    }
    if (one_line)
        put_sites(printer, change->sites);
    if (shown < change->detail_count)
        put(printer, DIM, "      ... and %u more\n", change->detail_count - shown);
    if (change->details->patch)
        put_patch(printer, change->details->patch);
}

static void put_change(const DiffPrinter *printer, const Change *change)
{
    static const TerminalColour COLOURS[CHANGE_KINDS] = {YELLOW, GREEN, RED, CYAN};
    const ChangeSite *site = &change->sites[change->kind == CHANGE_ADDED];
    put(printer, COLOURS[change->kind], "  %c ", "~+->"[change->kind]);
    if (site->event)
        put(printer, PLAIN, "event %u: ", site->event);
    if (change->kind == CHANGE_CHANGED) {
        put_changed(printer, change);
        return;
    }
    if (change->topic == TOPIC_FLOW)
        put(printer, BOLD, "%s: ", change->what);
    else if (change->subject && change->call)
        put(printer, PLAIN, "%s: ", change->subject);
    put_value(printer, COLOURS[change->kind], change->before ? change->before : change->after);
    if (change->calls > 1)
        put(printer, PLAIN, ", with %u more call%s", change->calls - 1, change->calls > 2 ? "s" : "");
    if (change->kind == CHANGE_MOVED)
        put(printer, PLAIN,
            change->sites[1].event && change->sites[1].event != site->event ? ", moved to event %u" : ", moved",
            change->sites[1].event);
    put_sites(printer, change->sites);
}

static const char *heading_of(const Change *change)
{
    const ChangeSite *site = &change->sites[change->kind == CHANGE_ADDED];
    if (change->part != PART_FRAME)
        return change->part == PART_SETUP ? "initial state" : "reset";
    return site->pass ? site->pass : "frame";
}

static void put_leftovers(const DiffPrinter *printer, const Diff *diff)
{
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < diff->changes->len; i++) {
        const Change *change = &g_array_index(diff->changes, Change, i);
        if (!change->leftover || !g_hash_table_add(named, (char *)change->subject))
            continue;
        guint count = g_hash_table_size(named);
        if (count == 1) {
            put(printer, BOLD, "left by the frame before, in targets that this one draws into");
            put(printer, YELLOW, "\n  ~ ");
        }
        if (count <= MOST_DETAILS)
            put(printer, PLAIN, "%s%s", count > 1 ? ", " : "contents of ", change->subject);
    }
    if (g_hash_table_size(named) > MOST_DETAILS)
        put(printer, PLAIN, " and %u more", g_hash_table_size(named) - MOST_DETAILS);
    put(printer, PLAIN, "%s", g_hash_table_size(named) ? "\n" : "");
}

static void put_changes(const DiffPrinter *printer, const Diff *diff)
{
    guint count = diff->changes->len, groups = 0, beyond = 0;
    g_autoptr(GHashTable) folds = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autofree Fold *room = g_new0(Fold, count + 1);
    for (guint i = 0; i < count; i++) {
        room[i].key = result_likeness(&g_array_index(diff->changes, Change, i));
        if (!g_hash_table_contains(folds, &room[i]))
            g_hash_table_add(folds, &room[i]);
        ((Fold *)g_hash_table_lookup(folds, &room[i]))->count++;
    }

    const char *heading = "", *b_heading = NULL;
    for (guint i = 0; i < count; i++) {
        const Change *change = &g_array_index(diff->changes, Change, i);
        Fold *fold = g_hash_table_lookup(folds, &room[i]);
        bool folded = !printer->all && fold->count > UNFOLDED;
        if ((!printer->all && change->leftover) || (folded && fold->shown++))
            continue;
        if (!printer->all && ++groups > MOST_GROUPS && change->topic != TOPIC_FLOW) {
            beyond += folded ? fold->count : 1;
            continue;
        }
        /* The two projects may call one pass by different names. */
        bool continues =
            change->part == PART_FRAME && change->kind == CHANGE_ADDED && g_strcmp0(b_heading, heading_of(change)) == 0;
        b_heading = change->kind == CHANGE_CHANGED || continues ? change->sites[1].pass
                    : change->kind == CHANGE_ADDED              ? NULL
                                                                : b_heading;
        if (!continues && !g_str_equal(heading, heading_of(change))) {
            put(printer, BOLD, "%s", heading = heading_of(change));
            put(printer, PLAIN, "\n");
        }
        put_change(printer, change);
        if (folded) {
            put(printer, DIM, "      ... and %u more like it", fold->count - 1);
            put(printer, PLAIN, "\n");
        }
    }
    if (!printer->all)
        put_leftovers(printer, diff);
    if (beyond)
        put(printer, PLAIN, "... and %u other changes; --all shows them\n", beyond);
}

static void put_rendering(const DiffPrinter *printer, const Rendering *rendering)
{
    const Picture *a = &rendering->pictures[0], *b = &rendering->pictures[1];
    const PictureDifference *found = &rendering->difference;
    uint64_t pixels = (uint64_t)a->width * a->height;
    if (a->width != b->width || a->height != b->height)
        put(printer, PLAIN, "Pictures: A is %ux%u and B is %ux%u\n", a->width, a->height, b->width, b->height);
    else if (found->pixels)
        put(printer, PLAIN,
            "Pictures: %" PRIu64 " of %" PRIu64 " pixels differ, by up to %u of 255, at x %u..%u, y %u..%u\n",
            found->pixels, pixels, found->largest, found->left, found->right, found->top, found->bottom);
    else
        put(printer, PLAIN,
            pixels ? "Pictures: all %" PRIu64 " pixels are the same\n" : "Pictures: neither shows one\n", pixels);
    if (!rendering->call)
        return;
    const ChangeSite *sites = rendering->first, *site = &sites[!sites[0].file];
    put(printer, PLAIN, "The targets first differ after event %u%s: %s", site->event,
        !sites[0].file   ? ", which only B has"
        : !sites[1].file ? ", which only A has"
                         : "",
        rendering->call);
    if (rendering->target)
        put(printer, PLAIN, " into %s", rendering->target);
    put_sites(printer, sites);
}

void terminal_print_diff(const Diff *diff, FILE *out, bool colour, bool all)
{
    const DiffPrinter printer = {out, colour, all};
    g_autofree char *summary = result_summary(diff);
    put(&printer, BOLD, "%s", summary);
    put(&printer, PLAIN, "\n");
    if (diff->rendering)
        put_rendering(&printer, diff->rendering);
    if (diff->changes->len)
        put(&printer, PLAIN, "A: %s\nB: %s\n\n", diff->sources[0]->project->shown, diff->sources[1]->project->shown);
    put_changes(&printer, diff);
    for (guint i = 0; i < diff->notes->len; i++) {
        put(&printer, DIM, "%sNote: %s", i == 0 && diff->changes->len ? "\n" : "",
            g_array_index(diff->notes, Note, i).message);
        put(&printer, PLAIN, "\n");
    }
}
