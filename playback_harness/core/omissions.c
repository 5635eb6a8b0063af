#include "core/omissions.h"

#include "core/manifest.h"
#include "harness.h"
#include "os/base.h"
#include "os/process.h"

#include <stdlib.h>
#include <string.h>

#define REMEDY "capture the frame again without --all-extensions, or with that feature turned off in the program"

/* The warnings after which a call may lack what it needs; first those that say most. */
static const char *const CODES[] = {"unsupported-call",  "unknown-command", "resource-not-bound",
                                    "unknown-structure", "replay-stops",    NULL};

static struct {
    const char *const *code; /* of the warning being read, in CODES */
    const char *const *best_code;
    char *best_message, *all_messages;
    bool incomplete, is_marked;
} omitted;

static void read_member(const char *section, const char *key, const char *value)
{
    if (!strcmp(section, "incomplete"))
        omitted.incomplete = !strcmp(value, "true");
    /* This key came with cannot_replay(). */
    omitted.is_marked |= !strcmp(section, "hidden");
    if (strcmp(section, "warnings") != 0)
        return;
    if (!strcmp(key, "code"))
        for (omitted.code = CODES; *omitted.code && strcmp(*omitted.code, value) != 0;)
            omitted.code++;
    if (strcmp(key, "message") != 0 || !omitted.code || !*omitted.code)
        return;
    char *earlier = omitted.all_messages;
    omitted.all_messages = harness_format("%s\n%s", earlier ? earlier : "", value);
    free(earlier);
    if (!omitted.best_code || omitted.code < omitted.best_code) {
        free(omitted.best_message);
        omitted.best_message = harness_format("; the capture warned: %s", value);
        omitted.best_code = omitted.code;
    }
}

void harness_omissions_read(void)
{
    harness_manifest_visit(read_member);
    /* The program itself crashed in an incomplete frame, and the replay is there to show how. */
    if (omitted.best_message && !omitted.incomplete)
        harness_process_explain_crash(
            harness_format(", perhaps for want of what was left out%s; " REMEDY, omitted.best_message));
}

bool harness_omissions_are_unmarked(void)
{
    return !omitted.is_marked && !omitted.incomplete;
}

bool harness_omissions_exist(void)
{
    return omitted.best_message;
}

bool harness_omissions_include(const char *command)
{
    return omitted.all_messages && strstr(omitted.all_messages, command);
}

void cannot_replay(const char *reason)
{
    bool says_more = omitted.best_message && strcmp(*omitted.best_code, "replay-stops") != 0;
    harness_fail("%s%s; " REMEDY, reason, says_more ? omitted.best_message : "");
}
