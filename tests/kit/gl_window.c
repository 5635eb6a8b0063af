#include "tests/kit/gl.h"

#include <stdlib.h>
#include <string.h>

KitGl kit;

static void apply_variant(KitCase *options)
{
    static const char *const systems[] = {[KIT_GLX] = "glx", [KIT_EGL] = "egl", [KIT_PBUFFER] = "pbuffer"};
    static const char *const profiles[] = {
        [KIT_COMPAT] = "compat", [KIT_CORE] = "core", [KIT_ES] = "es", [KIT_ES1] = "es1"};
    for (size_t i = 0; i < KIT_COUNT(systems); i++)
        if (kit_variant(systems[i]))
            options->system = (KitSystem)i;
    for (size_t i = 0; i < KIT_COUNT(profiles); i++)
        if (kit_variant(profiles[i]))
            options->profile = (KitProfile)i;
    if (kit_without_display())
        options->system = KIT_PBUFFER;
    /* Mesa then makes no desktop context, so the hook has only OpenGL ES to read with. */
    if (kit_variant("only_es"))
        setenv("MESA_GL_VERSION_OVERRIDE", "0.9", 1);
    options->samples = kit_variant("msaa") ? 4 : options->samples;
    options->srgb |= kit_variant("srgb");
    options->no_alpha |= kit_variant("opaque");
    options->width = options->width ? options->width : KIT_WIDTH;
    options->height = options->height ? options->height : KIT_HEIGHT;
    options->frames = options->frames ? options->frames : KIT_FRAMES;
}

static int glx_attribute(GLXFBConfig config, int name)
{
    int value = 0;
    glXGetFBConfigAttrib(kit_display(), config, name, &value);
    return value;
}

/* glXChooseFBConfig() takes sizes as minimums, and a case means exactly what it asks for. */
static bool glx_config_fits(GLXFBConfig config)
{
    const KitCase *options = &kit.options;
    return glx_attribute(config, GLX_VISUAL_ID) && glx_attribute(config, GLX_X_VISUAL_TYPE) == GLX_TRUE_COLOR &&
           glx_attribute(config, GLX_RED_SIZE) == 8 &&
           glx_attribute(config, GLX_ALPHA_SIZE) == (options->no_alpha ? 0 : 8) &&
           glx_attribute(config, GLX_DEPTH_SIZE) == (options->no_depth ? 0 : 24) &&
           glx_attribute(config, GLX_STENCIL_SIZE) == (options->no_depth ? 0 : 8) &&
           glx_attribute(config, GLX_SAMPLES) == options->samples &&
           glx_attribute(config, GLX_DOUBLEBUFFER) == !options->single_buffered &&
           (glx_attribute(config, GLX_ACCUM_RED_SIZE) > 0) == options->accumulation &&
           (glx_attribute(config, GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB) > 0) == options->srgb;
}

static void open_glx(void)
{
    int count = 0;
    GLXFBConfig *configs = glXGetFBConfigs(kit_display(), DefaultScreen(kit_display()), &count);
    for (int i = 0; i < count && !kit.glx_config; i++)
        if (glx_config_fits(configs[i]))
            kit.glx_config = configs[i];
    XFree(configs);
    if (!kit.glx_config)
        kit_skip("GLX has no such window format");
}

static EGLint egl_attribute(EGLConfig config, EGLint name)
{
    EGLint value = 0;
    eglGetConfigAttrib(kit.egl_display, config, name, &value);
    return value;
}

static bool egl_config_fits(EGLConfig config)
{
    const KitCase *options = &kit.options;
    EGLint surface = options->system == KIT_PBUFFER ? EGL_PBUFFER_BIT : EGL_WINDOW_BIT;
    return (egl_attribute(config, EGL_SURFACE_TYPE) & surface) && egl_attribute(config, EGL_RED_SIZE) == 8 &&
           egl_attribute(config, EGL_ALPHA_SIZE) == (options->no_alpha ? 0 : 8) &&
           egl_attribute(config, EGL_DEPTH_SIZE) == (options->no_depth ? 0 : 24) &&
           egl_attribute(config, EGL_STENCIL_SIZE) == (options->no_depth ? 0 : 8) &&
           egl_attribute(config, EGL_SAMPLES) == options->samples;
}

static void open_egl(void)
{
    kit.egl_display = kit.options.system == KIT_PBUFFER
                          ? eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL)
                          : eglGetPlatformDisplayEXT(EGL_PLATFORM_X11_EXT, kit_display(), NULL);
    KIT_CHECK(eglInitialize(kit.egl_display, NULL, NULL));
    EGLConfig configs[1024];
    EGLint count = 0;
    KIT_CHECK(eglGetConfigs(kit.egl_display, configs, KIT_COUNT(configs), &count));
    for (int i = 0; i < count && !kit.egl_config; i++)
        if (egl_config_fits(configs[i]))
            kit.egl_config = configs[i];
    if (!kit.egl_config && kit_without_display())
        kit_skip("EGL has no pbuffer of this format");
    if (!kit.egl_config)
        kit_fail("EGL has no such window format");
}

static Window create_x11_window(int visual_id, int width, int height)
{
    int count = 0;
    XVisualInfo *visual = XGetVisualInfo(kit_display(), VisualIDMask, &(XVisualInfo){.visualid = visual_id}, &count);
    KIT_CHECK(visual);
    Window window = kit_x11_window(visual, width, height);
    XFree(visual);
    return window;
}

KitWindow kit_window_create(int width, int height)
{
    if (kit.options.system == KIT_GLX)
        return (KitWindow){.x11 = create_x11_window(glx_attribute(kit.glx_config, GLX_VISUAL_ID), width, height)};

    KitWindow window = {0};
    EGLint colours = kit.options.srgb ? EGL_GL_COLORSPACE_SRGB : EGL_GL_COLORSPACE_LINEAR;
    if (kit.options.system == KIT_PBUFFER) {
        const EGLint attributes[] = {EGL_GL_COLORSPACE, colours, EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
        window.egl = eglCreatePbufferSurface(kit.egl_display, kit.egl_config, attributes);
        if (!window.egl && kit.options.srgb)
            kit_skip("EGL has no sRGB pbuffer");
    } else {
        const EGLint attributes[] = {EGL_GL_COLORSPACE, colours, EGL_NONE};
        window.x11 = create_x11_window(egl_attribute(kit.egl_config, EGL_NATIVE_VISUAL_ID), width, height);
        window.egl = eglCreateWindowSurface(kit.egl_display, kit.egl_config, window.x11, attributes);
    }
    KIT_CHECK(window.egl);
    return window;
}

void kit_window_resize(KitWindow window, int width, int height)
{
    XResizeWindow(kit_display(), window.x11, width, height);
    XSync(kit_display(), False);
}

static const struct {
    int major, minor, glx_profile, egl_profile;
} versions[] = {
    [KIT_COMPAT] = {3, 2, GLX_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB, EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT},
    [KIT_CORE] = {3, 2, GLX_CONTEXT_CORE_PROFILE_BIT_ARB, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT},
    [KIT_ES] = {2, 0, GLX_CONTEXT_ES_PROFILE_BIT_EXT, 0},
    [KIT_ES1] = {1, 1, GLX_CONTEXT_ES_PROFILE_BIT_EXT, 0},
};

static KitContext create_glx_context(KitContext share)
{
    KitProfile profile = kit.options.profile;
    const int attributes[][2] = {
        {GLX_CONTEXT_MAJOR_VERSION_ARB, versions[profile].major},
        {GLX_CONTEXT_MINOR_VERSION_ARB, versions[profile].minor},
        {GLX_CONTEXT_FLAGS_ARB, kit.options.debug ? GLX_CONTEXT_DEBUG_BIT_ARB : 0},
        {GLX_CONTEXT_PROFILE_MASK_ARB, versions[profile].glx_profile},
        {kit.options.no_error ? GLX_CONTEXT_OPENGL_NO_ERROR_ARB : None, True},
        {None},
    };
    return glXCreateContextAttribsARB(kit_display(), kit.glx_config, share, True, (const int *)attributes);
}

static void bind_egl_api(void)
{
    KIT_CHECK(eglBindAPI(kit.options.profile >= KIT_ES ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
}

static KitContext create_egl_context(KitContext share)
{
    KitProfile profile = kit.options.profile;
    const EGLint attributes[][2] = {
        {EGL_CONTEXT_MAJOR_VERSION, versions[profile].major},
        {EGL_CONTEXT_MINOR_VERSION, versions[profile].minor},
        {EGL_CONTEXT_FLAGS_KHR, kit.options.debug ? EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR : 0},
        {EGL_CONTEXT_OPENGL_NO_ERROR_KHR, kit.options.no_error},
        {profile >= KIT_ES ? EGL_NONE : EGL_CONTEXT_OPENGL_PROFILE_MASK, versions[profile].egl_profile},
        {EGL_NONE},
    };
    bind_egl_api();
    return eglCreateContext(kit.egl_display, kit.egl_config, share, (const EGLint *)attributes);
}

KitContext kit_context_create(KitContext share)
{
    KitContext context = kit.options.system == KIT_GLX ? create_glx_context(share) : create_egl_context(share);
    if (!context && kit.options.profile == KIT_ES1)
        kit_skip("the driver has no OpenGL ES 1");
    KIT_CHECK(context);
    return context;
}

void kit_context_destroy(KitContext context)
{
    if (kit.options.system == KIT_GLX)
        glXDestroyContext(kit_display(), context);
    else
        KIT_CHECK(eglDestroyContext(kit.egl_display, context));
}

void kit_make_current(KitWindow window, KitContext context)
{
    if (kit.options.system == KIT_GLX) {
        KIT_CHECK(glXMakeContextCurrent(kit_display(), window.x11, window.x11, context));
    } else {
        bind_egl_api();
        KIT_CHECK(eglMakeCurrent(kit.egl_display, window.egl, window.egl, context));
    }
}

/* A case that was written for a window may leave any state, and all of it is under test. So the pbuffer that takes the
 * window's place is read by a context of the kit's own. */
static void read_in_own_context(EGLSurface surface, int width, int height, uint8_t *pixels)
{
    static KitContext reader;
    EGLContext context = eglGetCurrentContext();
    EGLSurface draw = eglGetCurrentSurface(EGL_DRAW), read = eglGetCurrentSurface(EGL_READ);
    reader = reader ? reader : kit_context_create(NULL);
    KIT_CHECK(eglMakeCurrent(kit.egl_display, surface, surface, reader));
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    KIT_CHECK(eglMakeCurrent(kit.egl_display, draw, read, context));
}

static void save_pbuffer(int frame, KitWindow window)
{
    EGLint width = 0, height = 0;
    eglQuerySurface(kit.egl_display, window.egl, EGL_WIDTH, &width);
    eglQuerySurface(kit.egl_display, window.egl, EGL_HEIGHT, &height);
    size_t row = (size_t)width * 4, size = row * height;
    uint8_t *pixels = malloc(2 * size);
    KIT_CHECK(pixels);
    if (kit_without_display())
        read_in_own_context(window.egl, width, height, pixels + size);
    else
        glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels + size);
    for (int y = 0; y < height; y++)
        memcpy(pixels + y * row, pixels + size + (height - 1 - y) * row, row);
    kit_save_pixels(frame, width, height, pixels);
    if (window.egl == kit.window.egl) {
        free(kit.shown);
        kit.shown = pixels;
    } else {
        free(pixels);
    }
}

void kit_present(KitWindow window)
{
    static _Atomic int presents;
    int frame = ++presents;
    if (!window.x11)
        save_pbuffer(frame, window);
    if (kit.options.swap)
        kit.options.swap();
    else if (kit.options.single_buffered)
        glFinish();
    else if (kit.options.system == KIT_GLX)
        glXSwapBuffers(kit_display(), window.x11);
    else
        KIT_CHECK(eglSwapBuffers(kit.egl_display, window.egl));
    if (window.x11)
        kit_save_window(frame, window.x11);
}

void kit_gl_open(int argc, char **argv, KitCase options)
{
    kit_init(argc, argv);
    apply_variant(&options);
    kit.options = options;
    /* Mesa gives each context samples of its own, which the kit's context could not read. */
    if (kit_without_display() && (options.samples || options.single_buffered || options.accumulation || options.swap))
        kit_skip("a pbuffer cannot take the place of this window");
    if (options.system == KIT_GLX)
        open_glx();
    else
        open_egl();
    kit.window = kit_window_create(options.width, options.height);
    kit.context = kit_context_create(NULL);
    kit_make_current(kit.window, kit.context);
    if (options.profile == KIT_CORE) {
        GLuint array;
        glGenVertexArrays(1, &array);
        glBindVertexArray(array);
    }
}

int kit_gl_main(int argc, char **argv, KitCase options)
{
    kit_gl_open(argc, argv, options);
    if (options.setup)
        options.setup();
    for (int frame = 1; kit_wants_frame(frame, kit.options.frames); frame++) {
        options.draw(frame);
        kit_present(kit.window);
    }
    if (options.finish)
        options.finish();
    GLenum error = glGetError();
    if (error != GL_NO_ERROR && !options.leaves_error)
        kit_fail("the program ends with GL error %#x", error);
    return EXIT_SUCCESS;
}
