/* What tests/kit/browser.c asks of a browser, and the exchange of JSON messages that both browsers' protocols share. */
#pragma once

#include <cJSON.h>
#include <gio/gio.h>
#include <stdbool.h>

typedef enum { MOUSE_MOVE, MOUSE_DOWN, MOUSE_UP } MouseAction;

typedef struct {
    const char *name;
    int windows_code;
    const char *webdriver_code;
} NamedKey;

/* Each function ends the process if it fails. */
typedef struct {
    /* `profile` is an empty folder. */
    void (*launch)(const char *profile, bool dark);
    /* Returns once the document has loaded. A null address reloads it. */
    void (*load)(const char *address);
    void (*resize)(int width, int height);
    /* The expression gives a string, or a promise of one. The result lasts until the next request. */
    const char *(*evaluate)(const char *expression);
    /* The left button, at a place in the window. */
    void (*mouse)(MouseAction action, int x, int y);
    void (*wheel)(int x, int y, int pixels);
    /* `named` is null for a key that types `text`. */
    void (*press)(const NamedKey *named, const char *text);
    /* A PNG in base64, which lasts until the next request. */
    const char *(*screenshot)(void);
} Browser;

extern const Browser browser_chromium, browser_firefox;

typedef struct {
    void (*send)(const char *message);
    char *(*receive)(void);
    void (*notice)(const char *method, const cJSON *parameters);
    const char *session; /* for Chromium's requests, or null */
} Connection;

extern Connection protocol_connection;
extern GSubprocess *protocol_process; /* the browser, once `launch` has started it */
extern char *protocol_page;           /* the address of the file that is open */
extern int protocol_faults;

/* Sends a request with these members as its parameters. The result lasts until the next one. */
const cJSON *protocol_ask(const char *method, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Waits for one message, and passes it to `notice`. */
void protocol_listen(void);

/* The member at a path such as "request.url": null or "" if there is none. */
const cJSON *protocol_item(const cJSON *object, const char *path);
const char *protocol_text(const cJSON *object, const char *path);
/* As a string of JSON, which the caller frees. */
char *protocol_quote(const char *text);

void protocol_die(const char *what, const char *detail) G_GNUC_NORETURN;
/* Prints and counts a fault of the page's. */
void protocol_complain(const cJSON *what);
/* Complains of a request for anything but the page and what it holds. */
void protocol_check_request(const cJSON *parameters);
