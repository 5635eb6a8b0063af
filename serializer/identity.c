#include "serializer/identity.h"

#include <inttypes.h>

typedef struct Resolver {
    Capture *capture;
    Call *call;
    Scopes scopes;
    IdentityMissing *missing;
    bool destroys;
} Resolver;

static guint hash_name(const void *key)
{
    const Object *object = key;
    uint64_t mixed =
        (object->name + (uintptr_t)object->object_class * 31 + object->scope) * UINT64_C(0x9e3779b97f4a7c15);
    return (guint)(mixed >> 32);
}

static gboolean same_name(const void *first, const void *second)
{
    const Object *a = first, *b = second;
    return a->name == b->name && a->object_class == b->object_class && a->scope == b->scope;
}

/* Each key is the last object that had its name. The value is that object while it lives, and then null. */
static GHashTable *names(Capture *capture)
{
    if (!capture->live)
        capture->live = g_hash_table_new(hash_name, same_name);
    return capture->live;
}

static Object key_of(const ObjectClass *object_class, Scopes scopes, uint64_t name)
{
    return (Object){
        .object_class = object_class, .name = name, .scope = object_class->local ? scopes.local : scopes.shared};
}

Object *identity_find(Capture *capture, const ObjectClass *object_class, Scopes scopes, uint64_t name)
{
    Object key = key_of(object_class, scopes, name);
    return g_hash_table_lookup(names(capture), &key);
}

Object *identity_find_last(Capture *capture, const ObjectClass *object_class, Scopes scopes, uint64_t name)
{
    Object key = key_of(object_class, scopes, name);
    void *last = NULL;
    g_hash_table_lookup_extended(names(capture), &key, &last, NULL);
    return last;
}

Object *identity_invent(Capture *capture, const ObjectClass *object_class, Object *parent, const char *label)
{
    Object *object = &ARENA_NEW(&capture->arena, Tracked, 1)->object;
    *object = (Object){.object_class = object_class, .parent = parent, .label = label, .index = capture->objects->len};
    g_ptr_array_add(capture->objects, object);
    return object;
}

Object *identity_create(Capture *capture, const ObjectClass *object_class, Scopes scopes, uint64_t name)
{
    Object key = key_of(object_class, scopes, name), *object = identity_invent(capture, object_class, NULL, NULL);
    void *earlier = NULL;
    if (g_hash_table_lookup_extended(names(capture), &key, &earlier, NULL))
        object->generation = ((const Object *)earlier)->generation + 1;
    object->name = name;
    object->scope = key.scope;
    g_hash_table_replace(names(capture), object, object);
    return object;
}

static Object *create_for(const Resolver *resolver, const ObjectClass *object_class, uint64_t name)
{
    Object *object = identity_create(resolver->capture, object_class, resolver->scopes, name);
    tracked(object)->context = resolver->call->tag.context;
    tracked(object)->effects = resolver->call->tag.phase == PHASE_FRAME ? EFFECT_BORN : 0;
    return object;
}

static Object *resolve_output(const Resolver *resolver, const Value *handle, unsigned flags)
{
    const ObjectClass *object_class = handle->type->object_class;
    Object *known = identity_find(resolver->capture, object_class, resolver->scopes, handle->bits);
    bool is_owner = known && known == resolver->call->owner;
    return is_owner || (known && (flags & ROLE_FETCHES)) ? known : create_for(resolver, object_class, handle->bits);
}

static void resolve_input(const Resolver *resolver, Value *handle)
{
    const ObjectClass *object_class = handle->type->object_class;
    Object *object = identity_find(resolver->capture, object_class, resolver->scopes, handle->bits);
    if (!object && resolver->missing)
        object = resolver->missing(resolver->capture, resolver->call, handle, resolver->scopes);
    else if (!object)
        resolver->call->problem =
            arena_printf(&resolver->capture->arena, "it names a %s that does not exist", object_class->name);
    if (object || !resolver->missing)
        value_set_object(handle, object);
}

static void resolve_value(Value *value, G_GNUC_UNUSED const Field *field, unsigned flags, void *user)
{
    Resolver *resolver = user;
    resolver->destroys |= (flags & ROLE_DESTROYS) != 0;
    if (value->kind != VALUE_NUMBER || value->type->kind != KIND_HANDLE || !value->bits)
        return;
    if (flags & ROLE_OUTPUT) {
        value_set_object(value, resolve_output(resolver, value, flags));
        tracked(value->object)->creation = resolver->call;
    } else {
        resolve_input(resolver, value);
    }
}

static void destroy_value(Value *value, G_GNUC_UNUSED const Field *field, unsigned flags, void *user)
{
    const Resolver *resolver = user;
    Object *object = value_object(value);
    if (!object || !(flags & ROLE_DESTROYS))
        return;
    if (resolver->call->tag.phase == PHASE_FRAME) {
        tracked(object)->effects |= EFFECT_DESTROYED;
        tracked(object)->destroyer = resolver->call->tag.context;
    }
    if (g_hash_table_lookup(names(resolver->capture), object) == object)
        g_hash_table_insert(names(resolver->capture), object, NULL);
}

void identity_resolve(Capture *capture, Call *call, Scopes scopes, IdentityMissing *missing)
{
    Resolver resolver = {.capture = capture, .call = call, .scopes = scopes, .missing = missing};
    if (call->tag.owner_class && !call->owner) {
        const ObjectClass *object_class = &capture->api->classes[call->tag.owner_class - 1];
        call->owner = identity_find(capture, object_class, scopes, call->tag.owner);
        call->owner = call->owner ? call->owner : create_for(&resolver, object_class, call->tag.owner);
    }
    call_visit(call, resolve_value, &resolver);
    if (resolver.destroys)
        call_visit(call, destroy_value, &resolver);
}
