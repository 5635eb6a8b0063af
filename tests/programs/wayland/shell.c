#include "tests/programs/wayland/shell.h"

#include "tests/kit/kit.h"
#include "xdg-shell.h"

#include <stdio.h>
#include <string.h>

static struct wl_compositor *compositor;
static struct xdg_wm_base *manager;

static void on_global(void *user, struct wl_registry *registry, uint32_t name, const char *interface, uint32_t version)
{
    (void)user, (void)version;
    if (strcmp(interface, wl_compositor_interface.name) == 0)
        compositor = wl_registry_bind(registry, name, &wl_compositor_interface, 4);
    if (strcmp(interface, xdg_wm_base_interface.name) == 0)
        manager = wl_registry_bind(registry, name, &xdg_wm_base_interface, 1);
}

static void on_configure(void *user, struct xdg_surface *role, uint32_t serial)
{
    (void)user;
    xdg_surface_ack_configure(role, serial);
}

struct wl_display *shell_display(void)
{
    static const struct wl_registry_listener listener = {.global = on_global};
    static struct wl_display *display;
    if (display)
        return display;
    display = wl_display_connect(NULL);
    KIT_CHECK(display);
    struct wl_registry *registry = wl_display_get_registry(display);
    wl_registry_add_listener(registry, &listener, NULL);
    KIT_CHECK(wl_display_roundtrip(display) >= 0 && compositor && manager);
    wl_registry_destroy(registry);
    return display;
}

struct wl_surface *shell_open_window(void)
{
    static const struct xdg_surface_listener listener = {.configure = on_configure};
    static int count;
    shell_display();
    struct wl_surface *surface = wl_compositor_create_surface(compositor);
    struct xdg_surface *role = xdg_wm_base_get_xdg_surface(manager, surface);
    xdg_surface_add_listener(role, &listener, NULL);
    char title[32];
    snprintf(title, sizeof title, "window %d", ++count);
    xdg_toplevel_set_title(xdg_surface_get_toplevel(role), title);
    wl_surface_commit(surface);
    shell_follow();
    return surface;
}

void shell_follow(void)
{
    KIT_CHECK(wl_display_roundtrip(shell_display()) >= 0);
}
