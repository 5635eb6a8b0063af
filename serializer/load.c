#include "serializer/load.h"

#include "common/ir/decode.h"
#include "common/ir/refine.h"
#include "common/util/error.h"
#include "common/util/shortage.h"
#include "serializer/gl/lowering.h"
#include "serializer/vulkan/lowering.h"

static const Lowering *const LOWERINGS[] = {&gl_lowering, &vulkan_lowering};

/* Records in a row that set one object's private state (see Lowering), and have yet to be decoded. */
typedef struct StateRun {
    uint64_t object; /* object_key() */
    size_t begin, end;
    unsigned position; /* among the calls */
} StateRun;

typedef struct Loader {
    Capture *capture;
    Span spool;
    GHashTable *attempts;  /* for each thread, 1 + the index of the call that it has not returned from */
    GHashTable *withdrawn; /* the owners of drafts */
    GArray *runs;          /* StateRun */
    GHashTable *named;     /* the object_key() of what a call of another owner names */
} Loader;

/* The record at this offset; null at the end of the spool. */
static const RecordHeader *record_at(Span spool, size_t offset)
{
    if (spool.size - offset < sizeof(RecordHeader))
        return NULL;
    const RecordHeader *record = (const RecordHeader *)(spool.bytes + offset);
    bool whole = record->size >= sizeof *record && record->size <= spool.size - offset && record->size % 8 == 0;
    return whole ? record : NULL;
}

/* The API that ended the frame or, if nothing did, made the last call. Returns the record that says so. */
static const RecordHeader *deciding_record(Span spool)
{
    const RecordHeader *last = NULL, *record;
    for (size_t at = sizeof(SpoolHeader); (record = record_at(spool, at)); at += record->size) {
        if (record->kind == RECORD_END)
            return record;
        if (record->kind == RECORD_CALL)
            last = record;
    }
    return last;
}

static void find_withdrawals(Loader *loader)
{
    const RecordHeader *record;
    for (size_t at = sizeof(SpoolHeader); (record = record_at(loader->spool, at)); at += record->size)
        if (record->kind == RECORD_WITHDRAWAL)
            g_hash_table_add(loader->withdrawn, (void *)&record->tag.owner);
}

static bool is_spent_draft(const Loader *loader, const RecordHeader *record)
{
    return record->kind == RECORD_WITHDRAWAL ||
           ((record->tag.flags & CALL_DRAFT) &&
            (!loader->capture->incomplete || g_hash_table_contains(loader->withdrawn, &record->tag.owner)));
}

/* A call that returned takes the place of its attempt, unless other threads have called since: then it goes last. */
static void add_call(Loader *loader, Call *call)
{
    GPtrArray *calls = loader->capture->calls;
    void *thread = GUINT_TO_POINTER(call->tag.thread);
    unsigned attempt = GPOINTER_TO_UINT(g_hash_table_lookup(loader->attempts, thread));
    if (attempt &&
        ((call->tag.flags & CALL_ATTEMPT) || ((Call *)calls->pdata[attempt - 1])->command == call->command)) {
        calls->pdata[attempt - 1] = NULL;
        g_hash_table_remove(loader->attempts, thread);
    }
    g_ptr_array_add(calls, call);
    if (call->tag.flags & CALL_ATTEMPT)
        g_hash_table_insert(loader->attempts, thread, GUINT_TO_POINTER(calls->len));
}

static Span body_of(const RecordHeader *record)
{
    return (Span){(const uint8_t *)(record + 1), record->size - sizeof *record};
}

/* Null if it is damaged. */
static Call *decode_record(Loader *loader, const RecordHeader *record)
{
    Capture *capture = loader->capture;
    const Api *api = capture->api;
    const Command *command = &api->commands[record->command];
    Call *call = decode_call(&capture->arena, api, command, body_of(record), loader->spool);
    if (!call)
        return NULL;
    call->tag = record->tag;
    if (command->support == SUPPORT_UNSUPPORTED) {
        call->problem =
            arena_printf(&capture->arena, "not replayed: %s", command->reason ? command->reason : "unsupported");
        call->code = WARNING_UNSUPPORTED_CALL;
        call->disabled = true;
    }
    refine_call(&capture->arena, api, call);
    return call;
}

/* Objects that share a key, as those of two contexts may, are merely loaded together. */
static uint64_t object_key(uint32_t object_class, uint64_t name)
{
    return name << 8 ^ object_class;
}

static bool is_private_state(const Loader *loader, CallTag tag)
{
    bool (*has_private_state)(uint32_t) = loader->capture->lowering->has_private_state;
    return has_private_state && tag.phase == PHASE_STATE && tag.owner_class && has_private_state(tag.owner_class - 1);
}

static void put_off(Loader *loader, const RecordHeader *record)
{
    size_t at = (size_t)((const uint8_t *)record - loader->spool.bytes);
    StateRun run = {object_key(record->tag.owner_class - 1, record->tag.owner), at, at + record->size,
                    loader->capture->calls->len};
    StateRun *last = loader->runs->len ? &g_array_index(loader->runs, StateRun, loader->runs->len - 1) : NULL;
    if (last && last->object == run.object && last->end == at)
        last->end = run.end;
    else
        g_array_append_val(loader->runs, run);
}

static bool load_call(Loader *loader, const RecordHeader *record)
{
    const Api *api = loader->capture->api;
    if (record->command >= api->command_count || record->tag.phase > PHASE_FRAME ||
        record->tag.owner_class > api->class_count)
        return false;
    if (is_private_state(loader, record->tag)) {
        put_off(loader, record);
        return true;
    }
    Call *call = decode_record(loader, record);
    if (call)
        add_call(loader, call);
    return call != NULL;
}

typedef struct NameFinder {
    Loader *loader;
    CallTag tag;
} NameFinder;

static void note_name(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *user)
{
    const NameFinder *finder = user;
    const Capture *capture = finder->loader->capture;
    if (value->kind != VALUE_NUMBER || !value->type->object_class)
        return;
    uint32_t object_class = (uint32_t)(value->type->object_class - capture->api->classes);
    bool is_owner = finder->tag.owner_class == object_class + 1 && finder->tag.owner == value->bits;
    if (!is_owner && capture->lowering->has_private_state(object_class))
        g_hash_table_add(finder->loader->named, GSIZE_TO_POINTER(object_key(object_class, value->bits)));
}

/* Puts the runs that matter in their places. Returns the offset of a damaged record, or 0. */
static size_t load_named_runs(Loader *loader)
{
    if (!loader->runs->len)
        return 0;
    GPtrArray *calls = loader->capture->calls;
    gsize count, next = 0;
    g_autofree Call **others = (Call **)g_ptr_array_steal(calls, &count);
    for (gsize i = 0; i < count; i++)
        if (others[i])
            call_visit(others[i], note_name, &(NameFinder){loader, others[i]->tag});
    for (unsigned i = 0; i < loader->runs->len; i++) {
        StateRun run = g_array_index(loader->runs, StateRun, i);
        if (!g_hash_table_contains(loader->named, GSIZE_TO_POINTER(run.object)))
            continue;
        while (next < run.position)
            g_ptr_array_add(calls, others[next++]);
        for (size_t at = run.begin; at < run.end; at += record_at(loader->spool, at)->size) {
            Call *call = decode_record(loader, record_at(loader->spool, at));
            if (!call)
                return at;
            g_ptr_array_add(calls, call);
        }
    }
    while (next < count)
        g_ptr_array_add(calls, others[next++]);
    return 0;
}

static bool load_texts(Capture *capture, RecordKind kind, Span body)
{
    const char *key = (const char *)body.bytes, *key_end = memchr(key, 0, body.size);
    if (!key_end || !memchr(key_end + 1, 0, body.size - (size_t)(key_end + 1 - key)))
        return false;
    const char *value = key_end + 1;
    if (kind == RECORD_WARNING) {
        unsigned code = 0;
        while (warning_code_text(code) && !g_str_equal(warning_code_text(code), key))
            code++;
        if (warning_code_text(code))
            capture_warn(capture, (WarningCode)code, "%s", value);
        return warning_code_text(code);
    }
    if (kind == RECORD_HIDDEN) {
        char *name = arena_printable(&capture->arena, value);
        if (!g_ptr_array_find_with_equal_func(capture->hidden, name, g_str_equal, NULL))
            g_ptr_array_add(capture->hidden, name);
        return true;
    }
    EACH (TextPair, earlier, capture->notes)
        if (g_str_equal(earlier->key, key)) {
            earlier->value = arena_printable(&capture->arena, value);
            return true;
        }
    TextPair *note = ARENA_NEW(&capture->arena, TextPair, 1);
    *note = (TextPair){arena_printable(&capture->arena, key), arena_printable(&capture->arena, value)};
    g_ptr_array_add(capture->notes, note);
    return true;
}

static bool load_picture(Capture *capture, Span body)
{
    SpoolPicture picture;
    if (body.size < sizeof picture)
        return false;
    memcpy(&picture, body.bytes, sizeof picture);
    uint64_t pixels = (uint64_t)picture.width * picture.height;
    if (pixels > (body.size - sizeof picture) / 4)
        return false;
    capture->picture = picture;
    capture->pixels = pixels ? body.bytes + sizeof picture : NULL;
    return true;
}

static bool load_record(Loader *loader, const RecordHeader *record)
{
    Span body = body_of(record);
    if (record->kind == RECORD_DATA || record->api != loader->capture->api->id || is_spent_draft(loader, record))
        return true;
    if (record->kind == RECORD_NOTE || record->kind == RECORD_WARNING || record->kind == RECORD_HIDDEN)
        return load_texts(loader->capture, record->kind, body);
    if (record->kind == RECORD_PICTURE)
        return load_picture(loader->capture, body);
    return record->kind == RECORD_CALL && load_call(loader, record);
}

/* Returns the offset of a damaged record, or 0. */
static size_t load_records(Loader *loader)
{
    const RecordHeader *record;
    for (size_t at = sizeof(SpoolHeader); (record = record_at(loader->spool, at)) && record->kind != RECORD_END;
         at += record->size)
        if (!load_record(loader, record))
            return at;
    return load_named_runs(loader);
}

/* In a whole frame, a call that has not returned belongs to the next one. */
static void settle_attempts(Capture *capture)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < capture->calls->len; i++) {
        Call *call = capture->calls->pdata[i];
        if (call && (call->tag.flags & CALL_ATTEMPT))
            call->comment = "The program did not return from this call.";
        if (call && (capture->incomplete || !(call->tag.flags & CALL_ATTEMPT)))
            capture->calls->pdata[kept++] = call;
    }
    g_ptr_array_set_size(capture->calls, (int)kept);
}

static bool load_header(Capture *capture, Span spool, GError **error)
{
    const SpoolHeader *header = (const SpoolHeader *)spool.bytes;
    if (spool.size < sizeof *header || memcmp(header->magic, SPOOL_MAGIC, sizeof header->magic) != 0)
        return error_set(error, "the spool is not one that frame2c wrote: capture the frame again");
    uint64_t stamp = 0;
    for (size_t i = 0; i < API_COUNT; i++)
        stamp += model_apis[i]->stamp;
    if (header->stamp != stamp)
        return error_set(error, "the spool comes from another build of frame2c: capture the frame again");
    capture->program =
        arena_strndup(&capture->arena, header->program, strnlen(header->program, sizeof header->program));
    capture->frame_number = header->frame;
    return true;
}

bool load_bytes(Capture *capture, const uint8_t *bytes, size_t size, GError **error)
{
    Span spool = {bytes, size};
    if (!load_header(capture, spool, error))
        return false;
    const RecordHeader *deciding = deciding_record(spool);
    for (size_t i = 0; deciding && i < COUNT_OF(LOWERINGS); i++)
        if (LOWERINGS[i]->api->id == deciding->api)
            capture->lowering = LOWERINGS[i];
    if (!deciding || !capture->lowering)
        return error_set(error, "the program ended before it made any call in that frame: capture an earlier one");
    capture->api = capture->lowering->api;
    capture->incomplete = deciding->kind != RECORD_END;
    capture->calls = g_ptr_array_new();
    capture->objects = g_ptr_array_new();
    capture->warnings = g_ptr_array_new();
    capture->notes = g_ptr_array_new();
    capture->hidden = g_ptr_array_new();
    capture->outputs = g_array_new(false, false, sizeof(Output));
    capture->warned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    g_autoptr(GHashTable) attempts = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) withdrawn = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(StateRun));
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    Loader loader = {capture, spool, attempts, withdrawn, runs, named};
    if (capture->incomplete)
        find_withdrawals(&loader);
    size_t damage = load_records(&loader);
    if (damage)
        return error_set(error, "the spool is damaged at byte %zu: capture the frame again", damage);
    settle_attempts(capture);
    if (capture->incomplete)
        capture_warn(capture, WARNING_INCOMPLETE_FRAME,
                     "the program ended within this frame, which stops where it did");
    return true;
}

bool load_spool(Capture *capture, const char *spool_path, GError **error)
{
    capture->spool = g_mapped_file_new(spool_path, false, error);
    if (error && g_error_matches(*error, G_FILE_ERROR, G_FILE_ERROR_NOMEM))
        shortage_exit();
    return capture->spool && load_bytes(capture, (const uint8_t *)g_mapped_file_get_contents(capture->spool),
                                        g_mapped_file_get_length(capture->spool), error);
}
