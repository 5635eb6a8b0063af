#include "serializer/vulkan/loss.h"

#include "serializer/vulkan/command.h"

static bool is_submission_to(const Call *call, const Object *device)
{
    if (command_of(call) != CMD_vkQueueSubmit && command_of(call) != CMD_vkQueueSubmit2)
        return false;
    Object *queue = value_object(call_arg(call, FIELD_queue));
    const Call *creation = queue ? tracked(queue)->creation : NULL;
    return creation && value_object(call_arg(creation, FIELD_device)) == device;
}

static void warn(Capture *capture, unsigned submitted, unsigned finished)
{
    if (submitted == finished + 1)
        capture_warn(capture, WARNING_DEVICE_LOST,
                     "the device was lost before submission %u of the frame had finished; it is marked in src/",
                     submitted);
    else if (submitted > finished)
        capture_warn(
            capture, WARNING_DEVICE_LOST,
            "the device was lost before submissions %u to %u of the frame had finished; they are marked in src/",
            finished + 1, submitted);
    else if (submitted > 0)
        capture_warn(capture, WARNING_DEVICE_LOST,
                     "the device was lost after submission %u of the frame had finished, with no other pending",
                     submitted);
    else
        capture_warn(capture, WARNING_DEVICE_LOST, "the device was lost before the frame had submitted anything");
}

static void mark(Capture *capture, const Call *note)
{
    unsigned submitted = (unsigned)value_bits(call_arg(note, FIELD_submitted));
    unsigned finished = (unsigned)value_bits(call_arg(note, FIELD_finished)), number = 0;
    EACH (Call, call, capture->calls) {
        if (!is_submission_to(call, note->owner))
            continue;
        if (++number > submitted)
            call->comment = "The device had been lost before this submission.";
        else if (number > finished)
            call->comment = "The device was lost before this submission had finished.";
        else if (number == submitted)
            call->comment = "The device was lost after this submission had finished.";
    }
    warn(capture, submitted, finished);
    /* The loss may come after the picture was read, as it is presented. */
    capture->incomplete |= !capture->pixels;
}

void loss_mark(Capture *capture)
{
    for (unsigned i = capture->calls->len; i-- > 0;)
        if (command_of(capture->calls->pdata[i]) == CMD_note_device_lost)
            mark(capture, g_ptr_array_remove_index(capture->calls, i));
}
