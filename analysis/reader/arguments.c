#include "analysis/reader/arguments.h"

uint64_t arguments_number(const Source *source, const Value *value)
{
    return value && value->kind == VALUE_SIZE ? project_asset_size(source->project, value->asset) : value_bits(value);
}

bool arguments_is_numbers(const Value *value)
{
    if (!value || value->kind != VALUE_LIST || !value->count)
        return false;
    for (uint32_t i = 0; i < value->count; i++) {
        if (value->items[i].kind != VALUE_NUMBER)
            return false;
    }
    return true;
}

GBytes *arguments_bytes(const Source *source, const Value *value)
{
    if (value && value->kind == VALUE_STRING)
        return g_bytes_new_static(value->text, value->length);
    if (value && value->kind == VALUE_DATA) {
        g_autoptr(GBytes) whole = project_read_asset(source->project, value->asset, NULL);
        size_t size = whole ? g_bytes_get_size(whole) : 0, skipped = MIN((size_t)MAX(value->offset, 0), size);
        return whole ? g_bytes_new_from_bytes(whole, skipped, size - skipped) : NULL;
    }
    if (!value || !arguments_is_numbers(value))
        return NULL;
    size_t size = (size_t)value->count * value->type->size;
    void *bytes = g_malloc0(size);
    value_to_native(value, bytes);
    return g_bytes_new_take(bytes, size);
}

typedef struct ObjectVisit {
    ObjectVisitor *visit;
    void *user;
} ObjectVisit;

static void visit_if_object(Value *value, G_GNUC_UNUSED const Field *field, unsigned flags, void *user)
{
    const ObjectVisit *visit = user;
    if (value->kind == VALUE_OBJECT)
        visit->visit(value->object, flags, visit->user);
}

void arguments_visit_objects(Call *call, ObjectVisitor *visit, void *user)
{
    if (call)
        call_visit(call, visit_if_object, &(ObjectVisit){visit, user});
}

typedef struct ClassSearch {
    const ObjectClass *object_class;
    GPtrArray *found;
} ClassSearch;

static void add_if_of_class(Object *object, G_GNUC_UNUSED unsigned flags, void *user)
{
    const ClassSearch *search = user;
    if (object->object_class == search->object_class)
        g_ptr_array_add(search->found, object);
}

void arguments_find_objects(Call *call, const ObjectClass *object_class, GPtrArray *objects)
{
    arguments_visit_objects(call, add_if_of_class, &(ClassSearch){object_class, objects});
}

typedef struct MainObjectSearch {
    const ObjectClass *ignored;
    Object *made, *named;
} MainObjectSearch;

static void keep_first(Object *object, unsigned flags, void *user)
{
    MainObjectSearch *search = user;
    if (flags & (ROLE_OUTPUT | ROLE_RESULT))
        search->made = search->made ? search->made : object;
    else if (!search->named && (!object->object_class || object->object_class != search->ignored))
        search->named = object;
}

Object *arguments_main_object(Call *call, const ObjectClass *ignored)
{
    MainObjectSearch search = {.ignored = ignored};
    arguments_visit_objects(call, keep_first, &search);
    Object *object = search.made ? search.made : search.named;
    return object && object->parent ? object->parent : object;
}
