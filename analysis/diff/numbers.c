#include "analysis/diff/numbers.h"

#include "common/ir/print.h"

#include <math.h>

enum { SHORT_ROW = 4, FEW = 3, MOST_NUMBERS = 64 };

void numbers_print(GString *out, const Api *api, const Value *value, const Field *field)
{
    size_t start = out->len;
    print_value(out, api, value, field);
    bool is_float = value->kind == VALUE_NUMBER && value->type->kind == KIND_FLOAT;
    if (is_float && out->len > start && out->str[out->len - 1] == 'f')
        g_string_truncate(out, out->len - 1);
}

static const char *spell_row(Comparison *comparison, const Value *row, uint32_t count)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t i = 0; i < MIN(count, MOST_NUMBERS); i++) {
        g_string_append(text, i ? ", " : "");
        numbers_print(text, comparison->sides[0].api, &row[i], NULL);
    }
    return comparison_text(comparison, count > 1 ? "(%s%s)" : "%s%s", text->str, count > MOST_NUMBERS ? ", ..." : "");
}

void numbers_compare(Comparison *comparison, Topic topic, const char *name, const Value *a, const Value *b,
                     uint32_t count)
{
    g_autoptr(GString) few = g_string_new(NULL);
    uint32_t differing = 0;
    double largest = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (a[i].bits == b[i].bits)
            continue;
        largest = fmax(largest, fabs(value_real(&a[i]) - value_real(&b[i])));
        if (++differing <= FEW && count > SHORT_ROW)
            g_string_append_printf(few, "%s[%u] %s -> %s", few->len ? ", " : "", i, spell_row(comparison, &a[i], 1),
                                   spell_row(comparison, &b[i], 1));
    }
    if (!differing)
        return;
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    if (differing > FEW)
        g_string_printf(few, "%u of %u numbers differ, by up to %s", differing, count,
                        g_ascii_formatd(number, sizeof number, "%.3g", largest));
    comparison_add_detail(comparison,
                          (Detail){topic, comparison_text(comparison, "%s", name), spell_row(comparison, a, count),
                                   spell_row(comparison, b, count),
                                   .summary = count > SHORT_ROW ? comparison_text(comparison, "%s", few->str) : NULL});
}
