#include "cli/doctor/probe.h"

#include "cli/run/hook_folder.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

#define FUNCTION(library, name) ((__typeof__(name) *)dlsym(library, #name))

enum { MOST_DEVICES = 16, GL_RENDERER = 0x1F01, GL_VERSION = 0x1F02 };

static bool fail(GString *text, const char *cause)
{
    g_string_append(text, cause);
    return false;
}

bool probe_hook(const char *hook_folder, GString *text)
{
    g_autofree char *path = g_build_filename(hook_folder, HOOK_LIBRARY, NULL);
    if (!dlopen(path, RTLD_NOW)) {
        g_string_append_printf(text, "%s; install frame2c again", dlerror());
        return false;
    }
    g_string_append(text, path);
    return true;
}

static bool describe_gl(void *egl, EGLenum platform, GString *text)
{
    static const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLDisplay display = FUNCTION(egl, eglGetPlatformDisplay)(platform, NULL, NULL);
    if (!display || !FUNCTION(egl, eglInitialize)(display, NULL, NULL))
        return false;
    if (!FUNCTION(egl, eglBindAPI)(EGL_OPENGL_API))
        FUNCTION(egl, eglBindAPI)(EGL_OPENGL_ES_API);
    EGLContext context = FUNCTION(egl, eglCreateContext)(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (!context || !FUNCTION(egl, eglMakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        return false;
    const char *(*get_string)(unsigned) = (const char *(*)(unsigned))FUNCTION(egl, eglGetProcAddress)("glGetString");
    g_string_append_printf(text, "%s, %s", get_string(GL_RENDERER), get_string(GL_VERSION));
    return true;
}

bool probe_gl(const char *hook_folder, GString *text)
{
    (void)hook_folder;
    void *egl = dlopen("libEGL.so.1", RTLD_NOW);
    if (!egl || !dlsym(egl, "eglGetPlatformDisplay"))
        return fail(text, "libEGL.so.1 with EGL 1.5 is missing; install libegl1 and libgl1-mesa-dri");
    return describe_gl(egl, EGL_PLATFORM_X11_KHR, text) || describe_gl(egl, EGL_PLATFORM_SURFACELESS_MESA, text) ||
           describe_gl(egl, EGL_PLATFORM_WAYLAND_KHR, text) ||
           fail(text, "no driver gives a context; install your GPU's driver, or libgl1-mesa-dri and libegl-mesa0");
}

bool probe_vulkan(const char *hook_folder, GString *text)
{
    (void)hook_folder;
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW);
    if (!loader)
        return fail(text, "libvulkan.so.1 is missing; install libvulkan1 and mesa-vulkan-drivers");
    VkInstance instance;
    VkPhysicalDevice devices[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    if (FUNCTION(loader, vkCreateInstance)(&info, NULL, &instance) != VK_SUCCESS ||
        FUNCTION(loader, vkEnumeratePhysicalDevices)(instance, &count, devices) < 0 || count == 0)
        return fail(text, "no driver gives a device; install your GPU's driver, or mesa-vulkan-drivers");
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties device;
        FUNCTION(loader, vkGetPhysicalDeviceProperties)(devices[i], &device);
        g_string_append_printf(text, "%s%s, %u.%u", i ? "; " : "", device.deviceName,
                               VK_API_VERSION_MAJOR(device.apiVersion), VK_API_VERSION_MINOR(device.apiVersion));
    }
    return true;
}

static bool is_own_library_mapped(void)
{
    g_autofree char *maps = NULL;
    return g_file_get_contents("/proc/self/maps", &maps, NULL, NULL) && strstr(maps, "/" HOOK_LIBRARY);
}

bool probe_layer(const char *hook_folder, GString *text)
{
    environ = hook_folder_enable(hook_folder, g_get_environ());
    g_autoptr(GString) devices = g_string_new(NULL);
    if (!probe_vulkan(hook_folder, devices))
        return fail(text, "Vulkan fails with the layer on; install frame2c again");
    if (!is_own_library_mapped())
        return fail(text, "the loader leaves the layer out; unset VK_LOADER_LAYERS_DISABLE, or install frame2c again");
    g_string_append(text, "the Vulkan loader finds and loads it");
    return true;
}
