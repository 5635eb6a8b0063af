#include "serializer/manifest.h"

#include "common/project/format.h"
#include "common/util/files.h"
#include "common/util/text.h"

#include <cJSON.h>

static void add_counts(cJSON *counts, const Capture *capture, AssetTotals assets)
{
    unsigned calls = 0, actions = 0, objects = 0;
    EACH (Call, call, capture->calls) {
        bool runs = call->tag.phase == PHASE_FRAME && !call->disabled;
        calls += runs;
        actions += runs && (call->command->traits & TRAIT_action);
    }
    EACH (Object, object, capture->objects)
        objects += tracked(object)->reached && !object->parent;
    cJSON_AddNumberToObject(counts, "calls", calls);
    cJSON_AddNumberToObject(counts, "actions", actions);
    cJSON_AddNumberToObject(counts, "objects", objects);
    cJSON_AddNumberToObject(counts, "shaders", (double)assets.shaders);
    cJSON_AddNumberToObject(counts, "blobs", (double)assets.blobs);
}

static void add_warnings(cJSON *warnings, const Capture *capture)
{
    EACH (Warning, warning, capture->warnings) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddStringToObject(item, "code", warning_code_text(warning->code));
        cJSON_AddStringToObject(item, "message", warning->message);
        cJSON_AddNumberToObject(item, "count", (double)warning->count);
        cJSON_AddItemToArray(warnings, item);
    }
}

bool manifest_write(const Capture *capture, AssetTotals assets, const char *folder, GError **error)
{
    g_autofree char *program = text_printable(capture->program);
    cJSON *root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "format", FORMAT_VERSION);
    cJSON_AddStringToObject(root, "generator", "frame2c " FRAME2C_VERSION);
    cJSON_AddStringToObject(root, "api", capture->api->name);
    cJSON_AddStringToObject(root, "program", program);
    cJSON_AddNumberToObject(root, "frame", (double)capture->frame_number);
    cJSON_AddBoolToObject(root, "incomplete", capture->incomplete);
    cJSON_AddBoolToObject(root, "failures_marked", true);
    cJSON *driver = cJSON_AddObjectToObject(root, "driver"), *window = cJSON_AddObjectToObject(root, "window");
    EACH (TextPair, note, capture->notes)
        cJSON_AddStringToObject(driver, note->key, note->value);
    cJSON_AddNumberToObject(window, "width", capture->picture.width);
    cJSON_AddNumberToObject(window, "height", capture->picture.height);
    add_counts(cJSON_AddObjectToObject(root, "counts"), capture, assets);
    add_warnings(cJSON_AddArrayToObject(root, "warnings"), capture);
    cJSON *hidden = cJSON_AddArrayToObject(root, "hidden");
    EACH (char, name, capture->hidden)
        cJSON_AddItemToArray(hidden, cJSON_CreateString(name));

    char *json = cJSON_Print(root);
    g_autofree char *text = g_strconcat(json, "\n", NULL);
    cJSON_free(json);
    cJSON_Delete(root);
    return files_write(folder, FORMAT_MANIFEST, text, strlen(text), error);
}
