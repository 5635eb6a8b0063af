#include "tests/vulkan/strict/uncached.h"

#include "tests/vulkan/strict/base.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* One instruction may need four pages: two that it reads and two that it writes. */
enum { MOST_VIEWS = 4096, OPEN_PAGES = 4 };

/* A handler may not take a mutex. */
static atomic_flag busy = ATOMIC_FLAG_INIT;
static struct {
    char *start;
    size_t size;
} views[MOST_VIEWS];
static size_t view_count;
static struct {
    char *start, *first_touched;
} open_pages[OPEN_PAGES];
static size_t faults, pages_read, page_size;
static struct sigaction earlier_action;

static void enter(void)
{
    while (atomic_flag_test_and_set(&busy))
        sched_yield();
}

static void leave(void)
{
    atomic_flag_clear(&busy);
}

static void close_page(size_t index)
{
    if (open_pages[index].start)
        mprotect(open_pages[index].start, page_size, PROT_NONE);
    open_pages[index].start = NULL;
}

/* A page is first opened for reading. A write then faults again at the same address, and is taken off the count. */
static void open_page(char *address)
{
    char *start = address - (uintptr_t)address % page_size;
    for (size_t i = 0; i < OPEN_PAGES; i++) {
        if (open_pages[i].start == start) {
            pages_read -= open_pages[i].first_touched == address;
            open_pages[i].first_touched = NULL;
            mprotect(start, page_size, PROT_READ | PROT_WRITE);
            return;
        }
    }
    size_t oldest = faults++ % OPEN_PAGES;
    close_page(oldest);
    open_pages[oldest].start = start;
    open_pages[oldest].first_touched = address;
    pages_read++;
    mprotect(start, page_size, PROT_READ);
}

static void on_fault(int signal, siginfo_t *info, void *context)
{
    (void)context;
    bool ours = false;
    enter();
    for (size_t i = 0; i < view_count; i++)
        ours |= (uintptr_t)info->si_addr - (uintptr_t)views[i].start < views[i].size;
    if (ours)
        open_page(info->si_addr);
    leave();
    if (!ours)
        sigaction(signal, &earlier_action, NULL);
}

bool uncached_is_counted(void)
{
    return base_setting("STRICT_COUNT_READS", 0);
}

void *uncached_map(int file, size_t size)
{
    void *view = mmap(NULL, size, PROT_NONE, MAP_SHARED, file, 0);
    enter();
    if (view == MAP_FAILED || view_count == MOST_VIEWS)
        base_abort("there is too much uncached memory to count its reads");
    if (!page_size) {
        page_size = getpagesize();
        sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, &earlier_action);
    }
    views[view_count].start = view;
    views[view_count++].size = size;
    leave();
    return view;
}

void uncached_unmap(void *view)
{
    enter();
    for (size_t i = 0; i < OPEN_PAGES; i++)
        close_page(i);
    size_t index = 0;
    while (views[index].start != view)
        index++;
    munmap(view, views[index].size);
    views[index] = views[--view_count];
    leave();
}

void uncached_protect(void)
{
    enter();
    for (size_t i = 0; i < OPEN_PAGES; i++)
        close_page(i);
    leave();
}

__attribute__((destructor)) static void print_total(void)
{
    if (page_size)
        fprintf(stderr, "strict: %zu bytes of uncached memory were read\n", pages_read * page_size);
}
