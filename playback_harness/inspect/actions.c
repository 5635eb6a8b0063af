#include "inspect/actions.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *call;
    HarnessWrites writes;
} Action;

/* By name. */
static const Action ACTIONS[] = {
#include "action_list.h"
};

static int compare(const void *call, const void *action)
{
    return strcmp(call, ((const Action *)action)->call);
}

HarnessWrites harness_actions_writes(const char *call)
{
    const Action *found = bsearch(call, ACTIONS, sizeof ACTIONS / sizeof *ACTIONS, sizeof *ACTIONS, compare);
    return found ? found->writes : HARNESS_WRITES_NO_IMAGE;
}
