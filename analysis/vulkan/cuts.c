#include "analysis/vulkan/cuts.h"

#include "analysis/reader/arguments.h"
#include "analysis/vulkan/tracker.h"

typedef struct VulkanCutFinder {
    VulkanTracker tracker;
    const Source *source;
    CutHint *hints;           /* of the frame */
    bool *visited;            /* by statement of the frame: a setting that keep_setting() has dealt with */
    const BindPoint *running; /* whose state is being kept; null for all */
    GArray *pass;             /* the indices of the calls that begin and divide a pass, while it holds nothing else */
} VulkanCutFinder;

/* Keeps the setting, and the earlier ones of its key but for those that were replaced before anything ran. */
static void keep_setting(const VulkanSetting *setting, void *user)
{
    VulkanCutFinder *finder = user;
    if (finder->running && setting->point && setting->point != finder->running)
        return;
    for (bool keep = true; setting && setting->statement->part == PART_FRAME; setting = setting->earlier) {
        uint32_t index = source_index(finder->source, setting->statement);
        if (finder->visited[index])
            return;
        finder->visited[index] = true;
        finder->hints[index].idle = !keep;
        keep = !setting->replaces_unseen;
    }
}

static void keep_settings(VulkanCutFinder *finder, const Object *commands, const BindPoint *running)
{
    finder->running = running;
    vulkan_tracker_visit_settings(&finder->tracker, commands, keep_setting, finder);
}

/* Whether it is not known what the statement does, whether it runs, or which command buffer it goes into. */
static bool is_opaque(const Statement *statement)
{
    const Call *call = statement->call;
    return !call || statement->conditional ||
           ((call->command->traits & TRAIT_in_command_buffer) && !value_object(call->args));
}

/* A setting is idle until a draw or a dispatch that reads it follows in its recording. */
static void follow_for_idle_state(VulkanCutFinder *finder, const Statement *statement, CutHint *hint)
{
    bool opaque = is_opaque(statement);
    if (opaque)
        keep_settings(finder, NULL, NULL);
    vulkan_tracker_follow(&finder->tracker, statement);
    const VulkanTrackedCall *last = &finder->tracker.last;
    if (opaque) {
        if (last->setting)
            keep_settings(finder, NULL, NULL);
        return;
    }
    hint->idle = last->setting || (statement->call->command->traits & TRAIT_only_annotates);
    if (last->runs)
        keep_settings(finder, last->commands, last->runs);
}

static GPtrArray *attachments_of(const VulkanTracker *tracker, Call *begin)
{
    g_autoptr(GPtrArray) framebuffers = g_ptr_array_new(), views = g_ptr_array_new();
    GPtrArray *images = g_ptr_array_new();
    arguments_find_objects(begin, VULKAN_CLASS(VkFramebuffer), framebuffers);
    arguments_find_objects(begin, VULKAN_CLASS(VkImageView), views);
    for (guint i = 0; i < framebuffers->len; i++)
        arguments_find_objects(vulkan_tracker_creation(tracker, framebuffers->pdata[i]), VULKAN_CLASS(VkImageView),
                               views);
    for (guint i = 0; i < views->len; i++)
        arguments_find_objects(vulkan_tracker_creation(tracker, views->pdata[i]), VULKAN_CLASS(VkImage), images);
    return images;
}

/* A pass with nothing left in it still clears its attachments and moves their layouts, so it serves them. */
static void follow_for_empty_pass(VulkanCutFinder *finder, const Call *call, guint index)
{
    GArray *pass = finder->pass;
    VulkanStep step = call ? vulkan_rules_of(call->command)->step : VULKAN_STEP_NONE;
    bool ends = step == VULKAN_STEP_END_PASS;
    if (step == VULKAN_STEP_BEGIN_PASS || (pass->len && (ends || step == VULKAN_STEP_NEXT_SUBPASS)))
        g_array_append_val(pass, index);
    else if (!call || ((call->command->traits & TRAIT_in_command_buffer) && !finder->tracker.last.setting))
        g_array_set_size(pass, 0);
    if (!ends || !pass->len)
        return;
    Call *begin = source_statement(finder->source, PART_FRAME, g_array_index(pass, guint, 0))->call;
    g_autoptr(GPtrArray) images = attachments_of(&finder->tracker, begin);
    for (guint i = 0; i < pass->len; i++)
        finder->hints[g_array_index(pass, guint, i)].subjects = g_ptr_array_ref(images);
    g_array_set_size(pass, 0);
}

static void find_in_frame(const Source *source, CutHint *hints)
{
    g_autofree bool *visited = g_new0(bool, source->parts[PART_FRAME]->len + 1);
    g_autoptr(GArray) pass = g_array_new(false, false, sizeof(guint));
    VulkanCutFinder finder = {.source = source, .hints = hints, .visited = visited, .pass = pass};
    vulkan_tracker_init(&finder.tracker, source, NULL);
    for (guint i = 0; i < source->parts[PART_SETUP]->len; i++)
        vulkan_tracker_follow(&finder.tracker, source_statement(source, PART_SETUP, i));
    for (guint i = 0; i < source->parts[PART_FRAME]->len; i++) {
        const Statement *statement = source_statement(source, PART_FRAME, i);
        if (hints[i].gone)
            continue;
        follow_for_idle_state(&finder, statement, &hints[i]);
        if (!hints[i].idle)
            follow_for_empty_pass(&finder, statement->call, i);
    }
    vulkan_tracker_finish(&finder.tracker);
}

static bool orders_all_memory(const Call *call)
{
    return value_bits(call_arg(call, FIELD_memoryBarrierCount)) ||
           arguments_member(call_arg(call, FIELD_pDependencyInfo), FIELD_memoryBarrierCount);
}

static void find_subjects(Call *call, CutHint *hint)
{
    const ObjectClass *const *classes = vulkan_rules_of(call->command)->only_affects;
    if (!classes[0] || orders_all_memory(call))
        return;
    hint->optional = call->command->traits & TRAIT_only_data;
    hint->subjects = g_ptr_array_new();
    for (size_t i = 0; i < VULKAN_MOST_AFFECTED && classes[i]; i++)
        arguments_find_objects(call, classes[i], hint->subjects);
}

void vulkan_cuts_find(const Source *source, Part part, CutHint *hints)
{
    if (part == PART_FRAME)
        find_in_frame(source, hints);
    for (guint i = 0; i < source->parts[part]->len; i++) {
        Call *call = source_statement(source, part, i)->call;
        if (call && !hints[i].gone && !hints[i].idle && !hints[i].subjects)
            find_subjects(call, &hints[i]);
    }
}
