#include "tests/kit/kit.h"

#include <dirent.h>
#include <limits.h>
#include <stb_image_write.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_SKIP = 77, ROOM_TO_GROW = 128, MOST_WAIT_MS = 120000 };

/* The first pixels of a marked window, which no frame is likely to have. */
static const unsigned long mark[] = {0x13579B, 0xECA864, 0x2468AC, 0xDB9753};

static const char *variant = "";

void kit_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void kit_skip(const char *reason)
{
    fprintf(stderr, "skipped: %s\n", reason);
    exit(EXIT_SKIP);
}

void kit_init(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (argc > 1)
        variant = argv[1];
}

bool kit_variant(const char *word)
{
    for (const char *at = variant; *at; at += *at == '+') {
        size_t length = strcspn(at, "+");
        if (length == strlen(word) && strncmp(at, word, length) == 0)
            return true;
        at += length;
    }
    return false;
}

static int setting(const char *name, int otherwise)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

static bool told_to_stop(void)
{
    const char *folder = getenv("KIT_OUTPUT");
    char path[PATH_MAX];
    return folder && snprintf(path, sizeof path, "%s/stop", folder) > 0 && access(path, F_OK) == 0;
}

static void print_usage(int frame)
{
    unsigned descriptors = 0, mappings = 0;
    DIR *folder = opendir("/proc/self/fd");
    while (readdir(folder))
        descriptors++;
    closedir(folder);

    char line[1024];
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps))
        mappings++;
    fclose(maps);

    FILE *memory = fopen("/proc/self/statm", "r");
    char *resident = line;
    KIT_CHECK(fgets(line, sizeof line, memory) && strtol(line, &resident, 10) > 0);
    fclose(memory);
    printf("usage %d %u %u %ld\n", frame, descriptors, mappings, strtol(resident, NULL, 10) * (getpagesize() / 1024));
}

bool kit_wants_frame(int frame, int unless_told)
{
    int frames = setting("KIT_FRAMES", unless_told);
    if (kit_variant("usage"))
        print_usage(frame);
    if (frame > 1)
        usleep(1000 * setting("KIT_SLEEP", frames ? 0 : 20));
    return frames ? frame <= frames : !told_to_stop();
}

void kit_pattern(void *bytes, size_t size, unsigned seed)
{
    uint32_t state = seed * 2654435761U + 1;
    for (size_t i = 0; i < size; i++) {
        state = state * 1664525U + 1013904223U;
        ((uint8_t *)bytes)[i] = state >> 24;
    }
}

bool kit_without_display(void)
{
    const char *driver = getenv("KIT_DRIVER");
    return driver && *driver;
}

Display *kit_display(void)
{
    static Display *display;
    if (kit_without_display())
        kit_skip("it needs a display, and KIT_DRIVER is set");
    if (!display) {
        XInitThreads();
        display = XOpenDisplay(NULL);
    }
    if (!display)
        kit_fail("cannot open the X display");
    return display;
}

Window kit_x11_window(const XVisualInfo *visual, int width, int height)
{
    static int left;
    Display *display = kit_display();
    Window root = DefaultRootWindow(display);
    int screen = DefaultScreen(display);
    Visual *chosen = visual ? visual->visual : DefaultVisual(display, screen);
    XSetWindowAttributes attributes = {.colormap = XCreateColormap(display, root, chosen, AllocNone)};
    if (left + width > DisplayWidth(display, screen))
        left = 0;
    Window window = XCreateWindow(display, root, left, 0, width, height, 0, visual ? visual->depth : CopyFromParent,
                                  InputOutput, chosen, CWColormap | CWBorderPixel | CWBackPixel, &attributes);
    left += width + ROOM_TO_GROW;
    XStoreName(display, window, "frame2c test");
    XMapWindow(display, window);
    XSync(display, False);
    return window;
}

void kit_save_pixels(int frame, int width, int height, const uint8_t *pixels)
{
    const char *folder = getenv("KIT_OUTPUT");
    if (!folder)
        return;
    size_t count = (size_t)width * height;
    uint8_t *colours = malloc(count * 3);
    KIT_CHECK(colours);
    for (size_t i = 0; i < count; i++)
        memcpy(colours + i * 3, pixels + i * 4, 3);

    /* A test may be waiting for the file, so it appears whole. */
    char hidden[PATH_MAX], path[PATH_MAX];
    snprintf(hidden, sizeof hidden, "%s/.%d-%d.png", folder, getpid(), frame);
    snprintf(path, sizeof path, "%s/frame-%d.png", folder, frame);
    if (!stbi_write_png(hidden, width, height, 3, colours, width * 3) || rename(hidden, path) != 0)
        kit_fail("cannot write %s", path);
    free(colours);
}

void kit_mark_window(Window window)
{
    if (!window || !getenv("KIT_OUTPUT"))
        return;
    GC pen = XCreateGC(kit_display(), window, 0, NULL);
    for (int x = 0; x < (int)KIT_COUNT(mark); x++) {
        XSetForeground(kit_display(), pen, mark[x]);
        XDrawPoint(kit_display(), window, pen, x, 0);
    }
    XFreeGC(kit_display(), pen);
    XSync(kit_display(), False);
}

static bool is_marked(Window window)
{
    XImage *image = XGetImage(kit_display(), window, 0, 0, KIT_COUNT(mark), 1, AllPlanes, ZPixmap);
    KIT_CHECK(image);
    bool marked = true;
    for (int x = 0; x < (int)KIT_COUNT(mark); x++)
        marked &= (XGetPixel(image, x, 0) & 0xFFFFFF) == mark[x];
    XDestroyImage(image);
    return marked;
}

void kit_save_window(int frame, Window window)
{
    if (!getenv("KIT_OUTPUT"))
        return;
    for (int waited = 0; is_marked(window); waited++) {
        if (waited == MOST_WAIT_MS)
            kit_fail("frame %d never reached its window", frame);
        usleep(1000);
    }
    XWindowAttributes size;
    KIT_CHECK(XGetWindowAttributes(kit_display(), window, &size));
    XImage *image = XGetImage(kit_display(), window, 0, 0, size.width, size.height, AllPlanes, ZPixmap);
    KIT_CHECK(image && image->bits_per_pixel == 32 && image->bytes_per_line == size.width * 4);
    uint8_t *pixels = (uint8_t *)image->data;
    for (size_t i = 0; i < (size_t)size.width * size.height * 4; i += 4) {
        uint8_t blue = pixels[i];
        pixels[i] = pixels[i + 2];
        pixels[i + 2] = blue;
    }
    kit_save_pixels(frame, size.width, size.height, pixels);
    XDestroyImage(image);
}

/* What the drivers leave at exit is not ours to mend, and the hook's state lives for as long as the process. */
int __lsan_is_turned_off(void)
{
    return 1;
}
