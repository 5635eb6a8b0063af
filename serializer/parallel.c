#include "serializer/parallel.h"

typedef struct Batch {
    ParallelWork *work;
    void *user;
    GAsyncQueue *done; /* for each item, its error or else the batch */
    int failed;
} Batch;

static void run_item(void *item, void *user)
{
    Batch *batch = user;
    GError *error = NULL;
    if (!g_atomic_int_get(&batch->failed) && !batch->work(item, batch->user, &error))
        g_atomic_int_set(&batch->failed, true);
    g_async_queue_push(batch->done, error ? (void *)error : batch);
}

bool parallel_each(const GPtrArray *items, ParallelWork *work, void *user, const char *stage, Progress progress,
                   GError **error)
{
    g_autoptr(GAsyncQueue) done = g_async_queue_new();
    Batch batch = {work, user, done, false};
    GThreadPool *pool = g_thread_pool_new(run_item, &batch, (int)g_get_num_processors(), true, error);
    if (!pool)
        return false;
    for (unsigned i = 0; i < items->len; i++)
        g_thread_pool_push(pool, items->pdata[i], NULL);
    GError *first = NULL;
    for (unsigned i = 0; i < items->len; i++) {
        void *result = g_async_queue_pop(done);
        if (result != &batch && first)
            g_error_free(result);
        else if (result != &batch)
            first = result;
        if (progress.show)
            progress.show(stage, i + 1, items->len, progress.user);
    }
    g_thread_pool_free(pool, false, true);
    if (first)
        g_propagate_error(error, first);
    return !batch.failed;
}
