#include "inspect/values.h"

#include "core/files.h"
#include "core/options.h"
#include "core/output.h"
#include "inspect/api.h"
#include "inspect/events.h"
#include "inspect/meshes.h"
#include "inspect/plan.h"
#include "inspect/survey.h"
#include "os/base.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* An image as of its last record. */
typedef struct {
    unsigned version; /* at which it was last asked for whole, or 0 */
    int step;         /* every `step`th texel of every `step`th row is kept */
    HarnessTexels kind;
    HarnessCoding integers; /* which are kept as they are */
    uint8_t *texels;        /* null until it has been read */
    bool is_mixed;          /* the frame gives it another kind of format at the same size, so it has no records */
} Kept;

/* A record that is being made, with a run of texels that have changed and are yet to be put in it. */
typedef struct {
    uint8_t *bytes;
    size_t size, room;
    const uint8_t *texels;
    size_t texel_size, start, end, previous_end;
} Record;

enum { MOST_NUMBER_BYTES = 10 };

static HarnessTable kept_images, sampled_versions;
static HarnessPlan sampled;

static Kept *kept_of(const HarnessKnownImage *image)
{
    Kept *kept = harness_table_get(&kept_images, &image->number, sizeof image->number, sizeof *kept);
    kept->step += !kept->step;
    return kept;
}

static void reserve(Record *record, size_t more)
{
    if (record->size + more > record->room)
        record->bytes = harness_resize(record->bytes, record->room = 2 * record->size + more);
}

/* Seven bits a byte, lowest first; the top bit says that more follow. */
static void add_number(Record *record, size_t number)
{
    reserve(record, MOST_NUMBER_BYTES);
    for (; number > 127; number >>= 7)
        record->bytes[record->size++] = (uint8_t)(number | 128);
    record->bytes[record->size++] = (uint8_t)number;
}

/* Each byte is less the one a texel earlier, which compresses better than the bytes would. */
static void add_run(Record *record)
{
    size_t texel = record->texel_size, size = (record->end - record->start) * texel;
    if (!size)
        return;
    add_number(record, record->end - record->start);
    add_number(record, record->start - record->previous_end);
    reserve(record, size);
    const uint8_t *from = record->texels + record->start * texel;
    uint8_t *to = memcpy(record->bytes + record->size, from, texel);
    for (size_t i = texel; i < size; i++)
        to[i] = (uint8_t)(from[i] - from[i - texel]);
    record->size += size;
    record->previous_end = record->end;
}

static size_t steps_in(int length, int step)
{
    return (size_t)((length + step - 1) / step);
}

/* `row` is decoded, and begins at the area's left edge; `first` is the place of that row's first kept texel. */
static void add_row(Record *record, Kept *kept, HarnessArea area, const uint8_t *row, size_t first)
{
    size_t size = record->texel_size, column = steps_in(area.x, kept->step);
    if (kept->step == 1 && !memcmp(kept->texels + (first + column) * size, row, (size_t)area.width * size))
        return;
    for (size_t end = steps_in(area.x + area.width, kept->step); column < end; column++) {
        const uint8_t *new = row + (column * (size_t)kept->step - (size_t)area.x) * size;
        uint8_t *old = kept->texels + (first + column) * size;
        if (size == 4 ? !memcmp(old, new, 4) : !memcmp(old, new, size))
            continue;
        size == 4 ? memcpy(old, new, 4) : memcpy(old, new, size);
        if (first + column != record->end) {
            add_run(record);
            record->start = first + column;
        }
        record->end = first + column + 1;
    }
}

static char *records_path(const HarnessKnownImage *image)
{
    return harness_format("%s/%zu", harness_options.values, image->number);
}

static void drop_records(const HarnessKnownImage *image)
{
    char *path = records_path(image);
    remove(path);
    free(path);
}

static void append_record(const HarnessKnownImage *image, const Record *record, bool is_first)
{
    char *path = records_path(image);
    FILE *file = fopen(path, is_first ? "wb" : "ab");
    if (!file)
        harness_fail("cannot write %s: %s", path, strerror(errno));
    fwrite(record->bytes, 1, record->size, file);
    harness_files_close(file, path);
    free(path);
}

static void take_texels(const HarnessLook *look, const HarnessRawImage *raw)
{
    const HarnessKnownImage *image = harness_survey_image(&look->target);
    Kept *kept = kept_of(image);
    bool is_first = !kept->texels;
    kept->is_mixed |=
        raw && !is_first && (raw->image.kind != kept->kind || harness_image_integers(raw) != kept->integers);
    if (kept->is_mixed)
        drop_records(image);
    if (!raw || kept->is_mixed)
        return;
    size_t columns = steps_in(image->width, kept->step);
    Record record = {.texel_size = harness_image_texel_size(raw->image.kind)};
    if (is_first)
        kept->texels = harness_allocate(columns * steps_in(image->height, kept->step) * record.texel_size);
    kept->kind = raw->image.kind;
    kept->integers = harness_image_integers(raw);
    record.texels = kept->texels;
    add_number(&record, (size_t)look->event);
    add_number(&record, look->before ? 1 + look->cause : 0);

    HarnessArea area = look->area;
    uint8_t *row = harness_allocate((size_t)area.width * record.texel_size);
    for (size_t y = steps_in(area.y, kept->step); y < steps_in(area.y + area.height, kept->step); y++) {
        const void *given = harness_image_raw_row(raw, y * (size_t)kept->step - (size_t)area.y);
        if (!kept->integers)
            harness_image_decode_texels(raw, row, given, (size_t)area.width);
        add_row(&record, kept, area, kept->integers ? given : row, y * columns);
    }
    add_run(&record);
    add_number(&record, 0);
    if (is_first || record.end || look->before)
        append_record(image, &record, is_first);
    free(record.bytes);
    free(row);
}

/* `longest` limits the sides of what is kept of an image that no event writes; 0 is no limit. */
static void look_if_disturbed(int event, const HarnessTarget *targets, size_t count, uint64_t longest)
{
    HarnessLook *looks = harness_allocate(count * sizeof *looks);
    size_t wanted = 0;
    for (const HarnessTarget *target = targets; target < targets + count; target++) {
        const HarnessKnownImage *image = harness_survey_image(target);
        Kept *kept = kept_of(image);
        HarnessCause cause;
        unsigned version = harness_targets_version(target->name, &cause);
        int side = image->width > image->height ? image->width : image->height;
        if (longest && longest < (uint64_t)side && !kept->version && !image->is_target)
            kept->step = (int)steps_in(side, (int)longest);
        if (kept->version != version)
            looks[wanted++] =
                (HarnessLook){*target, {0, 0, image->width, image->height}, event, true, cause, take_texels};
        kept->version = version;
    }
    if (wanted)
        harness_api_look(looks, wanted);
    free(looks);
}

static void look_at_sampled(const HarnessPlanLine *line)
{
    HarnessCause cause;
    unsigned *seen = harness_table_get(&sampled_versions, line->variable, strlen(line->variable), sizeof *seen);
    unsigned version = harness_targets_version(line->variable, &cause);
    if (*seen == version)
        return;
    *seen = version;
    size_t count = 0;
    HarnessTarget *images = harness_api_images_of(line->variable, &count);
    look_if_disturbed(line->event, images, count, line->numbers[0]);
    free(images);
}

static void look_at_inputs(int event)
{
    HarnessTarget targets[HARNESS_MOST_TARGETS];
    look_if_disturbed(event, targets, harness_api_targets(targets), 0);
    for (size_t i = harness_plan_find(&sampled, event); i < sampled.count && sampled.lines[i].event == event; i++)
        look_at_sampled(&sampled.lines[i]);
}

static void look_at_results(int event)
{
    HarnessTarget targets[HARNESS_MOST_TARGETS];
    HarnessLook looks[HARNESS_MOST_TARGETS];
    size_t count = 0;
    for (size_t i = 0, all = harness_api_targets(targets); i < all; i++) {
        HarnessArea area = harness_meshes_bounds(event, targets[i].width, targets[i].height);
        if (area.width)
            looks[count++] = (HarnessLook){.target = targets[i], .area = area, .event = event, .take = take_texels};
    }
    if (count)
        harness_api_look(looks, count);
}

static void keep_picture(const HarnessImage *picture)
{
    HarnessLook look = {.target = {.width = picture->width, .height = picture->height},
                        .area = {0, 0, picture->width, picture->height},
                        .event = harness_events_count() + 1};
    memcpy(look.target.name, picture->name, sizeof look.target.name);
    take_texels(&look, &(HarnessRawImage){.image = *picture});
}

static void print_lists(void)
{
    for (size_t i = 0; i < harness_survey.image_count; i++) {
        const HarnessKnownImage *image = harness_survey.images[i];
        const Kept *kept = kept_of(image);
        printf("image\t%zu\t%s\t%d\t%d\t%s\t%d\t%s\t%d\n", i, image->name, image->width, image->height,
               kept->texels && !kept->is_mixed ? harness_image_kind_name(kept->kind) : "none", kept->step,
               !kept->integers                    ? "no"
               : kept->integers == HARNESS_UINT32 ? "uint"
                                                  : "sint",
               image->from_bottom);
    }
    for (int event = 1; event <= harness_events_count(); event++) {
        size_t count;
        const HarnessKnownImage *const *targets = harness_survey_targets(event, &count);
        printf("targets\t%d", event);
        for (size_t i = 0; i < count; i++)
            printf("\t%zu", targets[i]->number);
        putchar('\n');
    }
    for (size_t i = 0; i < harness_survey.copy_count; i++) {
        const HarnessKnownCopy *copy = &harness_survey.copies[i];
        printf("copy\t%d\t%d\t%zu\t%zu", copy->event, copy->by_event, copy->from->number, copy->to->number);
        for (int edge = 0; edge < 8; edge++)
            printf("\t%d", edge < 4 ? copy->from_box[edge] : copy->to_box[edge - 4]);
        putchar('\n');
    }
}

void harness_values_run(void)
{
    const char *folder = harness_options.values;
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        harness_fail("cannot make the folder %s: %s; choose another for --values", folder, strerror(errno));
    char *plan = harness_format("%s/sampled.txt", folder);
    sampled = harness_plan_read(plan, false);
    free(plan);

    static const HarnessVisit VISIT = {.before = look_at_inputs, .after = look_at_results};
    harness_output_begin(true);
    harness_events_visit(&VISIT);
    if (harness_output_picture())
        keep_picture(harness_output_picture());
    print_lists();
}
