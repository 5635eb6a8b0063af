/* setup() and reset().
 *
 * The set-up is a series of steps: runs of calls with one owner, phase and context. The reset is made of the same
 * steps, so the two cannot drift apart. It destroys what the frame left behind, and runs a step again if the frame
 * undid it. An object that is made again has a new handle, so every step that names it must run again too; and if such
 * a step creates its owner, that is made again in turn. */
#include "serializer/plan.h"

static const char *const VERBS[] = {[PHASE_CREATE] = "create", [PHASE_CONTENTS] = "fill", [PHASE_STATE] = "set_up"};

typedef struct Step {
    Object *owner;
    Phase phase;
    uint32_t context;
    unsigned first, end; /* in the list of set-up calls */
} Step;

/* Adds statements to setup() or reset(), and keeps the right context current. */
typedef struct Sequence {
    Capture *capture;
    Routine *routine;
    uint32_t context;
} Sequence;

typedef struct Mentions {
    GSList **steps_naming; /* by Object.index */
    Step *step;
} Mentions;

static GArray *find_steps(const GPtrArray *calls)
{
    GArray *steps = g_array_new(false, false, sizeof(Step));
    for (unsigned first = 0, end = 0; first < calls->len; first = end) {
        const Call *call = calls->pdata[first];
        for (const Call *next; end < calls->len; end++) {
            next = calls->pdata[end];
            if (next->owner != call->owner || next->tag.phase != call->tag.phase ||
                next->tag.context != call->tag.context)
                break;
        }
        Step step = {call->owner, call->tag.phase, call->tag.context, first, end};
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
    const Mentions *mentions = user;
    Object *object = value_object(value);
    GSList **steps = object ? &mentions->steps_naming[(object->parent ? object->parent : object)->index] : NULL;
    if (steps && (!*steps || (*steps)->data != mentions->step))
        *steps = g_slist_prepend(*steps, mentions->step);
}

static void spread_remakes(const Capture *capture, const GPtrArray *calls, const GArray *steps)
{
    g_autofree GSList **steps_naming = g_new0(GSList *, capture->objects->len + 1);
    for (unsigned i = 0; i < steps->len; i++) {
        Mentions mentions = {steps_naming, &g_array_index(steps, Step, i)};
        for (unsigned at = mentions.step->first; mentions.step->owner && at < mentions.step->end; at++)
            call_visit(calls->pdata[at], note_mention, &mentions);
    }
    g_autoptr(GPtrArray) remade = g_ptr_array_new();
    EACH (Object, object, capture->objects)
        if (is_remade(object))
            g_ptr_array_add(remade, object);
    EACH (Object, object, remade)
        for (const GSList *link = steps_naming[object->index]; link; link = link->next) {
            const Step *step = link->data;
            if (step->phase == PHASE_CREATE && !(tracked(step->owner)->effects & (EFFECT_REMAKE | EFFECT_DESTROYED)))
                g_ptr_array_add(remade, step->owner);
            tracked(step->owner)->effects |= 1U << step->phase;
        }
    EACH (Object, object, capture->objects)
        g_slist_free(steps_naming[object->index]);
}

static bool runs_again(const Step *step)
{
    return step->owner && (is_remade(step->owner) || (tracked(step->owner)->effects & (1U << step->phase)));
}

static void add_calls(Sequence *sequence, GPtrArray *calls)
{
    EACH (Call, call, calls) {
        routine_add(sequence->routine, call, NULL);
        sequence->context = call->tag.context ? call->tag.context : sequence->context;
    }
    g_ptr_array_unref(calls);
}

static void enter(Sequence *sequence, uint32_t context)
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

static void begin_reset(Sequence *reset, const GArray *steps)
{
    Capture *capture = reset->capture;
    bool restores = false;
    EACH (Object, object, capture->objects)
        restores |= must_be_destroyed(object);
    for (unsigned i = 0; i < steps->len; i++)
        restores |= runs_again(&g_array_index(steps, Step, i)) && g_array_index(steps, Step, i).phase != PHASE_STATE;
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

static void end_sequence(Sequence *sequence)
{
    GPtrArray *calls = g_ptr_array_new();
    if (sequence->capture->lowering->end_setup)
        sequence->capture->lowering->end_setup(sequence->capture, calls);
    EACH (Call, call, calls) {
        enter(sequence, call->tag.context);
        routine_add(sequence->routine, call, NULL);
    }
    g_ptr_array_unref(calls);
}

/* Appends the step's calls that are needed, and returns whether any does more than select the owner. */
static bool select_calls(const Step *step, const GPtrArray *calls, bool follows_owner, GPtrArray *out)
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
static bool has_preamble(const Routine *routine, const Step *step, const GPtrArray *calls)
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

static void add_steps(Plan *plan, const GPtrArray *calls, const GArray *steps, Sequence *setup, Sequence *reset)
{
    const Step *previous = NULL;
    Routine *routine = NULL;
    for (unsigned i = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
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
            routine = plan_add_routine(plan, STAGE_SETUP, names_take(&plan->names, name, "_", ""));
            routine_add(setup->routine, NULL, routine);
        }
        if (!joins && runs_again(step)) {
            enter(reset, step->context);
            routine_add(reset->routine, NULL, routine);
        }
        EACH (Call, call, selected)
            routine_add(routine, call, NULL);
        previous = step;
    }
}

void plan_setup_and_reset(Plan *plan)
{
    Capture *capture = plan->capture;
    Sequence setup = {capture, plan->entries[STAGE_SETUP], 0}, reset = {capture, plan->entries[STAGE_RESET], 0};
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
