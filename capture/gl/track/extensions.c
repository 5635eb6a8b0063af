#include "capture/gl/track/extensions.h"

#include "capture/core/hidden.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/driver/routes.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 128 };

typedef struct GlExtensions {
    bool hides_any;
    bool *hidden;          /* by the model's index: the driver has it, and the program is not shown it */
    GLuint count, shown;   /* of the names that glGetStringi has; both 0 before version 3 */
    GLuint *indices;       /* the driver's index of each that is shown */
    const GLubyte *string; /* what glGetString gives; null until it is asked for */
} GlExtensions;

/* OpenGL calls its strings static, and programs keep them past the end of the context. So each distinct one that we
 * make lasts as long as the process. */
typedef struct LastingString {
    struct LastingString *next;
    char text[];
} LastingString;

static _Atomic(LastingString *) strings;

static void finish(GlContext *context)
{
    free(context->extensions->hidden);
    free(context->extensions->indices);
}

const GlContextPart gl_extensions_part = GL_PART(GlContext, extensions, finish);

/* Takes a word of a list that spaces part. Null if the model does not know it. */
static const Extension *find_extension(const char *word, size_t length)
{
    char name[LONGEST_NAME] = "";
    if (length < sizeof name)
        memcpy(name, word, length);
    return model_extension(&gl_api, name);
}

static bool is_offered(const GlContext *context, const Extension *extension)
{
    /* Two unrelated extensions have this name, and only the desktop one cannot be replayed. */
    if (extension && (context->flavour & ON_EMBEDDED) && strcmp(extension->name, "GL_EXT_separate_shader_objects") == 0)
        return true;
    return extension && !extension->hidden;
}

static const char *next_word(const char *word)
{
    word += strcspn(word, " ");
    return word + strspn(word, " ");
}

/* Returns whether the word is hidden, and if so notes that. */
static bool hide(GlContext *context, const char *word)
{
    size_t length = strcspn(word, " ");
    const Extension *extension = find_extension(word, length);
    if (!length || is_offered(context, extension))
        return false;
    if (extension)
        context->extensions->hidden[extension - gl_api.extensions] = true;
    char *name = strndup(word, length);
    if (name)
        hidden_add(&gl_api, name);
    free(name);
    return context->extensions->hides_any = true;
}

static void hide_indexed(GlContext *context)
{
    GlExtensions *extensions = context->extensions;
    GLint count = gl_get_integer(GL_NUM_EXTENSIONS);
    if (count <= 0 || !(extensions->indices = gl_memory_for_tracking(count * sizeof *extensions->indices)))
        return;
    extensions->count = (GLuint)count;
    for (GLuint i = 0; i < extensions->count; i++) {
        const char *name = (const char *)glGetStringi(GL_EXTENSIONS, i);
        if (!name || !hide(context, name))
            extensions->indices[extensions->shown++] = i;
    }
}

void gl_extensions_hide(GlContext *context)
{
    GlExtensions *extensions = context->extensions;
    if (!hidden_by_default() ||
        !(extensions->hidden = gl_memory_for_tracking(gl_api.extension_count * sizeof *extensions->hidden)))
        return;
    if (gl_context_has(context, 30, 30)) {
        hide_indexed(context);
    } else {
        const char *list = (const char *)glGetString(GL_EXTENSIONS);
        for (const char *word = list ? list : ""; *word; word = next_word(word))
            hide(context, word);
    }
    if (extensions->hides_any)
        gl_routes_hook_traits(TRAIT_lists_extensions);
}

void gl_extensions_tell_asked(const GlCall *call)
{
    const GlExtensions *extensions = call->context->extensions;
    for (const char *word = call->command->provided_by; extensions->hides_any && *word; word = next_word(word)) {
        const Extension *extension = find_extension(word, strcspn(word, " "));
        if (extension && extensions->hidden[extension - gl_api.extensions]) {
            hidden_tell_asked(&gl_api, extension->name);
            return;
        }
    }
}

/* Takes the string, and returns the text of one that is equal to it. */
static const char *make_lasting(LastingString *string)
{
    string->next = strings;
    do {
        for (const LastingString *known = string->next; known; known = known->next) {
            if (strcmp(known->text, string->text) == 0) {
                free(string);
                return known->text;
            }
        }
    } while (!atomic_compare_exchange_strong(&strings, &string->next, string));
    return string->text;
}

/* The driver's string may have another order than its indices, or fewer names, so it is filtered by itself. */
static const char *filter(GlContext *context, const char *list)
{
    LastingString *string = gl_memory_for_tracking(sizeof *string + strlen(list) + 1);
    if (!string)
        return list;
    char *end = string->text;
    for (const char *word = list; *word; word = next_word(word))
        if (!hide(context, word))
            end = mempcpy(end, word, (size_t)(next_word(word) - word));
    return make_lasting(string);
}

void gl_extensions_filter_string(GlCall *call)
{
    GlExtensions *extensions = call->context->extensions;
    glGetString_args *args = call->args;
    if (args->name != GL_EXTENSIONS || !args->result || !extensions->hides_any)
        return;
    if (!extensions->string)
        extensions->string = (const GLubyte *)filter(call->context, (const char *)args->result);
    args->result = extensions->string;
}

/* An index past the shortened list becomes one past the driver's, so that the driver raises the error. */
void gl_extensions_translate_index(GlCall *call)
{
    const GlExtensions *extensions = call->context->extensions;
    glGetStringi_args *args = call->args;
    if (args->name == GL_EXTENSIONS && args->index < extensions->count)
        args->index = args->index < extensions->shown ? extensions->indices[args->index] : extensions->count;
}

typedef union QueryAnswer {
    GLint integer;
    GLint64 integer64;
    GLfloat single;
    GLdouble twice;
} QueryAnswer;

static QueryAnswer answer_for(const Command *getter, const Type *type, GLuint count)
{
    bool is_wide = type->size == sizeof(GLint64);
    if (type->kind == KIND_FLOAT)
        return is_wide ? (QueryAnswer){.twice = count} : (QueryAnswer){.single = (GLfloat)count};
    if (is_wide)
        return (QueryAnswer){.integer64 = count};
    return (QueryAnswer){.integer = (GLint)(getter->traits & TRAIT_fixed_point ? count << 16 : count)};
}

/* A call that failed has left its output alone, and so must we. */
void gl_extensions_correct_count(GlCall *call)
{
    const GlExtensions *extensions = call->context->extensions;
    const glGetIntegerv_args *args = call->args;
    if (args->pname != GL_NUM_EXTENSIONS || !args->data || extensions->shown == extensions->count)
        return;
    const Type *type = call->command->arguments.fields[1].type;
    QueryAnswer all = answer_for(call->command, type, extensions->count),
                shown = answer_for(call->command, type, extensions->shown);
    if (memcmp(args->data, &all, type->size) == 0)
        memcpy(args->data, &shown, type->size);
}

static bool lists_word(const char *list, const char *word)
{
    size_t length = strcspn(word, " ");
    for (; *list; list = next_word(list))
        if (strcspn(list, " ") == length && strncmp(list, word, length) == 0)
            return true;
    return false;
}

bool gl_extensions_driver_has(const GlContext *context, const Command *command)
{
    const char *providers = command->provided_by ? command->provided_by : "";
    bool is_indexed = gl_context_has(context, 30, 30);
    for (GLint i = is_indexed ? gl_get_integer(GL_NUM_EXTENSIONS) : 0; i-- > 0;) {
        const char *name = (const char *)glGetStringi(GL_EXTENSIONS, (GLuint)i);
        if (name && lists_word(providers, name))
            return true;
    }
    const char *list = is_indexed ? NULL : (const char *)glGetString(GL_EXTENSIONS);
    for (const char *word = providers; list && *word; word = next_word(word))
        if (lists_word(list, word))
            return true;
    return false;
}
