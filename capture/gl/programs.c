#include "capture/gl/programs.h"

#include "capture/gl/buffers.h"
#include "capture/gl/dispatch.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SHADERS = 256, DOOMED_PER_SWEEP = 1024 };

/* The calls that made a shader or a program. Each names it in its first argument. */
typedef struct Recipe {
    _Atomic unsigned references;
    GLenum stage;
    uint64_t source_hash;
    GlLog includes; /* the named strings, as they were */
    GlLog calls;
    size_t shader_count;
    struct Recipe *shaders[];
} Recipe;

/* The detail of a shader or a program. */
typedef struct History {
    Recipe *recipe;
    GlLog pending;    /* a program's calls that take effect at its next link */
    uint32_t capture; /* whose replay has yet to be told which shaders are attached */
} History;

static Recipe *recipe_create(size_t shaders)
{
    Recipe *recipe = gl_tracking_alloc(sizeof *recipe + shaders * sizeof *recipe->shaders);
    if (recipe)
        recipe->references = 1;
    return recipe;
}

static Recipe *recipe_hold(Recipe *recipe)
{
    if (recipe)
        recipe->references++;
    return recipe;
}

static void recipe_release(Recipe *recipe)
{
    if (!recipe || --recipe->references)
        return;
    for (size_t i = 0; i < recipe->shader_count; i++)
        recipe_release(recipe->shaders[i]);
    gl_log_finish(&recipe->includes);
    gl_log_finish(&recipe->calls);
    free(recipe);
}

static void finish_history(void *detail)
{
    recipe_release(((History *)detail)->recipe);
    gl_log_finish(&((History *)detail)->pending);
}

static History *history_of(GlContext *context, uint32_t object_class, GLuint name)
{
    return gl_object_detail(gl_object_find(context, object_class, name), sizeof(History), finish_history);
}

static void set_recipe(History *history, Recipe *recipe)
{
    recipe_release(history->recipe);
    history->recipe = recipe;
}

static GlRecorder into(GlContext *context, Recipe *recipe)
{
    return (GlRecorder){.context = context, .log = &recipe->calls};
}

/* Null if it has none. */
static char *source_of(GLuint shader)
{
    GLint size = gl_parameter(CMD_glGetShaderiv, shader, GL_SHADER_SOURCE_LENGTH);
    char *source = size > 0 ? gl_tracking_alloc((size_t)size + 1) : NULL;
    if (source)
        glGetShaderSource(shader, size, NULL, source);
    return source;
}

static char *join(const char *const *strings, const GLint *lengths, GLsizei count)
{
    size_t size = 0;
    for (GLsizei i = 0; strings && i < count; i++)
        size += !strings[i] ? 0 : lengths && lengths[i] >= 0 ? (size_t)lengths[i] : strlen(strings[i]);
    char *joined = gl_tracking_alloc(size + 1), *end = joined;
    for (GLsizei i = 0; joined && strings && i < count; i++)
        if (strings[i])
            end = mempcpy(end, strings[i], lengths && lengths[i] >= 0 ? (size_t)lengths[i] : strlen(strings[i]));
    return joined;
}

static Recipe *recipe_from_source(GlContext *context, GLenum stage, const char *source)
{
    Recipe *recipe = recipe_create(0);
    if (!recipe)
        return NULL;
    recipe->stage = stage;
    GlRecorder recorder = into(context, recipe);
    if (source) {
        recipe->source_hash = gl_hash(source, strlen(source));
        RECORD(&recorder, glShaderSource, 0, 1, &source, NULL);
    }
    if (!source || strstr(source, "gl_DrawID") || strstr(source, "#include"))
        context->group->may_use_draw_id = true;
    pthread_mutex_lock(&context->group->lock);
    if (source && strstr(source, "include"))
        gl_log_copy(&recipe->includes, &context->group->named_strings);
    pthread_mutex_unlock(&context->group->lock);
    return recipe;
}

static GLenum stage_of(GLuint shader)
{
    return (GLenum)gl_parameter(CMD_glGetShaderiv, shader, GL_SHADER_TYPE);
}

/* Before the driver's call, since asking afterwards would wait for a compile that may run in the background. */
void gl_track_compile(GlCall *call)
{
    GLuint shader = *(const GLuint *)call->args;
    History *history = history_of(call->context, CLASS_shader, shader);
    if (!history || !glIsShader(shader))
        return;
    char *source = source_of(shader);
    set_recipe(history, recipe_from_source(call->context, stage_of(shader), source));
    if (history->recipe)
        gl_call_record_fully(call, &(GlRecorder){.context = call->context, .log = &history->recipe->calls});
    free(source);
}

void gl_track_shader_binary(GlCall *call)
{
    const glShaderBinary_args *args = call->args;
    for (GLsizei i = 0; args->shaders && i < args->count; i++) {
        History *history = history_of(call->context, CLASS_shader, args->shaders[i]);
        Recipe *recipe = history ? recipe_from_source(call->context, stage_of(args->shaders[i]), NULL) : NULL;
        if (!recipe)
            continue;
        GlRecorder recorder = into(call->context, recipe);
        RECORD(&recorder, glShaderBinary, 1, &args->shaders[i], args->binaryFormat, args->binary, args->length);
        set_recipe(history, recipe);
    }
}

/* It cannot have been linked yet, so its recipe is still its own. */
void gl_track_specialize(GlCall *call)
{
    History *history = history_of(call->context, CLASS_shader, *(const GLuint *)call->args);
    if (history && history->recipe && history->recipe->references == 1)
        gl_log_replace(&history->recipe->calls, call->context, call->id, call->args);
}

void gl_track_named_string(GlCall *call)
{
    pthread_mutex_lock(&call->context->group->lock);
    gl_log_replace(&call->context->group->named_strings, call->context, call->id, call->args);
    pthread_mutex_unlock(&call->context->group->lock);
}

void gl_track_link_setting(GlCall *call)
{
    History *history = history_of(call->context, CLASS_program, *(const GLuint *)call->args);
    if (history)
        gl_log_replace(&history->pending, call->context, call->id, call->args);
}

void gl_track_link(GlCall *call)
{
    GLuint program = *(const GLuint *)call->args, shaders[MOST_SHADERS];
    History *history = history_of(call->context, CLASS_program, program);
    if (!history || !glIsProgram(program))
        return;
    GLsizei count = 0;
    glGetAttachedShaders(program, MOST_SHADERS, &count, shaders);
    Recipe *recipe = recipe_create((size_t)count);
    if (!recipe)
        return;
    for (GLsizei i = 0; i < count; i++) {
        const History *shader = history_of(call->context, CLASS_shader, shaders[i]);
        if (shader && shader->recipe)
            recipe->shaders[recipe->shader_count++] = recipe_hold(shader->recipe);
    }
    gl_log_copy(&recipe->calls, &history->pending);
    set_recipe(history, recipe);
}

/* glCreateShaderProgramv is defined as these calls. */
void gl_track_shader_program(GlCall *call)
{
    GlContext *context = call->context;
    const glCreateShaderProgramv_args *args = call->args;
    gl_track_created(call);
    History *history = history_of(context, CLASS_program, args->result);
    Recipe *program = history ? recipe_create(1) : NULL;
    if (!program)
        return;
    char *source = join(args->strings, NULL, args->count);
    Recipe *shader = recipe_from_source(context, args->type, source);
    free(source);
    if (shader) {
        GlRecorder recorder = into(context, shader);
        RECORD(&recorder, glCompileShader, 0);
        program->shaders[program->shader_count++] = shader;
    }
    gl_log_replace(&history->pending, context,
                   GL_ARGS(glProgramParameteri, args->result, GL_PROGRAM_SEPARABLE, GL_TRUE));
    gl_log_copy(&program->calls, &history->pending);
    set_recipe(history, program);
}

static void sweep(GlContext *context, uint32_t object_class)
{
    GlObjectList list = gl_objects_list(context, object_class);
    for (size_t i = 0; i < list.count; i++) {
        GLuint name = list.objects[i]->name;
        if (!(object_class == CLASS_shader ? glIsShader(name) : glIsProgram(name)))
            gl_object_remove(context, object_class, name);
    }
    free(list.objects);
}

/* One that is in use keeps its name, and ends unannounced. Those are swept up now and then. */
void gl_track_delete_program(GlCall *call)
{
    GlContext *context = call->context;
    GLuint name = *(const GLuint *)call->args;
    if (!name || context->in_primitive)
        return;
    if (!glIsShader(name) && !glIsProgram(name)) {
        gl_object_remove(context, CLASS_shader, name);
        gl_object_remove(context, CLASS_program, name);
    } else if (!context->group->shared && ++context->group->doomed % DOOMED_PER_SWEEP == 0) {
        sweep(context, CLASS_shader);
        sweep(context, CLASS_program);
    }
}

void gl_track_get_binary(GlCall *call)
{
    const glGetProgramBinary_args *args = call->args;
    GlGroup *group = call->context->group;
    const History *history = history_of(call->context, CLASS_program, args->program);
    GLint size =
        history && history->recipe ? gl_parameter(CMD_glGetProgramiv, args->program, GL_PROGRAM_BINARY_LENGTH) : 0;
    if (size <= 0 || size > args->bufSize || !args->binary)
        return;
    uint64_t key = gl_hash(args->binary, (size_t)(args->length ? *args->length : size));
    pthread_mutex_lock(&group->lock);
    if (!map_get(&group->binaries, key) && map_put(&group->binaries, key, history->recipe))
        recipe_hold(history->recipe);
    pthread_mutex_unlock(&group->lock);
}

/* A binary says nothing of its sources. One that this run did not make is spoiled, so that the driver refuses it as it
 * would after an upgrade, and the program compiles its sources. */
void gl_load_binary(GlCall *call)
{
    static const uint8_t spoiled[64];
    glProgramBinary_args args = *(const glProgramBinary_args *)call->args;
    GlGroup *group = call->context->group;
    uint64_t key = args.binary && args.length > 0 ? gl_hash(args.binary, (size_t)args.length) : 0;
    pthread_mutex_lock(&group->lock);
    Recipe *recipe = recipe_hold(map_get(&group->binaries, key));
    pthread_mutex_unlock(&group->lock);
    if (!recipe && args.length > 0) {
        args.binary = spoiled;
        args.length = sizeof spoiled;
    }
    gl_invoke(&(GlCall){call->context, call->command, call->id, &args, true});
    History *history = history_of(call->context, CLASS_program, args.program);
    if (history)
        set_recipe(history, recipe);
    else
        recipe_release(recipe);
}

void gl_binaries_finish(Map *binaries)
{
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(binaries, &cursor));)
        recipe_release(entry->value);
    map_finish(binaries);
}

static void record_renamed(GlRecorder *recorder, const GlLog *calls, GLuint name)
{
    GlLog copy = {0};
    gl_log_copy(&copy, calls);
    for (const GlLogEntry *entry = NULL; (entry = gl_log_next(&copy, entry));) {
        size_t at = entry->command == CMD_glShaderBinary ? sizeof(glShaderBinary_args) + sizeof(Tail) : 0;
        memcpy((char *)(entry + 1) + at, &name, sizeof name);
    }
    gl_record_log(recorder, &copy);
    gl_log_finish(&copy);
}

static void record_shader(GlRecorder *recorder, const Recipe *recipe, GLuint name)
{
    RECORD(recorder, glCreateShader, recipe->stage, name);
    gl_record_log(recorder, &recipe->includes);
    record_renamed(recorder, &recipe->calls, name);
}

void gl_shader_record(GlRecorder *recorder, const GlObject *shader)
{
    const Recipe *recipe = shader->detail ? ((const History *)shader->detail)->recipe : NULL;
    record_shader(recorder, recipe ? recipe : &(Recipe){.stage = stage_of(shader->name)}, shader->name);
    char *source = source_of(shader->name);
    if (source && (!recipe || recipe->source_hash != gl_hash(source, strlen(source))))
        RECORD(recorder, glShaderSource, shader->name, 1, (const char *const *)&source, NULL);
    free(source);
}

static bool is_linked(GLuint program)
{
    return gl_parameter(CMD_glGetProgramiv, program, GL_LINK_STATUS);
}

void gl_program_record(GlRecorder *recorder, GlObject *program)
{
    History *history = gl_object_detail(program, sizeof *history, finish_history);
    if (history && recorder->tag.phase != PHASE_FRAME)
        history->capture = recorder->context->capture;
    const Recipe *recipe = history ? history->recipe : NULL;
    GLuint shaders[MOST_SHADERS];
    for (size_t i = 0; recipe && i < recipe->shader_count; i++) {
        shaders[i] = gl_spare_name(recorder->context);
        record_shader(recorder, recipe->shaders[i], shaders[i]);
        RECORD(recorder, glAttachShader, program->name, shaders[i]);
    }
    if (recipe) {
        bool linked = is_linked(program->name);
        record_renamed(recorder, &recipe->calls, program->name);
        if (linked)
            gl_program_record_pins(recorder, program->name);
        RECORD(recorder, glLinkProgram, program->name);
        for (size_t i = 0; i < recipe->shader_count; i++) {
            RECORD(recorder, glDetachShader, program->name, shaders[i]);
            RECORD(recorder, glDeleteShader, shaders[i]);
        }
        if (linked)
            gl_program_record_names(recorder, program->name);
    }
    if (history && (!recipe || recipe->calls.writer.size != history->pending.writer.size))
        gl_record_log(recorder, &history->pending);
}

void gl_record_source(GlCall *call, GlRecorder *recorder)
{
    const glShaderSource_args *args = call->args;
    char *source = join(args->string, args->length, args->count);
    if (source)
        gl_record(recorder, call->id, &(glShaderSource_args){args->shader, 1, (const char *const *)&source, NULL});
    free(source);
}

/* The model takes each path to end in NUL. */
void gl_record_compile_include(GlCall *call, GlRecorder *recorder)
{
    const glCompileShaderIncludeARB_args *args = call->args;
    GLsizei count = args->path && args->count > 0 ? args->count : 0;
    char **paths = gl_tracking_alloc(count * sizeof *paths);
    for (GLsizei i = 0; paths && i < count; i++)
        paths[i] = join(&args->path[i], args->length ? &args->length[i] : NULL, 1);
    if (paths)
        RECORD(recorder, glCompileShaderIncludeARB, args->shader, count, (const char *const *)paths, NULL);
    for (GLsizei i = 0; paths && i < count; i++)
        free(paths[i]);
    free(paths);
}

/* The set-up links a program with shaders of its own, and leaves none attached. Most frames never notice. */
static void record_attached_shaders(GlContext *context, GLuint program)
{
    History *history = history_of(context, CLASS_program, program);
    if (!history || history->capture != context->capture || !glIsProgram(program))
        return;
    history->capture = 0;
    GLuint shaders[MOST_SHADERS];
    GLsizei count = 0;
    glGetAttachedShaders(program, MOST_SHADERS, &count, shaders);
    for (GLsizei i = 0; i < count; i++)
        RECORD(&context->frame, glAttachShader, program, shaders[i]);
}

void gl_frame_attach_shader(GlCall *call)
{
    record_attached_shaders(call->context, *(const GLuint *)call->args);
    gl_call_record(call, &call->context->frame);
    gl_execute(call);
}

void gl_frame_link(GlCall *call)
{
    GlRecorder *frame = &call->context->frame;
    GLuint program = *(const GLuint *)call->args;
    record_attached_shaders(call->context, program);
    gl_record_flagged(frame, CALL_ATTEMPT, call->id, call->args);
    gl_execute(call);
    gl_quiet_begin(call->context);
    bool linked = is_linked(program);
    if (linked)
        gl_program_record_pins(frame, program);
    gl_call_record(call, frame);
    if (linked)
        gl_program_record_names(frame, program);
    gl_quiet_end(call->context);
}

/* glProgramBinary and glCreateShaderProgramv are recorded as the sources that they stand for. */
void gl_frame_whole_program(GlCall *call)
{
    GlContext *context = call->context;
    gl_execute(call);
    bool creates = gl_call_field(call, FIELD_result);
    GLuint program = (GLuint)gl_call_number(call, creates ? FIELD_result : FIELD_program);
    if (creates && program)
        RECORD(&context->frame, glCreateProgram, program);
    gl_quiet_begin(context);
    gl_program_record(&context->frame, gl_object_find(context, CLASS_program, program));
    gl_quiet_end(context);
}
