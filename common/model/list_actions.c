/* A build-time program: list-actions API. Prints the rows of the harness's table of events (inspect/actions.h). */
#include "common/model/model.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    const Api *api = argc == 2 ? model_api(argv[1]) : NULL;
    if (!api)
        return 2;
    puts("/* Made from the registry: each event that writes an image. */");
    for (const Command *command = api->commands; command < api->commands + api->command_count; command++) {
        const char *target = model_attribute(command, ATTRIBUTE_target);
        if (target && (command->traits & TRAIT_action))
            printf("{\"%s\", HARNESS_WRITES_%s},\n", command->name, target);
    }
    return ferror(stdout) != 0;
}
