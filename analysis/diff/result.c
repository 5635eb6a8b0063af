#include "analysis/diff/result.h"

#include "analysis/util/hash.h"

const char *const result_kind_names[CHANGE_KINDS] = {"changed", "added", "removed", "moved"};
const char *const result_topic_names[TOPIC_COUNT] = {"call", "argument", "float", "uniform", "data", "shader", "flow"};
const char *const result_part_names[PART_COUNT] = {"setup", "frame", "reset"};

void result_finish(Diff *diff)
{
    g_clear_pointer(&diff->changes, g_array_unref);
    g_clear_pointer(&diff->notes, g_array_unref);
    g_clear_pointer(&diff->counterparts, g_hash_table_unref);
    for (int side = 0; diff->rendering && side < SIDES; side++)
        picture_finish(&diff->rendering->pictures[side]);
    arena_finish(&diff->arena);
    *diff = (Diff){0};
}

bool result_is_identical(const Diff *diff)
{
    return !diff->changes->len && !(diff->rendering && diff->rendering->difference.pixels);
}

char *result_summary(const Diff *diff)
{
    size_t kinds[CHANGE_KINDS] = {0}, topics[TOPIC_COUNT] = {0}, count = diff->changes->len;
    for (guint i = 0; i < count; i++) {
        const Change *change = &g_array_index(diff->changes, Change, i);
        kinds[change->kind]++;
        topics[change->topic] += change->kind == CHANGE_CHANGED;
    }
    GString *text = g_string_new(NULL);
    if (count)
        g_string_printf(text, "%zu change%s:", count, count == 1 ? "" : "s");
    else
        g_string_assign(text, result_is_identical(diff) && !diff->ignored ? "No changes: identical" : "No changes");
    for (ChangeKind kind = 0; kind < CHANGE_KINDS; kind++) {
        if (kinds[kind])
            g_string_append_printf(text, "%s %zu %s", text->str[text->len - 1] == ':' ? "" : ",", kinds[kind],
                                   result_kind_names[kind]);
        size_t listed = 0;
        for (Topic topic = 0; kind == CHANGE_CHANGED && topic < TOPIC_COUNT; topic++) {
            if (topics[topic])
                g_string_append_printf(text, "%s%zu %s", listed++ ? ", " : " (", topics[topic],
                                       result_topic_names[topic]);
        }
        g_string_append(text, listed ? ")" : "");
    }
    if (diff->ignored)
        g_string_append_printf(text, "; %zu ignored", diff->ignored);
    return g_string_free(text, false);
}

const char *result_portable_file(const char *file)
{
    return file && file[0] == '/' ? strrchr(file, '/') + 1 : file;
}

uint64_t result_likeness(const Change *change)
{
    if (change->leftover)
        return 0;
    uint64_t hash = hash_text(hash_mix(hash_mix(hash_mix(0, change->kind), change->part), change->topic), change->call);
    /* Code that cannot be followed and shaders are never folded away. */
    if (change->topic == TOPIC_FLOW || change->topic == TOPIC_SHADER)
        return hash_pointer(hash, change);
    for (uint32_t i = 0; i < change->detail_count; i++) {
        /* A uniform is alike in every program, and an element is like the others of its array. */
        const char *name = change->details[i].name, *dot = change->call ? strrchr(name, '.') : NULL;
        for (const char *at = dot ? dot : name; *at; at++)
            hash = g_ascii_isdigit(*at) ? hash : hash_mix(hash, (uint8_t)*at);
        if (!change->call || change->topic == TOPIC_FLOAT)
            break;
    }
    return hash;
}
