#include "capture/core/link.h"

#include "capture/os/glibc.h"
#include "capture/os/process_name.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SLEEP_NS = 5000000, MOST_SLEEPS = 2000 };

static char folder[PATH_MAX];
static Control *control;
static _Atomic(ProcessSlot *) own_slot;
static bool found_no_slot;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* At load, since a program may clear its environment before it draws. */
__attribute__((constructor)) static void remember_folder(void)
{
    const char *value = secure_getenv(CONTROL_VARIABLE);
    if (value && !folder[0] && strlen(value) < sizeof folder)
        memcpy(folder, value, strlen(value) + 1);
}

static int open_control(int mode)
{
    char path[sizeof folder + sizeof CONTROL_FILE];
    snprintf(path, sizeof path, "%s/" CONTROL_FILE, folder);
    return open(path, mode | O_CLOEXEC);
}

/* With no control page, standard error is the only way to the user. */
static void complain(const char *cause)
{
    const char *name = strrchr(folder, '/');
    dprintf(STDERR_FILENO,
            "frame2c: process %d cannot be captured: its run folder is out of reach (%s). If it runs in a container, "
            "share %.*s with it, writable and at the same path\n",
            getpid(), cause, name ? (int)(name - folder) : 0, folder);
}

static Control *map_control(void)
{
    int file = open_control(O_RDWR);
    if (file < 0) {
        if (errno != ENOENT)
            complain(glibc_error_text(errno));
        return NULL;
    }
    struct stat status;
    Control *page = MAP_FAILED;
    if (glibc_stat(file, "", &status) == 0 && (size_t)status.st_size >= sizeof *page)
        page = mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (page == MAP_FAILED)
        return NULL;
    if (control_is_of_this_build(page))
        return page;
    munmap(page, (size_t)status.st_size);
    complain("it is another build's");
    return NULL;
}

static void forget_slot(void)
{
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    own_slot = NULL;
    found_no_slot = false;
}

static void connect_once(void)
{
    int saved = errno;
    remember_folder();
    Control *page = folder[0] ? map_control() : NULL;
    if (page && page->settings.process[0] && !process_name_matches(page->settings.process)) {
        if (!atomic_exchange(&page->name_left_out, true))
            process_name_get(page->left_out_name, sizeof page->left_out_name);
    } else if (page && pthread_atfork(NULL, NULL, forget_slot) == 0) {
        control = page;
    }
    errno = saved;
}

Control *link_control(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, connect_once);
    return control;
}

const char *link_folder(void)
{
    return folder;
}

static ProcessSlot *claim_slot(void)
{
    for (ProcessSlot *slot = control->slots; slot < control->slots + CONTROL_PROCESSES; slot++) {
        if (!atomic_compare_exchange_strong(&slot->state, &(unsigned){SLOT_FREE}, SLOT_CLAIMED))
            continue;
        struct stat namespace;
        slot->pid = getpid();
        slot->claimed_at = control_now();
        slot->pid_namespace = glibc_stat(AT_FDCWD, "/proc/self/ns/pid", &namespace) == 0 ? namespace.st_ino : 0;
        process_name_get(slot->name, sizeof slot->name);
        slot->state = SLOT_LIVE;
        return slot;
    }
    control->out_of_slots = found_no_slot = true;
    return NULL;
}

ProcessSlot *link_slot(void)
{
    if (own_slot || !link_control())
        return own_slot;
    int saved = errno;
    pthread_mutex_lock(&lock);
    if (!own_slot && !found_no_slot)
        own_slot = claim_slot();
    pthread_mutex_unlock(&lock);
    errno = saved;
    return own_slot;
}

bool link_is_deleted(void)
{
    int file = open_control(O_PATH);
    if (file >= 0)
        close(file);
    return file < 0 && errno == ENOENT;
}

bool link_is_broken(void)
{
    int file = open_control(O_RDONLY);
    if (file < 0)
        return errno == ENOENT;
    bool unheld = flock(file, LOCK_SH | LOCK_NB) == 0;
    close(file);
    return unheld;
}

void link_sleep_briefly(void)
{
    nanosleep(&(struct timespec){.tv_nsec = SLEEP_NS}, NULL);
}

/* A frame2c that is stopped or gone must not slow the program for good, so after one wait in vain there are no more
 * until the queue has moved. */
static bool wait_for_room(ControlQueue *queue, unsigned size)
{
    static bool stalled;
    for (int i = 0; queue->written - queue->read >= size; i++) {
        if (stalled || i == MOST_SLEEPS || link_is_broken()) {
            stalled = true;
            return false;
        }
        link_sleep_briefly();
    }
    stalled = false;
    return true;
}

static void enqueue(ControlQueue *queue, void *items, unsigned capacity, const void *item, size_t size)
{
    int saved = errno, cancel;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
    pthread_mutex_lock(&lock);
    if (wait_for_room(queue, capacity)) {
        memcpy((char *)items + queue->written % capacity * size, item, size);
        queue->written++;
    }
    pthread_mutex_unlock(&lock);
    pthread_setcancelstate(cancel, NULL);
    errno = saved;
}

void link_post(MessageKind kind, const CaptureRequest *request, const char *text)
{
    ProcessSlot *slot = link_slot();
    if (!slot)
        return;
    ControlMessage message = {.kind = kind, .request = request ? *request : (CaptureRequest){0}};
    snprintf(message.text, sizeof message.text, "%s", text);
    enqueue(&slot->message_queue, slot->messages, CONTROL_MESSAGES, &message, sizeof message);
}

void link_post_time(const FrameTime *time)
{
    ProcessSlot *slot = link_slot();
    if (slot && control->settings.timeline)
        enqueue(&slot->time_queue, control->times[slot - control->slots], CONTROL_TIMES, time, sizeof *time);
}

void link_notice(const char *format, ...)
{
    char text[CONTROL_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    link_post(MESSAGE_NOTICE, NULL, text);
}
