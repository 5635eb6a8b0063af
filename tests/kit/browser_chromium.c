/* Chromium, or the program that CHROMIUM names, through the DevTools protocol on a pipe. */
#include "tests/kit/browser_protocol.h"

#include <glib-unix.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static FILE *commands, *replies;
static bool loaded, button_down;

static void send_message(const char *message)
{
    fwrite(message, 1, strlen(message) + 1, commands);
    fflush(commands);
}

static char *receive_message(void)
{
    char *text = NULL;
    size_t room = 0;
    if (getdelim(&text, &room, '\0', replies) < 0)
        protocol_die("Chromium", "it ended");
    return text;
}

static void notice(const char *method, const cJSON *parameters)
{
    loaded = loaded || g_str_equal(method, "Page.loadEventFired");
    if (g_str_equal(method, "Page.javascriptDialogOpening"))
        protocol_die("the page opened a dialog", protocol_text(parameters, "message"));
    if (g_str_equal(method, "Network.requestWillBeSent"))
        protocol_check_request(parameters);
    if (g_str_equal(method, "Runtime.exceptionThrown") ||
        g_str_equal(protocol_text(parameters, "entry.level"), "error") ||
        (g_str_equal(method, "Runtime.consoleAPICalled") && g_str_equal(protocol_text(parameters, "type"), "error")))
        protocol_complain(parameters);
}

static void attach(bool dark)
{
    protocol_connection = (Connection){.send = send_message, .receive = receive_message, .notice = notice};
    const char *target = protocol_text(protocol_ask("Target.createTarget", "\"url\":\"about:blank\""), "targetId");
    const cJSON *attached = protocol_ask("Target.attachToTarget", "\"targetId\":\"%s\",\"flatten\":true", target);
    protocol_connection.session = g_strdup(protocol_text(attached, "sessionId"));
    static const char *const domains[] = {"Page.enable", "Runtime.enable", "Log.enable", "Network.enable"};
    for (size_t i = 0; i < G_N_ELEMENTS(domains); i++)
        protocol_ask(domains[i], " ");
    protocol_ask("Emulation.setEmulatedMedia", "\"features\":[{\"name\":\"prefers-color-scheme\",\"value\":\"%s\"}]",
                 dark ? "dark" : "light");
}

static void launch(const char *profile, bool dark)
{
    int in[2], out[2];
    g_autoptr(GError) error = NULL;
    if (!g_unix_open_pipe(in, FD_CLOEXEC, &error) || !g_unix_open_pipe(out, FD_CLOEXEC, &error))
        protocol_die("pipe", error->message);
    GSubprocessLauncher *launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    g_subprocess_launcher_take_fd(launcher, in[0], 3);
    g_subprocess_launcher_take_fd(launcher, out[1], 4);
    g_autofree char *folder = g_strconcat("--user-data-dir=", profile, NULL);
    /* Chromium does not start as root with its sandbox. */
    protocol_process = g_subprocess_launcher_spawn(
        launcher, &error, getenv("CHROMIUM") ? getenv("CHROMIUM") : "chromium", "--headless", "--disable-gpu",
        "--disable-quic", "--no-first-run", "--no-startup-window", "--disable-background-networking",
        "--disable-component-update", "--disable-sync", "--disable-smooth-scrolling",
        "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe", folder,
        geteuid() == 0 ? "--no-sandbox" : NULL, NULL);
    /* It holds the other ends of the pipes, which would hide the browser's end. */
    g_object_unref(launcher);
    if (!protocol_process)
        protocol_die("Chromium", error->message);
    commands = fdopen(in[1], "w");
    replies = fdopen(out[0], "r");
    attach(dark);
}

static void load(const char *address)
{
    g_autofree char *quoted = address ? protocol_quote(address) : NULL;
    loaded = false;
    const cJSON *result =
        address ? protocol_ask("Page.navigate", "\"url\":%s", quoted) : protocol_ask("Page.reload", " ");
    if (protocol_item(result, "errorText"))
        protocol_die(protocol_page, protocol_text(result, "errorText"));
    /* Another fragment of the same document has no loader. */
    for (bool loads = !address || protocol_item(result, "loaderId"); loads && !loaded;)
        protocol_listen();
}

static void resize(int width, int height)
{
    protocol_ask("Emulation.setDeviceMetricsOverride",
                 "\"width\":%d,\"height\":%d,\"deviceScaleFactor\":1,\"mobile\":false", width, height);
}

static const char *evaluate(const char *expression)
{
    g_autofree char *quoted = protocol_quote(expression);
    const cJSON *result = protocol_ask("Runtime.evaluate", "\"expression\":%s,\"awaitPromise\":true", quoted);
    if (protocol_item(result, "exceptionDetails"))
        protocol_die(expression, protocol_text(result, "exceptionDetails.exception.description"));
    return protocol_text(result, "result.value");
}

static void mouse(MouseAction action, int x, int y)
{
    static const char *const types[] = {
        [MOUSE_MOVE] = "mouseMoved", [MOUSE_DOWN] = "mousePressed", [MOUSE_UP] = "mouseReleased"};
    bool moves = action == MOUSE_MOVE;
    button_down = moves ? button_down : action == MOUSE_DOWN;
    protocol_ask("Input.dispatchMouseEvent",
                 "\"type\":\"%s\",\"x\":%d,\"y\":%d,\"button\":\"%s\",\"buttons\":%d,\"clickCount\":%d", types[action],
                 x, y, moves && !button_down ? "none" : "left", button_down, !moves);
}

static void wheel(int x, int y, int pixels)
{
    protocol_ask("Input.dispatchMouseEvent", "\"type\":\"mouseWheel\",\"x\":%d,\"y\":%d,\"deltaX\":0,\"deltaY\":%d", x,
                 y, pixels);
}

static void press(const NamedKey *named, const char *text)
{
    g_autofree char *key = protocol_quote(text);
    const char *typed = !named ? key : g_str_equal(text, "Enter") ? "\"\\r\"" : "\"\"";
    for (int up = 0; up < 2; up++)
        protocol_ask("Input.dispatchKeyEvent", "\"type\":\"%s\",\"key\":%s,\"text\":%s,\"windowsVirtualKeyCode\":%d",
                     up ? "keyUp" : "keyDown", key, up ? "\"\"" : typed, named ? named->windows_code : 0);
}

static const char *screenshot(void)
{
    return protocol_text(protocol_ask("Page.captureScreenshot", " "), "data");
}

const Browser browser_chromium = {launch, load, resize, evaluate, mouse, wheel, press, screenshot};
