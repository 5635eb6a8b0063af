#include "capture/gl/track/deleted_names.h"

#include "capture/gl/driver/memory.h"
#include "capture/gl/driver/routes.h"

#include <stdlib.h>

enum { TABLE_SIZE = 8191, CLASS_SPACING = 2048 };

#define SEVERAL_CONTEXTS UINT32_MAX

typedef struct NameDeletion {
    uint32_t context; /* that deleted the name; 0 if none has */
    uint32_t time;    /* of the last deletion */
    bool had_feedbacks, is_repeated;
    GlRemnant *remnant; /* or null */
} NameDeletion;

typedef struct GlDeletedNames {
    GLuint highest[CLASS_COUNT];
    NameDeletion *table; /* made on first use; names that share an entry only cause more warnings */
    _Atomic GLuint highest_held_buffer;
    _Atomic uint64_t buffer_clock;
    _Atomic bool are_reused;
} GlDeletedNames;

static void forget_remnant(NameDeletion *entry)
{
    if (entry->remnant)
        gl_log_finish(&entry->remnant->parameters);
    free(entry->remnant);
}

static void finish(GlGroup *group)
{
    for (size_t i = 0; group->deleted_names->table && i < TABLE_SIZE; i++)
        forget_remnant(&group->deleted_names->table[i]);
    free(group->deleted_names->table);
}

const GlGroupPart gl_deleted_names_part = GL_PART(GlGroup, deleted_names, finish);

static NameDeletion *entry_of(const GlGroup *group, uint32_t object_class, GLuint name)
{
    return &group->deleted_names->table[(name + object_class * CLASS_SPACING) % TABLE_SIZE];
}

static bool make_table(GlDeletedNames *names)
{
    return names->table || (names->table = gl_memory_for_tracking(TABLE_SIZE * sizeof *names->table));
}

void gl_deleted_names_add(const GlContext *context, uint32_t object_class, GLuint name, uint32_t time,
                          bool has_feedbacks)
{
    GlDeletedNames *names = context->group->deleted_names;
    bool had_feedbacks = object_class == CLASS_buffer && has_feedbacks;
    bool is_bindable = object_class == CLASS_buffer || object_class == CLASS_texture || object_class == CLASS_sampler ||
                       object_class == CLASS_assembly_program;
    if (!had_feedbacks && !(context->group->shared && is_bindable))
        return;
    if (!make_table(names))
        return;
    NameDeletion *entry = entry_of(context->group, object_class, name);
    entry->is_repeated = entry->context != 0;
    entry->context = !entry->context || entry->context == context->number ? context->number : SEVERAL_CONTEXTS;
    entry->time = time;
    entry->had_feedbacks |= had_feedbacks;
    if (name > names->highest[object_class])
        names->highest[object_class] = name;
}

bool gl_deleted_names_may_have(const GlGroup *group, uint32_t object_class, GLuint name)
{
    return group->deleted_names->table && name <= group->deleted_names->highest[object_class];
}

bool gl_deleted_names_may_be_bound(const GlContext *context, uint32_t object_class, GLuint name, uint32_t since,
                                   bool in_feedback)
{
    const NameDeletion *entry = entry_of(context->group, object_class, name);
    return entry->context && entry->time >= since &&
           (entry->context != context->number || (in_feedback && entry->had_feedbacks));
}

bool gl_deleted_names_is_repeated(const GlGroup *group, uint32_t object_class, GLuint name)
{
    return group->deleted_names->table && entry_of(group, object_class, name)->is_repeated;
}

void gl_deleted_names_keep(GlGroup *group, GlRemnant remnant)
{
    GlRemnant *kept = make_table(group->deleted_names) ? gl_memory_for_tracking(sizeof *kept) : NULL;
    if (!kept) {
        gl_log_finish(&remnant.parameters);
        return;
    }
    NameDeletion *entry = entry_of(group, remnant.object_class, remnant.name);
    forget_remnant(entry);
    *kept = remnant;
    entry->remnant = kept;
}

const GlRemnant *gl_deleted_names_remnant(const GlGroup *group, uint32_t object_class, GLuint name, uint32_t bound)
{
    const NameDeletion *entry = group->deleted_names->table ? entry_of(group, object_class, name) : NULL;
    const GlRemnant *remnant = entry ? entry->remnant : NULL;
    bool is_of_name = remnant && remnant->object_class == object_class && remnant->name == name;
    return is_of_name && (!entry->is_repeated || bound >= remnant->since) ? remnant : NULL;
}

void gl_deleted_names_add_held_buffer(GlGroup *group, GLuint name)
{
    if (!gl_deleted_names_may_hold_buffer(group, name))
        group->deleted_names->highest_held_buffer = name;
}

bool gl_deleted_names_may_hold_buffer(const GlGroup *group, GLuint name)
{
    return name <= group->deleted_names->highest_held_buffer;
}

uint64_t gl_deleted_names_time_new_buffer(GlGroup *group, GLuint name)
{
    if (!gl_deleted_names_may_hold_buffer(group, name))
        return 0;
    uint64_t time = ++group->deleted_names->buffer_clock;
    group->deleted_names->are_reused = true;
    gl_routes_hook_traits(TRAIT_attaches);
    return time;
}

bool gl_deleted_names_are_reused(const GlGroup *group)
{
    return group->deleted_names->are_reused;
}

uint64_t gl_deleted_names_buffer_time(const GlGroup *group)
{
    return group->deleted_names->buffer_clock;
}
