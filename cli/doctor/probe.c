#include "cli/doctor/probe.h"

#include "cli/doctor/withheld.h"
#include "cli/run/hook_folder.h"
#include "common/model/vulkan_model.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <unistd.h>

#define FUNCTION(library, name) ((__typeof__(name) *)dlsym(library, #name))

enum { MOST_DEVICES = 16, MOST_EXTENSIONS = 2048, GL_RENDERER = 0x1F01, GL_VERSION = 0x1F02, GL_EXTENSIONS = 0x1F03 };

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
    g_autoptr(GTree) hidden = withheld_new();
    g_auto(GStrv) names = g_strsplit(get_string(GL_EXTENSIONS) ? get_string(GL_EXTENSIONS) : "", " ", 0);
    for (char **name = names; *name; name++)
        if (**name)
            withheld_check(hidden, &gl_api, *name);
    withheld_describe(hidden, text);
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

/* Those of the instance, for no device. */
static void check_extensions(GTree *hidden, void *loader, VkPhysicalDevice device)
{
    uint32_t count = MOST_EXTENSIONS;
    g_autofree VkExtensionProperties *all = g_new(VkExtensionProperties, count);
    VkResult result = device ? FUNCTION(loader, vkEnumerateDeviceExtensionProperties)(device, NULL, &count, all)
                             : FUNCTION(loader, vkEnumerateInstanceExtensionProperties)(NULL, &count, all);
    for (uint32_t i = 0; result >= VK_SUCCESS && i < count; i++)
        withheld_check(hidden, &vulkan_api, all[i].extensionName);
}

static void check_fields(GTree *hidden, const Type *type, const void *features)
{
    for (const Field *field = type->fields; field < type->fields + type->field_count; field++)
        if (field->traits & FIELD_TRAIT_hidden && model_load(field->type, (const char *)features + field->offset))
            withheld_add(hidden, field->name, "such a feature cannot be replayed");
}

static bool has_hidden_field(const Type *type)
{
    for (const Field *field = type->fields; field < type->fields + type->field_count; field++)
        if (field->traits & FIELD_TRAIT_hidden)
            return true;
    return false;
}

static void check_features(GTree *hidden, void *loader, VkPhysicalDevice device)
{
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    for (uint32_t i = 0; i < vulkan_api.tagged_count; i++) {
        const Type *type = vulkan_api.tagged[i];
        if (!(type->traits & STRUCTURE_TRAIT_features) || type->hidden || !has_hidden_field(type))
            continue;
        g_autofree VkBaseOutStructure *features = all.pNext = g_malloc0(type->size);
        features->sType = (VkStructureType)type->tag;
        FUNCTION(loader, vkGetPhysicalDeviceFeatures2)(device, &all);
        check_fields(hidden, type, features);
    }
    check_fields(hidden, &vulkan_api.types[TYPE_VkPhysicalDeviceFeatures], &all.features);
}

static void check_device(GTree *hidden, void *loader, VkPhysicalDevice device, uint32_t version)
{
    g_autofree char *name =
        g_strdup_printf("VK_VERSION_%u_%u", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version));
    withheld_check(hidden, &vulkan_api, name);
    check_extensions(hidden, loader, device);
    if (version >= VK_API_VERSION_1_1)
        check_features(hidden, loader, device);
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
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_HEADER_VERSION_COMPLETE};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    if (FUNCTION(loader, vkCreateInstance)(&info, NULL, &instance) != VK_SUCCESS ||
        FUNCTION(loader, vkEnumeratePhysicalDevices)(instance, &count, devices) < 0 || count == 0)
        return fail(text, "no driver gives a device; install your GPU's driver, or mesa-vulkan-drivers");
    g_autoptr(GTree) hidden = withheld_new();
    check_extensions(hidden, loader, VK_NULL_HANDLE);
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties device;
        FUNCTION(loader, vkGetPhysicalDeviceProperties)(devices[i], &device);
        g_string_append_printf(text, "%s%s, %u.%u", i ? "; " : "", device.deviceName,
                               VK_API_VERSION_MAJOR(device.apiVersion), VK_API_VERSION_MINOR(device.apiVersion));
        check_device(hidden, loader, devices[i], device.apiVersion);
    }
    withheld_describe(hidden, text);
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
