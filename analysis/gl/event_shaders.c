#include "analysis/gl/event_shaders.h"

#include "analysis/gl/tracker.h"
#include "analysis/reader/arguments.h"

/* In the order in which they run. */
static const struct {
    const char *name;
    GLenum type, bit, assembly;
} STAGES[] = {
    {"task", GL_TASK_SHADER_NV, GL_TASK_SHADER_BIT_NV, 0},
    {"mesh", GL_MESH_SHADER_NV, GL_MESH_SHADER_BIT_NV, 0},
    {"vertex", GL_VERTEX_SHADER, GL_VERTEX_SHADER_BIT, GL_VERTEX_PROGRAM_ARB},
    {"tessellation control", GL_TESS_CONTROL_SHADER, GL_TESS_CONTROL_SHADER_BIT, 0},
    {"tessellation evaluation", GL_TESS_EVALUATION_SHADER, GL_TESS_EVALUATION_SHADER_BIT, 0},
    {"geometry", GL_GEOMETRY_SHADER, GL_GEOMETRY_SHADER_BIT, 0},
    {"fragment", GL_FRAGMENT_SHADER, GL_FRAGMENT_SHADER_BIT, GL_FRAGMENT_PROGRAM_ARB},
    {"compute", GL_COMPUTE_SHADER, GL_COMPUTE_SHADER_BIT, 0},
};

enum { STAGE_COUNT = COUNT_OF(STAGES) };

typedef struct ShaderFile {
    const struct ShaderFile *next;
    const Asset *asset;
    uint64_t type; /* of its shader; 0 for assembly */
} ShaderFile;

/* What is known of one object. Each class uses its own fields. */
typedef struct ShaderHolder {
    uint64_t type;                       /* of a shader */
    const ShaderFile *files;             /* of a shader or assembly program, and of a program as of its last link */
    const Object *programs[STAGE_COUNT]; /* of a pipeline */
    const Object *pipeline;              /* of a context */
    bool uses_assembly[STAGE_COUNT];     /* of a context */
} ShaderHolder;

typedef struct GlShaderFinder {
    Arena arena;
    GlTracker tracker;
    ShaderHolder *holders; /* by Object.index */
    ShaderHolder nothing;
} GlShaderFinder;

static ShaderHolder *holder_of(GlShaderFinder *finder, const Object *object)
{
    finder->nothing = (ShaderHolder){0};
    return object ? &finder->holders[source_variable(object)->index] : &finder->nothing;
}

static void add_file(GlShaderFinder *finder, ShaderHolder *holder, const Asset *asset, uint64_t type)
{
    ShaderFile *file = ARENA_NEW(&finder->arena, ShaderFile, 1);
    *file = (ShaderFile){holder->files, asset, type};
    holder->files = file;
}

static void collect_shader(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *assets)
{
    if (value->kind == VALUE_DATA && value->asset->kind == ASSET_SHADER)
        g_ptr_array_add(assets, value->asset);
}

static void set_files(GlShaderFinder *finder, ShaderHolder *holder, Call *call)
{
    g_autoptr(GPtrArray) assets = g_ptr_array_new();
    call_visit(call, collect_shader, assets);
    holder->files = NULL;
    for (guint i = assets->len; i-- > 0;)
        add_file(finder, holder, assets->pdata[i], holder->type);
}

static void link_program(GlShaderFinder *finder, const Object *program)
{
    const GPtrArray *shaders = gl_programs_get(&finder->tracker.programs, program)->shaders;
    holder_of(finder, program)->files = NULL;
    for (guint i = shaders->len; i-- > 0;) {
        for (const ShaderFile *file = holder_of(finder, shaders->pdata[i])->files; file; file = file->next)
            add_file(finder, holder_of(finder, program), file->asset, file->type);
    }
}

static void follow_call(GlShaderFinder *finder, Call *call)
{
    const Object *edited = finder->tracker.last.edited, *made = value_object(call_arg(call, FIELD_result));
    const Value *type = call_arg(call, FIELD_type), *stages = call_arg(call, FIELD_stages);
    GlStep step = gl_rules_of(call->command)->step;
    uint32_t command = model_index(&gl_api, call->command);
    ShaderHolder *context = holder_of(finder, finder->tracker.context);
    if (made && type) {
        holder_of(finder, made)->type = value_bits(type);
        set_files(finder, holder_of(finder, made), call);
    } else if (edited && (step == GL_STEP_SOURCE || call_arg(call, FIELD_string))) {
        set_files(finder, holder_of(finder, edited), call);
    } else if (edited && step == GL_STEP_LINK) {
        link_program(finder, edited);
    } else if (command == CMD_glBindProgramPipeline || command == CMD_glBindProgramPipelineEXT) {
        context->pipeline = value_object(call->args);
    }
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        if (edited && (value_bits(stages) & STAGES[i].bit))
            holder_of(finder, edited)->programs[i] = value_object(call_arg(call, FIELD_program));
        if (STAGES[i].assembly && value_bits(call_arg(call, FIELD_cap)) == STAGES[i].assembly &&
            (call->command->traits & TRAIT_sets_capability))
            context->uses_assembly[i] = command == CMD_glEnable;
    }
}

/* A program in use hides the pipeline, and assembly stands in for a stage that neither has. */
static void visit_stage(GlShaderFinder *finder, size_t stage, EventShaderVisitor *visit, void *user)
{
    GlTracker *tracker = &finder->tracker;
    const Object *program = gl_tracker_binding(tracker, GL_CLASS(program), 0)->object;
    if (!program)
        program = holder_of(finder, holder_of(finder, tracker->context)->pipeline)->programs[stage];
    bool found = false;
    for (const ShaderFile *file = holder_of(finder, program)->files; file; file = file->next) {
        if (file->type == STAGES[stage].type) {
            visit(tracker->last.statement, STAGES[stage].name, file->asset, user);
            found = true;
        }
    }
    if (found || !holder_of(finder, tracker->context)->uses_assembly[stage])
        return;
    const Object *assembly = gl_tracker_binding(tracker, GL_CLASS(assembly_program), STAGES[stage].assembly)->object;
    for (const ShaderFile *file = holder_of(finder, assembly)->files; file; file = file->next)
        visit(tracker->last.statement, STAGES[stage].name, file->asset, user);
}

static void visit_event(GlShaderFinder *finder, uint64_t traits, EventShaderVisitor *visit, void *user)
{
    bool draws = traits & (TRAIT_draws | TRAIT_runs_list), dispatches = !draws && (traits & TRAIT_shades);
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        if (STAGES[i].type == GL_COMPUTE_SHADER ? dispatches : draws)
            visit_stage(finder, i, visit, user);
    }
}

void gl_event_shaders_find(const Source *source, EventShaderVisitor *visit, void *user)
{
    g_autofree ShaderHolder *holders = g_new0(ShaderHolder, source->objects->len + 1);
    GlShaderFinder finder = {.holders = holders};
    gl_tracker_init(&finder.tracker, &finder.arena, source);
    for (Part part = PART_SETUP; part <= PART_FRAME; part++) {
        for (guint i = 0; i < source->parts[part]->len; i++) {
            const Statement *statement = source_statement(source, part, i);
            gl_tracker_follow(&finder.tracker, statement);
            if (statement->event)
                visit_event(&finder, statement->call->command->traits, visit, user);
            else if (statement->call && !finder.tracker.last.stored)
                follow_call(&finder, statement->call);
        }
    }
    gl_tracker_finish(&finder.tracker);
    arena_finish(&finder.arena);
}
