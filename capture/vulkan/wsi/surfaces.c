#include "capture/vulkan/wsi/surfaces.h"

#include "capture/vulkan/objects/objects.h"

#include <string.h>

/* The Xlib, XCB and Wayland surfaces' create infos, without the window systems' headers. */
typedef struct SurfaceInfo {
    VkStructureType sType;
    const void *pNext;
    VkFlags flags;
    void *connection;
    union {
        unsigned long xlib;
        uint32_t xcb;
        const void *wayland;
    } window;
} SurfaceInfo;

typedef VkResult CreateSurface(VkInstance instance, const SurfaceInfo *info, const VkAllocationCallbacks *allocator,
                               VkSurfaceKHR *surface);

static Map windows, keys;

static VkResult create_surface(VkInstance instance, const SurfaceInfo *info, const VkAllocationCallbacks *allocator,
                               VkSurfaceKHR *surface)
{
    bool xlib = info->sType == VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR;
    PFN_vkVoidFunction next =
        xlib ? dispatch_instance(instance)->create_xlib_surface : dispatch_instance(instance)->create_xcb_surface;
    VkResult result = ((CreateSurface *)next)(instance, info, allocator, surface);
    uintptr_t window = xlib ? info->window.xlib : info->window.xcb;
    objects_lock();
    if (result == VK_SUCCESS && window)
        map_put(&windows, HANDLE(*surface), (void *)window);
    objects_unlock();
    return result;
}

static VkResult create_wayland_surface(VkInstance instance, const SurfaceInfo *info,
                                       const VkAllocationCallbacks *allocator, VkSurfaceKHR *surface)
{
    VkResult result =
        ((CreateSurface *)dispatch_instance(instance)->create_wayland_surface)(instance, info, allocator, surface);
    uintptr_t window = wayland_window(info->window.wayland);
    WaylandKey *key = result == VK_SUCCESS ? wayland_key_create(info->connection, window) : NULL;
    objects_lock();
    if (key)
        map_put(&windows, HANDLE(*surface), (void *)window);
    if (key && !map_put(&keys, HANDLE(*surface), key))
        wayland_key_destroy(key);
    objects_unlock();
    return result;
}

static void destroy_surface(VkInstance instance, VkSurfaceKHR surface, const VkAllocationCallbacks *allocator)
{
    objects_lock();
    WaylandKey *key = surfaces_key(surface);
    map_remove(&keys, HANDLE(surface));
    map_remove(&windows, HANDLE(surface));
    objects_unlock();
    wayland_key_destroy(key);
    NEXT(dispatch_instance(instance), vkDestroySurfaceKHR)(instance, surface, allocator);
}

PFN_vkVoidFunction surfaces_hook(const char *name)
{
    if (strcmp(name, "vkCreateXlibSurfaceKHR") == 0 || strcmp(name, "vkCreateXcbSurfaceKHR") == 0)
        return (PFN_vkVoidFunction)create_surface;
    if (strcmp(name, "vkCreateWaylandSurfaceKHR") == 0)
        return (PFN_vkVoidFunction)create_wayland_surface;
    return strcmp(name, "vkDestroySurfaceKHR") == 0 ? (PFN_vkVoidFunction)destroy_surface : NULL;
}

uint64_t surfaces_window(VkSurfaceKHR surface)
{
    return (uintptr_t)map_get(&windows, HANDLE(surface));
}

WaylandKey *surfaces_key(VkSurfaceKHR surface)
{
    return map_get(&keys, HANDLE(surface));
}
