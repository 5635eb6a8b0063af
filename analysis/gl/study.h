/* OpenGL as the diff needs it: whom each call edits, and what each draw reads. study.c follows the bindings, and
 * resources.c the buffers, textures and programs behind them. common/model/gl/analysis.rules says which step a command
 * takes.
 */
#pragma once

#include "analysis/diff/reading.h"
#include "common/model/gl_model.h"

#define GL_CLASS(name) (&gl_api.classes[CLASS_##name])

/* The last call to set a piece of state, and what it set. */
typedef struct Setting {
    uint64_t key;
    Item *item;
    Object *object;
    uint64_t number;
} Setting;

typedef struct Study {
    Reading *reading;
    GHashTable *settings;      /* Setting */
    GPtrArray *lists;          /* that the objects' states hold, to be freed */
    GPtrArray *indexed;        /* the Setting of each indexed binding point that was ever set */
    Item *item;                /* that is being studied */
    GPtrArray *first_textures; /* the Setting of each texture bind in the set-up; its number is the unit */
    uint64_t forgotten;        /* how often the textures' bindings became unknown */
    Object *context, *window;
    Item *made_current;
    Object *list; /* that is being compiled */
    bool cleared; /* the frame has called glClear */
    bool lost;    /* buffers were bound to blocks in a way that is not followed */
} Study;

typedef void Step(Study *study, Item *item);

void gl_study(Reading *reading);

/* A piece of the current context's state. One that was never set is zero. */
Setting *study_setting(Study *study, const char *name, uint64_t first, uint64_t second);
/* What is bound there, or null. The bind that put it there now counts as read. */
Object *study_bound(Study *study, const ObjectClass *object_class, uint64_t target);

/* The steps of resources.c, by name; null for any other. */
Step *resources_step(const char *name);
/* For every call, after its step. `followed` says whether that step accounts for the buffers that it names. */
void resources_follow(Study *study, Item *item, bool followed);
/* The binds that these units have now count as read. Bit 63 stands for all from there on. */
void resources_read_textures(Study *study, uint64_t units);
void resources_expose(Study *study, const Object *buffer);
