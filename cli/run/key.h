/* The names of keys. */
#pragma once

#include "common/util/error.h"
#include "common/wire/control.h"

/* "F12", "Ctrl+Shift+p": modifiers and an X keysym name, in any case. */
bool key_parse(const char *text, Key *key, GError **error);
/* The KeyModifier that holding this key gives, or 0. */
uint32_t key_modifier_of(uint32_t keysym);
