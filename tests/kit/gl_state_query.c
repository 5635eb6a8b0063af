#include "tests/kit/gl_state.h"

#include <stdlib.h>

static void ask_context(KitQuery query, GLenum name, void *values)
{
    switch (query.getter) {
    case KIT_GET_FLOAT:
        glGetFloatv(name, values);
        break;
    case KIT_GET_INTEGER:
        glGetIntegerv(name, values);
        break;
    case KIT_GET_ENABLED:
        *(GLint *)values = glIsEnabled(name);
        break;
    case KIT_GET_POINTER:
        glGetPointerv(name, values);
        break;
    case KIT_GET_INDEXED_FLOAT:
        glGetFloati_v(name, query.index, values);
        break;
    case KIT_GET_INDEXED_INTEGER:
        glGetIntegeri_v(name, query.index, values);
        break;
    case KIT_GET_INDEXED_ENABLED:
        *(GLint *)values = glIsEnabledi(name, query.index);
        break;
    case KIT_GET_ENVIRONMENT:
        glGetTexEnvfv(query.target, name, values);
        break;
    case KIT_GET_GENERATION:
        (epoxy_is_desktop_gl() ? glGetTexGenfv : glGetTexGenfvOES)(query.target, name, values);
        break;
    case KIT_GET_LIGHT:
        glGetLightfv(GL_LIGHT0 + query.index, name, values);
        break;
    case KIT_GET_MATERIAL:
        glGetMaterialfv(query.target, name, values);
        break;
    case KIT_GET_CLIP_PLANE:
        if (epoxy_is_desktop_gl())
            glGetClipPlane(name, values);
        else
            glGetClipPlanef(name, values);
        break;
    case KIT_GET_MAP:
        glGetMapfv(name, query.target, values);
        break;
    case KIT_GET_PIXEL_MAP:
        glGetPixelMapfv(name, values);
        break;
    case KIT_GET_ATTRIBUTE:
        glGetVertexAttribfv(query.index, name, values);
        break;
    case KIT_GET_ATTRIBUTE_POINTER:
        glGetVertexAttribPointerv(query.index, name, values);
        break;
    default:
        glGetQueryiv(name, GL_CURRENT_QUERY, values);
    }
}

static void ask_object(KitQuery query, GLenum name, void *values)
{
    switch (query.getter) {
    case KIT_GET_ASSEMBLY:
        glGetProgramivARB(query.target, name, values);
        break;
    case KIT_GET_TEXTURE:
        glGetTexParameterfv(query.target, name, values);
        break;
    case KIT_GET_LEVEL:
        glGetTexLevelParameteriv(query.target, (GLint)query.index, name, values);
        break;
    case KIT_GET_SAMPLER:
        glGetSamplerParameterfv(query.index, name, values);
        break;
    case KIT_GET_BUFFER:
        glGetBufferParameteriv(query.target, name, values);
        break;
    case KIT_GET_RENDERBUFFER:
        glGetRenderbufferParameteriv(GL_RENDERBUFFER, name, values);
        break;
    case KIT_GET_FRAMEBUFFER:
        glGetFramebufferParameteriv(query.target, name, values);
        break;
    case KIT_GET_ATTACHMENT:
        glGetFramebufferAttachmentParameteriv(query.target, query.index, name, values);
        break;
    case KIT_GET_PROGRAM:
        glGetProgramiv(query.index, name, values);
        break;
    case KIT_GET_BLOCK:
        glGetActiveUniformBlockiv(query.index, query.target, name, values);
        break;
    default:
        glGetProgramPipelineiv(query.index, name, values);
    }
}

GLenum kit_state_ask(KitQuery query, GLenum name, void *values)
{
    (query.getter < KIT_GET_ASSEMBLY ? ask_context : ask_object)(query, name, values);
    return glGetError();
}

/* With these, the driver objects to the object or the index before it looks at the name. */
static bool is_known(KitQuery query, GLenum error)
{
    return error == GL_NO_ERROR || (error != GL_INVALID_ENUM && query.getter == KIT_GET_ATTRIBUTE);
}

/* These only follow from state, or are none; and Mesa 22 may crash when asked for them. */
static bool is_no_state(GLenum name)
{
    return (name >= GL_DEVICE_UUID_EXT && name <= GL_DEVICE_NODE_MASK_EXT) || name == GL_PROGRAM_BINARY_LENGTH ||
           name == GL_TIMESTAMP || (name >= GL_RED_BITS && name <= GL_STENCIL_BITS) ||
           name == GL_TRANSFORM_FEEDBACK_VARYINGS || name == GL_NUM_EXTENSIONS ||
           (name >= GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX && name <= GL_GPU_MEMORY_INFO_EVICTED_MEMORY_NVX) ||
           (name >= GL_VBO_FREE_MEMORY_ATI && name <= GL_RENDERBUFFER_FREE_MEMORY_ATI);
}

const GLenum *kit_state_names(KitQuery query)
{
    enum { MOST_NAMES = 2048, MOST_LISTS = 128 };
    static struct List {
        KitQuery query;
        GLenum names[MOST_NAMES];
    } lists[MOST_LISTS];
    static size_t list_count;
    /* An empty attachment has fewer. */
    bool by_index = query.getter == KIT_GET_ATTACHMENT;
    for (size_t i = 0; i < list_count && !by_index; i++)
        if (lists[i].query.getter == query.getter && lists[i].query.target == query.target)
            return lists[i].names;

    if (list_count == MOST_LISTS)
        abort();
    struct List *list = &lists[list_count];
    list_count += !by_index;
    list->query = query;
    size_t count = 0;
    double values[KIT_MOST_VALUES];
    for (GLenum name = 1; name && count + 1 < MOST_NAMES; name = kit_next_enumerant(name))
        if (!is_no_state(name) && is_known(query, kit_state_ask(query, name, values)))
            list->names[count++] = name;
    list->names[count] = 0;
    return list->names;
}
