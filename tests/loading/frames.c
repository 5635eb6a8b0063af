#include "tests/loading/loading.h"

#include <EGL/egl.h>
#include <GL/gl.h>
#include <GL/glx.h>

static Finder *finder;

#ifdef LINKED
#define API(name) name
#else
#define API(name) ((__typeof__(name) *)finder(#name))
#endif

static EGLDisplay egl_display;
static EGLSurface egl_surface;

static Window open_glx(void)
{
    int attributes[] = {GLX_RGBA, GLX_DOUBLEBUFFER, GLX_RED_SIZE, 8, None};
    XVisualInfo *visual = API(glXChooseVisual)(kit_display(), DefaultScreen(kit_display()), attributes);
    KIT_CHECK(visual);
    Window window = kit_x11_window(visual, KIT_WIDTH, KIT_HEIGHT);
    GLXContext context = API(glXCreateContext)(kit_display(), visual, NULL, True);
    KIT_CHECK(API(glXMakeCurrent)(kit_display(), window, context));
    XFree(visual);
    return window;
}

static Window open_egl(void)
{
    const EGLint attributes[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_BUFFER_SIZE, 24, EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    egl_display = API(eglGetDisplay)(kit_display());
    KIT_CHECK(API(eglInitialize)(egl_display, NULL, NULL) && API(eglBindAPI)(EGL_OPENGL_API));
    KIT_CHECK(API(eglChooseConfig)(egl_display, attributes, &config, 1, &count) && count == 1);
    Window window = kit_x11_window(NULL, KIT_WIDTH, KIT_HEIGHT);
    egl_surface = API(eglCreateWindowSurface)(egl_display, config, window, NULL);
    EGLContext context = API(eglCreateContext)(egl_display, config, EGL_NO_CONTEXT, NULL);
    KIT_CHECK(API(eglMakeCurrent)(egl_display, egl_surface, egl_surface, context));
    return window;
}

int frames_run(int argc, char **argv, Finder *find)
{
    finder = find;
    kit_init(argc, argv);
    Window window = kit_variant("egl") ? open_egl() : open_glx();
    GLuint list = API(glGenLists)(1);
    API(glNewList)(list, GL_COMPILE);
    API(glRectf)(-0.5F, -0.5F, 0.5F, 0.25F);
    API(glEndList)();
    API(glClearColor)(0.25F, 0.5F, 0.75F, 1);
    for (int frame = 1; kit_wants_frame(frame, KIT_FRAMES); frame++) {
        API(glClear)(GL_COLOR_BUFFER_BIT);
        API(glRotatef)(15, 0, 0, 1);
        API(glCallList)(list);
        if (kit_variant("egl"))
            API(eglSwapBuffers)(egl_display, egl_surface);
        else
            API(glXSwapBuffers)(kit_display(), window);
        kit_save_window(frame, window);
    }
    return 0;
}
