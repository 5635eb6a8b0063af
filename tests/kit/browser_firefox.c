/* Firefox, or the program that FIREFOX names, through WebDriver BiDi: a WebSocket (RFC 6455) on a loopback port that
 * this Firefox picks, and names in its profile. */
#include "tests/kit/browser_protocol.h"

#include <stdlib.h>
#include <string.h>

enum { FRAME_FINAL = 0x80, FRAME_TEXT = 1, FRAME_MASKED = 0x80, LENGTH_16 = 126, LENGTH_64 = 127, MASK = 1 };

/* It reaches no host, and does as little as it can besides showing the page. */
static const char *const preferences[] = {
    "\"network.dns.disabled\", true",
    "\"network.proxy.type\", 0",
    "\"network.trr.mode\", 5",
    "\"network.captive-portal-service.enabled\", false",
    "\"network.connectivity-service.enabled\", false",
    "\"browser.newtabpage.enabled\", false",
    "\"browser.newtab.preload\", false",
    "\"browser.startup.page\", 0",
    "\"dom.ipc.processPrelaunch.enabled\", false",
    "\"extensions.webextensions.remote\", false",
    "\"general.smoothScroll\", false",
    "\"toolkit.shutdown.fastShutdownStage\", 3",
};

static GSocketConnection *connection;
static GDataInputStream *replies;
static char *context;

static void write_bytes(const void *bytes, size_t size)
{
    if (!g_output_stream_write_all(g_io_stream_get_output_stream(G_IO_STREAM(connection)), bytes, size, NULL, NULL,
                                   NULL))
        protocol_die("Firefox", "it ended");
}

static void read_bytes(void *bytes, size_t size)
{
    gsize got = 0;
    if (!g_input_stream_read_all(G_INPUT_STREAM(replies), bytes, size, &got, NULL, NULL) || got != size)
        protocol_die("Firefox", "it ended");
}

/* A client must mask what it sends, and Firefox refuses a mask of zeros. Here each of its four bytes is MASK. */
static void send_message(const char *message)
{
    size_t size = strlen(message);
    int length_bytes = size < LENGTH_16 ? 0 : size <= G_MAXUINT16 ? 2 : 8;
    g_autoptr(GString) frame = g_string_new(NULL);
    g_string_append_c(frame, (char)(FRAME_FINAL | FRAME_TEXT));
    g_string_append_c(frame, (char)(FRAME_MASKED | (!length_bytes ? size : length_bytes == 2 ? LENGTH_16 : LENGTH_64)));
    for (int i = length_bytes; i--;)
        g_string_append_c(frame, (char)((guint64)size >> 8 * i));
    for (size_t i = 0; i < 4 + size; i++)
        g_string_append_c(frame, (char)(i < 4 ? MASK : message[i - 4] ^ MASK));
    write_bytes(frame->str, frame->len);
}

static char *receive_message(void)
{
    GString *message = g_string_new(NULL);
    for (guint8 head[2] = {0}; !(head[0] & FRAME_FINAL);) {
        read_bytes(head, sizeof head);
        gsize start = message->len, size = head[1];
        if (size >= LENGTH_16)
            size = size == LENGTH_16 ? g_data_input_stream_read_uint16(replies, NULL, NULL)
                                     : g_data_input_stream_read_uint64(replies, NULL, NULL);
        read_bytes(g_string_set_size(message, start + size)->str + start, size);
    }
    return g_string_free(message, false);
}

static void notice(const char *method, const cJSON *parameters)
{
    if (g_str_equal(method, "browsingContext.userPromptOpened"))
        protocol_die("the page opened a dialog", protocol_text(parameters, "message"));
    if (g_str_equal(method, "network.beforeRequestSent"))
        protocol_check_request(parameters);
    if (g_str_equal(method, "log.entryAdded") && g_str_equal(protocol_text(parameters, "level"), "error"))
        protocol_complain(parameters);
}

static guint16 wait_for_port(const char *profile)
{
    g_autofree char *path = g_build_filename(profile, "WebDriverBiDiServer.json", NULL);
    for (; g_subprocess_get_identifier(protocol_process); g_usleep(50000)) {
        g_autofree char *text = NULL;
        cJSON *server = g_file_get_contents(path, &text, NULL, NULL) ? cJSON_Parse(text) : NULL;
        double port = cJSON_GetNumberValue(protocol_item(server, "ws_port"));
        cJSON_Delete(server);
        if (port > 0)
            return (guint16)port;
    }
    protocol_die("Firefox", "it ended");
}

static void connect_to(guint16 port)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GSocketClient) client = g_socket_client_new();
    g_socket_client_set_enable_proxy(client, false);
    connection = g_socket_client_connect_to_host(client, "127.0.0.1", port, NULL, &error);
    if (!connection)
        protocol_die("Firefox", error->message);
    g_autofree char *request =
        g_strdup_printf("GET /session HTTP/1.1\r\nHost: 127.0.0.1:%u\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n",
                        port);
    write_bytes(request, strlen(request));
    replies = g_data_input_stream_new(g_io_stream_get_input_stream(G_IO_STREAM(connection)));
    for (int i = 0;; i++) {
        g_autofree char *line = g_data_input_stream_read_line(replies, NULL, NULL, NULL);
        if (!line || (!i && !g_str_has_prefix(line, "HTTP/1.1 101")))
            protocol_die("Firefox refused the WebSocket", line ? line : "it ended");
        if (g_str_equal(line, "\r"))
            return;
    }
}

static void attach(void)
{
    protocol_connection = (Connection){.send = send_message, .receive = receive_message, .notice = notice};
    protocol_ask("session.new", "\"capabilities\":{}");
    context = g_strdup(protocol_text(protocol_ask("browsingContext.create", "\"type\":\"tab\""), "context"));
    protocol_ask("session.subscribe",
                 "\"contexts\":[\"%s\"],\"events\":[\"log.entryAdded\",\"network.beforeRequestSent\","
                 "\"browsingContext.userPromptOpened\"]",
                 context);
    /* The log lacks what the page's policy refuses, and there are no requests for files. */
    protocol_ask("script.addPreloadScript",
                 "\"contexts\":[\"%s\"],\"functionDeclaration\":\"() => {"
                 "addEventListener('securitypolicyviolation', event => console.error('refused', event.blockedURI));"
                 "for (const type of ['load', 'error']) document.addEventListener(type, ({target: {src, href}}) => "
                 "/^file:/.test(src || href) && console.error('asked for', src || href), true); }\"",
                 context);
}

static void launch(const char *profile, bool dark)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "user_pref(\"layout.css.prefers-color-scheme.content-override\", %d);\n", !dark);
    for (size_t i = 0; i < G_N_ELEMENTS(preferences); i++)
        g_string_append_printf(text, "user_pref(%s);\n", preferences[i]);
    g_autoptr(GError) error = NULL;
    g_autofree char *path = g_build_filename(profile, "user.js", NULL);
    if (!g_file_set_contents(path, text->str, -1, &error))
        protocol_die(path, error->message);

    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    g_subprocess_launcher_setenv(launcher, "HOME", profile, true);
    protocol_process = g_subprocess_launcher_spawn(
        launcher, &error, getenv("FIREFOX") ? getenv("FIREFOX") : "firefox-esr", "--headless", "--no-remote",
        "--profile", profile, "--remote-debugging-port=0", "about:blank", NULL);
    if (!protocol_process)
        protocol_die("Firefox", error->message);
    connect_to(wait_for_port(profile));
    attach();
}

static void load(const char *address)
{
    g_autofree char *quoted = address ? protocol_quote(address) : NULL;
    if (address)
        protocol_ask("browsingContext.navigate", "\"context\":\"%s\",\"wait\":\"complete\",\"url\":%s", context,
                     quoted);
    else
        protocol_ask("browsingContext.reload", "\"context\":\"%s\",\"wait\":\"complete\"", context);
}

static void resize(int width, int height)
{
    protocol_ask("browsingContext.setViewport", "\"context\":\"%s\",\"viewport\":{\"width\":%d,\"height\":%d}", context,
                 width, height);
}

static const char *evaluate(const char *expression)
{
    g_autofree char *quoted = protocol_quote(expression);
    const cJSON *result = protocol_ask(
        "script.evaluate", "\"target\":{\"context\":\"%s\"},\"awaitPromise\":true,\"expression\":%s", context, quoted);
    if (protocol_item(result, "exceptionDetails"))
        protocol_die(expression, protocol_text(result, "exceptionDetails.text"));
    return protocol_text(result, "result.value");
}

/* Takes the text of the actions. */
static void perform(const char *device, char *actions)
{
    protocol_ask("input.performActions",
                 "\"context\":\"%s\",\"actions\":[{\"type\":\"%s\",\"id\":\"%s\",\"actions\":[%s]}]", context, device,
                 device, actions);
    g_free(actions);
}

static void mouse(MouseAction action, int x, int y)
{
    perform("pointer", action == MOUSE_MOVE ? g_strdup_printf("{\"type\":\"pointerMove\",\"x\":%d,\"y\":%d}", x, y)
                                            : g_strdup_printf("{\"type\":\"pointer%s\",\"button\":0}",
                                                              action == MOUSE_DOWN ? "Down" : "Up"));
}

static void wheel(int x, int y, int pixels)
{
    perform("wheel",
            g_strdup_printf("{\"type\":\"scroll\",\"x\":%d,\"y\":%d,\"deltaX\":0,\"deltaY\":%d}", x, y, pixels));
}

static void press(const NamedKey *named, const char *text)
{
    g_autofree char *key = protocol_quote(named ? named->webdriver_code : text);
    perform("key", g_strdup_printf("{\"type\":\"keyDown\",\"value\":%s},{\"type\":\"keyUp\",\"value\":%s}", key, key));
}

static const char *screenshot(void)
{
    return protocol_text(protocol_ask("browsingContext.captureScreenshot", "\"context\":\"%s\"", context), "data");
}

const Browser browser_firefox = {launch, load, resize, evaluate, mouse, wheel, press, screenshot};
