/* Small records are copied into a mapped window that moves along the file, so they cost no system call and outlive a
 * crash. Large data goes around the window: it is written from where it lies, or read by the driver into a room of its
 * own. The process never has more mapped than the window and the rooms in use. */
#include "capture/core/spool_writer.h"

#include "capture/os/hook.h"
#include "capture/os/spool_file.h"
#include "common/wire/control.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LEAST_WINDOW = 64 << 10,
    MOST_WINDOW = 2 << 20,
    LARGE_DATA = 128 << 10,
    ROOM_ALIGNMENT = 64,
    MESSAGE_SIZE = 1024,
};

typedef struct Room {
    struct Room *next;
    SpoolMapping mapping;
    uint64_t serial;
} Room;

/* The parts of a record's body. */
typedef struct Piece {
    const void *data;
    size_t size;
} Piece;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* Names the open spool, and is 0 when there is none. It changes under the lock. */
static _Atomic uint64_t serial;
static Room *rooms;
/* Spares most calls a malloc(). Measure functions may record calls of their own, so it is taken, not shared. */
static _Atomic(Writer *) spare_writer;

static struct {
    char path[PATH_MAX + 32];
    SpoolState *state;
    uint64_t frame, end;
    SpoolMapping window;
    uint64_t window_size;
    uint32_t thread_count;
    uint64_t frame_calls[API_COUNT];
} spool;

static uint64_t padded(uint64_t size)
{
    return (size + 7) & ~UINT64_C(7);
}

static void destroy_writer(Writer *writer)
{
    if (writer)
        record_writer_finish(writer);
    free(writer);
}

static void stop_locked(void)
{
    serial = 0;
    spool_file_unmap(&spool.window);
    destroy_writer(atomic_exchange(&spare_writer, NULL));
}

static void remove_locked(void)
{
    int saved = errno;
    stop_locked();
    unlink(spool.path);
    errno = saved;
}

static void fail_locked(int error)
{
    spool_file_explain(error, spool.state->failure, sizeof spool.state->failure);
    remove_locked();
}

static void fail(uint64_t of_serial, int error)
{
    pthread_mutex_lock(&lock);
    if (serial == of_serial)
        fail_locked(error);
    pthread_mutex_unlock(&lock);
}

static bool map_locked(uint64_t offset, uint64_t size, SpoolMapping *mapping)
{
    SpoolFile file;
    int error = spool_file_open(&file, spool.path, 0);
    if (!error)
        error = spool_file_map(&file, offset, size, mapping);
    spool_file_close(&file);
    if (error)
        fail_locked(error);
    return !error;
}

/* Where the next `size` bytes go; null after a failure. */
static void *space_locked(uint64_t size)
{
    SpoolMapping *window = &spool.window;
    uint64_t window_end = window->offset + window->size;
    if (spool.end + size > window_end) {
        /* Between large uploads, a large window would be made ready and never used. */
        if (spool.end > window_end || !window->bytes)
            spool.window_size = LEAST_WINDOW;
        else if (spool.window_size < MOST_WINDOW)
            spool.window_size *= 2;
        spool_file_unmap(window);
        if (!map_locked(spool.end, size > spool.window_size ? size : spool.window_size, window))
            return NULL;
    }
    return window->bytes + (spool.end - window->offset);
}

/* Appends a record whose body is the pieces and then `gap` bytes for the caller to fill. Returns the body's offset in
 * the file, or 0. */
static uint64_t append_locked(RecordHeader header, const Piece *pieces, size_t count, uint64_t gap)
{
    uint64_t size = sizeof header;
    for (size_t i = 0; i < count; i++)
        size += pieces[i].size;
    RecordHeader *record = space_locked(padded(size));
    if (!record)
        return 0;

    *record = header;
    uint8_t *body = (uint8_t *)(record + 1);
    for (size_t i = 0; i < count; body += pieces[i++].size)
        if (pieces[i].size)
            memcpy(body, pieces[i].data, pieces[i].size);
    __atomic_store_n(&record->size, padded(size + gap), __ATOMIC_RELEASE);

    uint64_t offset = spool.end + sizeof header;
    spool.end += padded(size + gap);
    return offset;
}

static void append(RecordKind kind, const Api *api, Piece first, Piece second)
{
    if (!serial)
        return;
    pthread_mutex_lock(&lock);
    if (serial)
        append_locked((RecordHeader){.kind = kind, .api = api->id}, (Piece[]){first, second}, 2, 0);
    pthread_mutex_unlock(&lock);
}

static uint32_t thread_number_locked(void)
{
    static HOOK_THREAD_LOCAL uint64_t numbered_in;
    static HOOK_THREAD_LOCAL uint32_t number;
    if (numbered_in != serial) {
        numbered_in = serial;
        number = ++spool.thread_count;
    }
    return number;
}

/* Appends to the spool `of_serial`, or to any if that is 0. False if another is open by now. */
static bool append_call(uint64_t of_serial, const Api *api, CallTag tag, uint32_t command, Piece payload)
{
    pthread_mutex_lock(&lock);
    uint64_t current = serial;
    bool in_time = !of_serial || !current || current == of_serial;
    if (current && in_time) {
        tag.thread = thread_number_locked();
        RecordHeader header = {.kind = RECORD_CALL, .api = api->id, .command = command, .tag = tag};
        if (append_locked(header, &payload, 1, 0) && tag.phase == PHASE_FRAME) {
            spool.frame_calls[api->id] += !(tag.flags & CALL_DRAFT);
            spool.state->has_frame_calls = true;
        }
    }
    pthread_mutex_unlock(&lock);
    return in_time;
}

static uint64_t offset_in_room_locked(const void *data, size_t size)
{
    for (const Room *room = rooms; room; room = room->next) {
        uintptr_t start = (uintptr_t)data - (uintptr_t)room->mapping.bytes;
        if (room->serial == serial && start < room->mapping.size && size <= room->mapping.size - start)
            return room->mapping.offset + start;
    }
    return 0;
}

/* Enters with the lock and leaves without, so that other threads record while the data is written. */
static uint64_t write_large_and_unlock(const void *data, size_t size)
{
    uint64_t of_serial = serial;
    SpoolFile file;
    int error = spool_file_open(&file, spool.path, 0);
    uint64_t offset = error ? 0 : append_locked((RecordHeader){.kind = RECORD_DATA}, NULL, 0, size);
    pthread_mutex_unlock(&lock);
    if (offset)
        error = spool_file_write(&file, offset, data, size);
    spool_file_close(&file);
    if (error)
        fail(of_serial, error);
    return offset;
}

/* Never declines: after a failure the call is dropped anyway, and the encoder would copy the data for nothing. */
static bool stash(const void *data, size_t size, uint64_t *offset)
{
    pthread_mutex_lock(&lock);
    *offset = serial ? offset_in_room_locked(data, size) : 0;
    if (serial && !*offset && size >= LARGE_DATA) {
        *offset = write_large_and_unlock(data, size);
        return true;
    }
    if (serial && !*offset)
        *offset = append_locked((RecordHeader){.kind = RECORD_DATA}, &(Piece){data, size}, 1, 0);
    pthread_mutex_unlock(&lock);
    return true;
}

/* False if the call is to be encoded again, because what it stashed went into the spool of the frame before. */
static bool encode_call(const SpoolCodec *codec, CallTag tag, uint32_t command, const void *arguments, void *user)
{
    uint64_t of_serial = serial;
    if (!of_serial)
        return true;
    Writer *writer = atomic_exchange(&spare_writer, NULL);
    if (!writer)
        writer = calloc(1, sizeof *writer);
    if (writer) {
        *writer = (Writer){
            .api = codec->api,
            .measures = codec->measures,
            .user = user,
            .stash = stash,
            .skip_outputs = tag.flags & CALL_ATTEMPT,
            .bytes = writer->bytes,
            .capacity = writer->capacity,
        };
        record_encode(writer, &codec->api->commands[command], arguments);
    }

    bool done = true;
    if (!writer || writer->failed)
        fail(of_serial, ENOMEM);
    else
        done = append_call(of_serial, codec->api, tag, command, (Piece){writer->bytes, writer->size});
    destroy_writer(serial ? atomic_exchange(&spare_writer, writer) : writer);
    return done;
}

void spool_call(const SpoolCodec *codec, CallTag tag, uint32_t command, const void *arguments, void *user)
{
    if (!serial)
        return;
    const Type *type = &codec->api->commands[command].arguments;
    if (type->flat && !(tag.flags & CALL_ATTEMPT)) {
        append_call(0, codec->api, tag, command, (Piece){arguments, type->size});
        return;
    }
    int saved = errno;
    while (!encode_call(codec, tag, command, arguments, user))
        continue;
    errno = saved;
}

void spool_payload(const Api *api, CallTag tag, uint32_t command, const void *payload, size_t size)
{
    if (serial)
        append_call(0, api, tag, command, (Piece){payload, size});
}

void spool_withdraw(const Api *api, uint64_t owner)
{
    pthread_mutex_lock(&lock);
    if (serial)
        append_locked((RecordHeader){.kind = RECORD_WITHDRAWAL, .api = api->id, .tag.owner = owner}, NULL, 0, 0);
    pthread_mutex_unlock(&lock);
}

static void *map_room_locked(size_t size)
{
    Room *room = calloc(1, sizeof *room);
    if (!room || size > INT64_MAX) {
        fail_locked(ENOMEM);
        free(room);
        return NULL;
    }
    uint64_t lead = -(spool.end + sizeof(RecordHeader)) % ROOM_ALIGNMENT;
    uint64_t offset = append_locked((RecordHeader){.kind = RECORD_DATA}, NULL, 0, lead + size);
    if (!offset || !map_locked(offset + lead, size, &room->mapping)) {
        free(room);
        return NULL;
    }
    room->serial = serial;
    room->next = rooms;
    rooms = room;
    return room->mapping.bytes + (offset + lead - room->mapping.offset);
}

void *spool_reserve(size_t size)
{
    int saved = errno;
    void *bytes = NULL;
    pthread_mutex_lock(&lock);
    if (serial && size >= LARGE_DATA) {
        bytes = map_room_locked(size);
    } else if (serial) {
        /* A copy of this little is cheaper than a mapping. */
        bytes = calloc(1, size + 1);
        if (!bytes)
            fail_locked(ENOMEM);
    }
    pthread_mutex_unlock(&lock);
    errno = saved;
    return bytes;
}

void spool_release(void *bytes)
{
    pthread_mutex_lock(&lock);
    Room **link = &rooms;
    while (*link && (uintptr_t)bytes - (uintptr_t)(*link)->mapping.bytes >= (*link)->mapping.size)
        link = &(*link)->next;
    Room *room = *link;
    if (room)
        *link = room->next;
    pthread_mutex_unlock(&lock);

    if (room)
        spool_file_unmap(&room->mapping);
    free(room ? room : bytes);
}

void spool_picture(const Api *api, SpoolPicture picture, const void *pixels)
{
    size_t size = (size_t)picture.width * picture.height * 4;
    append(RECORD_PICTURE, api, (Piece){&picture, sizeof picture}, (Piece){pixels, size});
}

static Piece text_piece(const char *text)
{
    return text ? (Piece){text, strlen(text) + 1} : (Piece){"", 1};
}

void spool_note(const Api *api, const char *key, const char *value)
{
    append(RECORD_NOTE, api, text_piece(key), text_piece(value));
}

void spool_hidden(const Api *api, const char *name)
{
    append(RECORD_HIDDEN, api, text_piece(""), text_piece(name));
}

void spool_warn(const Api *api, WarningCode code, const char *format, ...)
{
    if (!serial)
        return;
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    append(RECORD_WARNING, api, text_piece(warning_code_text(code)), text_piece(message));
}

void spool_abandon(const char *format, ...)
{
    pthread_mutex_lock(&lock);
    if (serial) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(spool.state->failure, sizeof spool.state->failure, format, arguments);
        va_end(arguments);
        remove_locked();
    }
    pthread_mutex_unlock(&lock);
}

static void write_locked(int flags, uint64_t offset, const void *data, size_t size)
{
    SpoolFile file;
    int error = spool_file_open(&file, spool.path, flags);
    if (!error)
        error = spool_file_write(&file, offset, data, size);
    spool_file_close(&file);
    if (error)
        fail_locked(error);
}

bool spool_open(const char *folder, const CaptureRequest *request, const char *program, SpoolState *state)
{
    SpoolHeader header = {.frame = request->frame};
    memcpy(header.magic, SPOOL_MAGIC, sizeof header.magic);
    for (int api = 0; api < API_COUNT; api++)
        header.stamp += model_apis[api]->stamp;
    snprintf(header.program, sizeof header.program, "%s", program);

    pthread_mutex_lock(&lock);
    memset(&spool, 0, sizeof spool);
    snprintf(spool.path, sizeof spool.path, "%s/%" PRIu64 CONTROL_OPEN_SUFFIX, folder, request->spool);
    spool.state = state;
    spool.frame = request->frame;
    spool.end = sizeof header;
    state->has_frame_calls = false;
    state->failure[0] = '\0';
    serial = request->spool;
    write_locked(O_CREAT | O_EXCL, 0, &header, sizeof header);
    bool opened = serial;
    pthread_mutex_unlock(&lock);
    return opened;
}

uint64_t spool_frame_calls(const Api *api)
{
    pthread_mutex_lock(&lock);
    uint64_t count = spool.frame_calls[api->id];
    pthread_mutex_unlock(&lock);
    return count;
}

static bool rename_locked(void)
{
    char whole[sizeof spool.path + sizeof CONTROL_WHOLE_SUFFIX];
    int stem = (int)(strlen(spool.path) - strlen(CONTROL_OPEN_SUFFIX));
    snprintf(whole, sizeof whole, "%.*s" CONTROL_WHOLE_SUFFIX, stem, spool.path);
    if (rename(spool.path, whole) == 0)
        return true;
    fail_locked(errno);
    return false;
}

bool spool_close(const Api *api, uint64_t frame)
{
    pthread_mutex_lock(&lock);
    if (serial && frame != spool.frame)
        write_locked(0, offsetof(SpoolHeader, frame), &frame, sizeof frame);
    bool whole = serial && append_locked((RecordHeader){.kind = RECORD_END, .api = api->id}, NULL, 0, 0);
    whole = whole && rename_locked();
    stop_locked();
    pthread_mutex_unlock(&lock);
    return whole;
}

void spool_discard(void)
{
    pthread_mutex_lock(&lock);
    if (serial)
        remove_locked();
    pthread_mutex_unlock(&lock);
}

void spool_forget(void)
{
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    serial = 0;
    rooms = NULL;
    spool.window = (SpoolMapping){0};
}
