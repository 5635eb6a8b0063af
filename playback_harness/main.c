/* The replay: sets up, draws the frame as the options say, and reports. */
#include "core/api.h"
#include "core/device.h"
#include "core/omissions.h"
#include "core/options.h"
#include "core/output.h"
#include "inspect/api.h"
#include "inspect/dump.h"
#include "inspect/events.h"
#include "inspect/history.h"
#include "inspect/meshes.h"
#include "inspect/profile.h"
#include "inspect/reads.h"
#include "inspect/renderdoc.h"
#include "inspect/survey.h"
#include "inspect/touches.h"
#include "inspect/values.h"
#include "os/base.h"
#include "os/process.h"
#include "os/window.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { REFRESH_US = 16667 };

static bool wants_window(void)
{
    const HarnessOptions *o = &harness_options;
    return !(o->headless || o->screenshot || o->check || harness_options_inspect());
}

static void run_in_window(void)
{
    int loops = harness_options.loops;
    for (long long drawn = 0; !loops || drawn < loops; drawn++) {
        double start = harness_process_now_us();
        harness_output_begin(true);
        harness_history_run();
        const HarnessImage *picture = harness_output_picture();
        if (picture ? !harness_window_show((unsigned)picture->width, (unsigned)picture->height, picture->texels)
                    : !loops)
            break;
        double spare = REFRESH_US - (harness_process_now_us() - start);
        if (!loops && spare > 0)
            harness_process_sleep_us(spare);
    }
    harness_window_close();
}

static void run_headless(void)
{
    const HarnessOptions *options = &harness_options;
    if (options->profile)
        harness_profile_run();
    else
        for (int drawn = 1; drawn < options->loops; drawn++)
            harness_events_run_frame(HARNESS_PLAIN);
    if (options->reads)
        harness_reads_run();
    if (options->catches_meshes)
        harness_meshes_run();
    if (options->values)
        harness_values_run();
    if (options->touches)
        harness_touches_run();
    harness_output_begin(options->screenshot || options->check || options->dump || options->pixel);
    harness_history_run();
    harness_history_finish();
    if (options->dump && !options->stop_at)
        harness_api_dump();
    if (options->dump && harness_output_picture())
        harness_dump_image(harness_output_picture());
    if (options->screenshot)
        harness_output_write_screenshot(options->screenshot);
}

static void open_and_set_up(void)
{
    harness_api_open(harness_options.device);
    if (harness_events_wanted())
        harness_api_watch();
    setup();
    /* OpenGL tells only now if it had no memory for an object. */
    harness_api_wait();
    fflush(stdout);
}

static void write_survey(FILE *results)
{
    harness_options.catches_meshes = harness_options.values;
    harness_options.touches = false;
    harness_options.print_events = true; /* so that events are watched */
    open_and_set_up();
    harness_survey_write(results);
    if (harness_options.values)
        harness_meshes_run();
    harness_meshes_write_bounds(results);
}

/* A reset leaves alone what the frame replaces unread. The survey is therefore made apart, so that texels are read in
 * a first run of the frame, as those of --dump are. */
static void survey_if_needed(void)
{
    harness_options.catches_meshes = harness_options.meshes && !harness_options.values;
    if (!harness_options.values && !harness_options.touches)
        return;
    FILE *results = harness_process_run_apart(write_survey);
    harness_survey_read(results);
    harness_meshes_read_bounds(results);
    fclose(results);
}

int main(int argc, char **argv)
{
    harness_process_catch_crashes();
    harness_options_read(argc, argv);
    harness_omissions_read();
    harness_device_take_program_name();
    survey_if_needed();
    open_and_set_up();
    harness_renderdoc_capture();

    if (wants_window() && harness_window_open())
        run_in_window();
    else
        run_headless();

    harness_api_wait();
    bool same = !harness_options.check || harness_output_check();
    harness_api_close();
    if (fflush(stdout) != 0 || ferror(stdout))
        harness_fail("cannot write to standard output: %s", strerror(errno));
    return same ? 0 : 1;
}
