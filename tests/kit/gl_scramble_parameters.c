/* The driver says which names each setter takes, and which values: a name is taken if its own value can be set again.
 */
#include "tests/kit/gl_scramble.h"
#include "tests/kit/gl_state.h"

enum { MOST_PARAMETERS = 2048, MOST_CHOICES = 48 };

typedef enum Setter {
    ENABLE,
    HINT,
    PIXEL_STORE,
    PIXEL_TRANSFER,
    FOG,
    LIGHT_MODEL,
    POINT,
    ENVIRONMENT,
    GENERATION,
    TEXTURE,
    SAMPLER,
} Setter;

typedef struct Parameter {
    Setter setter;
    ScrambleScope scope;
    GLenum target, name;
    float choices[MOST_CHOICES];
    unsigned choice_count;
} Parameter;

static Parameter parameters[MOST_PARAMETERS];
static size_t parameter_count;

static void set(const Parameter *parameter, GLuint subject, const float *values)
{
    GLenum name = parameter->name;
    switch (parameter->setter) {
    case ENABLE:
        (values[0] != 0 ? glEnable : glDisable)(name);
        break;
    case HINT:
        glHint(name, (GLenum)values[0]);
        break;
    case PIXEL_STORE:
        glPixelStorei(name, (GLint)values[0]);
        break;
    case PIXEL_TRANSFER:
        glPixelTransferf(name, values[0]);
        break;
    case FOG:
        glFogfv(name, values);
        break;
    case LIGHT_MODEL:
        glLightModelfv(name, values);
        break;
    case POINT:
        glPointParameterfv(name, values);
        break;
    case ENVIRONMENT:
        glTexEnvfv(parameter->target, name, values);
        break;
    case GENERATION:
        (epoxy_is_desktop_gl() ? glTexGenfv : glTexGenfvOES)(parameter->target, name, values);
        break;
    case TEXTURE:
        glTexParameterfv(parameter->target, name, values);
        break;
    case SAMPLER:
        glSamplerParameterfv(subject, name, values);
        break;
    }
}

static bool takes(const Parameter *parameter, GLuint subject, float value)
{
    set(parameter, subject, (float[]){value, value, value, value});
    return glGetError() == GL_NO_ERROR;
}

static void offer(Parameter *parameter, GLuint subject, float value)
{
    if (parameter->choice_count < MOST_CHOICES && takes(parameter, subject, value))
        parameter->choices[parameter->choice_count++] = value;
}

static void learn_choices(Parameter *parameter, GLuint subject)
{
    static const float NUMBERS[] = {0, 1, 2, 3, 4, 8, 0.375F, 0.625F};
    /* The search is long, and another target has no more choices than the first. */
    for (const Parameter *like = parameters; like < parameters + parameter_count; like++)
        if (like->name == parameter->name && (like->setter == parameter->setter || like->setter == TEXTURE)) {
            for (unsigned i = 0; i < like->choice_count; i++)
                offer(parameter, subject, like->choices[i]);
            return;
        }
    for (size_t i = 0; i < (parameter->setter == ENABLE ? 2 : KIT_COUNT(NUMBERS)); i++)
        offer(parameter, subject, NUMBERS[i]);
    if (!takes(parameter, subject, 3))
        for (GLenum value = 0x100; value; value = kit_next_enumerant(value))
            offer(parameter, subject, (float)value);
}

/* Messages are not the replay's to show, and the others are only for memory from another API. */
static bool is_left_alone(GLenum name)
{
    return name == GL_DEBUG_OUTPUT || name == GL_DEBUG_OUTPUT_SYNCHRONOUS || name == GL_TEXTURE_TILING_EXT ||
           name == GL_TEXTURE_EXTERNAL_OES;
}

static void learn(Setter setter, ScrambleScope scope, KitQuery query)
{
    for (const GLenum *name = kit_state_names(query); *name; name++) {
        float values[KIT_MOST_VALUES] = {0};
        Parameter parameter = {.setter = setter, .scope = scope, .target = query.target, .name = *name};
        if (is_left_alone(*name) || kit_state_ask(query, *name, values) != GL_NO_ERROR)
            continue;
        set(&parameter, query.index, values);
        if (glGetError() != GL_NO_ERROR)
            continue;
        learn_choices(&parameter, query.index);
        /* Some capabilities belong to the texture unit, and which they are shows on a unit that cannot have them. */
        bool per_unit =
            setter == ENABLE &&
            (*name == GL_TEXTURE_1D || *name == GL_TEXTURE_2D || *name == GL_TEXTURE_3D ||
             *name == GL_TEXTURE_CUBE_MAP || *name == GL_TEXTURE_RECTANGLE || *name == GL_TEXTURE_COORD_ARRAY ||
             *name == GL_TEXTURE_GEN_STR_OES || (*name >= GL_TEXTURE_GEN_S && *name <= GL_TEXTURE_GEN_Q));
        parameter.scope = per_unit ? SCRAMBLE_UNIT : scope;
        KIT_CHECK(parameter_count < MOST_PARAMETERS);
        if (parameter.choice_count)
            parameters[parameter_count++] = parameter;
    }
}

static void learn_fixed_function(void)
{
    static const GLenum ENVIRONMENTS[] = {GL_TEXTURE_ENV, GL_TEXTURE_FILTER_CONTROL, GL_POINT_SPRITE};
    learn(FOG, SCRAMBLE_CONTEXT, (KitQuery){KIT_GET_FLOAT, 0, 0});
    learn(LIGHT_MODEL, SCRAMBLE_CONTEXT, (KitQuery){KIT_GET_FLOAT, 0, 0});
    for (size_t i = 0; i < KIT_COUNT(ENVIRONMENTS); i++)
        learn(ENVIRONMENT, SCRAMBLE_UNIT, (KitQuery){KIT_GET_ENVIRONMENT, ENVIRONMENTS[i], 0});
    if (kit.options.profile == KIT_ES1) {
        learn(GENERATION, SCRAMBLE_UNIT, (KitQuery){KIT_GET_GENERATION, GL_TEXTURE_GEN_STR_OES, 0});
        return;
    }
    learn(PIXEL_TRANSFER, SCRAMBLE_CONTEXT, (KitQuery){KIT_GET_FLOAT, 0, 0});
    for (GLenum coordinate = GL_S; coordinate <= GL_Q; coordinate++)
        learn(GENERATION, SCRAMBLE_UNIT, (KitQuery){KIT_GET_GENERATION, coordinate, 0});
}

void scramble_learn_parameters(void)
{
    static const GLenum TARGETS[] = {GL_TEXTURE_1D,       GL_TEXTURE_2D,       GL_TEXTURE_3D,
                                     GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_RECTANGLE};
    KitProfile profile = kit.options.profile;
    learn(ENABLE, SCRAMBLE_CONTEXT, (KitQuery){KIT_GET_ENABLED, 0, 0});
    learn(HINT, SCRAMBLE_CONTEXT, (KitQuery){KIT_GET_FLOAT, 0, 0});
    learn(PIXEL_STORE, SCRAMBLE_CONTEXT, (KitQuery){KIT_GET_FLOAT, 0, 0});
    for (size_t i = 0; i < KIT_COUNT(TARGETS); i++)
        learn(TEXTURE, SCRAMBLE_TEXTURE, (KitQuery){KIT_GET_TEXTURE, TARGETS[i], 0});
    if (profile != KIT_ES)
        learn(POINT, SCRAMBLE_CONTEXT, (KitQuery){KIT_GET_FLOAT, 0, 0});
    if (profile == KIT_COMPAT || profile == KIT_ES1)
        learn_fixed_function();
    if (profile != KIT_ES1) {
        GLuint sampler;
        glGenSamplers(1, &sampler);
        learn(SAMPLER, SCRAMBLE_SAMPLER, (KitQuery){KIT_GET_SAMPLER, 0, sampler});
    }
}

/* Mesa 22 crashes on a bound texture whose stencil is to be sampled, if its base level has no image. */
static void sample_no_missing_stencil(GLenum target)
{
    GLint base = 0, width = 0;
    glGetTexParameteriv(target, GL_TEXTURE_BASE_LEVEL, &base);
    glGetTexLevelParameteriv(target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : target, base,
                             GL_TEXTURE_WIDTH, &width);
    if (!width)
        glTexParameteri(target, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_DEPTH_COMPONENT);
}

void scramble_parameters(ScrambleScope scope, GLuint subject)
{
    bool has_stencil_mode = false;
    for (const Parameter *parameter = parameters; parameter < parameters + parameter_count; parameter++) {
        if (parameter->scope != scope || (scope == SCRAMBLE_TEXTURE && parameter->target != subject))
            continue;
        has_stencil_mode |= parameter->name == GL_DEPTH_STENCIL_TEXTURE_MODE;
        if (!scramble_wanted())
            continue;
        float values[4];
        for (int i = 0; i < 4; i++)
            values[i] = parameter->choices[scramble_below(parameter->choice_count)];
        set(parameter, subject, values);
    }
    if (has_stencil_mode)
        sample_no_missing_stencil(subject);
}
