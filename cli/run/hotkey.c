#include "cli/run/hotkey.h"

#include "cli/run/focus.h"
#include "cli/run/key.h"

#include <stdlib.h>
#include <xcb/xinput.h>
#include <xkbcommon/xkbcommon.h>

enum { KEYCODES = 256 };

struct Hotkey {
    Key key;
    xcb_connection_t *connection;
    xcb_window_t root;
    uint8_t input_opcode;
    /* Raw events carry no modifiers, and by the time of asking a short chord is over, so keys are followed here. */
    struct {
        bool is_key, down;
        uint32_t modifier;
    } codes[KEYCODES];
};

/* Any level of any layout counts, so the key is the same one whatever is locked or switched. Returns whether the
 * keyboard has it. */
static bool read_layout(Hotkey *hotkey)
{
    const xcb_setup_t *setup = xcb_get_setup(hotkey->connection);
    int count = setup->max_keycode - setup->min_keycode + 1;
    g_autofree xcb_get_keyboard_mapping_reply_t *mapping = xcb_get_keyboard_mapping_reply(
        hotkey->connection, xcb_get_keyboard_mapping(hotkey->connection, setup->min_keycode, (uint8_t)count), NULL);
    bool found = false;
    for (int i = 0; mapping && mapping->keysyms_per_keycode && i < count; i++) {
        const xcb_keysym_t *keysyms = xcb_get_keyboard_mapping_keysyms(mapping) + i * mapping->keysyms_per_keycode;
        bool is_key = false;
        for (int level = 0; level < mapping->keysyms_per_keycode; level++)
            is_key |= xkb_keysym_to_lower(keysyms[level]) == hotkey->key.keysym;
        hotkey->codes[setup->min_keycode + i].is_key = is_key;
        hotkey->codes[setup->min_keycode + i].modifier = key_modifier_of(keysyms[0]);
        found |= is_key;
    }
    return found;
}

static bool select_raw_keys(Hotkey *hotkey)
{
    xcb_connection_t *connection = hotkey->connection;
    const xcb_query_extension_reply_t *extension = xcb_get_extension_data(connection, &xcb_input_id);
    if (!extension || !extension->present)
        return false;
    hotkey->input_opcode = extension->major_opcode;

    /* Before version 2.1, a grab kept raw events from others. */
    g_autofree xcb_input_xi_query_version_reply_t *version =
        xcb_input_xi_query_version_reply(connection, xcb_input_xi_query_version(connection, 2, 1), NULL);
    struct {
        xcb_input_event_mask_t head;
        uint32_t bits;
    } mask = {{XCB_INPUT_DEVICE_ALL_MASTER, 1},
              XCB_INPUT_XI_EVENT_MASK_RAW_KEY_PRESS | XCB_INPUT_XI_EVENT_MASK_RAW_KEY_RELEASE};
    g_autofree xcb_generic_error_t *refusal =
        xcb_request_check(connection, xcb_input_xi_select_events_checked(connection, hotkey->root, 1, &mask.head));
    return version && !refusal;
}

static bool arm(Hotkey *hotkey, GError **error)
{
    const char *display = g_getenv("DISPLAY");
    if (!display || !display[0])
        return error_set(error, "there is no display");
    int screen = 0;
    hotkey->connection = xcb_connect(NULL, &screen);
    if (xcb_connection_has_error(hotkey->connection))
        return error_set(error, "the X display %s cannot be opened", display);
    xcb_screen_iterator_t screens = xcb_setup_roots_iterator(xcb_get_setup(hotkey->connection));
    while (screen-- > 0)
        xcb_screen_next(&screens);
    hotkey->root = screens.data->root;

    if (!select_raw_keys(hotkey))
        return error_set(error, "the X display %s lacks XInput 2", display);
    return true;
}

Hotkey *hotkey_create(const Key *key, GError **error)
{
    Hotkey *hotkey = g_new0(Hotkey, 1);
    hotkey->key = *key;
    if (!arm(hotkey, error))
        g_clear_pointer(&hotkey, hotkey_destroy);
    else if (!read_layout(hotkey))
        error_set(error, "the keyboard's layout has no such key, so choose another with --key");
    return hotkey;
}

void hotkey_destroy(Hotkey *hotkey)
{
    if (hotkey && hotkey->connection)
        xcb_disconnect(hotkey->connection);
    g_free(hotkey);
}

int hotkey_descriptor(Hotkey *hotkey)
{
    return hotkey && !xcb_connection_has_error(hotkey->connection) ? xcb_get_file_descriptor(hotkey->connection) : -1;
}

static bool modifiers_are_down(const Hotkey *hotkey)
{
    uint32_t down = 0;
    for (int code = 0; code < KEYCODES; code++)
        if (hotkey->codes[code].down)
            down |= hotkey->codes[code].modifier;
    return (hotkey->key.modifiers & ~down) == 0;
}

/* Returns whether it is a new press of the key. */
static bool follow(Hotkey *hotkey, const xcb_generic_event_t *event)
{
    const xcb_input_raw_key_press_event_t *raw = (const void *)event;
    if (event->response_type == XCB_MAPPING_NOTIFY)
        read_layout(hotkey);
    if (event->response_type != XCB_GE_GENERIC || raw->extension != hotkey->input_opcode || raw->detail >= KEYCODES)
        return false;
    bool pressed = raw->event_type == XCB_INPUT_RAW_KEY_PRESS;
    bool is_new = pressed && !hotkey->codes[raw->detail].down;
    hotkey->codes[raw->detail].down = pressed;
    return is_new && hotkey->codes[raw->detail].is_key && modifiers_are_down(hotkey);
}

void hotkey_poll(Hotkey *hotkey, Control *control)
{
    for (xcb_generic_event_t *event; hotkey && (event = xcb_poll_for_event(hotkey->connection)); free(event)) {
        uint64_t window = 0;
        ProcessSlot *slot =
            follow(hotkey, event) ? focus_find(hotkey->connection, hotkey->root, control, &window) : NULL;
        if (slot)
            slot->trigger = window;
    }
}
