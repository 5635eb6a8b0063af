#include "common/util/parallel.h"

typedef struct ParallelTask {
    void *item;
    GError *error;
} ParallelTask;

typedef struct ParallelBatch {
    ParallelWork *work;
    void *user;
    GAsyncQueue *done;
    ParallelTask *failed; /* a task that has failed, after which no later one begins */
} ParallelBatch;

static void run_task(void *item, void *user)
{
    ParallelTask *task = item;
    ParallelBatch *batch = user;
    const ParallelTask *failed = g_atomic_pointer_get(&batch->failed);
    if ((!failed || task < failed) && !batch->work(task->item, batch->user, &task->error))
        g_atomic_pointer_set(&batch->failed, task);
    g_async_queue_push(batch->done, task);
}

bool parallel_each(const GPtrArray *items, ParallelWork *work, void *user, const char *stage, Progress progress,
                   GError **error)
{
    g_autoptr(GAsyncQueue) done = g_async_queue_new();
    g_autofree ParallelTask *tasks = g_new0(ParallelTask, items->len + 1);
    ParallelBatch batch = {work, user, done, NULL};
    GThreadPool *pool = g_thread_pool_new(run_task, &batch, (int)g_get_num_processors(), true, NULL);
    /* With too little memory for a thread's stack, GLib may give a pool that has none. */
    bool threaded = pool && g_thread_pool_get_num_threads(pool) > 0;
    for (unsigned i = 0; i < items->len; i++) {
        tasks[i].item = items->pdata[i];
        if (threaded)
            g_thread_pool_push(pool, &tasks[i], NULL);
        else
            run_task(&tasks[i], &batch);
    }
    for (unsigned i = 0; i < items->len; i++) {
        if (progress.show)
            progress.show(stage, i, items->len, progress.user);
        g_async_queue_pop(done);
    }
    if (pool)
        g_thread_pool_free(pool, false, true);

    for (unsigned i = 0; i < items->len; i++) {
        if (tasks[i].error)
            g_propagate_error(error, tasks[i].error);
        error = tasks[i].error ? NULL : error;
    }
    return !batch.failed;
}
