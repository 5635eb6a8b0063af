#include "capture/vulkan/structures/history.h"

#include "capture/vulkan/objects/frame.h"

#include <stdlib.h>
#include <string.h>

static Writer overwritten; /* StructureRun pointers, each with a reference */

static void save(StructureRun *run, bool has_finished)
{
    const StoreBlock *block = &run->step->block;
    /* In a capture each submission has finished before the next, and the clock has moved on. */
    has_finished |= frame_is_open() && !run->step->device->busy && run->time != objects_now();
    run->saved = has_finished && block->size ? malloc(block->size) : NULL;
    run->is_lost = block->size && !run->saved;
    if (run->saved)
        memcpy(run->saved, block->bytes, block->size);
}

void history_save(StructureStep *step, bool has_finished)
{
    if (step->last)
        save(step->last, has_finished);
    step->last = NULL;
}

void history_save_overwritten(bool has_finished)
{
    for (StructureRun **run = (StructureRun **)overwritten.bytes; overwritten.size; overwritten.size -= sizeof *run) {
        if ((*run)->references > 1)
            save(*run, has_finished);
        history_release_run(*run++);
    }
}

StructureRun *history_start_run(StructureStep *step, uint64_t number)
{
    StructureRun *run = malloc(sizeof *run);
    StructureRun **earlier = step->last ? (StructureRun **)record_writer_extend(&overwritten, sizeof *earlier) : NULL;
    if (earlier) {
        *earlier = step->last;
        step->last->references++;
    } else {
        history_save(step, false);
    }
    step->last = run;
    if (!run)
        return NULL;
    *run = (StructureRun){.references = 1, .step = step, .time = objects_now(), .number = number};
    step->references++;
    return run;
}

void history_release_run(StructureRun *run)
{
    if (!run || --run->references)
        return;
    if (run->step->last == run)
        run->step->last = NULL;
    step_release(run->step);
    free(run->saved);
    free(run);
}

void history_assign(History *history, History other)
{
    if (other.build)
        other.build->references++;
    if (other.update)
        other.update->references++;
    history_release_run(history->build);
    history_release_run(history->update);
    *history = other;
}

const char *history_lack(const StructureRun *run)
{
    if (run && run->is_lost)
        return "the command buffer that built it was submitted again while it may have been running";
    return run ? run->step->lack : NULL;
}

const uint8_t *history_bytes(const StructureRun *run, const StepInput *input)
{
    const uint8_t *block = run->saved ? run->saved : run->step->block.bytes;
    return block ? block + input->offset : NULL;
}
