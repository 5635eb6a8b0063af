#include "serializer/object_table.h"

void *object_table_at(ObjectTable *table, const Object *object)
{
    if (!object)
        return arena_alloc(table->arena, table->entry_size);
    if (object->index >= table->capacity) {
        uint32_t capacity = 2 * object->index + 1;
        void **entries = ARENA_NEW(table->arena, void *, capacity);
        for (uint32_t i = 0; i < table->capacity; i++)
            entries[i] = table->entries[i];
        table->entries = entries;
        table->capacity = capacity;
    }
    if (!table->entries[object->index])
        table->entries[object->index] = arena_alloc(table->arena, table->entry_size);
    return table->entries[object->index];
}
