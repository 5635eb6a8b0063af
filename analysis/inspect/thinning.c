#include "analysis/inspect/thinning.h"

#include "common/util/files.h"

#include <stdint.h>
#include <string.h>

enum { MOST_TEXEL_BYTES = 16 };

typedef struct Input {
    const uint8_t *at, *end;
} Input;

/* The run that is being gathered, and the file so far. */
typedef struct Output {
    GString *file, *run;
    size_t texel_size, start, end, previous_end;
    uint8_t last[MOST_TEXEL_BYTES];
} Output;

static size_t take_number(Input *in)
{
    size_t number = 0;
    for (unsigned shift = 0; in->at < in->end && shift < 64; shift += 7) {
        number |= (size_t)(*in->at & 127) << shift;
        if (*in->at++ < 128)
            break;
    }
    return number;
}

static void put_number(GString *out, size_t number)
{
    for (; number > 127; number >>= 7)
        g_string_append_c(out, (char)(number | 128));
    g_string_append_c(out, (char)number);
}

static void end_run(Output *out)
{
    if (out->run->len) {
        put_number(out->file, out->end - out->start);
        put_number(out->file, out->start - out->previous_end);
        g_string_append_len(out->file, out->run->str, (gssize)out->run->len);
        out->previous_end = out->end;
    }
    g_string_truncate(out->run, 0);
    memset(out->last, 0, sizeof out->last);
}

static void put_texel(Output *out, size_t place, const uint8_t *texel)
{
    if (place != out->end || !out->run->len) {
        end_run(out);
        out->start = place;
    }
    for (size_t i = 0; i < out->texel_size; i++)
        g_string_append_c(out->run, (char)(texel[i] - out->last[i]));
    memcpy(out->last, texel, out->texel_size);
    out->end = place + 1;
}

static void thin_record(Input *in, Output *out, size_t columns)
{
    put_number(out->file, take_number(in));
    put_number(out->file, take_number(in));
    out->previous_end = 0;
    for (size_t place = 0, length; (length = take_number(in));) {
        uint8_t texel[MOST_TEXEL_BYTES] = {0};
        for (place += take_number(in); length-- && (size_t)(in->end - in->at) >= out->texel_size; place++) {
            for (size_t i = 0; i < out->texel_size; i++)
                texel[i] += *in->at++;
            size_t row = place / columns, column = place % columns;
            if (row % 2 == 0 && column % 2 == 0)
                put_texel(out, row / 2 * ((columns + 1) / 2) + column / 2, texel);
        }
    }
    end_run(out);
    put_number(out->file, 0);
}

bool thinning_halve(const char *path, size_t columns, size_t texel_size, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
    if (!file)
        return false;
    const uint8_t *bytes = (const uint8_t *)g_mapped_file_get_contents(file);
    g_autoptr(GString) thinned = g_string_new(""), run = g_string_new("");
    Output out = {.file = thinned, .run = run, .texel_size = texel_size};
    for (Input in = {bytes, bytes + g_mapped_file_get_length(file)}; in.at < in.end;)
        thin_record(&in, &out, columns);
    return files_replace(path, thinned->str, thinned->len, error);
}
