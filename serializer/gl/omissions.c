#include "serializer/gl/omissions.h"

#include "serializer/gl/bindings.h"
#include "serializer/gl/output.h"

static const char *const BINDLESS_EXTENSIONS[] = {"GL_ARB_bindless_texture", "GL_NV_bindless_texture",
                                                  "GL_IMG_bindless_texture", "GL_NV_shader_buffer_load"};

struct CaptureOmissions {
    GHashTable *bindless; /* the shaders that enable one of those extensions, and their programs and pipelines */
    Call *first_use;      /* the frame's first call that runs one */
};

typedef struct BindlessSearch {
    GHashTable *bindless;
    bool found;
} BindlessSearch;

void omissions_init(GlLowering *gl)
{
    gl->omissions = ARENA_NEW(&gl->capture->arena, struct CaptureOmissions, 1);
    gl->omissions->bindless = capture_new_table(gl->capture);
}

static void find_bindless(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *user)
{
    BindlessSearch *search = user;
    const Asset *text = value->kind == VALUE_DATA && value->asset->kind == ASSET_SHADER ? value->asset : NULL;
    for (size_t i = 0; text && i < COUNT_OF(BINDLESS_EXTENSIONS); i++)
        search->found |=
            memmem(text->bytes, text->size, BINDLESS_EXTENSIONS[i], strlen(BINDLESS_EXTENSIONS[i])) != NULL;
    search->found |= g_hash_table_contains(search->bindless, value_object(value));
}

/* The call gives text to a shader or program, a shader to a program, or a program to a pipeline. */
static void follow_code(struct CaptureOmissions *omissions, Call *call)
{
    Object *receiver = value_object(call_arg(call, FIELD_result) ? call_arg(call, FIELD_result) : call->args);
    BindlessSearch search = {omissions->bindless, false};
    call_visit(call, find_bindless, &search);
    if (receiver && search.found)
        g_hash_table_add(omissions->bindless, receiver);
}

void omissions_follow(GlLowering *gl, const LoweredContext *context, Call *call)
{
    struct CaptureOmissions *omissions = gl->omissions;
    if (call->command->traits & TRAIT_gives_code)
        follow_code(omissions, call);
    if (!gl->in_frame || !(call->command->traits & TRAIT_shades) || omissions->first_use)
        return;
    Object *program = bindings_get(context, CLASS(program), 0, 0);
    if (g_hash_table_contains(omissions->bindless,
                              program ? program : bindings_get(context, CLASS(program_pipeline), 0, 0)))
        omissions->first_use = output_last_in_frame(gl);
}

static bool has_made_handles(const GlLowering *gl)
{
    EACH (Call, call, output_lists(gl)->frame)
        if (call->command->traits & TRAIT_gives_address)
            return true;
    /* Of an earlier call there is only the hook's warning, which begins with its command's name. */
    EACH (Warning, warning, gl->capture->warnings) {
        g_autofree char *name = g_strndup(warning->message, strcspn(warning->message, " "));
        const Command *command = model_command(&gl_api, name);
        if (command && (command->traits & TRAIT_gives_address))
            return true;
    }
    return false;
}

void omissions_settle(GlLowering *gl)
{
    Call *use = gl->omissions->first_use;
    GPtrArray *frame = output_lists(gl)->frame;
    unsigned at;
    if (!use || !has_made_handles(gl) || !g_ptr_array_find(frame, use, &at))
        return;
    g_ptr_array_insert(
        frame, (int)at,
        capture_new_stop(gl->capture, CMD_cannot_replay, use,
                         "runs a shader with bindless handles, and the calls that made them were left out"));
}
