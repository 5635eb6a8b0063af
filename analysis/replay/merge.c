#include "analysis/replay/merge.h"

#include "common/util/text.h"

/* The base's lines from `begin` up to `end` give way to `count` others. */
typedef struct Hunk {
    unsigned begin, end, count;
    char **lines;
} Hunk;

static GStrv lines_of(const char *text)
{
    GStrv lines = g_strsplit(text + text_mark_length(text), "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_str_has_suffix(*line, "\r"))
            (*line)[strlen(*line) - 1] = '\0';
    return lines;
}

/* What lies between the lines of a longest common subsequence. */
static GArray *find_hunks(GStrv base, GStrv changed)
{
    unsigned rows = g_strv_length(base), columns = g_strv_length(changed);
    size_t width = (size_t)columns + 1;
    g_autofree unsigned *common = g_new0(unsigned, (rows + 1) * width); /* of base[i...] and changed[j...] */
    for (unsigned i = rows; i-- > 0;)
        for (unsigned j = columns; j-- > 0;)
            common[i * width + j] = g_str_equal(base[i], changed[j])
                                        ? common[(i + 1) * width + j + 1] + 1
                                        : MAX(common[(i + 1) * width + j], common[i * width + j + 1]);

    GArray *hunks = g_array_new(false, false, sizeof(Hunk));
    for (unsigned i = 0, j = 0; i < rows || j < columns; i++, j++) {
        Hunk hunk = {.begin = i, .lines = changed + j};
        while (i < rows && j < columns ? !g_str_equal(base[i], changed[j]) : i < rows || j < columns) {
            bool removes = j == columns || (i < rows && common[(i + 1) * width + j] >= common[i * width + j + 1]);
            i += removes;
            j += !removes;
            hunk.count += !removes;
        }
        hunk.end = i;
        if (hunk.count || hunk.end > hunk.begin)
            g_array_append_val(hunks, hunk);
    }
    return hunks;
}

static bool are_equal(const Hunk *a, const Hunk *b)
{
    bool equal = a->begin == b->begin && a->end == b->end && a->count == b->count;
    for (unsigned i = 0; equal && i < a->count; i++)
        equal = g_str_equal(a->lines[i], b->lines[i]);
    return equal;
}

static int by_place(const void *first, const void *second)
{
    const Hunk *a = first, *b = second;
    return a->begin != b->begin ? (a->begin > b->begin) - (a->begin < b->begin) : (a->end > b->end) - (a->end < b->end);
}

char *merge_texts(const char *base, const char *ours, const char *theirs, bool *conflict)
{
    g_auto(GStrv) base_lines = lines_of(base), our_lines = lines_of(ours), their_lines = lines_of(theirs);
    g_autoptr(GArray) hunks = find_hunks(base_lines, our_lines), their_hunks = find_hunks(base_lines, their_lines);
    *conflict = false;
    for (unsigned i = 0, our_count = hunks->len; i < their_hunks->len; i++) {
        const Hunk *their = &g_array_index(their_hunks, Hunk, i);
        bool applies = true;
        for (unsigned j = 0; j < our_count; j++) {
            const Hunk *our = &g_array_index(hunks, Hunk, j);
            bool overlaps = our->begin < their->end && their->begin < our->end, equal = are_equal(our, their);
            applies &= !overlaps && !equal;
            *conflict |= overlaps && !equal;
        }
        if (applies)
            g_array_append_vals(hunks, their, 1);
    }
    g_array_sort(hunks, by_place);

    g_autoptr(GStrvBuilder) merged = g_strv_builder_new();
    unsigned at = 0;
    for (unsigned i = 0; i < hunks->len; i++) {
        const Hunk *hunk = &g_array_index(hunks, Hunk, i);
        while (at < hunk->begin)
            g_strv_builder_add(merged, base_lines[at++]);
        for (unsigned j = 0; j < hunk->count; j++)
            g_strv_builder_add(merged, hunk->lines[j]);
        at = hunk->end;
    }
    while (base_lines[at])
        g_strv_builder_add(merged, base_lines[at++]);
    g_auto(GStrv) lines = g_strv_builder_end(merged);
    return g_strjoinv("\n", lines);
}
