#include "cli/run/key.h"

#include <string.h>
#include <xkbcommon/xkbcommon.h>

static const struct {
    const char *name;
    uint32_t modifier, left, right;
} modifiers[] = {
    {"Ctrl", KEY_CTRL, XKB_KEY_Control_L, XKB_KEY_Control_R},
    {"Control", KEY_CTRL, XKB_KEY_Control_L, XKB_KEY_Control_R},
    {"Shift", KEY_SHIFT, XKB_KEY_Shift_L, XKB_KEY_Shift_R},
    {"Alt", KEY_ALT, XKB_KEY_Alt_L, XKB_KEY_Alt_R},
    {"Super", KEY_SUPER, XKB_KEY_Super_L, XKB_KEY_Super_R},
};

/* What keyboards have printed on them, where X says otherwise. */
static const struct {
    const char *name;
    uint32_t keysym;
} captions[] = {
    {"Esc", XKB_KEY_Escape},  {"Enter", XKB_KEY_Return},           {"Del", XKB_KEY_Delete},
    {"Ins", XKB_KEY_Insert},  {"PageUp", XKB_KEY_Page_Up},         {"PageDown", XKB_KEY_Page_Down},
    {"PrtSc", XKB_KEY_Print}, {"ScrollLock", XKB_KEY_Scroll_Lock}, {"PrintScreen", XKB_KEY_Print},
};

uint32_t key_modifier_of(uint32_t keysym)
{
    for (size_t i = 0; i < G_N_ELEMENTS(modifiers); i++)
        if (keysym == modifiers[i].left || keysym == modifiers[i].right)
            return modifiers[i].modifier;
    return 0;
}

static uint32_t modifier_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(modifiers); i++)
        if (g_ascii_strcasecmp(name, modifiers[i].name) == 0)
            return modifiers[i].modifier;
    return 0;
}

static uint32_t keysym_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(captions); i++)
        if (g_ascii_strcasecmp(name, captions[i].name) == 0)
            return captions[i].keysym;
    if (g_utf8_validate(name, -1, NULL) && g_utf8_strlen(name, -1) == 1)
        return xkb_keysym_to_lower(xkb_utf32_to_keysym(g_utf8_get_char(name)));
    return xkb_keysym_to_lower(xkb_keysym_from_name(name, XKB_KEYSYM_CASE_INSENSITIVE));
}

bool key_parse(const char *text, Key *key, GError **error)
{
    *key = (Key){0};
    g_strlcpy(key->name, text, sizeof key->name);
    const char *rest = text;
    for (const char *plus; rest[0] && (plus = strchr(rest + 1, '+')); rest = plus + 1) {
        g_autofree char *name = g_strndup(rest, (gsize)(plus - rest));
        uint32_t modifier = modifier_named(name);
        if (!modifier)
            return error_set(error, "--key %s: '%s' is not a modifier; use Ctrl, Shift, Alt or Super", text, name);
        key->modifiers |= modifier;
    }
    key->keysym = keysym_named(rest);
    if (key->keysym == XKB_KEY_NoSymbol)
        return error_set(error, "--key %s: there is no key '%s'; use a name such as F9, Print, Pause or Ctrl+k", text,
                         rest);
    return true;
}
