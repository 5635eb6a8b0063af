/* What inspect/API/ defines, so that events can be watched. An API that records now and runs later may answer as late
 * as in harness_api_deliver(). */
#pragma once

#include "inspect/history.h"

/* Comes between harness_api_open() and setup(), if any of the following may be called. */
void harness_api_watch(void);
/* Whether the call that is about to be made is an event. */
bool harness_api_is_event(const char *call, void *stream);
/* Whether that event can be looked at in this frame, as the first one always can. If not, the harness leaves it and
 * all later events out, and comes back to it in another frame. */
bool harness_api_can_look(void);
/* Answered by harness_history_take_target(). */
void harness_api_look(const HarnessLook *look);
/* Bracket an event; answered by harness_costs_take(). */
void harness_api_start_timer(int event);
void harness_api_stop_timer(int event);
/* Tells harness_history_take_state() what the event just made depends on, if the API can be asked. */
void harness_api_describe(void);
/* Hands every target, texture and buffer to harness_dump_image() and harness_dump_bytes(): as they are after the event
 * just made, or outside frame() as they are now. */
void harness_api_dump(void);
/* Follows frame(): waits for the device, and gives every answer that is still owed. */
void harness_api_deliver(void);
