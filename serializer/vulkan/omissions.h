/* Stops a replay before a call that would hand the driver nothing where the program had an object, because an earlier
 * call was left out. A call that was left out and that nothing depends on stops nothing. */
#pragma once

#include "serializer/identity.h"

/* An IdentityMissing: gives an object that no call makes, whose variable stays null. */
Object *omissions_add_object(Capture *capture, Call *call, const Value *handle, Scopes scopes);
/* Adds cannot_replay() to calls that are pruned, and in the order in which they run. */
void omissions_add_stops(Capture *capture);
