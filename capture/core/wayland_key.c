#include "capture/core/wayland_key.h"

#include "capture/core/session.h"
#include "capture/os/hook.h"

#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wayland-client.h>
#include <xkbcommon/xkbcommon.h>

#define WAYLAND_SYMBOLS(X)                                                                                             \
    X(wl_callback_interface)                                                                                           \
    X(wl_display_cancel_read)                                                                                          \
    X(wl_display_create_queue)                                                                                         \
    X(wl_display_dispatch_queue_pending)                                                                               \
    X(wl_display_flush)                                                                                                \
    X(wl_display_get_fd)                                                                                               \
    X(wl_display_prepare_read_queue)                                                                                   \
    X(wl_display_read_events)                                                                                          \
    X(wl_event_queue_destroy)                                                                                          \
    X(wl_keyboard_interface)                                                                                           \
    X(wl_proxy_add_listener)                                                                                           \
    X(wl_proxy_create_wrapper)                                                                                         \
    X(wl_proxy_destroy)                                                                                                \
    X(wl_proxy_marshal)                                                                                                \
    X(wl_proxy_marshal_constructor_versioned)                                                                          \
    X(wl_proxy_set_queue)                                                                                              \
    X(wl_proxy_wrapper_destroy)                                                                                        \
    X(wl_registry_interface)                                                                                           \
    X(wl_seat_interface)
#define XKB_SYMBOLS(X)                                                                                                 \
    X(xkb_context_new)                                                                                                 \
    X(xkb_context_unref)                                                                                               \
    X(xkb_keymap_key_get_syms_by_level)                                                                                \
    X(xkb_keymap_new_from_buffer)                                                                                      \
    X(xkb_keymap_num_layouts_for_key)                                                                                  \
    X(xkb_keymap_unref)

#define MEMBER(name) __typeof__(name) *(name);
static struct {
    WAYLAND_SYMBOLS(MEMBER)
    XKB_SYMBOLS(MEMBER)
    bool whole;
} library;

/* Version 3 is the first in which a keyboard can be released. XKB numbers keys and real modifiers as X11 does. */
enum { SEAT_VERSION = 3, MOST_SEATS = 4, MOST_WINDOWS = 64, EVDEV_OFFSET = 8 };

typedef struct Seat {
    WaylandKey *owner;
    struct wl_proxy *seat, *keyboard;
    struct xkb_keymap *keymap;
    uint32_t modifiers;
    uint64_t focus;
} Seat;

struct WaylandKey {
    uint64_t window;
    struct wl_display *display;
    struct wl_event_queue *queue;
    struct wl_proxy *wrapper; /* the display, making objects on our queue */
    struct wl_proxy *registry;
    Seat seats[MOST_SEATS];
    int seat_count;
    uint32_t keysym, modifiers;
    uint64_t pressed_in;
    bool pressed, listed;
    bool asked, has_read; /* since it was offered */
};

static HOOK_THREAD_LOCAL WaylandKey *offered;
/* The windows that have presented. */
static _Atomic uint64_t drawing[MOST_WINDOWS];

static void on_keymap(void *user, struct wl_keyboard *keyboard, uint32_t format, int file, uint32_t size)
{
    (void)keyboard;
    Seat *seat = user;
    char *text = format == WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1 ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : NULL;
    close(file);
    if (!text || text == MAP_FAILED)
        return;
    struct xkb_context *context = library.xkb_context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES);
    library.xkb_keymap_unref(seat->keymap);
    seat->keymap =
        context ? library.xkb_keymap_new_from_buffer(context, text, strnlen(text, size), XKB_KEYMAP_FORMAT_TEXT_V1, 0)
                : NULL;
    library.xkb_context_unref(context);
    munmap(text, size);
}

/* In any layout, shifted or not, so that the key stays where it is when the user switches. */
static bool key_has_symbol(struct xkb_keymap *keymap, xkb_keycode_t code, xkb_keysym_t wanted)
{
    for (xkb_layout_index_t layout = 0; layout < library.xkb_keymap_num_layouts_for_key(keymap, code); layout++)
        for (xkb_level_index_t level = 0; level < 2; level++) {
            const xkb_keysym_t *symbols;
            if (library.xkb_keymap_key_get_syms_by_level(keymap, code, layout, level, &symbols) && *symbols == wanted)
                return true;
        }
    return false;
}

static void on_key(void *user, struct wl_keyboard *keyboard, uint32_t serial, uint32_t time, uint32_t code,
                   uint32_t state)
{
    (void)keyboard, (void)time;
    Seat *seat = user;
    if (state != WL_KEYBOARD_KEY_STATE_PRESSED || !seat->keymap || (seat->owner->modifiers & ~seat->modifiers) ||
        !key_has_symbol(seat->keymap, code + EVDEV_OFFSET, seat->owner->keysym))
        return;

    /* Every window's listener is told of each press, and one that has not been asked for a while is told late. */
    static _Atomic int64_t latest = -1;
    int64_t before = latest;
    if ((before < 0 || (int32_t)(serial - (uint32_t)before) > 0) &&
        atomic_compare_exchange_strong(&latest, &before, serial)) {
        seat->owner->pressed = true;
        seat->owner->pressed_in = seat->focus;
    }
}

static void on_modifiers(void *user, struct wl_keyboard *keyboard, uint32_t serial, uint32_t depressed,
                         uint32_t latched, uint32_t locked, uint32_t group)
{
    (void)keyboard, (void)serial, (void)locked, (void)group;
    ((Seat *)user)->modifiers = depressed | latched;
}

static void on_enter(void *user, struct wl_keyboard *keyboard, uint32_t serial, struct wl_surface *surface,
                     struct wl_array *held)
{
    (void)keyboard, (void)serial, (void)held;
    ((Seat *)user)->focus = wayland_window(surface);
}

static void on_leave(void *user, struct wl_keyboard *keyboard, uint32_t serial, struct wl_surface *surface)
{
    (void)keyboard, (void)serial, (void)surface;
    ((Seat *)user)->modifiers = 0;
}

static struct wl_proxy *listen_to(struct wl_proxy *proxy, const void *listener, void *user)
{
    if (proxy)
        library.wl_proxy_add_listener(proxy, (void (**)(void))listener, user);
    return proxy;
}

static void release_keyboard(Seat *seat)
{
    if (!seat->keyboard)
        return;
    library.wl_proxy_marshal(seat->keyboard, WL_KEYBOARD_RELEASE);
    library.wl_proxy_destroy(seat->keyboard);
    seat->keyboard = NULL;
}

static void on_capabilities(void *user, struct wl_seat *proxy, uint32_t capabilities)
{
    (void)proxy;
    static const struct wl_keyboard_listener listener = {
        .keymap = on_keymap, .enter = on_enter, .leave = on_leave, .key = on_key, .modifiers = on_modifiers};
    Seat *seat = user;
    if (!(capabilities & WL_SEAT_CAPABILITY_KEYBOARD))
        release_keyboard(seat);
    else if (!seat->keyboard)
        seat->keyboard =
            listen_to(library.wl_proxy_marshal_constructor_versioned(seat->seat, WL_SEAT_GET_KEYBOARD,
                                                                     library.wl_keyboard_interface, SEAT_VERSION, NULL),
                      &listener, seat);
}

static void on_name(void *user, struct wl_seat *proxy, const char *name)
{
    (void)user, (void)proxy, (void)name;
}

static void on_global(void *user, struct wl_registry *registry, uint32_t name, const char *interface, uint32_t version)
{
    (void)registry;
    static const struct wl_seat_listener listener = {.capabilities = on_capabilities, .name = on_name};
    WaylandKey *key = user;
    if (strcmp(interface, "wl_seat") != 0 || version < SEAT_VERSION || key->seat_count == MOST_SEATS)
        return;
    Seat *seat = &key->seats[key->seat_count];
    struct wl_proxy *proxy = library.wl_proxy_marshal_constructor_versioned(
        key->registry, WL_REGISTRY_BIND, library.wl_seat_interface, SEAT_VERSION, name, interface, SEAT_VERSION, NULL);
    *seat = (Seat){.owner = key, .seat = listen_to(proxy, &listener, seat)};
    key->seat_count += proxy != NULL;
}

static void on_global_remove(void *user, struct wl_registry *registry, uint32_t name)
{
    (void)user, (void)registry, (void)name;
}

static void read_connection(WaylandKey *key)
{
    if (library.wl_display_prepare_read_queue(key->display, key->queue) != 0)
        return;
    if (poll(&(struct pollfd){.fd = library.wl_display_get_fd(key->display), .events = POLLIN}, 1, 0) > 0) {
        library.wl_display_read_events(key->display);
        key->has_read = true;
    } else {
        library.wl_display_cancel_read(key->display);
    }
}

static bool replace_drawing(uint64_t old, uint64_t new)
{
    for (int i = 0; i < MOST_WINDOWS; i++)
        if (atomic_compare_exchange_strong(&drawing[i], &(uint64_t){old}, new))
            return true;
    return false;
}

/* A toolkit may draw in a subsurface of the one that has the focus, and then any window will have to do. */
static uint64_t choose_window(uint64_t focus)
{
    bool draws = false, others_draw = false;
    for (int i = 0; i < MOST_WINDOWS; i++) {
        uint64_t window = drawing[i];
        draws |= window == focus;
        others_draw |= window && window != focus;
    }
    return draws && others_draw ? focus : 0;
}

/* The program's own reads bring our events too. But a second question within one present means that --pause holds it,
 * and then nobody else reads. */
static bool offered_key_pressed(uint64_t *window)
{
    WaylandKey *key = offered;
    if (!key)
        return false;
    int saved_errno = errno;
    if (key->asked)
        read_connection(key);
    key->asked = true;
    key->pressed = false;
    library.wl_display_dispatch_queue_pending(key->display, key->queue);
    library.wl_display_flush(key->display);
    errno = saved_errno;
    if (key->pressed)
        *window = choose_window(key->pressed_in);
    return key->pressed;
}

static void open_libraries(void)
{
#define FIND(name) (library.name = dlsym(handle, #name)) &&
    void *handle = dlopen("libwayland-client.so.0", RTLD_LAZY | RTLD_LOCAL);
    bool wayland = handle && WAYLAND_SYMBOLS(FIND) true;
    handle = dlopen("libxkbcommon.so.0", RTLD_LAZY | RTLD_LOCAL);
    library.whole = wayland && handle && XKB_SYMBOLS(FIND) true;
    if (library.whole) {
        session_poll_key(offered_key_pressed);
    } else {
        dlerror();
        session_tell_no_key("libwayland-client or libxkbcommon is not installed");
    }
}

WaylandKey *wayland_key_create(struct wl_display *display, uint64_t window)
{
    static const struct wl_registry_listener listener = {.global = on_global, .global_remove = on_global_remove};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    uint32_t keysym, modifiers;
    if (!display || !session_key(&keysym, &modifiers))
        return NULL;
    pthread_once(&once, open_libraries);
    WaylandKey *key = library.whole ? malloc(sizeof *key) : NULL;
    if (!key)
        return NULL;
    *key = (WaylandKey){.window = window, .display = display, .keysym = keysym, .modifiers = modifiers};

    key->queue = library.wl_display_create_queue(display);
    key->wrapper = key->queue ? library.wl_proxy_create_wrapper(display) : NULL;
    if (key->wrapper) {
        library.wl_proxy_set_queue(key->wrapper, key->queue);
        key->registry = listen_to(library.wl_proxy_marshal_constructor_versioned(
                                      key->wrapper, WL_DISPLAY_GET_REGISTRY, library.wl_registry_interface, 1, NULL),
                                  &listener, key);
    }
    if (key->registry)
        return key;
    wayland_key_destroy(key);
    return NULL;
}

void wayland_key_destroy(WaylandKey *key)
{
    if (!key)
        return;
    if (key->listed)
        replace_drawing(key->window, 0);
    for (Seat *seat = key->seats; seat < key->seats + key->seat_count; seat++) {
        release_keyboard(seat);
        library.wl_proxy_destroy(seat->seat);
        library.xkb_keymap_unref(seat->keymap);
    }
    if (key->registry)
        library.wl_proxy_destroy(key->registry);
    if (key->wrapper)
        library.wl_proxy_wrapper_destroy(key->wrapper);
    if (key->queue)
        library.wl_event_queue_destroy(key->queue);
    free(key);
}

/* Some programs poll the socket before they look at their queue, and would sleep through events that we have read for
 * them. The answer to this wakes them. */
static void wake_program(const WaylandKey *key)
{
    struct wl_proxy *callback = library.wl_proxy_marshal_constructor_versioned(key->wrapper, WL_DISPLAY_SYNC,
                                                                               library.wl_callback_interface, 1, NULL);
    if (callback)
        library.wl_proxy_destroy(callback);
    library.wl_display_flush(key->display);
}

void wayland_key_offer(WaylandKey *key)
{
    if (offered && offered->has_read)
        wake_program(offered);
    if (key) {
        key->asked = key->has_read = false;
        key->listed = key->listed || replace_drawing(0, key->window);
    }
    offered = key;
}
