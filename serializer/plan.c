#include "serializer/plan.h"

/* Compilers slow down on long functions, and files are compiled and parsed in parallel. */
enum { ROUTINE_STATEMENTS = 1000, ROUTINE_SLACK = 200, FILE_STATEMENTS = 6000 };

static const char *const ENTRY_NAMES[ENTRY_COUNT] = {"setup", "frame", "reset"};

static Routine *add_routine(Plan *plan, EntryPoint entry, const char *name)
{
    Routine *routine = ARENA_NEW(&plan->capture->arena, Routine, 1);
    *routine =
        (Routine){.name = name, .entry = entry, .statements = g_array_new(false, false, sizeof(RoutineStatement))};
    g_ptr_array_add(plan->routines, routine);
    return routine;
}

static void add_statement(Routine *routine, Call *call, Routine *callee)
{
    RoutineStatement statement = {call, callee};
    g_array_append_val(routine->statements, statement);
}

/* setup() and reset().
 *
 * The set-up is a series of steps: runs of calls with one owner, phase and context. The reset is made of the same
 * steps, so the two cannot drift apart. It destroys what the frame left behind, and runs a step again if the frame
 * undid it. An object that is made again has a new handle, so every step that names it must run again too; and if such
 * a step creates its owner, that is made again in turn. */

static const char *const VERBS[] = {[PHASE_CREATE] = "create", [PHASE_CONTENTS] = "fill", [PHASE_STATE] = "set_up"};

typedef struct SetupStep {
    Object *owner;
    Phase phase;
    uint32_t context;
    unsigned first, end; /* in the list of set-up calls */
} SetupStep;

/* Adds statements to setup() or reset(), and keeps the right context current. */
typedef struct StepSequence {
    Capture *capture;
    Routine *routine;
    uint32_t context;
} StepSequence;

typedef struct StepMentions {
    GSList **steps_naming; /* by Object.index */
    SetupStep *step;
} StepMentions;

static GArray *find_steps(const GPtrArray *calls)
{
    GArray *steps = g_array_new(false, false, sizeof(SetupStep));
    for (unsigned first = 0, end = 0; first < calls->len; first = end) {
        const Call *call = calls->pdata[first];
        for (const Call *next; end < calls->len; end++) {
            next = calls->pdata[end];
            if (next->owner != call->owner || next->tag.phase != call->tag.phase ||
                next->tag.context != call->tag.context)
                break;
        }
        SetupStep step = {call->owner, call->tag.phase, call->tag.context, first, end};
        g_array_append_val(steps, step);
    }
    return steps;
}

static bool is_remade(Object *object)
{
    unsigned effects = tracked(object)->effects;
    return !(effects & EFFECT_BORN) && (effects & (EFFECT_REMAKE | EFFECT_DESTROYED));
}

static void note_mention(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *user)
{
    const StepMentions *mentions = user;
    Object *object = value_object(value);
    GSList **steps = object ? &mentions->steps_naming[(object->parent ? object->parent : object)->index] : NULL;
    if (steps && (!*steps || (*steps)->data != mentions->step))
        *steps = g_slist_prepend(*steps, mentions->step);
}

static void spread_remakes(const Capture *capture, const GPtrArray *calls, const GArray *steps)
{
    g_autofree GSList **steps_naming = g_new0(GSList *, capture->objects->len + 1);
    for (unsigned i = 0; i < steps->len; i++) {
        StepMentions mentions = {steps_naming, &g_array_index(steps, SetupStep, i)};
        for (unsigned at = mentions.step->first; mentions.step->owner && at < mentions.step->end; at++)
            call_visit(calls->pdata[at], note_mention, &mentions);
    }
    g_autoptr(GPtrArray) remade = g_ptr_array_new();
    EACH (Object, object, capture->objects)
        if (is_remade(object))
            g_ptr_array_add(remade, object);
    EACH (Object, object, remade)
        for (const GSList *link = steps_naming[object->index]; link; link = link->next) {
            const SetupStep *step = link->data;
            if (step->phase == PHASE_CREATE && !(tracked(step->owner)->effects & (EFFECT_REMAKE | EFFECT_DESTROYED)))
                g_ptr_array_add(remade, step->owner);
            tracked(step->owner)->effects |= 1U << step->phase;
        }
    EACH (Object, object, capture->objects)
        g_slist_free(steps_naming[object->index]);
}

static bool runs_again(const SetupStep *step)
{
    return step->owner && (is_remade(step->owner) || (tracked(step->owner)->effects & (1U << step->phase)));
}

static void add_calls(StepSequence *sequence, GPtrArray *calls)
{
    EACH (Call, call, calls) {
        add_statement(sequence->routine, call, NULL);
        sequence->context = call->tag.context ? call->tag.context : sequence->context;
    }
    g_ptr_array_unref(calls);
}

static void enter(StepSequence *sequence, uint32_t context)
{
    if (!context || context == sequence->context || !sequence->capture->lowering->enter)
        return;
    GPtrArray *calls = g_ptr_array_new();
    sequence->capture->lowering->enter(sequence->capture, context, calls);
    add_calls(sequence, calls);
    sequence->context = context;
}

static bool must_be_destroyed(Object *object)
{
    unsigned effects = tracked(object)->effects;
    return tracked(object)->reached && !object->parent && !(effects & EFFECT_DESTROYED) &&
           (effects & (EFFECT_BORN | EFFECT_REMAKE));
}

static void begin_reset(StepSequence *reset, const GArray *steps)
{
    Capture *capture = reset->capture;
    bool restores = false;
    EACH (Object, object, capture->objects)
        restores |= must_be_destroyed(object);
    for (unsigned i = 0; i < steps->len; i++)
        restores |=
            runs_again(&g_array_index(steps, SetupStep, i)) && g_array_index(steps, SetupStep, i).phase != PHASE_STATE;
    GPtrArray *calls = g_ptr_array_new();
    if (capture->lowering->begin_reset)
        capture->lowering->begin_reset(capture, restores, calls);
    add_calls(reset, calls);

    for (unsigned i = capture->objects->len; i-- > 0;) {
        Object *object = capture->objects->pdata[i];
        if (!must_be_destroyed(object))
            continue;
        calls = g_ptr_array_new();
        capture->lowering->destroy(capture, object, calls);
        if (calls->len)
            enter(reset, tracked(object)->context);
        add_calls(reset, calls);
    }
}

static void end_sequence(StepSequence *sequence)
{
    GPtrArray *calls = g_ptr_array_new();
    if (sequence->capture->lowering->end_setup)
        sequence->capture->lowering->end_setup(sequence->capture, calls);
    EACH (Call, call, calls) {
        enter(sequence, call->tag.context);
        add_statement(sequence->routine, call, NULL);
    }
    g_ptr_array_unref(calls);
}

/* Appends the step's calls that are needed, and returns whether any does more than select the owner. */
static bool select_calls(const SetupStep *step, const GPtrArray *calls, bool follows_owner, GPtrArray *out)
{
    bool keeps_defaults = runs_again(step) && !is_remade(step->owner), useful = false;
    for (unsigned i = step->first; i < step->end; i++) {
        Call *call = calls->pdata[i];
        bool preamble = call->tag.flags & CALL_PREAMBLE;
        if ((call->tag.flags & CALL_AT_DEFAULT) && !keeps_defaults)
            continue;
        /* The first bind of a name may be what makes the object. */
        useful |= !preamble || step->phase == PHASE_CREATE;
        if (!(preamble && follows_owner))
            g_ptr_array_add(out, call);
    }
    return useful;
}

/* Whether the function so far leaves the owner selected as the step's preamble would. */
static bool has_preamble(const Routine *routine, const SetupStep *step, const GPtrArray *calls)
{
    for (unsigned i = step->first; i < step->end; i++) {
        const Call *call = calls->pdata[i], *latest = NULL;
        if (!(call->tag.flags & CALL_PREAMBLE))
            continue;
        EACH_STATEMENT (statement, routine)
            latest = statement->call->command == call->command ? statement->call : latest;
        if (!latest || !call_equal(latest, call))
            return false;
    }
    return true;
}

static void add_steps(Plan *plan, const GPtrArray *calls, const GArray *steps, StepSequence *setup, StepSequence *reset)
{
    const SetupStep *previous = NULL;
    Routine *routine = NULL;
    for (unsigned i = 0; i < steps->len; i++) {
        const SetupStep *step = &g_array_index(steps, SetupStep, i);
        bool joins = previous && step->owner && step->owner == previous->owner && step->context == previous->context &&
                     runs_again(step) == runs_again(previous);
        g_autoptr(GPtrArray) selected = g_ptr_array_new();
        if (!select_calls(step, calls, joins && has_preamble(routine, step, calls), selected))
            continue;
        enter(setup, step->context);
        if (!step->owner)
            routine = setup->routine;
        else if (!joins) {
            g_autofree char *name = g_strconcat(VERBS[step->phase], "_", step->owner->c_name, NULL);
            routine = add_routine(plan, ENTRY_SETUP, names_claim(&plan->names, name, "_", ""));
            add_statement(setup->routine, NULL, routine);
        }
        if (!joins && runs_again(step)) {
            enter(reset, step->context);
            add_statement(reset->routine, NULL, routine);
        }
        EACH (Call, call, selected)
            add_statement(routine, call, NULL);
        previous = step;
    }
}

static void plan_setup_and_reset(Plan *plan)
{
    Capture *capture = plan->capture;
    StepSequence setup = {capture, plan->entries[ENTRY_SETUP], 0}, reset = {capture, plan->entries[ENTRY_RESET], 0};
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    EACH (Call, call, capture->calls) {
        if (call->tag.phase != PHASE_FRAME)
            g_ptr_array_add(calls, call);
        else if (call->tag.context)
            reset.context = call->tag.context;
    }
    g_autoptr(GArray) steps = find_steps(calls);
    spread_remakes(capture, calls, steps);
    begin_reset(&reset, steps);
    add_steps(plan, calls, steps, &setup, &reset);
    end_sequence(&setup);
    end_sequence(&reset);
}

/* frame(), and the size of every function and file. */

/* A section with no name goes back to frame() itself. */
static void plan_frame(Plan *plan)
{
    Routine *frame = plan->entries[ENTRY_FRAME], *current = frame;
    EACH (Call, call, plan->capture->calls) {
        if (call->tag.phase != PHASE_FRAME)
            continue;
        if (call->section && *call->section) {
            current = add_routine(plan, ENTRY_FRAME, names_claim_identifier(&plan->names, "draw", call->section));
            add_statement(frame, NULL, current);
        } else if (call->section)
            current = frame;
        add_statement(current, call, NULL);
    }
}

/* Moves a long routine's statements into parts, which end after an action where there is one near. */
static void split(Plan *plan, Routine *routine)
{
    g_autoptr(GArray) statements = routine->statements;
    routine->statements = g_array_new(false, false, sizeof(RoutineStatement));
    Routine *part = NULL;
    for (unsigned i = 0; i < statements->len; i++) {
        RoutineStatement statement = g_array_index(statements, RoutineStatement, i);
        if (!part) {
            g_autofree char *stem = g_strdup_printf("%s_part_%u", routine->name, routine->statements->len + 1);
            part = add_routine(plan, routine->entry, names_claim(&plan->names, stem, "_", ""));
            add_statement(routine, NULL, part);
        }
        g_array_append_val(part->statements, statement);
        bool action = statement.call && (statement.call->command->traits & TRAIT_action);
        if (part->statements->len >= ROUTINE_STATEMENTS + (action ? 0 : ROUTINE_SLACK))
            part = NULL;
    }
}

/* Puts callees before their callers, so that most need no declaration. */
static void arrange(Plan *plan, Routine *routine, GPtrArray *ordered, GHashTable *seen)
{
    if (!g_hash_table_add(seen, routine))
        return;
    while (routine->statements->len > ROUTINE_STATEMENTS + ROUTINE_SLACK)
        split(plan, routine);
    EACH_STATEMENT (statement, routine)
        if (statement->routine)
            arrange(plan, statement->routine, ordered, seen);
    g_ptr_array_add(ordered, routine);
}

/* Every file includes the declarations of all objects. Files grow with those, or else reading them again and again
 * would take time as the square of their count. */
static void assign_files(Plan *plan)
{
    size_t filled[ENTRY_COUNT] = {0}, declared = 0;
    EACH (Object, object, plan->capture->objects)
        declared += object->c_name != NULL;
    EACH (Routine, routine, plan->routines) {
        EntryPoint entry = routine->entry;
        if (routine == plan->entries[entry])
            continue;
        if (filled[entry] >= MAX(FILE_STATEMENTS, declared)) {
            plan->files[entry]++;
            filled[entry] = 0;
        }
        routine->file = plan->files[entry] - 1;
        filled[entry] += routine->statements->len;
    }
    EACH (Routine, routine, plan->routines)
        EACH_STATEMENT (statement, routine)
            if (statement->routine)
                statement->routine->shared |=
                    statement->routine->entry != routine->entry || statement->routine->file != routine->file;
}

void plan_init(Plan *plan, Capture *capture)
{
    *plan = (Plan){.capture = capture, .routines = g_ptr_array_new()};
    names_init(&plan->names, &capture->arena);
    names_assign(&plan->names, capture);
    for (EntryPoint entry = 0; entry < ENTRY_COUNT; entry++) {
        plan->entries[entry] = add_routine(plan, entry, ENTRY_NAMES[entry]);
        plan->files[entry] = 1;
    }
    plan_setup_and_reset(plan);
    plan_frame(plan);

    GPtrArray *ordered = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (EntryPoint entry = 0; entry < ENTRY_COUNT; entry++)
        arrange(plan, plan->entries[entry], ordered, seen);
    g_ptr_array_unref(plan->routines);
    plan->routines = ordered;
    assign_files(plan);
}

void plan_finish(Plan *plan)
{
    if (plan->routines)
        EACH (Routine, routine, plan->routines)
            g_array_unref(routine->statements);
    g_clear_pointer(&plan->routines, g_ptr_array_unref);
    names_finish(&plan->names);
}
