#include "capture/gl/encode/recorder.h"

#include "capture/core/session.h"
#include "common/model/gl_measures.h"
#include "common/wire/record.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const SpoolCodec codec = {&gl_api, gl_measures};

GlRecorder gl_recorder_for(GlContext *context, uint32_t object_class, uint64_t name, Phase phase)
{
    CallTag tag = {.owner = name, .context = context->number, .owner_class = 1 + object_class, .phase = phase};
    return (GlRecorder){.context = context, .tag = tag};
}

static void append_call(GlRecorder *recorder, GlLog *log, unsigned flags, uint32_t command, const void *args)
{
    Writer *writer = &log->writer;
    size_t start = writer->size;
    writer->api = &gl_api;
    writer->measures = gl_measures;
    writer->user = recorder;
    gl_log_append(log, &(GlLogEntry){.command = command, .flags = flags}, sizeof(GlLogEntry));
    record_encode(writer, &gl_api.commands[command], args);
    if (writer->failed)
        session_lost_track("a display list or a program");
    else
        ((GlLogEntry *)(writer->bytes + start))->size = writer->size - start - sizeof(GlLogEntry);
}

static CallTag tag_with(const GlRecorder *recorder, unsigned flags)
{
    CallTag tag = recorder->tag;
    tag.flags |= flags & ~(unsigned)CALL_SELECTOR;
    return tag;
}

/* ES 1 has some later core commands only as OES extensions, which the registry does not list as aliases. */
static uint32_t es1_spelling(uint32_t id)
{
    const Command *command = &gl_api.commands[id];
    if (command->traits & TRAIT_in_es1)
        return id;
    char name[128];
    snprintf(name, sizeof name, "%sOES", command->name);
    const Command *extension = model_command(&gl_api, name);
    return extension ? model_index(&gl_api, extension) : id;
}

void gl_recorder_add_flagged(GlRecorder *recorder, unsigned flags, uint32_t command, const void *args)
{
    GlLog *log = recorder->holding ? &recorder->held : recorder->log;
    if (recorder->context->flavour == ON_ES1)
        command = es1_spelling(command);
    if (!log)
        spool_call(&codec, tag_with(recorder, flags), command, args, recorder);
    else if (!(flags & CALL_ATTEMPT))
        append_call(recorder, log, flags, command, args);
    free(recorder->fetched);
    recorder->fetched = NULL;
}

void gl_recorder_add(GlRecorder *recorder, uint32_t command, const void *args)
{
    gl_recorder_add_flagged(recorder, 0, command, args);
}

void gl_recorder_add_measured(GlRecorder *recorder, Extent extent, uint32_t command, const void *args)
{
    recorder->extent = &extent;
    gl_recorder_add(recorder, command, args);
    recorder->extent = NULL;
}

void gl_recorder_add_call(GlRecorder *recorder, const GlCall *call)
{
    gl_recorder_add(recorder, call->id, call->args);
}

void gl_recorder_add_entry(GlRecorder *recorder, const GlLogEntry *entry)
{
    if (recorder->log)
        gl_log_append(recorder->log, entry, sizeof *entry + entry->size);
    else
        spool_payload(&gl_api, tag_with(recorder, entry->flags), entry->command, entry + 1, entry->size);
}

void gl_recorder_add_log(GlRecorder *recorder, const GlLog *log)
{
    for (const GlLogEntry *entry = NULL; (entry = gl_log_next(log, entry));)
        gl_recorder_add_entry(recorder, entry);
}

void gl_recorder_warn(GlRecorder *recorder, WarningCode code, const char *format, ...)
{
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    RECORD(recorder, not_captured, code, message);
}

void gl_recorder_log_once(GlLog *log, GlContext *context, uint32_t command, const void *args)
{
    size_t start = log->writer.size;
    gl_recorder_add(&(GlRecorder){.context = context, .log = log}, command, args);
    for (const GlLogEntry *entry = NULL; (entry = gl_log_next(log, entry));) {
        size_t offset = (size_t)((const uint8_t *)entry - log->writer.bytes);
        if (offset < start && gl_log_entries_equal(entry, (const GlLogEntry *)(log->writer.bytes + start))) {
            gl_log_remove(log, entry);
            return;
        }
    }
}

/* The lengths of a transfer are known to the functions that measure it as it is recorded. */
Range gl_recorder_transfer(const GlCall *call)
{
    GlLog unwanted = {0};
    Range range = {0};
    gl_recorder_add_call(&(GlRecorder){.context = call->context, .log = &unwanted, .transfer = &range}, call);
    gl_log_finish(&unwanted);
    return range;
}
