#include "capture/os/quick_lock.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* The thread that leaves may miss a waiter that has only just come. That waiter then all but always finds the lock free
 * as it goes to sleep. In case it does not, its first sleep is short, and each is twice as long as the one before. */
enum { FIRST_SLEEP = 100 * 1000, LONGEST_SLEEP = 100 * 1000 * 1000 };

void quick_lock_wait(QuickLock *lock)
{
    int error = errno;
    lock->waiters++;
    for (long sleep = FIRST_SLEEP; atomic_exchange(&lock->taken, 1); sleep *= sleep < LONGEST_SLEEP ? 2 : 1)
        syscall(SYS_futex, &lock->taken, FUTEX_WAIT_PRIVATE, 1, &(struct timespec){.tv_nsec = sleep});
    lock->waiters--;
    errno = error;
}

void quick_lock_wake(QuickLock *lock)
{
    int error = errno;
    syscall(SYS_futex, &lock->taken, FUTEX_WAKE_PRIVATE, 1);
    errno = error;
}
