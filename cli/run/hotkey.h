/* Listens for the key on X11, from a connection of frame2c's own. Raw events of XInput 2 arrive whatever grabs the
 * program holds, take nothing from it, and miss no short press. */
#pragma once

#include "common/util/error.h"
#include "common/wire/control.h"

typedef struct Hotkey Hotkey;

/* The error says why the key cannot be heard. If that is the layout, which may yet change, a Hotkey is returned too. */
Hotkey *hotkey_create(const Key *key, GError **error);
/* These accept null. */
void hotkey_destroy(Hotkey *hotkey);
/* To wait on; negative once the display is gone. */
int hotkey_descriptor(Hotkey *hotkey);
/* Reads what has arrived, and triggers the process that has the focus if the key was pressed. */
void hotkey_poll(Hotkey *hotkey, Control *control);
