#include "analysis/inspect/history.h"

#include "analysis/util/json.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static const char *const WORDS[][2] = {
    {"written", "written"},
    {"depth", "failed the depth test"},
    {"stencil", "failed the stencil test"},
    {"discard", "discarded"},
    {"scissor", "outside the scissor"},
    {"culled", "culled"},
    {"start", "the frame begins with"},
    {"clear", "the pass's clear leaves"},
    {"resolve", "a pass's resolve leaves"},
    {"upload", "an upload leaves"},
};

static const char *words_for(const char *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
        if (!strcmp(WORDS[i][0], key))
            return WORDS[i][1];
    return "another write leaves";
}

/* An integer whole, and else the fewest digits that give the same float. */
static void print_number(GString *out, double number)
{
    char text[32];
    bool is_integer = ABS(number) <= UINT32_MAX && number == (double)(int64_t)number;
    for (int digits = is_integer ? 10 : 6; digits <= 10; digits++) {
        g_snprintf(text, sizeof text, "%.*g", digits, number);
        if ((float)g_ascii_strtod(text, NULL) == (float)number)
            break;
    }
    g_string_append(out, text);
}

static void print_value(GString *out, const cJSON *numbers)
{
    const cJSON *number;
    cJSON_ArrayForEach(number, numbers)
    {
        g_string_append(out, number == numbers->child ? "(" : ", ");
        if (cJSON_IsString(number))
            g_string_append(out, number->valuestring);
        else
            print_number(out, number->valuedouble);
    }
    g_string_append(out, numbers->child ? ")" : "(unreadable)");
}

static void print_place(GString *out, const cJSON *item, const cJSON *pixel)
{
    if (json_number(item, "x") != json_number(pixel, "x") || json_number(item, "y") != json_number(pixel, "y"))
        g_string_append_printf(out, " at %.0f,%.0f", json_number(item, "x"), json_number(item, "y"));
}

static void print_write(GString *out, const cJSON *write, const cJSON *pixel)
{
    g_string_append_printf(out, "%9s%s %s ", "", words_for(json_string(write, "cause")), json_string(write, "target"));
    print_value(out, json_item(write, "value"));
    print_place(out, write, pixel);
    g_string_append_c(out, '\n');
}

/* Of a rejected event, only what it changed. */
static void print_touch(GString *out, const cJSON *touch, const cJSON *pixel)
{
    const char *outcome = json_string(touch, "outcome");
    g_string_append_printf(out, "%7.0f  %-26s %s:%.0f  %s", json_number(touch, "event"), json_string(touch, "call"),
                           json_string(touch, "file"), json_number(touch, "line"), words_for(outcome));
    print_place(out, touch, pixel);
    const cJSON *target;
    cJSON_ArrayForEach(target, json_item(touch, "targets"))
    {
        bool changed = !cJSON_Compare(json_item(target, "before"), json_item(target, "value"), true);
        if (!changed && strcmp(outcome, "written") != 0)
            continue;
        g_string_append_printf(out, "\n%11s%s %s", "", json_string(target, "target"), changed ? "" : "stays ");
        if (changed) {
            print_value(out, json_item(target, "before"));
            g_string_append(out, " -> ");
        }
        print_value(out, json_item(target, "value"));
    }
    g_string_append_c(out, '\n');
}

static void print_untested(GString *out, const cJSON *events)
{
    if (!events->child)
        return;
    g_string_append(out, "These events change nothing there, and whether they cover it cannot be tested:");
    for (const cJSON *first = events->child, *last; (last = first); first = last->next) {
        while (last->next && last->next->valueint == last->valueint + 1)
            last = last->next;
        g_string_append_printf(out, "%s %d", first == events->child ? "" : ",", first->valueint);
        if (last != first)
            g_string_append_printf(out, "-%d", last->valueint);
    }
    g_string_append_c(out, '\n');
}

void history_print(GString *out, const cJSON *info)
{
    const cJSON *pixel = json_item(info, "pixel"), *touches = json_item(info, "touches"), *touch;
    const cJSON *write = json_item(info, "writes")->child;
    g_string_append_printf(out, "\nPixel %.0f,%.0f%s%s is ", json_number(pixel, "x"), json_number(pixel, "y"),
                           json_item(pixel, "target") ? " of " : "", json_string(pixel, "target"));
    print_value(out, json_item(pixel, "value"));
    const cJSON *untested = json_item(info, "untested");
    g_string_append(out, touches->child    ? ". These events cover it:\n"
                         : untested->child ? ". No event changes it.\n"
                                           : ". No event covers it.\n");
    cJSON_ArrayForEach(touch, touches)
    {
        for (; write && json_number(write, "before_event") <= json_number(touch, "event"); write = write->next)
            print_write(out, write, pixel);
        print_touch(out, touch, pixel);
    }
    for (; write; write = write->next)
        print_write(out, write, pixel);
    print_untested(out, untested);
}
