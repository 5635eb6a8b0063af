#include "serializer/sources.h"

#include "common/ir/print.h"
#include "common/util/files.h"
#include "common/util/text.h"

enum { INDENT = 4, LISTED_WARNINGS = 20 };

static const char *const PURPOSES[ENTRY_COUNT] = {
    [ENTRY_SETUP] = "The objects and state as they were when the frame began.",
    [ENTRY_FRAME] = "The frame's own calls, in their order.",
    [ENTRY_RESET] = "Undoes what the frame changed, so that it can be drawn again.",
};

typedef struct PrintedFile {
    const Plan *plan;
    EntryPoint entry;
    unsigned number;
} PrintedFile;

char *sources_path(const Plan *plan, EntryPoint entry, unsigned file)
{
    const char *stem = plan->entries[entry]->name;
    return file ? g_strdup_printf("src/%s_%u.c", stem, file + 1) : g_strdup_printf("src/%s.c", stem);
}

static void print_variable(GString *out, const char *c_type, const char *name)
{
    g_string_append_printf(out, "%s%s%s;\n", c_type, g_str_has_suffix(c_type, "*") ? "" : " ", name);
}

static void print_structure(GString *out, const Object *object, const GSList *members)
{
    g_string_append_printf(out, "extern struct %s {\n    ", object->c_name);
    print_variable(out, object->object_class->c_type, "id");
    for (; members; members = members->next) {
        const Object *member = members->data;
        print_variable(g_string_append(out, "    "), member->object_class->c_type, member->c_name);
    }
    g_string_append_printf(out, "} %s;\n", object->c_name);
}

/* Each class is a paragraph. */
static void print_objects(GString *out, const Capture *capture, bool declare)
{
    const GPtrArray *objects = capture->objects;
    g_autofree GSList **members = g_new0(GSList *, objects->len + 1);
    g_autofree GSList **classes = g_new0(GSList *, capture->api->class_count);
    for (unsigned i = objects->len; i-- > 0;) {
        Object *object = objects->pdata[i];
        GSList **list =
            object->parent ? &members[object->parent->index] : &classes[object->object_class - capture->api->classes];
        if (tracked(object)->reached)
            *list = g_slist_prepend(*list, object);
    }
    for (uint32_t i = 0; i < capture->api->class_count; i++) {
        g_string_append(out, classes[i] ? "\n" : "");
        for (const GSList *link = classes[i]; link; link = link->next) {
            const Object *object = link->data;
            if (!object->has_members)
                print_variable(g_string_append(out, declare ? "extern " : ""), object->object_class->c_type,
                               object->c_name);
            else if (declare)
                print_structure(out, object, members[object->index]);
            else
                g_string_append_printf(out, "struct %s %s;\n", object->c_name, object->c_name);
            g_slist_free(members[object->index]);
        }
        g_slist_free(classes[i]);
    }
}

static bool write_header(const Plan *plan, const char *folder, GError **error)
{
    g_autoptr(GString) out =
        g_string_new("/* The frame's objects, which setup.c defines. */\n#pragma once\n\n#include \"replay.h\"\n");
    if (plan->capture->header_check)
        g_string_append(out, plan->capture->header_check);
    print_objects(out, plan->capture, true);
    const char *gap = "\n";
    EACH (Routine, routine, plan->routines)
        if (routine->shared) {
            g_string_append_printf(out, "%svoid %s(void);\n", gap, routine->name);
            gap = "";
        }
    return files_write(folder, "src/objects.h", out->str, out->len, error);
}

static void print_warnings(GString *out, const GPtrArray *warnings)
{
    g_string_append(out, "\n/* This replay may differ from the program. README.md lists every warning.\n");
    for (unsigned i = 0; i < MIN(warnings->len, LISTED_WARNINGS); i++) {
        const Warning *warning = warnings->pdata[i];
        text_append_comment(g_string_append(out, " *   "), warning_code_text(warning->code));
        text_append_comment(g_string_append(out, ": "), warning->message);
        g_string_append(out, ".\n");
    }
    g_string_append(out, " */\n");
}

static bool is_action(const RoutineStatement *statement)
{
    return statement->call && (statement->call->command->traits & TRAIT_action);
}

/* A paragraph ends with the actions that it prepares, and with the calls after them that are `layout=closes`. */
static void print_routine(GString *out, const Plan *plan, const Routine *routine)
{
    bool exported = routine->shared || routine == plan->entries[routine->entry], after_action = false;
    g_string_append_printf(out, "\n%svoid %s(void)\n{\n", exported ? "" : "static ", routine->name);
    EACH_STATEMENT (statement, routine) {
        bool closes = after_action && statement->call && model_attribute(statement->call->command, ATTRIBUTE_layout);
        if (after_action && !is_action(statement) && !closes)
            g_string_append_c(out, '\n');
        if (statement->call)
            print_call(out, plan->capture->api, statement->call, INDENT);
        else
            g_string_append_printf(out, "%*s%s();\n", INDENT, "", statement->routine->name);
        after_action = is_action(statement) || closes;
    }
    g_string_append(out, "}\n");
}

static bool write_file(void *item, void *folder, GError **error)
{
    const PrintedFile *file = item;
    const Capture *capture = file->plan->capture;
    g_autoptr(GString) out = g_string_new(NULL);
    g_string_append_printf(out, "/* %s */\n#include \"objects.h\"\n", PURPOSES[file->entry]);
    if (file->entry == ENTRY_SETUP && !file->number)
        print_objects(out, capture, false);
    if (file->entry == ENTRY_FRAME && !file->number && capture->warnings->len)
        print_warnings(out, capture->warnings);
    EACH (Routine, routine, file->plan->routines)
        if (routine->entry == file->entry && routine->file == file->number)
            print_routine(out, file->plan, routine);
    g_autofree char *path = sources_path(file->plan, file->entry, file->number);
    return files_write(folder, path, out->str, out->len, error);
}

bool sources_write(const Plan *plan, const char *folder, Progress progress, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (EntryPoint entry = 0; entry < ENTRY_COUNT; entry++)
        for (unsigned number = 0; number < plan->files[entry]; number++)
            g_ptr_array_add(files, g_memdup2(&(PrintedFile){plan, entry, number}, sizeof(PrintedFile)));
    return write_header(plan, folder, error) &&
           parallel_each(files, write_file, (void *)folder, "printing", progress, error);
}
