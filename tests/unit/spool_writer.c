/* The spool writer from several threads at once, while spools open and close under them. */
#include "capture/core/spool_writer.h"
#include "common/model/gl_model.h"
#include "common/util/folder.h"
#include "common/wire/control.h"
#include "tests/unit/unit.h"

#include <errno.h>
#include <glib.h>
#include <pthread.h>

enum { THREADS = 4, SPOOLS = 6, CALLS_A_SPOOL = 3000, MOST_BYTES = 300000 };

static const SpoolCodec codec = {.api = &gl_api};
static atomic_bool stopping, errno_changed;

static uint8_t byte_of(uint32_t sequence, size_t index)
{
    return (uint8_t)(sequence * 31 + index * 7 + index / 251);
}

/* Every size of data, from where it lies or from a room. */
static void record_upload(uint32_t sequence, GRand *random)
{
    size_t size = (size_t)g_rand_int_range(random, 1, g_rand_boolean(random) ? MOST_BYTES : 100);
    uint8_t *room = g_rand_boolean(random) ? spool_reserve(size) : NULL;
    uint8_t *bytes = room ? room : g_malloc(size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = byte_of(sequence, i);
    errno = EDOM;
    spool_call(&codec, (CallTag){.owner = sequence, .phase = PHASE_FRAME}, CMD_glBufferSubData,
               &(glBufferSubData_args){.size = (GLsizeiptr)size, .data = bytes}, NULL);
    if (errno != EDOM)
        errno_changed = true;
    if (room)
        spool_release(room);
    else
        g_free(bytes);
}

static void *record_calls(void *seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(GPOINTER_TO_UINT(seed));
    for (uint32_t sequence = 1; !stopping; sequence++) {
        if (sequence % 50 == 0)
            record_upload(sequence, random);
        else
            spool_call(&codec, (CallTag){.owner = sequence, .phase = PHASE_FRAME}, CMD_glClear,
                       &(glClear_args){sequence}, NULL);
    }
    return NULL;
}

static void check_upload(const uint8_t *file, size_t length, const RecordHeader *record)
{
    const glBufferSubData_args *args = (const void *)(record + 1);
    const Tail *tail = (const void *)(args + 1);
    assert_int_equal(tail->count, args->size);
    const uint8_t *bytes = tail->kind == TAIL_STASHED ? file + *(const uint64_t *)(tail + 1) : (const void *)(tail + 1);
    assert_true(bytes + tail->count <= file + length);
    for (size_t i = 0; i < tail->count; i++)
        if (bytes[i] != byte_of((uint32_t)record->tag.owner, i))
            fail_msg("byte %zu of an upload is wrong", i);
}

/* Each thread's calls are there in order and without a gap, and the end comes last. */
static void check_spool(const char *path)
{
    g_autofree char *text = NULL;
    size_t length = 0, calls = 0;
    assert_true(g_file_get_contents(path, &text, &length, NULL));
    uint64_t latest[THREADS + 1] = {0};
    const RecordHeader *record = (const void *)(text + sizeof(SpoolHeader));
    for (; record->kind != RECORD_END; record = (const void *)((const char *)record + record->size)) {
        assert_true(record->size >= sizeof *record && (const char *)record + record->size < text + length);
        if (record->kind != RECORD_CALL)
            continue;
        assert_in_range(record->tag.thread, 1, THREADS);
        assert_true(!latest[record->tag.thread] || record->tag.owner == latest[record->tag.thread] + 1);
        latest[record->tag.thread] = record->tag.owner;
        if (record->command == CMD_glClear)
            assert_int_equal(((const glClear_args *)(record + 1))->mask, record->tag.owner);
        else
            check_upload((const uint8_t *)text, length, record);
        calls++;
    }
    assert_true(calls >= CALLS_A_SPOOL);
}

static void threads_record_across_spools(void **state)
{
    (void)state;
    g_autofree char *folder = g_dir_make_tmp("frame2c-test.XXXXXX", NULL);
    pthread_t threads[THREADS];
    for (unsigned i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, record_calls, GUINT_TO_POINTER(i + 1)), 0);
    static SpoolState progress;
    for (unsigned number = 1; number <= SPOOLS; number++) {
        assert_true(spool_open(folder, &(CaptureRequest){.spool = number, .frame = number}, "test", &progress));
        while (spool_frame_calls(&gl_api) < CALLS_A_SPOOL)
            g_usleep(100);
        assert_true(spool_close(&gl_api, number));
    }
    stopping = true;
    for (unsigned i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);

    assert_false(errno_changed);
    for (unsigned number = 1; number <= SPOOLS; number++) {
        g_autofree char *path = g_strdup_printf("%s/%u" CONTROL_WHOLE_SUFFIX, folder, number);
        check_spool(path);
    }
    folder_remove(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_record_across_spools)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
