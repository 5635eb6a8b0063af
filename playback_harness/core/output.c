#include "core/output.h"

#include "core/files.h"
#include "os/base.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECKSUM_START UINT64_C(0xcbf29ce484222325)

typedef struct {
    char name[256], size[32];
    uint64_t checksum;
} Result;

static bool wanted, stopped;
static HarnessImage picture;
static char source[sizeof picture.name];
static Result *results;
static size_t result_count, result_room;
static HarnessTable latest; /* the place of the last result of each name, if that place still has the name */

/* 64-bit FNV-1a. */
static uint64_t checksum_add(uint64_t checksum, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        checksum = (checksum ^ bytes[i]) * UINT64_C(0x100000001b3);
    return checksum;
}

void harness_output_begin(bool is_wanted)
{
    wanted = is_wanted;
    stopped = false;
    result_count = 0;
    free(picture.texels);
    picture.texels = NULL;
}

bool harness_output_wanted(void)
{
    return wanted && !stopped;
}

static void keep_picture(const HarnessImage *image)
{
    free(picture.texels);
    picture = harness_image_visible(image);
    memcpy(source, image->name, sizeof source);
    strcpy(picture.name, "picture");
}

void harness_output_take_picture(const HarnessImage *image)
{
    if (harness_output_wanted())
        keep_picture(image);
}

void harness_output_stop(const HarnessImage *target)
{
    keep_picture(target);
    stopped = true;
}

const HarnessImage *harness_output_picture(void)
{
    return picture.texels ? &picture : NULL;
}

const char *harness_output_source(void)
{
    return source;
}

static Result *add_result(const char *name)
{
    if (result_count == result_room)
        results = harness_resize(results, (result_room = 2 * result_room + 16) * sizeof *results);
    Result *result = &results[result_count++];
    *result = (Result){.checksum = CHECKSUM_START};
    snprintf(result->name, sizeof result->name, "%s", name);
    *(size_t *)harness_table_get(&latest, result->name, strlen(result->name), sizeof(size_t)) = result_count - 1;
    return result;
}

void harness_output_take_result(const char *name, const void *bytes, size_t size)
{
    if (!harness_output_wanted())
        return;
    Result *result = add_result(name);
    snprintf(result->size, sizeof result->size, "%zu", size);
    result->checksum = checksum_add(result->checksum, bytes, size);
}

static void add_picture_result(void)
{
    Result *result = add_result(picture.name);
    snprintf(result->size, sizeof result->size, "%dx%d", picture.width, picture.height);
    const uint8_t *texels = picture.texels;
    for (size_t i = 0; i < (size_t)picture.width * (size_t)picture.height; i++)
        result->checksum = checksum_add(result->checksum, texels + 4 * i, 3);
}

void harness_output_write_screenshot(const char *path)
{
    if (!picture.texels)
        harness_fail("the frame shows no picture to save; --dump writes its images and buffers");
    harness_image_write_png(path, &picture, false);
}

static bool check_result(const Result *expected)
{
    const size_t *place = harness_table_find(&latest, expected->name, strlen(expected->name));
    const Result *result = place && *place < result_count ? &results[*place] : NULL;
    if (!result || strcmp(result->name, expected->name) != 0) {
        printf("check: %s differs: the frame did not produce it\n", expected->name);
        return false;
    }
    bool same_size = !strcmp(result->size, expected->size);
    if (same_size && result->checksum == expected->checksum) {
        printf("check: %s matches the reference\n", result->name);
        return true;
    }
    if (same_size)
        printf("check: %s differs from the reference\n", result->name);
    else
        printf("check: %s differs in size: %s, not %s\n", result->name, result->size, expected->size);
    return false;
}

bool harness_output_check(void)
{
    if (picture.texels)
        add_picture_result();
    size_t size;
    char *text = harness_files_read("checksums.txt", &size), *rest;
    bool same = true;
    int checked = 0;
    harness_files_drop_mark(text, &size);
    for (char *line = strtok_r(text, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        Result expected;
        char digits[18], *end = digits;
        int fields = sscanf(line, "%255s %31s %17s", expected.name, expected.size, digits);
        if (fields < 1)
            continue;
        expected.checksum = fields == 3 ? strtoull(digits, &end, 16) : 0;
        if (end != digits + 16 || *end)
            harness_fail("checksums.txt is damaged: each line is NAME SIZE CHECKSUM; restore it from a copy");
        same &= check_result(&expected);
        checked++;
    }
    free(text);
    if (!checked)
        harness_fail("checksums.txt is empty: the capture has no reference to compare with");
    return same;
}
