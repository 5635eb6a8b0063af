/* From the names that the program used to objects. NameSpace are reused, so an object is a class, a scope, a name and a
 * generation, and calls must be resolved in the order in which they ran. */
#pragma once

#include "serializer/capture.h"

/* Where names are looked up. An API with one name space passes zeros. */
typedef struct Scopes {
    uint32_t local, shared; /* for classes that are, and are not, ObjectClass.local */
} Scopes;

/* The object that has this name now, or null. */
Object *identity_find(Capture *capture, const ObjectClass *object_class, Scopes scopes, uint64_t name);
/* The same, but also once it has been destroyed. */
Object *identity_find_last(Capture *capture, const ObjectClass *object_class, Scopes scopes, uint64_t name);
/* A new object, which takes the name over from any that had it. */
Object *identity_create(Capture *capture, const ObjectClass *object_class, Scopes scopes, uint64_t name);
/* A new object that no name leads to. With a parent it is a member of it, and its label becomes the member's name. */
Object *identity_invent(Capture *capture, const ObjectClass *object_class, Object *parent, const char *label);

/* Asked for a name that no object has. Returns the object to use, or null to leave the number in the call. */
typedef Object *IdentityMissing(Capture *capture, Call *call, const Value *handle, Scopes scopes);

/* Turns each handle in the call that is still a number, and not 0, into its object. Outputs make objects, and
 * ROLE_DESTROYS frees the name; in the frame these set EFFECT_BORN and EFFECT_DESTROYED. Sets call->owner from the
 * tag, making the object if this is the first call that it owns. With no `missing`, an unknown name becomes the null
 * handle and the call's problem. */
void identity_resolve(Capture *capture, Call *call, Scopes scopes, IdentityMissing *missing);
