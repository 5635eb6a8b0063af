/* One project, with what the diff has learnt of it. An API's Dialect.study fills in what only it can know: whom a call
 * belongs to, where passes begin, which bytes a draw reads, and which initial state nothing reads. What it leaves
 * unsaid is compared plainly, so to know less is noisy and never wrong. */
#pragma once

#include "analysis/reader/reader.h"
#include "analysis/shader/layout.h"

typedef struct Item Item;
typedef struct Facts Facts;
typedef struct View View;

enum ItemFlag {
    ITEM_SKIP = 1 << 0,       /* not compared: it only selects its owner, or its effect is compared instead */
    ITEM_PASS = 1 << 1,       /* begins a pass */
    ITEM_UNIFORM = 1 << 2,    /* its numbers are the value of a uniform, or push constants */
    ITEM_QUANTITIES = 1 << 3, /* its integers are coordinates or colours */
    ITEM_COMPRESSED = 1 << 4, /* its texels come in blocks */
    ITEM_HOST_WRITE = 1 << 5, /* is there only to carry bytes, so its extent is an accident of their values */
    ITEM_READS = 1 << 6,      /* may read any state that the frame has named so far */
    ITEM_NEEDED = 1 << 7,     /* initial state that some other call reads */
    ITEM_CONTENTS = 1 << 8,   /* sets some of its owner's contents */
    ITEM_REDEFINES = 1 << 9,  /* replaces all of them */
    ITEM_IDLE = 1 << 10,      /* initial state that only an ITEM_NEEDED says is read */
    ITEM_DEFAULT = 1 << 11,   /* initial state that is the same as having no call */
    ITEM_ALLOCATES = 1 << 12, /* gives those contents their form too */
    ITEM_DEFINES = 1 << 13,   /* the calls that name its owner rely on it, as they do on its creation */
    /* The rest are not the dialect's to set. */
    ITEM_DEAD = 1 << 14,     /* initial state that the frame replaces before anything reads it */
    ITEM_HAS_MOOT = 1 << 15, /* some of its values are in Reading.moot */
    ITEM_MOVED = 1 << 16,    /* its partner is out of order */
};

struct Item {
    const Statement *statement;
    Call *call; /* the statement's */
    Part part;
    unsigned flags;
    Object *owner;     /* what it makes or edits; in the set-up, whose state it is part of */
    const char *scope; /* the unit or matrix that it means, by a selector that an earlier call set; or null */
    uint64_t slot;     /* the piece of its owner's state that it replaces, in terms that hold in both projects; or 0 */
    uint32_t extent[3], corner[3]; /* of the texels that it carries; else zeros */
    uint64_t offset, size;         /* of the bytes that it carries, in their buffer or block */
    const Block *block;            /* that those bytes fill */
    View *views;                   /* what an action reads through blocks */

    uint32_t event;              /* that it is, or leads up to */
    uint64_t exact, shape, full; /* digest.h; `full` adds the views to `exact` */
    Item *partner;
};

/* A block as one action finds it. */
struct View {
    View *next;
    const Block *block;
    Facts *buffer;
    uint64_t offset, size, hash;
    const uint8_t *bytes;
    const Item *writer; /* the last to write any of them; may be null */
};

/* What is known of an object. */
struct Facts {
    Object *object;
    GPtrArray *items; /* Item: its set-up */
    Facts *partner;
    uint64_t key;       /* stands for it in hashes */
    bool root;          /* in use though no call of the frame names it, as a context is */
    bool rewritten;     /* the frame changes it */
    bool drawn_over;    /* the frame draws into it */
    bool exposed;       /* a buffer that is read otherwise than through the blocks that were reported */
    bool named, live;   /* by a call that is not its own; and the frame may read it */
    GSList *overwrites; /* Item: the frame's first writes to a buffer, before anything could read it */
    struct Shadow *shadow;
    void *state; /* the dialect's */
};

typedef struct Reading {
    Arena arena;
    Source *source;
    const Api *api;
    Item *items[PART_COUNT];
    uint32_t counts[PART_COUNT];
    Facts *facts;         /* by Object.index */
    GPtrArray *ownerless; /* Item of the set-up */
    GHashTable *contents; /* Asset to Content */
    GHashTable *moot;     /* the Value whose effect is compared instead */
    GArray *accesses;     /* buffers.c */
    GArray *reliances;    /* order.c */
    uint32_t epoch;
} Reading;

/* Reads and checks every asset, and has the dialect study the calls. */
bool reading_init(Reading *reading, Source *source, GError **error);
/* Accepts a zeroed Reading. */
void reading_finish(Reading *reading);

static inline Facts *reading_facts(const Reading *reading, const Object *object)
{
    return &reading->facts[object->index];
}

static inline bool item_is_action(const Item *item)
{
    return item->statement->event != 0;
}

/* Calls `visit` for each object that the item names. `flags` are FieldRole. */
typedef void ObjectVisitor(Object *object, unsigned flags, void *user);
void item_visit_objects(const Item *item, ObjectVisitor *visit, void *user);
/* What the call makes, else the first object that it names and that is not of class `ambient`. For a member, its
 * parent. */
Object *item_default_owner(const Item *item, const ObjectClass *ambient);

/* An asset, in brief. */
typedef struct Content {
    uint64_t size;
    uint64_t hash; /* of a shader, leaves out its layout and comments */
} Content;

const Content *reading_content(const Reading *reading, const Asset *asset);
/* The bytes of a blob, a shader, a string or a list of numbers; else null. The caller drops them. */
GBytes *reading_bytes(const Reading *reading, const Value *value);
/* A number, or the size of an asset. */
uint64_t reading_number(const Reading *reading, const Value *value);
/* Appends the blocks that a shader declares. Returns false if it may have others. */
bool reading_blocks(Reading *reading, const Value *shader, GPtrArray *blocks);

/* In the set-up, the item would do something else if it came before `earlier`, which may be null. */
void order_rely(Reading *reading, Item *item, Item *earlier);

/* The dialect reports what happens to buffers in the order in which it takes effect. */
void buffers_write(Reading *reading, Item *item, Object *buffer, uint64_t offset, uint64_t size, Value *data);
void buffers_copy(Reading *reading, Item *item, Object *buffer, uint64_t offset, uint64_t size, Object *from,
                  uint64_t from_offset);
/* `size` may pass the buffer's end. */
void buffers_read(Reading *reading, Item *action, Object *buffer, uint64_t offset, uint64_t size, const Block *block);
/* An argument that says where in the buffer a write or a block lies. */
void buffers_locate(Reading *reading, Item *item, Object *buffer, Value *where);
/* Which bytes the draws read is not known, so all of every buffer is compared. */
void buffers_expose_all(Reading *reading);
/* Here the device may read whatever was written. */
void buffers_consume(Reading *reading);
