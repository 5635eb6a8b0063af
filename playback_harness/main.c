#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include "shared.h"

enum { REFRESH_US = 16667 };

void harness_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("replay: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    /* A driver's exit handlers may wait for work that will now never be submitted. */
    _Exit(2);
}

void *harness_allocate(size_t size)
{
    void *memory = calloc(1, size ? size : 1);
    if (!memory)
        harness_fail("out of memory for %zu bytes", size);
    return memory;
}

void *harness_resize(void *memory, size_t size)
{
    void *resized = realloc(memory, size ? size : 1);
    if (!resized)
        harness_fail("out of memory for %zu bytes", size);
    return resized;
}

static bool wants_window(void)
{
    const HarnessOptions *o = &harness_options;
    return !(o->headless || o->screenshot || o->check || o->dump || o->profile || o->changes || o->pixel ||
             o->print_events || o->print_checksums || o->print_state);
}

static void run_in_window(void)
{
    int loops = harness_options.loops;
    for (long long drawn = 0; !loops || drawn < loops; drawn++) {
        double start = harness_now_us();
        harness_output_begin(true);
        harness_inspect();
        if (harness_picture() ? !harness_window_show(harness_picture()) : !loops)
            break;
        double spare = REFRESH_US - (harness_now_us() - start);
        if (!loops && spare > 0)
            usleep((useconds_t)spare);
    }
    harness_window_close();
}

static void run_headless(void)
{
    const HarnessOptions *options = &harness_options;
    if (options->profile)
        harness_profile();
    else
        for (int drawn = 1; drawn < options->loops; drawn++)
            harness_run_frame(HARNESS_PLAIN);
    harness_output_begin(options->screenshot || options->check || options->dump || options->pixel);
    harness_inspect();
    harness_history_finish();
    if (options->dump && !options->stop_at)
        harness_api_dump();
    if (options->dump && harness_picture())
        harness_dump_image(harness_picture());
    if (options->screenshot)
        harness_write_screenshot(options->screenshot);
}

int main(int argc, char **argv)
{
    harness_read_options(argc, argv);
    if (harness_events_wanted())
        harness_api_watch();
    harness_api_open(harness_options.device);
    setup();
    fflush(stdout);

    if (wants_window() && harness_window_open())
        run_in_window();
    else
        run_headless();

    harness_api_wait();
    bool same = !harness_options.check || harness_check();
    harness_api_close();
    if (fflush(stdout) != 0 || ferror(stdout))
        harness_fail("cannot write to standard output");
    return same ? 0 : 1;
}
