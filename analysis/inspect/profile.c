#include "analysis/inspect/profile.h"

#include "analysis/api/analyzer.h"
#include "analysis/inspect/statistics.h"
#include "analysis/util/json.h"

#include <math.h>
#include <string.h>

enum { RUNS_A_ROUND = 3, LEAST_ROUNDS = 6 };
enum { EVENT = 1, TARGET, STATISTICS, SAMPLES = STATISTICS + PROFILE_STATISTICS };

/* In the replay's order. */
static const char *const STATISTIC_KEYS[PROFILE_STATISTICS] = {"vertices", "primitives", "fragments",
                                                               "compute_invocations"};

static void clear_cost(void *element)
{
    ProfileCost *cost = element;
    g_free(cost->target);
    g_clear_pointer(&cost->gpu_us, g_array_unref);
    g_clear_pointer(&cost->cpu_us, g_array_unref);
}

static void profile_init(Profile *profile, FrameOutline *outline, unsigned round)
{
    *profile = (Profile){.outline = outline, .costs = g_array_new(false, true, sizeof(ProfileCost)), .round = round};
    g_array_set_clear_func(profile->costs, clear_cost);
}

static void take_record(ProfileCost *cost, char **record)
{
    if (!cost->target) {
        cost->target = g_strdup(record[TARGET]);
        cost->gpu_us = g_array_new(false, false, sizeof(double));
        cost->cpu_us = g_array_new(false, false, sizeof(double));
    }
    for (int i = 0; i < PROFILE_STATISTICS; i++)
        cost->statistics[i] = g_ascii_strtoll(record[STATISTICS + i], NULL, 10);
    for (char **pair = record + SAMPLES; pair[0] && pair[1]; pair += 2) {
        double gpu_us = g_ascii_strtod(pair[0], NULL), cpu_us = g_ascii_strtod(pair[1], NULL);
        g_array_append_val(cost->gpu_us, gpu_us);
        g_array_append_val(cost->cpu_us, cpu_us);
    }
}

static bool add_runs(Profile *profile, unsigned runs, unsigned within_ms, GError **error)
{
    FrameOutline *outline = profile->outline;
    g_autofree char *loops = g_strdup_printf("--loop=%u", runs);
    g_autofree char *within = within_ms ? g_strdup_printf("--within=%u", within_ms) : NULL;
    if (!outline_run(outline, (const char *[]){"--print=timings", loops, within, NULL}, error))
        return false;
    g_autoptr(GPtrArray) records = replay_records(&outline->replay, "cost", SAMPLES + 2 * (within ? 1 : runs));
    if (records->len != outline->events->len + 1 || (profile->runs && records->len != profile->costs->len))
        return error_set(error,
                         "%s does not make the same events each time it runs, so it cannot be profiled. Undo any "
                         "edit that makes one frame differ from the next.",
                         outline->project.shown);
    g_array_set_size(profile->costs, records->len);
    for (guint i = 0; i < records->len; i++)
        take_record(&g_array_index(profile->costs, ProfileCost, i), records->pdata[i]);
    profile->runs += (g_strv_length(*records->pdata) - SAMPLES) / 2;
    return true;
}

bool profile_measure(Profile *profile, FrameOutline *outline, unsigned runs, unsigned within_ms, GError **error)
{
    profile_init(profile, outline, 1);
    if (!outline_build(outline, error))
        return false;
    outline_progress(outline, "timing", 0, 0);
    return add_runs(profile, runs, within_ms, error);
}

bool profile_measure_both(Profile profiles[2], FrameOutline outlines[2], unsigned runs, GError **error)
{
    for (int side = 0; side < 2; side++) {
        profile_init(&profiles[side], &outlines[side], RUNS_A_ROUND);
        if (!outline_build(&outlines[side], error))
            return false;
    }
    /* A B, B A, A B: neither is always the one that finds the machine warm. */
    unsigned turns = 2 * MAX(LEAST_ROUNDS, (runs + RUNS_A_ROUND - 1) / RUNS_A_ROUND);
    for (unsigned turn = 0; turn < turns; turn++) {
        outline_progress(&outlines[0], "timing", turn, turns);
        if (!add_runs(&profiles[(turn + 1) / 2 % 2], RUNS_A_ROUND, 0, error))
            return false;
    }
    return true;
}

void profile_finish(Profile *profile)
{
    g_clear_pointer(&profile->costs, g_array_unref);
}

static const ProfileCost *cost_of(const Profile *profile, uint32_t event)
{
    return &g_array_index(profile->costs, ProfileCost, event);
}

/* Events that are reported together, known by a name that the other project would give the same ones. */
typedef struct EventGroup {
    char *key;
    uint32_t first, count;
    double *gpu_us, *cpu_us; /* the sum in each run */
    int64_t statistics[PROFILE_STATISTICS];
} EventGroup;

typedef struct EventGroups {
    const Profile *profile;
    GPtrArray *list;
    GHashTable *by_key;
} EventGroups;

typedef enum Grouping { BY_FRAME, BY_PASS, BY_TARGET, BY_EVENT } Grouping;

static void free_group(void *element)
{
    EventGroup *group = element;
    g_free(group->key);
    g_free(group->gpu_us);
    g_free(group->cpu_us);
    g_free(group);
}

static void add_to_group(EventGroups *groups, const char *key, uint32_t event)
{
    unsigned runs = groups->profile->runs;
    EventGroup *group = g_hash_table_lookup(groups->by_key, key);
    if (!group) {
        group = g_new(EventGroup, 1);
        *group = (EventGroup){g_strdup(key), event, 0, g_new0(double, runs), g_new0(double, runs), {-1, -1, -1, -1}};
        g_ptr_array_add(groups->list, group);
        g_hash_table_insert(groups->by_key, group->key, group);
    }
    const ProfileCost *cost = cost_of(groups->profile, event);
    group->count++;
    for (unsigned run = 0; run < runs; run++) {
        group->gpu_us[run] += fmax(0, g_array_index(cost->gpu_us, double, run));
        group->cpu_us[run] += g_array_index(cost->cpu_us, double, run);
    }
    for (int i = 0; i < PROFILE_STATISTICS; i++)
        if (cost->statistics[i] >= 0)
            group->statistics[i] = MAX(group->statistics[i], 0) + cost->statistics[i];
}

/* A pass is the nth of its name. An event is the nth of a pass, and is compared only if the pass has kept its size. */
static EventGroups group(const Profile *profile, Grouping grouping)
{
    EventGroups groups = {profile, g_ptr_array_new_with_free_func(free_group),
                          g_hash_table_new(g_str_hash, g_str_equal)};
    if (profile && grouping == BY_FRAME)
        add_to_group(&groups, "", 0);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) key = g_string_new("");
    for (guint i = 0; profile && grouping != BY_FRAME && i < profile->outline->passes->len; i++) {
        const OutlinePass *pass = outline_pass(profile->outline, i);
        guint nth = GPOINTER_TO_UINT(g_hash_table_lookup(seen, pass->name)) + 1;
        g_hash_table_insert(seen, (char *)pass->name, GUINT_TO_POINTER(nth));
        for (uint32_t event = pass->first; event <= pass->last; event++) {
            g_string_printf(key, "%s %u", pass->name, nth);
            if (grouping == BY_EVENT)
                g_string_append_printf(key, " %u of %u", event - pass->first, pass->last - pass->first);
            add_to_group(&groups, grouping == BY_TARGET ? cost_of(profile, event)->target : key->str, event);
        }
    }
    return groups;
}

static void groups_finish(EventGroups *groups)
{
    g_hash_table_unref(groups->by_key);
    g_ptr_array_unref(groups->list);
}

static void add_time(cJSON *json, const char *name, const double *samples, unsigned runs)
{
    g_autofree char *median = g_strconcat(name, "_us", NULL), *spread = g_strconcat(name, "_spread_us", NULL);
    cJSON_AddNumberToObject(json, median, round(statistics_median(samples, runs) * 100) / 100);
    cJSON_AddNumberToObject(json, spread, round(statistics_spread(samples, runs) * 100) / 100);
}

/* Runs in one process are not independent of each other, so each process counts once, by its median. */
static bool beyond_noise(const Profile *profile, const double *ours, const double *theirs, unsigned comparisons)
{
    unsigned rounds = profile->runs / profile->round;
    g_autofree double *a = g_new(double, rounds), *b = g_new(double, rounds);
    for (unsigned i = 0; i < rounds; i++) {
        a[i] = statistics_median(ours + (size_t)i * profile->round, profile->round);
        b[i] = statistics_median(theirs + (size_t)i * profile->round, profile->round);
    }
    return statistics_differ(a, b, rounds, comparisons);
}

static cJSON *identify(const Profile *profile, const EventGroup *group, Grouping grouping)
{
    if (grouping == BY_PASS)
        return outline_pass_json(profile->outline, outline_event(profile->outline, group->first)->pass);
    cJSON *json = grouping == BY_EVENT ? outline_event_json(profile->outline, group->first) : cJSON_CreateObject();
    if (grouping != BY_FRAME)
        cJSON_AddStringToObject(json, grouping == BY_EVENT ? "target" : "name", cost_of(profile, group->first)->target);
    return json;
}

static cJSON *describe_groups(const Profile *profile, const Profile *against, Grouping grouping)
{
    EventGroups ours = group(profile, grouping), theirs = group(against, grouping);
    cJSON *array = cJSON_CreateArray();
    for (guint i = 0; i < ours.list->len; i++) {
        const EventGroup *one = ours.list->pdata[i], *other = g_hash_table_lookup(theirs.by_key, one->key);
        cJSON *json = identify(profile, one, grouping);
        cJSON_AddItemToArray(array, json);
        if (grouping == BY_PASS || grouping == BY_TARGET)
            cJSON_AddNumberToObject(json, "events", one->count);
        add_time(json, "gpu", one->gpu_us, profile->runs);
        add_time(json, "cpu", one->cpu_us, profile->runs);
        for (int s = 0; s < PROFILE_STATISTICS; s++)
            if (one->statistics[s] >= 0)
                cJSON_AddNumberToObject(json, STATISTIC_KEYS[s], (double)one->statistics[s]);
        if (!other)
            continue;
        cJSON *was = cJSON_AddObjectToObject(json, "against");
        add_time(was, "gpu", other->gpu_us, against->runs);
        add_time(was, "cpu", other->cpu_us, against->runs);
        cJSON_AddNumberToObject(json, "gpu_change_us",
                                round((json_number(json, "gpu_us") - json_number(was, "gpu_us")) * 100) / 100);
        cJSON_AddBoolToObject(json, "beyond_noise", beyond_noise(profile, one->gpu_us, other->gpu_us, ours.list->len));
    }
    groups_finish(&ours);
    groups_finish(&theirs);
    return array;
}

static void add_notes(cJSON *description, const Profile *profile)
{
    cJSON *notes = cJSON_AddArrayToObject(description, "notes");
    const cJSON *events = json_item(description, "events"), *event;
    unsigned count = 0, untimed = 0, unresolved = 0;
    double sum = 0;
    cJSON_ArrayForEach(event, events)
    {
        bool timed = g_array_index(cost_of(profile, ++count)->gpu_us, double, 0) >= 0;
        untimed += !timed;
        unresolved += timed && json_number(event, "gpu_us") == 0;
        sum += json_number(event, "gpu_us");
    }
    if (untimed)
        json_add_note(notes, "no-timers", "The driver gave no GPU time for some or all events; those read 0.");
    if (unresolved > count / 4)
        json_add_note(notes, "coarse-timers",
                      "The driver's timers do not resolve single events: many read 0. Trust the passes and the frame.");
    if (g_regex_match_simple("llvmpipe|softpipe|SwiftShader", json_string(description, "renderer"), 0, 0))
        json_add_note(
            notes, "software-renderer",
            "A software renderer's timers do not resolve single events unless each is flushed on its own, so each "
            "is. Its times say little of a GPU's.");
    if (sum > 1.5 * json_number(json_item(description, "frame"), "gpu_us"))
        json_add_note(
            notes, "timing-overhead",
            "Timed one by one, the events add up to well over the frame. Rank events by their times, and judge a "
            "saving by the frame's.");
    if (count && !json_item(events->child, STATISTIC_KEYS[0]))
        json_add_note(notes, "no-statistics", "The driver gave no pipeline statistics.");
}

/* `lists` leads from a Statement to its Assets. */
static void note_shader(const Statement *event, G_GNUC_UNUSED const char *stage, const Asset *shader, void *lists)
{
    GPtrArray *shaders = g_hash_table_lookup(lists, event);
    if (!shaders)
        g_hash_table_insert(lists, (Statement *)event, shaders = g_ptr_array_new());
    if (!g_ptr_array_find(shaders, shader, NULL))
        g_ptr_array_add(shaders, (Asset *)shader);
}

static void add_shaders(cJSON *events, const FrameOutline *outline)
{
    g_autoptr(GHashTable) lists = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    analyzer_of(outline->project.api)->find_shaders(&outline->source, note_shader, lists);
    uint32_t number = 0;
    for (cJSON *event = events->child; event; event = event->next) {
        const GPtrArray *shaders = g_hash_table_lookup(lists, outline_event(outline, ++number)->statement);
        cJSON *names = cJSON_AddArrayToObject(event, "shaders");
        for (guint i = 0; shaders && i < shaders->len; i++)
            cJSON_AddItemToArray(names, json_text(((const Asset *)shaders->pdata[i])->name));
    }
}

cJSON *profile_describe(const Profile *profile, const Profile *against)
{
    cJSON *description = cJSON_CreateObject();
    cJSON_AddStringToObject(description, "project", profile->outline->project.shown);
    if (against)
        cJSON_AddStringToObject(description, "against", against->outline->project.shown);
    json_add_text(description, "renderer", profile->outline->replay.renderer);
    cJSON_AddNumberToObject(description, "runs", profile->runs);
    cJSON *frame = describe_groups(profile, against, BY_FRAME);
    cJSON_AddItemToObject(description, "frame", cJSON_DetachItemFromArray(frame, 0));
    cJSON_Delete(frame);
    cJSON_AddItemToObject(description, "passes", describe_groups(profile, against, BY_PASS));
    cJSON_AddItemToObject(description, "targets", describe_groups(profile, against, BY_TARGET));
    cJSON_AddItemToObject(description, "events", describe_groups(profile, against, BY_EVENT));
    add_shaders(json_item(description, "events"), profile->outline);
    add_notes(description, profile);
    return description;
}
