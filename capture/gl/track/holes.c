#include "capture/gl/track/holes.h"

#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { AXES = 3, OFFSET_CLASSES = 64 };

typedef struct GlHoles {
    size_t count, capacity;
    GlBox at[];
} GlHoles;

typedef struct GlGroupHoles {
    _Atomic unsigned images;
    _Atomic bool has_lists;
    /* The buffers, by the class_of() the offset at which their first hole begins; and a bit for each class in use. */
    unsigned buffers[OFFSET_CLASSES];
    _Atomic uint64_t buffer_classes;
} GlGroupHoles;

const GlGroupPart gl_holes_part = GL_PART(GlGroup, holes, NULL);

GlBox gl_holes_whole(int level)
{
    return (GlBox){level, {0}, {INT64_MAX, INT64_MAX, INT64_MAX}};
}

GlBox gl_holes_bytes(int64_t offset, int64_t size)
{
    int64_t end;
    return (GlBox){0, {offset}, {__builtin_add_overflow(offset, size, &end) ? INT64_MAX : end, 1, 1}};
}

static int class_of(int64_t offset)
{
    return offset > 0 ? OFFSET_CLASSES - __builtin_clzll((uint64_t)offset) : 0;
}

bool gl_holes_in_any_image(const GlGroup *group)
{
    return group->holes->images;
}

bool gl_holes_in_any_buffer(const GlGroup *group, int64_t end)
{
    return group->holes->buffer_classes << (OFFSET_CLASSES - 1 - class_of(end));
}

/* Call with -1 before a change to the object's holes, and with 1 after. */
static void tally(GlGroupHoles *totals, const GlObject *object, int step)
{
    const GlHoles *holes = object->holes;
    if (!holes || !holes->count)
        return;
    if (object->object_class != CLASS_buffer) {
        totals->images += (unsigned)step;
        return;
    }
    int64_t first = INT64_MAX;
    for (size_t i = 0; i < holes->count; i++)
        first = holes->at[i].begin[0] < first ? holes->at[i].begin[0] : first;
    totals->buffers[class_of(first)] += (unsigned)step;
}

/* Other threads read the bits with no lock, so a bit that stays set may not be cleared on the way. */
static void publish(GlGroupHoles *totals)
{
    uint64_t classes = 0;
    for (int i = 0; i < OFFSET_CLASSES; i++)
        classes |= (uint64_t)(totals->buffers[i] != 0) << i;
    totals->buffer_classes = classes;
}

static bool reserve(GlObject *object, size_t more)
{
    size_t count = object->holes ? object->holes->count : 0;
    if (object->holes && count + more <= object->holes->capacity)
        return true;
    size_t capacity = 2 * count + more;
    GlHoles *holes = realloc(object->holes, sizeof *holes + capacity * sizeof *holes->at);
    if (holes) {
        *holes = (GlHoles){count, capacity};
        object->holes = holes;
    }
    return holes != NULL;
}

static bool find_overlap(const GlBox *hole, const GlBox *box, GlBox *overlap)
{
    if (box->level != GL_EVERY_LEVEL && box->level != hole->level)
        return false;
    *overlap = *hole;
    for (int axis = 0; axis < AXES; axis++) {
        if (box->begin[axis] > hole->begin[axis])
            overlap->begin[axis] = box->begin[axis];
        if (box->end[axis] < hole->end[axis])
            overlap->end[axis] = box->end[axis];
        if (overlap->begin[axis] >= overlap->end[axis])
            return false;
    }
    return true;
}

/* Appends what is left of a hole around a box within it. With no memory for that, it counts as written. */
static void add_around(GlObject *object, GlBox hole, const GlBox *inner)
{
    for (int axis = AXES - 1; axis >= 0; axis--) {
        GlBox before = hole, after = hole;
        before.end[axis] = hole.begin[axis] = inner->begin[axis];
        after.begin[axis] = hole.end[axis] = inner->end[axis];
        if (before.begin[axis] < before.end[axis] && reserve(object, 1))
            object->holes->at[object->holes->count++] = before;
        if (after.begin[axis] < after.end[axis] && reserve(object, 1))
            object->holes->at[object->holes->count++] = after;
    }
}

/* The count of images may not pass through 0 on the way either, so it is one higher meanwhile. */
static void begin_change(GlGroup *group, const GlObject *object)
{
    pthread_mutex_lock(&group->lock);
    group->holes->images += object->object_class != CLASS_buffer;
    tally(group->holes, object, -1);
}

static void end_change(GlGroup *group, GlObject *object)
{
    tally(group->holes, object, 1);
    if (object->object_class == CLASS_buffer) {
        publish(group->holes);
    } else {
        group->holes->images--;
        if (object->holes && !object->holes->count) {
            free(object->holes);
            object->holes = NULL;
        }
    }
    pthread_mutex_unlock(&group->lock);
}

void gl_holes_add(GlGroup *group, GlObject *object, GlBox box)
{
    if (!object || !find_overlap(&box, &box, &(GlBox){0}))
        return;
    begin_change(group, object);
    if (reserve(object, 1))
        object->holes->at[object->holes->count++] = box;
    end_change(group, object);
}

/* `removed` may be null. */
static void subtract(GlGroup *group, GlObject *object, GlBox box, GlBoxes *removed)
{
    if (!object)
        return;
    begin_change(group, object);
    size_t count = object->holes ? object->holes->count : 0;
    for (size_t i = count; i-- > 0;) {
        GlBox hole = object->holes->at[i], overlap;
        if (!find_overlap(&hole, &box, &overlap))
            continue;
        object->holes->at[i] = object->holes->at[--object->holes->count];
        add_around(object, hole, &overlap);
        if (removed && (removed->at || (removed->at = malloc(count * sizeof *removed->at))))
            removed->at[removed->count++] = overlap;
    }
    end_change(group, object);
}

void gl_holes_fill(GlGroup *group, GlObject *object, GlBox box)
{
    subtract(group, object, box, NULL);
}

size_t gl_holes_count(GlGroup *group, const GlObject *object, GlBox box)
{
    size_t count = 0;
    pthread_mutex_lock(&group->lock);
    for (size_t i = 0; object && object->holes && i < object->holes->count; i++)
        count += find_overlap(&object->holes->at[i], &box, &(GlBox){0});
    pthread_mutex_unlock(&group->lock);
    return count;
}

typedef struct LibrarySearch {
    unsigned long long loads; /* the loader's count of them */
    bool is_found;
} LibrarySearch;

static _Atomic unsigned long long searched_loads;
static _Atomic bool has_compute_library;

static int find_compute_library(struct dl_phdr_info *library, size_t size, void *user)
{
    static const char *const names[] = {"/libOpenCL.so", "/libcuda.so", "/libamdhip64.so"};
    (void)size;
    LibrarySearch *search = user;
    search->loads = library->dlpi_adds;
    if (search->loads == searched_loads)
        return true;
    for (size_t i = 0; library->dlpi_name && i < COUNT_OF(names); i++)
        search->is_found |= strstr(library->dlpi_name, names[i]) != NULL;
    return search->is_found;
}

bool gl_holes_have_other_writers(void)
{
    LibrarySearch search = {0};
    if (!has_compute_library)
        dl_iterate_phdr(find_compute_library, &search);
    if (search.is_found)
        has_compute_library = true;
    searched_loads = search.loads;
    return has_compute_library;
}

GlBoxes gl_holes_take(GlGroup *group, GlObject *object, GlBox box)
{
    GlBoxes holes = {0};
    subtract(group, object, box, &holes);
    if (holes.count && gl_holes_have_other_writers()) {
        object->storage.has_unknown_holes = true;
        holes.count = 0;
    }
    return holes;
}

void gl_holes_zero_in_copy(GlGroup *group, GlObject *buffer, uint8_t *copy, size_t size)
{
    GlBoxes holes = gl_holes_take(group, buffer, gl_holes_bytes(0, (int64_t)size));
    for (size_t i = 0; i < holes.count; i++) {
        memset(copy + holes.at[i].begin[0], 0, (size_t)(holes.at[i].end[0] - holes.at[i].begin[0]));
        gl_holes_add(group, buffer, holes.at[i]);
    }
    free(holes.at);
}

bool gl_holes_note_list(GlGroup *group)
{
    return !atomic_exchange(&group->holes->has_lists, true);
}

bool gl_holes_has_lists(const GlGroup *group)
{
    return group->holes->has_lists;
}
