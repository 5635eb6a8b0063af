#include "gl/display.h"

#include "core/api.h"
#include "core/device.h"

#include <dlfcn.h>
#include <stdlib.h>

enum { MOST_DEVICES = 32, MOST_CONFIGS = 1024 };

/* A way to a display. */
typedef struct {
    EGLenum platform;
    void *native;
} Platform;

EGLDisplay harness_display;

EGLContext harness_display_new_context(const ContextInfo *info, EGLContext share)
{
    if (!epoxy_has_egl_extension(harness_display, "EGL_KHR_no_config_context"))
        harness_fail("the driver lacks EGL_KHR_no_config_context; update it, or try another with --device");
    EGLint attributes[12] = {EGL_CONTEXT_MAJOR_VERSION, info->major, EGL_CONTEXT_MINOR_VERSION, info->minor};
    int count = 4;
    if (info->profile != PROFILE_ES) {
        attributes[count++] = EGL_CONTEXT_OPENGL_PROFILE_MASK;
        attributes[count++] = info->profile == PROFILE_CORE ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                                                            : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT;
    }
    if (info->profile != PROFILE_ES && info->forward_compatible && info->major >= 3) {
        attributes[count++] = EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE;
        attributes[count++] = EGL_TRUE;
    }
    if (info->robust) {
        attributes[count++] = EGL_CONTEXT_OPENGL_ROBUST_ACCESS;
        attributes[count++] = EGL_TRUE;
    }
    attributes[count] = EGL_NONE;
    if (!eglBindAPI(info->profile == PROFILE_ES ? EGL_OPENGL_ES_API : EGL_OPENGL_API))
        return EGL_NO_CONTEXT;
    return eglCreateContext(harness_display, EGL_NO_CONFIG_KHR, share, attributes);
}

/* Desktop OpenGL can read more than ES can, and Mesa lets the two share. */
static EGLContext try_reader(EGLContext share)
{
    static const ContextInfo KINDS[] = {
        {.profile = PROFILE_COMPATIBILITY, .major = 3, .minor = 2},
        {.profile = PROFILE_CORE, .major = 3, .minor = 2},
        {.profile = PROFILE_ES, .major = 3},
        {.profile = PROFILE_COMPATIBILITY, .major = 1},
        {.profile = PROFILE_ES, .major = 2},
    };
    for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++) {
        EGLContext reader = harness_display_new_context(&KINDS[i], share);
        if (reader)
            return reader;
    }
    return EGL_NO_CONTEXT;
}

EGLContext harness_display_new_reader(EGLContext share)
{
    EGLContext reader = try_reader(share);
    if (!reader)
        harness_fail("the driver gives no second context to read pixels with; try another with --device");
    return reader;
}

void harness_display_bind(EGLContext context, EGLSurface draw, EGLSurface read)
{
    if (!eglMakeCurrent(harness_display, draw, read, context))
        harness_fail("cannot make a context current (EGL error 0x%x); try another driver with --device",
                     (unsigned)eglGetError());
}

static bool open_platform(Platform platform)
{
    harness_display = eglGetPlatformDisplayEXT(platform.platform, platform.native, NULL);
    return harness_display != EGL_NO_DISPLAY && eglInitialize(harness_display, NULL, NULL);
}

static bool is_software(EGLDeviceEXT device)
{
    return epoxy_extension_in_string(eglQueryDeviceStringEXT(device, EGL_EXTENSIONS), "EGL_MESA_device_software");
}

/* GPUs, then Mesa's surfaceless platform, which heeds the variables that choose a driver, then software devices. */
static size_t list_platforms(const EGLDeviceEXT *devices, int device_count, Platform *platforms)
{
    size_t count = 0;
    for (int i = 0; i < device_count && !getenv("LIBGL_ALWAYS_SOFTWARE"); i++)
        if (!is_software(devices[i]))
            platforms[count++] = (Platform){EGL_PLATFORM_DEVICE_EXT, devices[i]};
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless"))
        platforms[count++] = (Platform){EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY};
    for (int i = 0; i < device_count; i++)
        if (is_software(devices[i]))
            platforms[count++] = (Platform){EGL_PLATFORM_DEVICE_EXT, devices[i]};
    return count;
}

/* Of the open display. Only a context knows the name that the program saw. libepoxy is left out of it, since it
 * settles on a library at its first call, and the frame's contexts may be of another kind. */
static HarnessLikeness likeness_to_captured(void)
{
    if (!epoxy_has_egl_extension(harness_display, "EGL_KHR_no_config_context"))
        return HARNESS_OTHER_DEVICE;
    EGLContext context = try_reader(EGL_NO_CONTEXT);
    PFNGLGETSTRINGPROC get_string = (PFNGLGETSTRINGPROC)eglGetProcAddress("glGetString");
    bool is_current = context && eglMakeCurrent(harness_display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
    const char *name = is_current && get_string ? (const char *)get_string(GL_RENDERER) : NULL;
    HarnessLikeness likeness = harness_device_likeness((HarnessDeviceName){.name = name ? name : ""});
    eglMakeCurrent(harness_display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (context)
        eglDestroyContext(harness_display, context);
    return likeness;
}

/* The first of those that are most like the captured one. */
static void open_nearest_to_captured(const Platform *platforms, size_t count)
{
    EGLDisplay best = EGL_NO_DISPLAY;
    HarnessLikeness best_likeness = HARNESS_OTHER_DEVICE;
    for (size_t i = 0; i < count && best_likeness != HARNESS_SAME_DRIVER; i++) {
        if (!open_platform(platforms[i]))
            continue;
        HarnessLikeness likeness = likeness_to_captured();
        if (!best || likeness > best_likeness) {
            best = harness_display;
            best_likeness = likeness;
        }
    }
    if (!best)
        harness_fail("EGL has no driver that works without a window; on Debian, install libegl-mesa0 and "
                     "libgl1-mesa-dri");
    harness_display = best;
}

void harness_display_open(int device)
{
    if (!dlopen("libEGL.so.1", RTLD_LAZY))
        harness_fail("libEGL.so.1 is missing; on Debian, install libegl1 and libgl1-mesa-dri");
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device"))
        eglQueryDevicesEXT(MOST_DEVICES, devices, &count);
    if (device >= count)
        harness_fail("--device %d is out of range: EGL has %d, counted from 0", device, count);
    Platform platforms[MOST_DEVICES + 1];
    if (device < 0)
        open_nearest_to_captured(platforms, list_platforms(devices, count, platforms));
    else if (!open_platform((Platform){EGL_PLATFORM_DEVICE_EXT, devices[device]}))
        harness_fail("EGL cannot open device %d; check its driver, and your access to /dev/dri", device);
}

void harness_api_close(void)
{
    eglMakeCurrent(harness_display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(harness_display);
}

static int attribute(EGLConfig config, EGLint name)
{
    EGLint value = 0;
    eglGetConfigAttrib(harness_display, config, name, &value);
    return value;
}

WindowInfo harness_display_describe(EGLConfig config)
{
    return (WindowInfo){
        .red_bits = attribute(config, EGL_RED_SIZE),
        .green_bits = attribute(config, EGL_GREEN_SIZE),
        .blue_bits = attribute(config, EGL_BLUE_SIZE),
        .alpha_bits = attribute(config, EGL_ALPHA_SIZE),
        .depth_bits = attribute(config, EGL_DEPTH_SIZE),
        .stencil_bits = attribute(config, EGL_STENCIL_SIZE),
        .samples = attribute(config, EGL_SAMPLES),
    };
}

int harness_display_distance(const WindowInfo *offered, const WindowInfo *wanted)
{
    const int surpluses[] = {
        offered->red_bits - wanted->red_bits,     offered->green_bits - wanted->green_bits,
        offered->blue_bits - wanted->blue_bits,   offered->alpha_bits - wanted->alpha_bits,
        offered->depth_bits - wanted->depth_bits, offered->stencil_bits - wanted->stencil_bits,
        offered->samples - wanted->samples,
    };
    int sum = 0;
    for (size_t i = 0; i < COUNT_OF(surpluses); i++)
        sum += surpluses[i] < 0 ? -100 * surpluses[i] : surpluses[i];
    return sum;
}

EGLConfig harness_display_config(const WindowInfo *info)
{
    EGLConfig configs[MOST_CONFIGS], best = NULL;
    EGLint count = 0;
    const EGLint any_pbuffer[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, 0, EGL_NONE};
    eglChooseConfig(harness_display, any_pbuffer, configs, MOST_CONFIGS, &count);
    for (int i = 0, least = 0; i < count; i++) {
        WindowInfo offered = harness_display_describe(configs[i]);
        int distance = harness_display_distance(&offered, info);
        if (!best || distance < least) {
            best = configs[i];
            least = distance;
        }
    }
    return best;
}
