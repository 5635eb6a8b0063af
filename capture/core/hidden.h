/* What the driver has and the program is not offered, because a replay could not do it. Each API decides what to hide;
 * this keeps the names for the manifest, and tells the user of a program that insists. Any thread may call these. */
#pragma once

#include "common/model/model.h"

/* False outside frame2c and with --all-extensions. */
bool hidden_by_default(void);
/* Notes an extension, a feature or a version that was kept from the program. The name is copied; repeats are ignored.
 * Without the memory for it, only the manifest's list is the shorter. */
void hidden_add(const Api *api, const char *name);
/* The program has asked for it all the same: names it to the user, once, with --all-extensions. */
void hidden_tell_asked(const Api *api, const char *name);
/* Writes the API's names to the open spool. */
void hidden_record(const Api *api);
