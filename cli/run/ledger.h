/* What was asked for, what came of it, and at the end, why anything is missing. */
#pragma once

#include "common/wire/control.h"

#include <glib.h>

typedef struct Ledger {
    Control *control;
    GHashTable *listed_written, *listed_failed; /* sets of frame numbers */
    unsigned written;
    bool failed;           /* something other than a listed frame, and it has been said why */
    bool satisfied;        /* as Slot.satisfied, of any process */
    bool trigger_unserved; /* its process ended first */
    uint64_t most_frames;
    char *busiest;        /* the name of the process that drew those; null if none used a graphics API */
    GHashTable *suspects; /* set of sentences about processes that the hook could not enter */
    bool folder_deleted;  /* from then on, a hook drops the messages that it has no room for */
} Ledger;

void ledger_init(Ledger *ledger, Control *control);
void ledger_finish(Ledger *ledger);

void ledger_add_result(Ledger *ledger, const Ticket *ticket, bool written);
void ledger_add_process(Ledger *ledger, const char *name, uint64_t frames);

/* Whether the options ask for particular frames, beyond arming the key. */
bool ledger_has_requests(const Ledger *ledger);
/* Whether all that they ask for has been tried; and whether it has been written too. */
bool ledger_is_settled(const Ledger *ledger);
bool ledger_is_complete(const Ledger *ledger);
/* Says why each missing frame is missing, unless that has been said. False if any is. */
bool ledger_explain(const Ledger *ledger, const char *output);
