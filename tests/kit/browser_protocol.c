#include "tests/kit/browser_protocol.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Connection protocol_connection;
GSubprocess *protocol_process;
char *protocol_page;
int protocol_faults;

void protocol_die(const char *what, const char *detail)
{
    fprintf(stderr, "browser: %s: %s\n", what, detail);
    exit(2);
}

const cJSON *protocol_item(const cJSON *object, const char *path)
{
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    for (char **key = keys; *key; key++)
        object = cJSON_GetObjectItemCaseSensitive(object, *key);
    return object;
}

const char *protocol_text(const cJSON *object, const char *path)
{
    const char *text = cJSON_GetStringValue(protocol_item(object, path));
    return text ? text : "";
}

char *protocol_quote(const char *text)
{
    cJSON *string = cJSON_CreateString(text);
    char *quoted = cJSON_PrintUnformatted(string);
    cJSON_Delete(string);
    return quoted;
}

void protocol_complain(const cJSON *what)
{
    g_autofree char *text = cJSON_PrintUnformatted(what);
    fprintf(stderr, "browser: the page is at fault: %.2000s\n", text);
    protocol_faults++;
}

void protocol_check_request(const cJSON *parameters)
{
    const char *url = protocol_text(parameters, "request.url");
    g_autofree char *file = g_strndup(url, strcspn(url, "#"));
    if (g_strcmp0(file, protocol_page) && !g_str_has_prefix(url, "data:") && !g_str_has_prefix(url, "blob:"))
        protocol_complain(parameters);
}

static cJSON *receive(void)
{
    g_autofree char *text = protocol_connection.receive();
    cJSON *message = cJSON_Parse(text);
    protocol_connection.notice(protocol_text(message, "method"), protocol_item(message, "params"));
    return message;
}

void protocol_listen(void)
{
    cJSON_Delete(receive());
}

const cJSON *protocol_ask(const char *method, const char *format, ...)
{
    static cJSON *reply;
    static int number;
    g_autoptr(GString) request = g_string_new(NULL);
    g_string_printf(request, "{\"id\":%d,\"method\":\"%s\",\"params\":{", ++number, method);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(request, format, arguments);
    va_end(arguments);
    g_string_append(request, "}");
    if (protocol_connection.session)
        g_string_append_printf(request, ",\"sessionId\":\"%s\"", protocol_connection.session);
    protocol_connection.send(g_string_append(request, "}")->str);
    do {
        cJSON_Delete(reply);
        reply = receive();
    } while (cJSON_GetNumberValue(protocol_item(reply, "id")) != number);
    if (protocol_item(reply, "error"))
        protocol_die(method, cJSON_PrintUnformatted(reply));
    return protocol_item(reply, "result");
}
