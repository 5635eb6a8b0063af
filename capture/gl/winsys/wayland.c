#include "capture/gl/winsys/wayland.h"

#include "capture/gl/driver/libraries.h"
#include "common/util/map.h"

#include <dlfcn.h>
#include <pthread.h>

enum { EGL_PLATFORM_WAYLAND = 0x31D8, FIRST_ADDRESS = 4096 };

/* A wl_egl_window, whose layout libwayland-egl keeps fixed for the drivers' sake. */
typedef struct WaylandEglWindow {
    intptr_t version;
    int sizes[6];
    void *for_driver[3];
    const void *surface;
} WaylandEglWindow;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Map connections;

/* The drivers use the same test: a Wayland object begins with the address of its interface. */
static bool is_connection(void *native)
{
    void *library =
        (uintptr_t)native >= FIRST_ADDRESS ? dlopen("libwayland-client.so.0", RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!library) {
        dlerror();
        return false;
    }
    bool matches = *(void **)native == gl_libraries_symbol(library, "wl_display_interface");
    dlclose(library);
    return matches;
}

void *gl_wayland_note_display(void *display, unsigned platform, void *native)
{
    if (!display)
        return NULL;
    bool wayland = native && (platform ? platform == EGL_PLATFORM_WAYLAND : is_connection(native));
    pthread_mutex_lock(&lock);
    if (wayland)
        map_put(&connections, (uintptr_t)display, native);
    else
        map_remove(&connections, (uintptr_t)display);
    pthread_mutex_unlock(&lock);
    return display;
}

static struct wl_display *connection_of(void *display)
{
    pthread_mutex_lock(&lock);
    struct wl_display *connection = map_get(&connections, (uintptr_t)display);
    pthread_mutex_unlock(&lock);
    return connection;
}

uint64_t gl_wayland_window(void *display, const void *native)
{
    return connection_of(display) ? wayland_window(((const WaylandEglWindow *)native)->surface) : 0;
}

WaylandKey *gl_wayland_key(GlWindow *window)
{
    if (!window->key_sought && !window->offscreen)
        window->key = wayland_key_create(connection_of(window->display), window->native);
    window->key_sought = true;
    return window->key;
}
