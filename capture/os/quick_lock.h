/* A mutex for a lock that is taken on most calls and seldom contended. Taking and leaving it need one atomic operation
 * between them, where pthread's need two and as many calls. It starts zeroed, and leaves errno alone. */
#pragma once

#include <stdatomic.h>

typedef struct QuickLock {
    atomic_int taken, waiters;
} QuickLock;

void quick_lock_wait(QuickLock *lock);
void quick_lock_wake(QuickLock *lock);

static inline void quick_lock_take(QuickLock *lock)
{
    if (__builtin_expect(atomic_exchange_explicit(&lock->taken, 1, memory_order_acquire), 0))
        quick_lock_wait(lock);
}

static inline void quick_lock_leave(QuickLock *lock)
{
    atomic_store_explicit(&lock->taken, 0, memory_order_release);
    atomic_signal_fence(memory_order_seq_cst);
    if (__builtin_expect(atomic_load_explicit(&lock->waiters, memory_order_relaxed), 0))
        quick_lock_wake(lock);
}
