/* The frame's functions, and the size of every function and file. */
#include "serializer/plan.h"

/* Compilers slow down on long functions, and files are compiled and parsed in parallel. */
enum { ROUTINE_STATEMENTS = 1000, ROUTINE_SLACK = 200, FILE_STATEMENTS = 6000 };

static const char *const ENTRY_NAMES[STAGE_COUNT] = {"setup", "frame", "reset"};

Routine *plan_add_routine(Plan *plan, Stage stage, const char *name)
{
    Routine *routine = ARENA_NEW(&plan->capture->arena, Routine, 1);
    *routine = (Routine){.name = name, .stage = stage, .statements = g_array_new(false, false, sizeof(Statement))};
    g_ptr_array_add(plan->routines, routine);
    return routine;
}

void routine_add(Routine *routine, Call *call, Routine *callee)
{
    Statement statement = {call, callee};
    g_array_append_val(routine->statements, statement);
}

/* A section with no name goes back to frame() itself. */
static void plan_frame(Plan *plan)
{
    Routine *frame = plan->entries[STAGE_FRAME], *current = frame;
    EACH (Call, call, plan->capture->calls) {
        if (call->tag.phase != PHASE_FRAME)
            continue;
        if (call->section && *call->section) {
            current = plan_add_routine(plan, STAGE_FRAME, names_take_identifier(&plan->names, "draw", call->section));
            routine_add(frame, NULL, current);
        } else if (call->section)
            current = frame;
        routine_add(current, call, NULL);
    }
}

/* Moves a long routine's statements into parts, which end after an action where there is one near. */
static void split(Plan *plan, Routine *routine)
{
    g_autoptr(GArray) statements = routine->statements;
    routine->statements = g_array_new(false, false, sizeof(Statement));
    Routine *part = NULL;
    for (unsigned i = 0; i < statements->len; i++) {
        Statement statement = g_array_index(statements, Statement, i);
        if (!part) {
            g_autofree char *stem = g_strdup_printf("%s_part_%u", routine->name, routine->statements->len + 1);
            part = plan_add_routine(plan, routine->stage, names_take(&plan->names, stem, "_", ""));
            routine_add(routine, NULL, part);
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

static void assign_files(Plan *plan)
{
    size_t filled[STAGE_COUNT] = {0};
    EACH (Routine, routine, plan->routines) {
        Stage stage = routine->stage;
        if (routine == plan->entries[stage])
            continue;
        if (filled[stage] >= FILE_STATEMENTS) {
            plan->files[stage]++;
            filled[stage] = 0;
        }
        routine->file = plan->files[stage] - 1;
        filled[stage] += routine->statements->len;
    }
    EACH (Routine, routine, plan->routines)
        EACH_STATEMENT (statement, routine)
            if (statement->routine)
                statement->routine->shared |=
                    statement->routine->stage != routine->stage || statement->routine->file != routine->file;
}

void plan_init(Plan *plan, Capture *capture)
{
    *plan = (Plan){.capture = capture, .routines = g_ptr_array_new()};
    names_init(&plan->names, &capture->arena);
    names_assign(&plan->names, capture);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        plan->entries[stage] = plan_add_routine(plan, stage, ENTRY_NAMES[stage]);
        plan->files[stage] = 1;
    }
    plan_setup_and_reset(plan);
    plan_frame(plan);

    GPtrArray *ordered = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        arrange(plan, plan->entries[stage], ordered, seen);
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
