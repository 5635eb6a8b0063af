/* browser [--chromium | --firefox] [--dark] PAGE[#LINK] STEP...: opens a file in a headless browser, in a window of
 * 1400x900, and takes the steps:
 *
 *   js EXPRESSION        prints its value: a string as it is, anything else as JSON. A promise is waited for.
 *   key NAME             presses a key, such as ArrowDown, Enter or a letter
 *   type TEXT            presses the key of each character
 *   move PLACE           moves the mouse
 *   click PLACE
 *   drag PLACE PLACE
 *   wheel PLACE PIXELS   scrolls down, or up if negative
 *   size WIDTHxHEIGHT    resizes the window
 *   reload
 *   open PAGE[#LINK]
 *   screenshot FILE      saves the window as a PNG
 *
 * A PLACE is SELECTOR for the middle of the first element that matches, SELECTOR@X,Y for those fractions of its box, or
 * =EXPRESSION, which gives an element or [x, y] in the window. An element is first scrolled into view. Input takes the
 * browser's own way from the mouse and the keyboard, and each step waits until nothing in the page is aria-busy.
 *
 * Fails if the page throws, logs an error, opens a dialog or asks for anything but itself. */
#include "tests/kit/browser_protocol.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DRAG_MOVES = 4 };

static const Browser *browser = &browser_chromium;
static char *profile;

/* The codes of Windows, and those of WebDriver. */
static const NamedKey named_keys[] = {
    {"Backspace", 8, "\ue003"},  {"Tab", 9, "\ue004"},       {"Enter", 13, "\ue006"},      {"Escape", 27, "\ue00c"},
    {"PageUp", 33, "\ue00e"},    {"PageDown", 34, "\ue00f"}, {"End", 35, "\ue010"},        {"Home", 36, "\ue011"},
    {"ArrowLeft", 37, "\ue012"}, {"ArrowUp", 38, "\ue013"},  {"ArrowRight", 39, "\ue014"}, {"ArrowDown", 40, "\ue015"},
};

static void settle(void)
{
    browser->evaluate("(async () => { do await new Promise(go => requestAnimationFrame(() => setTimeout(go)));"
                      "while (document.querySelector('[aria-busy=true]')); return ''; })()");
}

/* Reads two numbers with a character between them. */
static void read_pair(const char *text, int pair[2])
{
    char *end;
    pair[0] = (int)strtol(text, &end, 10);
    if (end == text || !*end)
        protocol_die(text, "two numbers were expected");
    pair[1] = (int)strtol(end + 1, NULL, 10);
}

static void find_place(const char *place, int at[2])
{
    const char *fractions = *place == '=' ? NULL : strrchr(place, '@');
    g_autofree char *selector = fractions ? g_strndup(place, (gsize)(fractions - place)) : g_strdup(place);
    g_autofree char *quoted = protocol_quote(selector);
    g_autofree char *found =
        *place == '=' ? g_strdup(place + 1) : g_strdup_printf("document.querySelector(%s)", quoted);
    g_autofree char *expression = g_strdup_printf(
        "((found, x, y) => { if (Array.isArray(found)) return found.map(Math.floor).join();"
        "found.scrollIntoView({block: 'nearest', inline: 'nearest'}); const box = found.getBoundingClientRect();"
        "if (!box.width) throw Error('it is hidden');"
        "return [box.left + x * box.width, box.top + y * box.height].map(Math.floor).join(); })(%s, %s)",
        found, fractions ? fractions + 1 : "0.5, 0.5");
    read_pair(browser->evaluate(expression), at);
}

static void step_js(char **arguments)
{
    g_autofree char *expression = g_strdup_printf(
        "Promise.resolve((%s\n)).then(value => typeof value == 'string' ? value : `${JSON.stringify(value)}`)",
        arguments[0]);
    puts(browser->evaluate(expression));
}

static void step_key(char **arguments)
{
    const NamedKey *named = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(named_keys); i++)
        named = g_str_equal(arguments[0], named_keys[i].name) ? &named_keys[i] : named;
    if (!named && g_utf8_strlen(arguments[0], -1) != 1)
        protocol_die(arguments[0], "no such key");
    browser->press(named, arguments[0]);
}

static void step_type(char **arguments)
{
    for (const char *at = arguments[0]; *at; at = g_utf8_next_char(at)) {
        g_autofree char *character = g_utf8_substring(at, 0, 1);
        browser->press(NULL, character);
    }
}

static void step_move(char **arguments)
{
    int at[2];
    find_place(arguments[0], at);
    browser->mouse(MOUSE_MOVE, at[0], at[1]);
}

static void step_click(char **arguments)
{
    int at[2];
    find_place(arguments[0], at);
    for (MouseAction action = MOUSE_MOVE; action <= MOUSE_UP; action++)
        browser->mouse(action, at[0], at[1]);
}

static void step_drag(char **arguments)
{
    int from[2], to[2];
    find_place(arguments[0], from);
    find_place(arguments[1], to);
    browser->mouse(MOUSE_MOVE, from[0], from[1]);
    browser->mouse(MOUSE_DOWN, from[0], from[1]);
    for (int i = 1; i <= DRAG_MOVES; i++)
        browser->mouse(MOUSE_MOVE, from[0] + (to[0] - from[0]) * i / DRAG_MOVES,
                       from[1] + (to[1] - from[1]) * i / DRAG_MOVES);
    browser->mouse(MOUSE_UP, to[0], to[1]);
}

static void step_wheel(char **arguments)
{
    int at[2];
    find_place(arguments[0], at);
    browser->mouse(MOUSE_MOVE, at[0], at[1]);
    browser->wheel(at[0], at[1], (int)strtol(arguments[1], NULL, 10));
    /* The page hears of a wheel a frame after the compositor. */
    settle();
}

static void step_size(char **arguments)
{
    int size[2];
    read_pair(arguments[0], size);
    browser->resize(size[0], size[1]);
    /* Observers of an element's size run after the frame's callbacks. */
    settle();
}

static void step_reload(G_GNUC_UNUSED char **arguments)
{
    browser->load(NULL);
}

static void step_open(char **arguments)
{
    const char *link = arguments[0] + strcspn(arguments[0], "#");
    g_autofree char *file = g_strndup(arguments[0], (gsize)(link - arguments[0]));
    g_autofree char *path = g_canonicalize_filename(file, NULL);
    g_free(protocol_page);
    protocol_page = g_filename_to_uri(path, NULL, NULL);
    g_autofree char *address = g_strconcat(protocol_page, link, NULL);
    browser->load(address);
}

static void step_screenshot(char **arguments)
{
    gsize size = 0;
    g_autofree guchar *png = g_base64_decode(browser->screenshot(), &size);
    if (!g_file_set_contents(arguments[0], (const char *)png, (gssize)size, NULL))
        protocol_die(arguments[0], "it cannot be written");
}

/* Returns how many words it took. */
static int take_step(char **words, int count)
{
    static const struct {
        const char *name;
        int arguments;
        void (*take)(char **arguments);
    } steps[] = {
        {"js", 1, step_js},
        {"key", 1, step_key},
        {"type", 1, step_type},
        {"move", 1, step_move},
        {"click", 1, step_click},
        {"drag", 2, step_drag},
        {"wheel", 2, step_wheel},
        {"size", 1, step_size},
        {"reload", 0, step_reload},
        {"open", 1, step_open},
        {"screenshot", 1, step_screenshot},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        if (g_str_equal(words[0], steps[i].name) && steps[i].arguments < count) {
            steps[i].take(words + 1);
            settle();
            return 1 + steps[i].arguments;
        }
    }
    protocol_die(words[0], "no such step, or it lacks an argument");
}

static void close_browser(void)
{
    if (protocol_process) {
        g_subprocess_send_signal(protocol_process, SIGTERM);
        g_subprocess_wait(protocol_process, NULL, NULL);
    }
    g_spawn_sync(NULL, (char *[]){"rm", "-rf", profile, NULL}, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL,
                 NULL);
}

int main(int argc, char **argv)
{
    bool dark = false;
    int next = 1;
    for (; next < argc && g_str_has_prefix(argv[next], "--"); next++) {
        if (g_str_equal(argv[next], "--dark"))
            dark = true;
        else if (g_str_equal(argv[next], "--firefox"))
            browser = &browser_firefox;
        else if (!g_str_equal(argv[next], "--chromium"))
            protocol_die(argv[next], "no such option");
    }
    if (next == argc)
        protocol_die("usage", "browser [--chromium | --firefox] [--dark] PAGE STEP...");
    profile = g_dir_make_tmp("frame2c-browser.XXXXXX", NULL);
    if (!profile)
        protocol_die(g_get_tmp_dir(), "no folder can be made there");
    atexit(close_browser);
    browser->launch(profile, dark);
    browser->resize(1400, 900);
    step_open(&argv[next++]);
    settle();
    while (next < argc)
        next += take_step(&argv[next], argc - next);
    return protocol_faults ? 1 : 0;
}
