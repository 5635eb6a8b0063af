/* The stages of a diff, and what they share.
 *
 *   read each side (reading.c, liveness.c) -> match objects (match.c) -> play the buffers (buffers.c)
 *   -> pair calls (pairing.c, moves.c, order.c) -> say what differs (changes.c): in arguments (values.c), bytes
 * (data.c), blocks (blocks.c) and shaders (shader.c) */
#pragma once

#include "analysis/diff/diff.h"
#include "analysis/diff/reading.h"

typedef struct Comparison {
    Diff *diff;
    Arena *arena; /* the diff's */
    Reading sides[SIDES];
    Ignored ignored;
    GArray *details;  /* Detail: of the change that is being made */
    GHashTable *said; /* hashes of what is to be said only once */
    size_t unseen;    /* differences in initial state that nothing reads */
} Comparison;

/* Items of one side, in order. */
typedef struct Run {
    Item **items;
    uint32_t count;
} Run;

/* digest.c. Objects count as their Facts.key. */
typedef enum Depth {
    DEPTH_SHAPE, /* the command, objects, enumerants, flags and names */
    DEPTH_FORM,  /* and integers and shaders: all but floats and data */
    DEPTH_EXACT,
} Depth;
uint64_t digest_value(const Reading *reading, const Item *item, const Value *value, Depth depth);
uint64_t digest_item(const Reading *reading, const Item *item, Depth depth);
/* Sets the hashes of these items. */
void digest_run(const Reading *reading, Run run);
/* Whether it is a list of plain numbers, which is the same as a blob of those bytes. */
bool digest_is_numbers(const Value *value);

/* liveness.c. Sets ITEM_DEAD, and each object's `named` and `live`. */
void liveness_find(Reading *reading);
/* A member is as live as its parent. */
bool liveness_is_live(const Reading *reading, const Facts *facts);
/* Whether that byte of the buffer's initial contents is replaced unread. `buffer` may be null. */
bool liveness_is_overwritten(const Facts *buffer, uint64_t offset);

/* match.c. Sets each object's partner and key. */
void match_objects(Comparison *comparison);

/* pairing.c. The items that are not ITEM_SKIP, digested and with no partners yet; the caller frees `items`. */
Run pairing_run_of_part(Reading *reading, Part part);
Run pairing_run_of_list(Reading *reading, const GPtrArray *items);
/* These set partners, and ITEM_MOVED. */
void pairing_frames(const Run runs[SIDES]);
void pairing_states(const Run runs[SIDES]);

/* moves.c. The first finds what plainly moved, before the rest is aligned; the second, among what is left over. */
void moves_find_plain(const Run runs[SIDES]);
void moves_find_remaining(const Run runs[SIDES]);

/* order.c */
void order_init(Reading *reading);
/* Adds what the set-up's calls rely on in any API. */
void order_find(Reading *reading);
/* Once the set-ups are paired: makes a change for each call that has passed one which relies on it. */
void order_compare(Comparison *comparison);

/* changes.c */
void changes_from_runs(Comparison *comparison, const Run runs[SIDES]);
/* For an ITEM_MOVED of the first side. */
void changes_from_move(Comparison *comparison, Item *item);
void changes_from_object(Comparison *comparison, int side, const Facts *facts);
/* Completes the change with comparison->details, if there are any, and adds it. */
void changes_from_details(Comparison *comparison, Change change);
/* Zero for null. */
Site changes_site(Comparison *comparison, const Item *item);
void changes_add_detail(Comparison *comparison, Detail detail);
/* Whether this is the first time that the hash is given. */
bool changes_first_time(Comparison *comparison, uint64_t hash);
/* Printable text that lasts as long as the diff. */
const char *changes_text(Comparison *comparison, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *changes_object_name(Comparison *comparison, const Object *object);

/* values.c. Adds a detail for each difference between two calls of one command. */
void values_compare_calls(Comparison *comparison, const Item *a, const Item *b);
/* Adds one detail for two rows of as many numbers, if they differ. */
void values_compare_numbers(Comparison *comparison, Topic topic, const char *name, const Value *a, const Value *b,
                            uint32_t count);

/* data.c */
typedef struct Bytes {
    const uint8_t *bytes;
    uint64_t size;
    const char *name;
} Bytes;
/* `item` says where the first side's bytes go, and may be null for a whole buffer. `buffer` may be null. */
void data_compare(Comparison *comparison, Topic topic, const char *name, const Item *item, const Facts *buffer,
                  const Bytes sides[SIDES]);

/* blocks.c */
/* Notes the bytes that will be told by member, for the first side's run, before the calls that write them are compared.
 */
void blocks_explain_views(Comparison *comparison, Run run);
/* Makes a change for each block that two actions see differently. */
void blocks_compare_views(Comparison *comparison, const Item *a, const Item *b);
/* Adds details for bytes that lie at `offset` in a block. Returns false if no member differs. */
bool blocks_compare_bytes(Comparison *comparison, const Block *const blocks[SIDES], uint64_t offset,
                          const Bytes sides[SIDES]);

/* buffers.c */
void buffers_init(Reading *reading);
/* Gives each action its views, and takes out of the comparison the writes and offsets whose effect is compared instead.
 */
void buffers_absorb(Comparison *comparison);
/* Makes the changes for what buffers_absorb() took out, and the blocks did not cover. */
void buffers_compare(Comparison *comparison);
/* Bytes whose difference was told by member, so that it is not told again. */
void buffers_explain(Facts *buffer, uint64_t offset);
bool buffers_has_explained(const Facts *buffer);
bool buffers_is_explained(const Facts *buffer, uint64_t offset);
void buffers_finish(Reading *reading);

/* shader.c */
/* Any thread. */
uint64_t shader_hash(const Project *project, const Asset *asset, GBytes *bytes);
/* Makes a change of its own. `item` is the first side's call that names it. */
void shader_compare(Comparison *comparison, const Item *item, const Asset *a, const Asset *b);
