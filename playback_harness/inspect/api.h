/* What inspect/API/ defines, so that events can be watched. An API that records now and runs later may answer as late
 * as in harness_api_deliver(), but in the order of the questions. */
#pragma once

#include "inspect/targets.h"

/* Comes between harness_api_open() and setup(), if any of the following may be called. */
void harness_api_watch(void);
/* Whether the call that is about to be made is an event. */
bool harness_api_is_event(const char *call, void *stream);
/* Whether that event's arguments must be seen before anything can be asked of it. If so, whatever intercepts the
 * command calls harness_events_arrive() before it passes the call on. */
bool harness_api_arrives_later(void);
/* Whether that event can be asked about in this frame, as the first one always can. If not, the harness leaves it and
 * all later events out, and comes back to it in another frame. */
bool harness_api_has_room(void);

/* These are of the event under way: once it has arrived, and once it is made. */

/* The images that it writes: colour attachments, depth and then stencil. Returns how many. */
size_t harness_api_targets(HarnessTarget targets[HARNESS_MOST_TARGETS]);
/* Each level, layer and aspect of the image that this variable of src/ holds. The caller frees them. */
HarnessTarget *harness_api_images_of(const char *variable, size_t *count);
/* Copies the looks. Each is answered by its own `take`. */
void harness_api_look(const HarnessLook *looks, size_t count);

/* These are of an event that has arrived and is yet to be made. None changes what the event then does. */

/* Finds what becomes of its fragments at a pixel of its targets; answered by harness_touches_take(). */
void harness_api_probe(int event, int x, int y);
/* Catches a draw's primitives; answered by harness_meshes_take(), unless they cannot be had. */
void harness_api_catch_mesh(int event);
/* Answered by harness_reads_take(). */
void harness_api_read_buffer(int number, const char *variable, uint64_t offset, uint64_t size);
/* Tells harness_history_take_state() what it depends on, if the API can be asked. */
void harness_api_describe(int event);

/* Follows each event that is made, before it is looked at. */
void harness_api_end_event(void);

/* Bracket an event; answered by harness_costs_take(). */
void harness_api_start_timer(int event);
void harness_api_stop_timer(int event);
/* Hands every target, texture and buffer to harness_dump_image() and harness_dump_bytes(): as they are after the event
 * just made, or outside frame() as they are now. */
void harness_api_dump(void);
/* Follows frame(): waits for the device, and gives every answer that is still owed. */
void harness_api_deliver(void);
