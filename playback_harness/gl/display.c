/* The EGL display, which needs no window system, and the configurations and contexts that it offers. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "backend_gl.h"

enum { MOST_DEVICES = 32, MOST_CONFIGS = 1024 };

EGLDisplay harness_display;

static bool open_platform(EGLenum platform, void *native)
{
    harness_display = eglGetPlatformDisplayEXT(platform, native, NULL);
    return harness_display != EGL_NO_DISPLAY && eglInitialize(harness_display, NULL, NULL);
}

static bool is_software(EGLDeviceEXT device)
{
    return epoxy_extension_in_string(eglQueryDeviceStringEXT(device, EGL_EXTENSIONS), "EGL_MESA_device_software");
}

void harness_api_open(int device)
{
    if (!dlopen("libEGL.so.1", RTLD_LAZY))
        harness_fail("libEGL.so.1 is missing; on Debian, install libegl1 and libgl1-mesa-dri");
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device"))
        eglQueryDevicesEXT(MOST_DEVICES, devices, &count);
    if (device >= count)
        harness_fail("--device %d is out of range: EGL has %d, counted from 0", device, count);
    if (device >= 0) {
        if (!open_platform(EGL_PLATFORM_DEVICE_EXT, devices[device]))
            harness_fail("EGL cannot open device %d; check its driver, and your access to /dev/dri", device);
        return;
    }
    /* Mesa's surfaceless platform heeds the variables that choose a driver, so it comes before a software device. */
    for (int i = 0; i < count && !getenv("LIBGL_ALWAYS_SOFTWARE"); i++)
        if (!is_software(devices[i]) && open_platform(EGL_PLATFORM_DEVICE_EXT, devices[i]))
            return;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless") &&
        open_platform(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY))
        return;
    if (!count || !open_platform(EGL_PLATFORM_DEVICE_EXT, devices[0]))
        harness_fail("EGL has no driver that works without a window; on Debian, install libegl-mesa0 and "
                     "libgl1-mesa-dri");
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

static int distance(EGLConfig config, const WindowInfo *info)
{
    const int wanted[][2] = {
        {EGL_RED_SIZE, info->red_bits},     {EGL_GREEN_SIZE, info->green_bits}, {EGL_BLUE_SIZE, info->blue_bits},
        {EGL_ALPHA_SIZE, info->alpha_bits}, {EGL_DEPTH_SIZE, info->depth_bits}, {EGL_STENCIL_SIZE, info->stencil_bits},
        {EGL_SAMPLES, info->samples},
    };
    int sum = 0;
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++) {
        int surplus = attribute(config, wanted[i][0]) - wanted[i][1];
        sum += surplus < 0 ? -100 * surplus : surplus;
    }
    return sum;
}

EGLConfig harness_gl_config(const WindowInfo *info)
{
    EGLConfig configs[MOST_CONFIGS], best = NULL;
    EGLint count = 0;
    const EGLint any_pbuffer[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, 0, EGL_NONE};
    eglChooseConfig(harness_display, any_pbuffer, configs, MOST_CONFIGS, &count);
    for (int i = 0; i < count; i++)
        if (!best || distance(configs[i], info) < distance(best, info))
            best = configs[i];
    if (!best)
        harness_fail("the driver has no pbuffers to draw into; try another with --device");
    if (distance(best, info))
        fprintf(stderr,
                "replay: the window had RGBA %d/%d/%d/%d, depth %d, stencil %d and %d samples; the nearest here has "
                "%d/%d/%d/%d, %d, %d and %d, so pixels may differ\n",
                info->red_bits, info->green_bits, info->blue_bits, info->alpha_bits, info->depth_bits,
                info->stencil_bits, info->samples, attribute(best, EGL_RED_SIZE), attribute(best, EGL_GREEN_SIZE),
                attribute(best, EGL_BLUE_SIZE), attribute(best, EGL_ALPHA_SIZE), attribute(best, EGL_DEPTH_SIZE),
                attribute(best, EGL_STENCIL_SIZE), attribute(best, EGL_SAMPLES));
    return best;
}

EGLContext harness_gl_new_context(const ContextInfo *info, EGLContext share)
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
