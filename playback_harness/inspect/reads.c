#include "inspect/reads.h"

#include "core/files.h"
#include "core/options.h"
#include "inspect/api.h"
#include "inspect/events.h"
#include "inspect/plan.h"
#include "os/base.h"

#include <stdlib.h>

static HarnessPlan plan;
static FILE *bytes_file;
static size_t bytes_written;

void harness_reads_take(int number, const void *bytes, size_t size)
{
    printf("read\t%d\t%zu\t%zu\n", number, bytes_written, size);
    if (size)
        fwrite(bytes, 1, size, bytes_file);
    bytes_written += size;
}

static bool has_reads(int event)
{
    return harness_plan_find(&plan, event) < harness_plan_find(&plan, event + 1);
}

static void read_buffers(int event)
{
    for (size_t i = harness_plan_find(&plan, event); i < plan.count && plan.lines[i].event == event; i++)
        harness_api_read_buffer((int)i + 1, plan.lines[i].variable, plan.lines[i].numbers[0], plan.lines[i].numbers[1]);
}

void harness_reads_run(void)
{
    static const HarnessVisit VISIT = {.wants = has_reads, .before = read_buffers};
    char *path = harness_format("%s.bin", harness_options.reads);
    plan = harness_plan_read(harness_options.reads, true);
    bytes_file = harness_files_create(path);
    harness_events_visit(&VISIT);
    harness_files_close(bytes_file, path);
    free(path);
}
