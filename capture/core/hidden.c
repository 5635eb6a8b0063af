#include "capture/core/hidden.h"

#include "capture/core/link.h"
#include "capture/core/spool_writer.h"

#include <stdlib.h>

typedef struct HiddenName {
    _Atomic(struct HiddenName *) next;
    atomic_bool told;
    char text[];
} HiddenName;

/* In the order of their coming. The lists only grow, and need no lock that a fork could leave held. */
static _Atomic(HiddenName *) lists[API_COUNT];

static HiddenName *find_or_add(const Api *api, const char *text)
{
    HiddenName *added = NULL;
    for (_Atomic(HiddenName *) *link = &lists[api->id];;) {
        HiddenName *name = *link;
        if (name && strcmp(name->text, text) == 0) {
            free(added);
            return name;
        }
        if (name) {
            link = &name->next;
            continue;
        }
        if (!added && (added = calloc(1, sizeof *added + strlen(text) + 1)))
            memcpy(added->text, text, strlen(text) + 1);
        if (!added || atomic_compare_exchange_strong(link, &name, added))
            return added;
    }
}

bool hidden_by_default(void)
{
    const Control *control = link_control();
    return control && !control->settings.all_extensions;
}

void hidden_add(const Api *api, const char *name)
{
    find_or_add(api, name);
}

void hidden_tell_asked(const Api *api, const char *name)
{
    HiddenName *known = find_or_add(api, name);
    if (!known || !atomic_exchange(&known->told, true))
        link_notice("the program asks for %s, which is hidden because it cannot be replayed; "
                    "--all-extensions offers it",
                    name);
}

void hidden_record(const Api *api)
{
    for (const HiddenName *name = lists[api->id]; name; name = name->next)
        spool_hidden(api, name->text);
}
