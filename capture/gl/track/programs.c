#include "capture/gl/track/programs.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/driver/routes.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/track/creation.h"
#include "capture/gl/track/objects.h"
#include "capture/gl/track/storage_blocks.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_TO_SWEEP = 32 };

typedef struct GlGroupPrograms {
    GlLog named_strings;
    Map deleted_in_use; /* held shaders and programs, by address */
    size_t left_by_sweep;
    _Atomic bool may_use_draw_id;
} GlGroupPrograms;

/* Recipes, by the hash of the binary that the program saved. Any context may load one, at any later time. */
static Map binaries;
static pthread_mutex_t binaries_lock = PTHREAD_MUTEX_INITIALIZER;

static GlRecipe *recipe_create(size_t shaders)
{
    GlRecipe *recipe = gl_memory_for_tracking(sizeof *recipe + shaders * sizeof *recipe->shaders);
    if (recipe)
        recipe->references = 1;
    return recipe;
}

static GlRecipe *recipe_hold(GlRecipe *recipe)
{
    if (recipe)
        recipe->references++;
    return recipe;
}

static void recipe_release(GlRecipe *recipe)
{
    if (!recipe || --recipe->references)
        return;
    for (size_t i = 0; i < recipe->shader_count; i++)
        recipe_release(recipe->shaders[i]);
    free(recipe->storage_blocks);
    gl_log_finish(&recipe->includes);
    gl_log_finish(&recipe->calls);
    free(recipe);
}

static void finish_group(GlGroup *group)
{
    gl_log_finish(&group->programs->named_strings);
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(&group->programs->deleted_in_use, &cursor));)
        gl_objects_release(entry->value);
    map_finish(&group->programs->deleted_in_use);
}

const GlGroupPart gl_programs_group_part = GL_PART(GlGroup, programs, finish_group);

const GlLog *gl_programs_named_strings(const GlGroup *group)
{
    return &group->programs->named_strings;
}

bool gl_programs_may_use_draw_id(const GlGroup *group)
{
    return group->programs->may_use_draw_id;
}

static void finish_history(void *detail)
{
    recipe_release(((GlProgramHistory *)detail)->recipe);
    gl_log_finish(&((GlProgramHistory *)detail)->pending);
}

GlProgramHistory *gl_programs_history(GlContext *context, uint32_t object_class, GLuint name)
{
    return gl_objects_detail(gl_objects_find(context, object_class, name), sizeof(GlProgramHistory), finish_history);
}

/* A block's qualifiers are the same in every stage. */
bool gl_programs_is_readonly(GlContext *context, GLuint program, const char *block)
{
    const GlProgramHistory *history = gl_programs_history(context, CLASS_program, program);
    for (size_t i = 0; history && history->recipe && i < history->recipe->shader_count; i++)
        if (gl_storage_blocks_is_readonly(history->recipe->shaders[i]->storage_blocks, block))
            return true;
    return false;
}

static void set_recipe(GlProgramHistory *history, GlRecipe *recipe)
{
    recipe_release(history->recipe);
    history->recipe = recipe;
}

static GlRecorder recorder_for(GlContext *context, GlRecipe *recipe)
{
    return (GlRecorder){.context = context, .log = &recipe->calls};
}

char *gl_programs_shader_source(GLuint shader)
{
    GLint size = gl_get_parameter(CMD_glGetShaderiv, shader, GL_SHADER_SOURCE_LENGTH);
    char *source = size > 0 ? gl_memory_for_tracking((size_t)size + 1) : NULL;
    if (source)
        glGetShaderSource(shader, size, NULL, source);
    return source;
}

static char *join(const char *const *strings, const GLint *lengths, GLsizei count)
{
    size_t size = 0;
    for (GLsizei i = 0; strings && i < count; i++)
        size += !strings[i] ? 0 : lengths && lengths[i] >= 0 ? (size_t)lengths[i] : strlen(strings[i]);
    char *joined = gl_memory_for_tracking(size + 1), *end = joined;
    for (GLsizei i = 0; joined && strings && i < count; i++)
        if (strings[i])
            end = mempcpy(end, strings[i], lengths && lengths[i] >= 0 ? (size_t)lengths[i] : strlen(strings[i]));
    return joined;
}

static GlRecipe *recipe_from_source(GlContext *context, GLenum stage, const char *source)
{
    GlRecipe *recipe = recipe_create(0);
    if (!recipe)
        return NULL;
    recipe->stage = stage;
    GlRecorder recorder = recorder_for(context, recipe);
    if (source) {
        recipe->source_hash = gl_memory_hash(source, strlen(source));
        recipe->storage_blocks = gl_storage_blocks_find(source);
        RECORD(&recorder, glShaderSource, 0, 1, &source, NULL);
    }
    recipe->may_use_draw_id = !source || strstr(source, "gl_DrawID") || strstr(source, "#include");
    if (recipe->may_use_draw_id)
        context->group->programs->may_use_draw_id = true;
    pthread_mutex_lock(&context->group->lock);
    if (source && strstr(source, "include"))
        gl_log_copy(&recipe->includes, &context->group->programs->named_strings);
    pthread_mutex_unlock(&context->group->lock);
    return recipe;
}

GLenum gl_programs_shader_stage(GLuint shader)
{
    return (GLenum)gl_get_parameter(CMD_glGetShaderiv, shader, GL_SHADER_TYPE);
}

/* This runs before the driver's call, since asking afterwards would wait for a compile that may run in the background.
 */
void gl_programs_compile(GlCall *call)
{
    GLuint shader = *(const GLuint *)call->args;
    GlProgramHistory *history = gl_programs_history(call->context, CLASS_shader, shader);
    if (!history || !glIsShader(shader))
        return;
    char *source = gl_programs_shader_source(shader);
    set_recipe(history, recipe_from_source(call->context, gl_programs_shader_stage(shader), source));
    free(source);
    if (!history->recipe)
        return;
    GlRecorder recorder = recorder_for(call->context, history->recipe);
    if (call->id == CMD_glCompileShaderIncludeARB)
        gl_programs_record_compile_include(call, &recorder);
    else
        gl_recorder_add_call(&recorder, call);
}

void gl_programs_shader_binary_loaded(GlCall *call)
{
    const glShaderBinary_args *args = call->args;
    for (GLsizei i = 0; args->shaders && i < args->count; i++) {
        GlProgramHistory *history = gl_programs_history(call->context, CLASS_shader, args->shaders[i]);
        GlRecipe *recipe =
            history ? recipe_from_source(call->context, gl_programs_shader_stage(args->shaders[i]), NULL) : NULL;
        if (!recipe)
            continue;
        GlRecorder recorder = recorder_for(call->context, recipe);
        RECORD(&recorder, glShaderBinary, 1, &args->shaders[i], args->binaryFormat, args->binary, args->length);
        set_recipe(history, recipe);
    }
}

/* The shader cannot have been linked yet, so its recipe is still its own. */
void gl_programs_specialized(GlCall *call)
{
    GlProgramHistory *history = gl_programs_history(call->context, CLASS_shader, *(const GLuint *)call->args);
    if (history && history->recipe && history->recipe->references == 1)
        gl_recorder_log_once(&history->recipe->calls, call->context, call->id, call->args);
}

void gl_programs_named_string_set(GlCall *call)
{
    pthread_mutex_lock(&call->context->group->lock);
    gl_recorder_log_once(&call->context->group->programs->named_strings, call->context, call->id, call->args);
    pthread_mutex_unlock(&call->context->group->lock);
}

void gl_programs_link_setting_made(GlCall *call)
{
    GlProgramHistory *history = gl_programs_history(call->context, CLASS_program, *(const GLuint *)call->args);
    if (history)
        gl_recorder_log_once(&history->pending, call->context, call->id, call->args);
}

void gl_programs_link(GlCall *call)
{
    GLuint program = *(const GLuint *)call->args, shaders[GL_MOST_SHADERS];
    GlProgramHistory *history = gl_programs_history(call->context, CLASS_program, program);
    if (!history || !glIsProgram(program))
        return;
    GLsizei count = 0;
    glGetAttachedShaders(program, GL_MOST_SHADERS, &count, shaders);
    GlRecipe *recipe = recipe_create((size_t)count);
    if (!recipe)
        return;
    for (GLsizei i = 0; i < count; i++) {
        const GlProgramHistory *shader = gl_programs_history(call->context, CLASS_shader, shaders[i]);
        if (shader && shader->recipe)
            recipe->shaders[recipe->shader_count++] = recipe_hold(shader->recipe);
    }
    gl_log_copy(&recipe->calls, &history->pending);
    set_recipe(history, recipe);
}

/* glCreateShaderProgramv is defined as these calls. */
void gl_programs_shader_program_created(GlCall *call)
{
    GlContext *context = call->context;
    const glCreateShaderProgramv_args *args = call->args;
    gl_creation_generated(call);
    GlProgramHistory *history = gl_programs_history(context, CLASS_program, args->result);
    GlRecipe *program = history ? recipe_create(1) : NULL;
    if (!program)
        return;
    char *source = join(args->strings, NULL, args->count);
    GlRecipe *shader = recipe_from_source(context, args->type, source);
    free(source);
    if (shader) {
        GlRecorder recorder = recorder_for(context, shader);
        RECORD(&recorder, glCompileShader, 0);
        program->shaders[program->shader_count++] = shader;
    }
    gl_recorder_log_once(&history->pending, context,
                         GL_ARGS(glProgramParameteri, args->result, GL_PROGRAM_SEPARABLE, GL_TRUE));
    gl_log_copy(&program->calls, &history->pending);
    set_recipe(history, program);
}

/* Takes over the reference. */
static void remove_or_note_in_use(GlContext *context, GlObject *object)
{
    bool is_noted = false;
    if (object->object_class == CLASS_shader ? glIsShader(object->name) : glIsProgram(object->name)) {
        Map *in_use = &context->group->programs->deleted_in_use;
        pthread_mutex_lock(&context->group->lock);
        is_noted =
            !object->deleted && !map_get(in_use, (uintptr_t)object) && map_put(in_use, (uintptr_t)object, object);
        pthread_mutex_unlock(&context->group->lock);
    } else {
        gl_objects_remove_ended(context, object);
    }
    if (!is_noted)
        gl_objects_release(object);
}

/* It is due when their number has doubled, so its cost is constant for each deletion. */
static void sweep_if_due(GlContext *context)
{
    GlGroupPrograms *programs = context->group->programs;
    Map taken = {0};
    pthread_mutex_lock(&context->group->lock);
    if (programs->deleted_in_use.count >= 2 * programs->left_by_sweep + FEWEST_TO_SWEEP) {
        taken = programs->deleted_in_use;
        programs->deleted_in_use = (Map){0};
    }
    pthread_mutex_unlock(&context->group->lock);
    if (!taken.count)
        return;
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(&taken, &cursor));)
        remove_or_note_in_use(context, entry->value);
    map_finish(&taken);
    pthread_mutex_lock(&context->group->lock);
    programs->left_by_sweep = programs->deleted_in_use.count;
    pthread_mutex_unlock(&context->group->lock);
}

/* A shader or program that is in use keeps its name, and later ends with no call. A sweep finds those now and then. */
void gl_programs_deleted(GlCall *call)
{
    static const uint32_t classes[] = {CLASS_shader, CLASS_program};
    GlContext *context = call->context;
    GLuint name = *(const GLuint *)call->args;
    if (!name || context->in_primitive)
        return;
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        GlObject *object = gl_objects_find_and_hold(context, classes[i], name);
        if (object)
            remove_or_note_in_use(context, object);
    }
    sweep_if_due(context);
}

void gl_programs_binary_saved(GlCall *call)
{
    const glGetProgramBinary_args *args = call->args;
    const GlProgramHistory *history = gl_programs_history(call->context, CLASS_program, args->program);
    GLint size =
        history && history->recipe ? gl_get_parameter(CMD_glGetProgramiv, args->program, GL_PROGRAM_BINARY_LENGTH) : 0;
    if (size <= 0 || size > args->bufSize || !args->binary)
        return;
    uint64_t key = gl_memory_hash(args->binary, (size_t)(args->length ? *args->length : size));
    pthread_mutex_lock(&binaries_lock);
    if (!map_get(&binaries, key) && map_put(&binaries, key, history->recipe))
        recipe_hold(history->recipe);
    pthread_mutex_unlock(&binaries_lock);
}

/* A binary says nothing of its sources. One that this run did not save is replaced by zeros, so that the driver refuses
 * it as it would after an upgrade, and the program compiles its sources. */
void gl_programs_load_binary(GlCall *call)
{
    static const uint8_t zeros[64];
    glProgramBinary_args args = *(const glProgramBinary_args *)call->args;
    uint64_t key = args.binary && args.length > 0 ? gl_memory_hash(args.binary, (size_t)args.length) : 0;
    pthread_mutex_lock(&binaries_lock);
    GlRecipe *recipe = recipe_hold(map_get(&binaries, key));
    pthread_mutex_unlock(&binaries_lock);
    for (size_t i = 0; recipe && i < recipe->shader_count; i++)
        if (recipe->shaders[i]->may_use_draw_id)
            call->context->group->programs->may_use_draw_id = true;
    if (!recipe && args.length > 0) {
        args.binary = zeros;
        args.length = sizeof zeros;
    }
    gl_routes_invoke(&(GlCall){call->context, call->command, call->id, &args, true});
    GlProgramHistory *history = gl_programs_history(call->context, CLASS_program, args.program);
    if (history)
        set_recipe(history, recipe);
    else
        recipe_release(recipe);
}

void gl_programs_record_source(GlCall *call, GlRecorder *recorder)
{
    const glShaderSource_args *args = call->args;
    char *source = join(args->string, args->length, args->count);
    if (source)
        gl_recorder_add(recorder, call->id,
                        &(glShaderSource_args){args->shader, 1, (const char *const *)&source, NULL});
    free(source);
}

/* The model takes each path to end in NUL. */
void gl_programs_record_compile_include(GlCall *call, GlRecorder *recorder)
{
    const glCompileShaderIncludeARB_args *args = call->args;
    GLsizei count = args->path && args->count > 0 ? args->count : 0;
    char **paths = gl_memory_for_tracking(count * sizeof *paths);
    for (GLsizei i = 0; paths && i < count; i++)
        paths[i] = join(&args->path[i], args->length ? &args->length[i] : NULL, 1);
    if (paths)
        RECORD(recorder, glCompileShaderIncludeARB, args->shader, count, (const char *const *)paths, NULL);
    for (GLsizei i = 0; paths && i < count; i++)
        free(paths[i]);
    free(paths);
}
