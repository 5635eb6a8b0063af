/* browser PAGE STEP...: opens a file in headless Chromium (CHROMIUM names another program) and takes the steps:
 *
 *   js EXPRESSION     prints its value: a string as it is, anything else as JSON. A promise is waited for.
 *   key NAME          presses a key, such as ArrowDown, Enter or a letter
 *   screenshot FILE   saves the window as a PNG
 *
 * Exits 1 if the page throws, logs an error, opens a dialog or asks for anything but itself. It speaks the DevTools
 * protocol over a pipe, so no port is opened. */
#include <cJSON.h>
#include <gio/gio.h>
#include <glib-unix.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static FILE *commands, *replies;
static char *session, *address;
static gboolean loaded;
static int faults;

static void die(const char *what, const char *detail)
{
    fprintf(stderr, "browser: %s: %s\n", what, detail);
    exit(2);
}

static cJSON *at(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static const char *text_at(const cJSON *object, const char *key)
{
    const char *text = cJSON_GetStringValue(at(object, key));
    return text ? text : "";
}

static void complain(const cJSON *what)
{
    g_autofree char *text = cJSON_PrintUnformatted(what);
    fprintf(stderr, "browser: the page is at fault: %.2000s\n", text);
    faults++;
}

static cJSON *receive(void)
{
    g_autofree char *text = NULL;
    size_t room = 0;
    if (getdelim(&text, &room, '\0', replies) < 0)
        die("Chromium", "it ended");
    cJSON *message = cJSON_Parse(text);
    const char *method = text_at(message, "method");
    const cJSON *parameters = at(message, "params");
    const char *url = text_at(at(parameters, "request"), "url");
    loaded = loaded || g_str_equal(method, "Page.loadEventFired");
    if (g_str_equal(method, "Page.javascriptDialogOpening"))
        die("the page opened a dialog", text_at(parameters, "message"));
    if (g_str_equal(method, "Runtime.exceptionThrown") ||
        g_str_equal(text_at(at(parameters, "entry"), "level"), "error") ||
        (*url && !g_str_equal(url, address) && !g_str_has_prefix(url, "data:") && !g_str_has_prefix(url, "blob:")))
        complain(message);
    return message;
}

/* The result lasts until the next call. */
static const cJSON *G_GNUC_PRINTF(2, 3) ask(const char *method, const char *format, ...)
{
    static cJSON *reply;
    static int number;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *parameters = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(commands, "{\"id\":%d,\"method\":\"%s\",\"params\":{%s}", ++number, method, parameters);
    if (session)
        fprintf(commands, ",\"sessionId\":\"%s\"", session);
    fwrite("}", 1, 2, commands);
    fflush(commands);
    do {
        cJSON_Delete(reply);
        reply = receive();
    } while (!at(reply, "id") || at(reply, "id")->valueint != number);
    if (at(reply, "error"))
        die(method, text_at(at(reply, "error"), "message"));
    return at(reply, "result");
}

static GSubprocess *launch(const char *profile)
{
    int in[2], out[2];
    g_autoptr(GError) error = NULL;
    if (!g_unix_open_pipe(in, FD_CLOEXEC, &error) || !g_unix_open_pipe(out, FD_CLOEXEC, &error))
        die("pipe", error->message);
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    g_subprocess_launcher_take_fd(launcher, in[0], 3);
    g_subprocess_launcher_take_fd(launcher, out[1], 4);
    g_autofree char *folder = g_strconcat("--user-data-dir=", profile, NULL);
    /* Chromium does not start as root with its sandbox. */
    GSubprocess *browser = g_subprocess_launcher_spawn(
        launcher, &error, getenv("CHROMIUM") ? getenv("CHROMIUM") : "chromium", "--headless", "--disable-gpu",
        "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
        "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe", folder,
        geteuid() == 0 ? "--no-sandbox" : NULL, NULL);
    if (!browser)
        die("Chromium", error->message);
    commands = fdopen(in[1], "w");
    replies = fdopen(out[0], "r");
    return browser;
}

static void open_page(const char *page)
{
    g_autofree char *path = g_canonicalize_filename(page, NULL);
    address = g_filename_to_uri(path, NULL, NULL);
    g_autofree char *target = g_strdup(text_at(ask("Target.createTarget", "\"url\":\"about:blank\""), "targetId"));
    session =
        g_strdup(text_at(ask("Target.attachToTarget", "\"targetId\":\"%s\",\"flatten\":true", target), "sessionId"));
    static const char *const domains[] = {"Page.enable", "Runtime.enable", "Log.enable", "Network.enable"};
    for (size_t i = 0; i < G_N_ELEMENTS(domains); i++)
        ask(domains[i], " ");
    ask("Emulation.setDeviceMetricsOverride", "\"width\":1400,\"height\":900,\"deviceScaleFactor\":1,\"mobile\":false");
    const cJSON *result = ask("Page.navigate", "\"url\":\"%s\"", address);
    if (at(result, "errorText"))
        die(page, text_at(result, "errorText"));
    for (loaded = FALSE; !loaded;)
        cJSON_Delete(receive());
}

static void evaluate(const char *expression)
{
    cJSON *string = cJSON_CreateString(expression);
    g_autofree char *quoted = cJSON_PrintUnformatted(string);
    cJSON_Delete(string);
    const cJSON *result =
        ask("Runtime.evaluate", "\"expression\":%s,\"returnByValue\":true,\"awaitPromise\":true", quoted);
    if (at(result, "exceptionDetails"))
        complain(at(result, "exceptionDetails"));
    const cJSON *value = at(at(result, "result"), "value");
    g_autofree char *json = value ? cJSON_PrintUnformatted(value) : g_strdup("undefined");
    puts(value && cJSON_IsString(value) ? value->valuestring : json);
}

static void press(const char *name)
{
    static const struct {
        const char *name;
        int code;
    } keys[] = {{"Backspace", 8},  {"Tab", 9},       {"Enter", 13},      {"Escape", 27},
                {"PageUp", 33},    {"PageDown", 34}, {"End", 35},        {"Home", 36},
                {"ArrowLeft", 37}, {"ArrowUp", 38},  {"ArrowRight", 39}, {"ArrowDown", 40}};
    int code = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        code = g_str_equal(name, keys[i].name) ? keys[i].code : code;
    const char *text = !code ? name : g_str_equal(name, "Enter") ? "\\r" : "";
    for (int up = 0; up < 2; up++)
        ask("Input.dispatchKeyEvent", "\"type\":\"%s\",\"key\":\"%s\",\"text\":\"%s\",\"windowsVirtualKeyCode\":%d",
            up ? "keyUp" : "keyDown", name, up ? "" : text, code);
}

static void screenshot(const char *path)
{
    gsize size = 0;
    g_autofree guchar *png = g_base64_decode(text_at(ask("Page.captureScreenshot", " "), "data"), &size);
    if (!g_file_set_contents(path, (const char *)png, (gssize)size, NULL))
        die(path, "it cannot be written");
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc % 2)
        die("usage", "browser PAGE [js EXPRESSION | key NAME | screenshot FILE]...");
    g_autofree char *profile = g_dir_make_tmp("frame2c-browser.XXXXXX", NULL);
    g_autoptr(GSubprocess) browser = launch(profile);
    open_page(argv[1]);
    for (int i = 2; i < argc; i += 2) {
        if (g_str_equal(argv[i], "js"))
            evaluate(argv[i + 1]);
        else if (g_str_equal(argv[i], "key"))
            press(argv[i + 1]);
        else if (g_str_equal(argv[i], "screenshot"))
            screenshot(argv[i + 1]);
        else
            die(argv[i], "no such step");
    }

    /* Chromium ends when its pipe closes. */
    fclose(commands);
    g_subprocess_wait(browser, NULL, NULL);
    g_spawn_sync(NULL, (char *[]){"rm", "-rf", profile, NULL}, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL,
                 NULL);
    return faults ? 1 : 0;
}
