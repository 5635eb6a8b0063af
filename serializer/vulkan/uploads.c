#include "serializer/vulkan/uploads.h"

#include "serializer/object_table.h"
#include "serializer/vulkan/command.h"

/* A large range is worth a call of its own, and joining it would mean a copy. */
enum { WIDEST_GAP = 4096, LARGEST_JOINED = 1 << 20 };

typedef struct BufferUploads {
    GPtrArray *ranges; /* calls of upload_buffer_range() */
    bool is_shared;    /* the bytes between them may be another buffer's */
} BufferUploads;

static uint64_t begin_of(const Call *call)
{
    return value_bits(call_arg(call, FIELD_offset));
}

static const Asset *data_of(const Call *call)
{
    return call_arg(call, FIELD_data)->asset;
}

static uint64_t end_of(const Call *call)
{
    return begin_of(call) + data_of(call)->size;
}

static int by_offset(const void *first, const void *second)
{
    uint64_t a = begin_of(*(Call *const *)first), b = begin_of(*(Call *const *)second);
    return (a > b) - (a < b);
}

static bool may_join(const Call *first, const Call *second, uint64_t widest_gap)
{
    return begin_of(second) - end_of(first) <= widest_gap && data_of(first)->size <= LARGEST_JOINED &&
           data_of(second)->size <= LARGEST_JOINED;
}

static Call *join(Capture *capture, Call *const *ranges, unsigned count, bool is_whole)
{
    uint64_t begin = is_whole ? 0 : begin_of(ranges[0]), size = end_of(ranges[count - 1]) - begin;
    Call *call = capture_new_call(capture, is_whole ? CMD_upload_buffer : CMD_upload_buffer_range, ranges[0]);
    Value *data = call_arg(call, FIELD_data);
    call->args[0] = ranges[0]->args[0];
    if (!is_whole)
        value_set_bits(call_arg(call, FIELD_offset), begin);
    value_set_bits(call_arg(call, FIELD_size), size);
    *data = *call_arg(ranges[0], FIELD_data);
    if (size == data->asset->size)
        return call;
    uint8_t *bytes = ARENA_NEW(&capture->arena, uint8_t, size);
    for (unsigned i = 0; i < count; i++)
        memcpy(bytes + (begin_of(ranges[i]) - begin), data_of(ranges[i])->bytes, data_of(ranges[i])->size);
    data->asset->bytes = bytes;
    data->asset->size = size;
    return call;
}

static void add_joined(Capture *capture, Object *buffer, const BufferUploads *uploads)
{
    g_ptr_array_sort(uploads->ranges, by_offset);
    Call **ranges = (Call **)uploads->ranges->pdata;
    unsigned count = uploads->ranges->len;
    uint64_t gap = uploads->is_shared ? 0 : WIDEST_GAP;
    for (unsigned first = 0, end = 1; first < count; first = end++) {
        while (end < count && may_join(ranges[end - 1], ranges[end], gap))
            end++;
        bool is_whole = end - first == count &&
                        begin_of(ranges[0]) <= (data_of(ranges[0])->size <= LARGEST_JOINED ? gap : 0) &&
                        command_buffer_size(buffer) - end_of(ranges[count - 1]) <= gap;
        g_ptr_array_add(capture->calls, join(capture, ranges + first, end - first, is_whole));
    }
}

static bool is_first_range(const Call *call)
{
    return command_of(call) == CMD_upload_buffer_range && call->owner &&
           call_arg(call, FIELD_data)->kind == VALUE_DATA && begin_of(call) <= end_of(call);
}

void uploads_join(Capture *capture)
{
    ObjectTable buffers = OBJECT_TABLE(capture, BufferUploads);
    g_autoptr(GPtrArray) calls = capture_restart_calls(capture);
    EACH (Call, call, calls) {
        if (command_of(call) == CMD_bind_buffer_at && value_object(&call->args[0])) {
            /* Another buffer may rely on its contents, though no call of the frame names it. */
            tracked(call->args[0].object)->effects |= EFFECT_KEEP;
            ((BufferUploads *)object_table_at(&buffers, call->args[0].object))->is_shared = true;
        }
        if (!is_first_range(call)) {
            g_ptr_array_add(capture->calls, call);
            continue;
        }
        BufferUploads *uploads = object_table_at(&buffers, call->owner);
        uploads->ranges = uploads->ranges ? uploads->ranges : capture_new_array(capture);
        g_ptr_array_add(uploads->ranges, call);
    }
    EACH (Object, object, capture->objects) {
        const BufferUploads *uploads = object_table_at(&buffers, object);
        if (uploads->ranges)
            add_joined(capture, object, uploads);
    }
}
