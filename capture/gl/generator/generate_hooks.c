/* Prints the OpenGL hooks from the model, at build time:
 *
 *   gl_driver.h    a macro for each command, so that the hook's own code calls the driver as any program would
 *   gl_hooks.c     for each hooked command, a function that packs its arguments; and the tables of call.h and routes.h
 *   gl_stubs.h     a line for each hooked command, for stubs.S */
#include "common/model/gl_model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *member; /* of a command's handlers */
    AttributeId key;
} roles[] = {{"before", ATTRIBUTE_before}, {"stores", ATTRIBUTE_stores}, {"instead", ATTRIBUTE_instead},
             {"after", ATTRIBUTE_after},   {"record", ATTRIBUTE_record}, {"frame", ATTRIBUTE_frame}};

static bool is_hooked(const Command *command)
{
    if (command->traits & TRAIT_pseudo)
        return false;
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (model_attribute(command, roles[i].key))
            return true;
    return command->support != SUPPORT_IGNORABLE;
}

static const char *result_type(const Command *command)
{
    const Type *arguments = &command->arguments;
    return arguments->field_count > command->parameter_count ? arguments->fields[command->parameter_count].c_type
                                                             : NULL;
}

/* Prints the parameters with their types, their names after a prefix, or both. */
static void print_parameters(FILE *out, const Command *command, bool types, const char *name_prefix)
{
    for (uint32_t i = 0; i < command->parameter_count; i++) {
        const Field *field = &command->arguments.fields[i];
        fprintf(out, "%s%s%s%s%s", i ? ", " : "", types ? field->c_type : "", types && name_prefix ? " " : "",
                name_prefix ? name_prefix : "", name_prefix ? field->name : "");
    }
    if (types && !command->parameter_count)
        fputs("void", out);
}

static void print_cast(FILE *out, const Command *command)
{
    fprintf(out, "(%s (*)(", result_type(command) ? result_type(command) : "void");
    print_parameters(out, command, true, NULL);
    fputs("))", out);
}

static void print_driver(FILE *out)
{
    fputs("#pragma once\n", out);
    for (uint32_t i = 0; i < gl_api.command_count; i++) {
        const Command *command = &gl_api.commands[i];
        if (command->traits & TRAIT_pseudo)
            continue;
        fprintf(out, "#define %s(...) (", command->name);
        print_cast(out, command);
        fprintf(out, "gl_driver(%u))(__VA_ARGS__)\n", i);
    }
}

static bool same_signature(const Command *a, const Command *b)
{
    if (a->parameter_count != b->parameter_count || a->arguments.field_count != b->arguments.field_count)
        return false;
    for (uint32_t i = 0; i < a->arguments.field_count; i++)
        if (strcmp(a->arguments.fields[i].c_type, b->arguments.fields[i].c_type) != 0)
            return false;
    return true;
}

/* Commands with one signature share the function that unpacks their arguments, which halves the time to compile. */
static const Command *first_alike(const Command *command)
{
    const Command *first = gl_api.commands;
    while (!same_signature(first, command) || !is_hooked(first))
        first++;
    return first;
}

static void print_invoker(FILE *out, const Command *command)
{
    fprintf(out, "static void invoke_%s(GlFunction *function, void *arguments)\n{\n", command->name);
    if (command->arguments.field_count)
        fprintf(out, "    %s_args *a = arguments;\n", command->name);
    else
        fputs("    (void)arguments;\n", out);
    fprintf(out, "    %s(", result_type(command) ? "a->result = " : "");
    print_cast(out, command);
    fputs("function)(", out);
    print_parameters(out, command, false, "a->");
    fputs(");\n}\n", out);
}

static void print_hook(FILE *out, const Command *command)
{
    const char *result = result_type(command);
    fprintf(out, "static %s hook_%s(", result ? result : "void", command->name);
    print_parameters(out, command, true, "");
    fprintf(out, ")\n{\n    %s_args call_args = {", command->name);
    print_parameters(out, command, false, "");
    fprintf(out, "%s};\n", !command->parameter_count ? "0" : result ? ", 0" : "");
    fprintf(out, "    gl_dispatch(%u, &call_args);\n%s}\n", model_index(&gl_api, command),
            result ? "    return call_args.result;\n" : "");
}

static bool is_counted(const Command *command)
{
    return is_hooked(command) && (command->traits & TRAIT_draws) && !result_type(command);
}

static void print_counter(FILE *out, const Command *command)
{
    fprintf(out, "static void count_%s(", command->name);
    print_parameters(out, command, true, "");
    fprintf(out, ")\n{\n    (gl_dispatch_count_draw() ? ");
    print_cast(out, command);
    fprintf(out, "gl_driver_functions[%u] : hook_%s)(", model_index(&gl_api, command), command->name);
    print_parameters(out, command, false, "");
    fputs(");\n}\n", out);
}

static void print_routes(FILE *out, const char *declaration, bool (*has_route)(const Command *), const char *prefix)
{
    fprintf(out, "%s[%u] = {\n", declaration, gl_api.command_count);
    for (uint32_t i = 0; i < gl_api.command_count; i++)
        if (has_route(&gl_api.commands[i]))
            fprintf(out, "    [%u] = (GlFunction *)%s_%s,\n", i, prefix, gl_api.commands[i].name);
    fputs("};\n", out);
}

static void print_hooks(FILE *out)
{
    fputs("#include \"capture/gl/entry/handlers.h\"\n", out);
    for (uint32_t i = 0; i < gl_api.command_count; i++) {
        const Command *command = &gl_api.commands[i];
        if (!is_hooked(command))
            continue;
        if (first_alike(command) == command)
            print_invoker(out, command);
        print_hook(out, command);
        if (is_counted(command))
            print_counter(out, command);
    }
    fprintf(out, "const GlHook gl_hooks[%u] = {\n", gl_api.command_count);
    for (uint32_t i = 0; i < gl_api.command_count; i++) {
        const Command *command = &gl_api.commands[i];
        if (!is_hooked(command))
            continue;
        fprintf(out, "    [%u] = {.invoke = invoke_%s", i, first_alike(command)->name);
        for (size_t role = 0; role < COUNT_OF(roles); role++)
            if (model_attribute(command, roles[role].key))
                fprintf(out, ", .%s = %s", roles[role].member, model_attribute(command, roles[role].key));
        fputs("},\n", out);
    }
    fprintf(out, "};\nGlFunction *_Atomic gl_driver_functions[%u];\n", gl_api.command_count);
    print_routes(out, "GlFunction *const gl_hook_routes", is_hooked, "hook");
    print_routes(out, "GlFunction *const gl_counting_routes", is_counted, "count");
    print_routes(out, "GlFunction *gl_idle_routes", is_hooked, "hook");
}

static void print_stubs(FILE *out)
{
    for (uint32_t i = 0; i < gl_api.command_count; i++)
        if (is_hooked(&gl_api.commands[i]))
            fprintf(out, "stub %s, %u\n", gl_api.commands[i].name, i);
}

int main(int argc, char **argv)
{
    void (*const printers[])(FILE *) = {print_driver, print_hooks, print_stubs};
    if ((size_t)argc != 1 + COUNT_OF(printers)) {
        fprintf(stderr, "usage: %s gl_driver.h gl_hooks.c gl_stubs.h\n", argv[0]);
        return EXIT_FAILURE;
    }
    for (size_t i = 0; i < COUNT_OF(printers); i++) {
        FILE *out = fopen(argv[i + 1], "w");
        if (out)
            printers[i](out);
        if (!out || fclose(out) != 0) {
            perror(argv[i + 1]);
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
