/* The arguments of calls that were read back, as numbers, bytes, arrays and objects. Each function accepts a null
 * Value, which is what call_arg() and value_member() give for a field that is not there. */
#pragma once

#include "analysis/reader/source.h"

/* A number, or the size of the asset that blob_size() or shader_size() names. */
uint64_t arguments_number(const Source *source, const Value *value);
/* Whether the value is a list of plain numbers, which is the same as a blob of those bytes. */
bool arguments_is_numbers(const Value *value);
/* The bytes of a blob, a shader, a string or a list of numbers; else null. The caller unrefs them. */
GBytes *arguments_bytes(const Source *source, const Value *value);

/* The length of an array; 1 for a structure that stands in the place of one. */
static inline uint32_t arguments_count(const Value *list)
{
    return !list ? 0 : list->kind == VALUE_LIST ? list->count : list->kind == VALUE_STRUCT;
}

/* `index` is below arguments_count(). */
static inline Value *arguments_element(Value *list, uint32_t index)
{
    return list->kind == VALUE_LIST ? &list->items[index] : list;
}

/* The number in a member of a structure, or 0. */
static inline uint64_t arguments_member(const Value *structure, FieldId name)
{
    return value_bits(value_member(structure, name));
}

/* Calls `visit` for each object that the call names. `call` may be null, and `flags` are FieldRole. */
typedef void ObjectVisitor(Object *object, unsigned flags, void *user);
void arguments_visit_objects(Call *call, ObjectVisitor *visit, void *user);
/* Appends the objects of this class that the call names. */
void arguments_find_objects(Call *call, const ObjectClass *object_class, GPtrArray *objects);
/* The object that the call makes, else the first that it names and that is not of class `ignored`, else null. A member
 * counts as its parent. */
Object *arguments_main_object(Call *call, const ObjectClass *ignored);
