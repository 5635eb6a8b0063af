#include "capture/gl/driver/own_names.h"

#include <stdlib.h>
#include <string.h>

enum { AHEAD = 64 };

typedef struct NameClass {
    uint32_t object_class, generate, destroy;
} NameClass;

static const NameClass name_classes[] = {
    {CLASS_texture, CMD_glGenTextures, CMD_glDeleteTextures},
    {CLASS_renderbuffer, CMD_glGenRenderbuffers, CMD_glDeleteRenderbuffers},
    {CLASS_framebuffer, CMD_glGenFramebuffers, CMD_glDeleteFramebuffers},
};

/* One context's names of one class. It belongs to the group, whose lock guards it. */
typedef struct Reservation {
    struct Reservation *next;
    const NameClass *kind;
    GLuint own[GL_MOST_OWN_NAMES]; /* 0 where there is none */
    _Atomic bool is_lost, has_ended;
    bool has_queue;
    unsigned head;
    GLuint queue[AHEAD];
} Reservation;

typedef struct GlOwnNames {
    Reservation *reservations[COUNT_OF(name_classes)];
} GlOwnNames;

typedef struct GlGroupOwnNames {
    Reservation *_Atomic first;
    pthread_rwlock_t in_use; /* made with the first reservation */
} GlGroupOwnNames;

/* No context is current, so the objects are left for the next one of the group that takes names. */
static void finish_context(GlContext *context)
{
    for (size_t i = 0; i < COUNT_OF(name_classes); i++)
        if (context->own_names->reservations[i])
            context->own_names->reservations[i]->has_ended = true;
}

static void finish_group(GlGroup *group)
{
    if (group->own_names->first)
        pthread_rwlock_destroy(&group->own_names->in_use);
    for (Reservation *reservation = group->own_names->first, *next; reservation; reservation = next) {
        next = reservation->next;
        free(reservation);
    }
}

const GlContextPart gl_own_names_part = GL_PART(GlContext, own_names, finish_context);
const GlGroupPart gl_own_names_group_part = GL_PART(GlGroup, own_names, finish_group);

/* Null for a class that the hook takes no names of. */
static const NameClass *find_class(uint32_t object_class)
{
    for (size_t i = 0; i < COUNT_OF(name_classes); i++)
        if (name_classes[i].object_class == object_class)
            return &name_classes[i];
    return NULL;
}

static Reservation *find_reservation(const GlContext *context, uint32_t object_class)
{
    const NameClass *kind = find_class(object_class);
    return kind ? context->own_names->reservations[kind - name_classes] : NULL;
}

static void call_with_names(uint32_t command, GLsizei count, GLuint *names)
{
    ((void (*)(GLsizei, GLuint *))gl_driver(command))(count, names);
}

static bool reuses_names(const NameClass *kind)
{
    GLuint names[2] = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        call_with_names(kind->generate, 1, &names[i]);
        call_with_names(kind->destroy, 1, &names[i]);
    }
    return names[1] <= names[0];
}

/* Adds the reservation to the group, and takes out those of its class whose contexts have ended. */
static Reservation *swap_for_ended(GlGroup *group, Reservation *added)
{
    Reservation *ended = NULL;
    pthread_mutex_lock(&group->lock);
    if (!group->own_names->first)
        pthread_rwlock_init(&group->own_names->in_use, NULL);
    added->next = group->own_names->first;
    for (Reservation **link = &added->next, *other; (other = *link);) {
        if (other->has_ended && other->kind == added->kind) {
            *link = other->next;
            other->next = ended;
            ended = other;
        } else {
            link = &other->next;
        }
    }
    group->own_names->first = added;
    pthread_mutex_unlock(&group->lock);
    return ended;
}

bool gl_own_names_take(GlContext *context, uint32_t object_class, GLsizei count, GLuint *names)
{
    Reservation *reservation = calloc(1, sizeof *reservation);
    if (!reservation)
        return false;
    const NameClass *kind = reservation->kind = find_class(object_class);
    call_with_names(kind->generate, AHEAD, reservation->queue);
    call_with_names(kind->generate, count, reservation->own);
    memcpy(names, reservation->own, count * sizeof *names);
    reservation->has_queue = !reuses_names(kind);
    for (int i = AHEAD - 1; !reservation->has_queue && i >= 0; i--)
        call_with_names(kind->destroy, 1, &reservation->queue[i]);
    context->own_names->reservations[kind - name_classes] = reservation;
    for (Reservation *ended = swap_for_ended(context->group, reservation), *next; ended; ended = next) {
        next = ended->next;
        if (!gl_api.classes[object_class].local)
            call_with_names(kind->destroy, GL_MOST_OWN_NAMES, ended->own);
        free(ended);
    }
    return true;
}

void gl_own_names_lock(GlContext *context)
{
    pthread_rwlock_rdlock(&context->group->own_names->in_use);
}

void gl_own_names_unlock(GlContext *context)
{
    pthread_rwlock_unlock(&context->group->own_names->in_use);
}

bool gl_own_names_are_kept(GlContext *context, uint32_t object_class)
{
    const Reservation *reservation = find_reservation(context, object_class);
    return reservation && !reservation->is_lost;
}

void gl_own_names_exchange(const GlCall *call, uint32_t object_class, GLuint *names, int64_t count)
{
    Reservation *reservation = find_reservation(call->context, object_class);
    if (!reservation || gl_call_canonical(call) != reservation->kind->generate || call->context->in_primitive)
        return;
    pthread_mutex_lock(&call->context->group->lock);
    for (int64_t i = 0; reservation->has_queue && i < count; i++) {
        GLuint *oldest = &reservation->queue[reservation->head++ % AHEAD], newest = names[i];
        names[i] = *oldest;
        *oldest = newest;
    }
    pthread_mutex_unlock(&call->context->group->lock);
}

static bool is_queued(const Reservation *reservation, GLuint name)
{
    for (size_t i = 0; reservation->has_queue && i < AHEAD; i++)
        if (reservation->queue[i] == name)
            return true;
    return false;
}

/* Returns whether the name was the hook's. After a name of the program's choosing, a driver that counts upwards goes on
 * from there, which a queue would not. */
static bool give_up(Reservation *reservation, GLuint name, bool binds)
{
    if (binds || is_queued(reservation, name))
        reservation->has_queue = false;
    for (size_t i = 0; i < GL_MOST_OWN_NAMES; i++) {
        if (reservation->own[i] == name) {
            reservation->own[i] = 0;
            reservation->is_lost = true;
            return true;
        }
    }
    return false;
}

void gl_own_names_yield(GlContext *context, uint32_t object_class, GLuint name, bool binds)
{
    GlGroup *group = context->group;
    const NameClass *kind = find_class(object_class);
    if (!kind || !name || !group->own_names->first || context->in_primitive)
        return;
    bool was_own = false;
    pthread_mutex_lock(&group->lock);
    for (Reservation *reservation = group->own_names->first; reservation; reservation = reservation->next)
        was_own |= reservation->kind == kind && give_up(reservation, name, binds);
    pthread_mutex_unlock(&group->lock);
    if (!was_own)
        return;
    pthread_rwlock_wrlock(&group->own_names->in_use);
    call_with_names(kind->destroy, 1, &name);
    pthread_rwlock_unlock(&group->own_names->in_use);
}
