#include "capture/gl/record/clears.h"

#include "capture/core/session.h"
#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/record/accumulation.h"
#include "capture/gl/track/execute.h"
#include "capture/gl/track/images.h"
#include "capture/gl/track/objects.h"
#include "capture/gl/track/scopes.h"
#include "common/model/gl/clear_call.h"

enum { EVERY_DRAW_BUFFER = -1 };

typedef struct ClearRequest {
    GLbitfield mask;
    int64_t draw_buffer;
    GLenum color_type;
} ClearRequest;

typedef struct ClearedImage {
    GlObject *object;
    GLbitfield cleared;
} ClearedImage;

static GLint ask(int index, GLenum name)
{
    return gl_get_parameter_at(CMD_glGetFramebufferAttachmentParameteriv, GL_DRAW_FRAMEBUFFER,
                               gl_images_attachment_point(index), name);
}

static bool reaches_every_pixel(const GlContext *context)
{
    return !gl_scopes_condition(context).query && !glIsEnabled(GL_SCISSOR_TEST) &&
           !glIsEnabled(GL_RASTERIZER_DISCARD) && !gl_get_integer(GL_NUM_WINDOW_RECTANGLES_EXT) &&
           gl_get_integer(GL_WINDOW_RECTANGLE_MODE_EXT) != GL_INCLUSIVE_EXT &&
           (context->flavour != ON_COMPAT || gl_get_integer(GL_RENDER_MODE) == GL_RENDER) &&
           gl_get_integer(GL_MAX_COLOR_ATTACHMENTS) <= GL_COLOR_ATTACHMENTS &&
           glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static bool clears_color(int index, ClearRequest request)
{
    GLint type = ask(index, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE);
    bool fits = request.color_type == (type == GL_INT || type == GL_UNSIGNED_INT ? (GLenum)type : GL_FLOAT);
    for (GLuint i = 0; i < GL_COLOR_ATTACHMENTS && fits; i++) {
        if ((request.draw_buffer != EVERY_DRAW_BUFFER && request.draw_buffer != i) ||
            (GLenum)gl_get_integer(GL_DRAW_BUFFER0 + i) != gl_images_attachment_point(index))
            continue;
        GLint mask[4] = {0};
        i == 0 ? glGetIntegerv(GL_COLOR_WRITEMASK, mask) : glGetIntegeri_v(GL_COLOR_WRITEMASK, i, mask);
        return mask[0] && mask[1] && mask[2] && mask[3];
    }
    return false;
}

static GLbitfield cleared_at(int index, ClearRequest request)
{
    GLbitfield mask = request.mask;
    if (index < GL_COLOR_ATTACHMENTS)
        return (mask & GL_COLOR_BUFFER_BIT) && clears_color(index, request) ? GL_COLOR_BUFFER_BIT : 0;
    if (gl_images_attachment_point(index) == GL_DEPTH_ATTACHMENT)
        return gl_get_integer(GL_DEPTH_WRITEMASK) ? mask & GL_DEPTH_BUFFER_BIT : 0;
    /* With EXT_stencil_two_side, the mask that is reported may be the back's. */
    bool whole =
        (gl_get_integer(GL_STENCIL_WRITEMASK) & 0xff) == 0xff && gl_get_integer(GL_ACTIVE_STENCIL_FACE_EXT) != GL_BACK;
    return whole ? mask & GL_STENCIL_BUFFER_BIT : 0;
}

/* Null unless it is a renderbuffer, or level 0 of a plain texture, whose size is known. */
static GlObject *simple_image(GlContext *context, int index, bool is_texture)
{
    GlObject *object = gl_objects_find(context, is_texture ? CLASS_texture : CLASS_renderbuffer,
                                       (GLuint)ask(index, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME));
    const GlImage *image = object ? object->detail : NULL;
    GLenum kind = !image ? 0 : image->kind ? image->kind : image->target;
    if (!image || (is_texture && ((kind != GL_TEXTURE_2D && kind != GL_TEXTURE_2D_MULTISAMPLE) || image->level ||
                                  ask(index, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL))))
        return NULL;
    gl_images_measure(context, object);
    return image->width ? object : NULL;
}

/* A clear stops at the edge of the smallest attachment, so all must be of one size. */
static bool find_targets(GlContext *context, const GlObject *framebuffer, ClearRequest request, ClearedImage *targets)
{
    const GlImage *first = NULL;
    for (int i = 0; i < GL_ATTACHMENTS; i++) {
        GLint type = ask(i, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
        if (type == GL_NONE)
            continue;
        GlObject *object =
            gl_images_deleted_attachment(framebuffer, i) ? NULL : simple_image(context, i, type == GL_TEXTURE);
        const GlImage *image = object ? object->detail : NULL;
        first = first ? first : image;
        if (!image || image->width != first->width || image->height != first->height)
            return false;
        targets[i] = (ClearedImage){object, cleared_at(i, request)};
    }
    return true;
}

/* A texture's depths and stencil values are uploaded together. */
static void record_target(GlContext *context, const ClearedImage *targets, int index)
{
    const GlObject *object = targets[index].object;
    GLbitfield cleared = 0, both = GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
    for (int i = 0; i < GL_ATTACHMENTS; i++)
        cleared |= targets[i].object == object ? targets[i].cleared : 0;
    bool is_texture = object->object_class == CLASS_texture;
    if (is_texture && (cleared & both) && cleared != both && ask(index, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE) &&
        ask(index, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE))
        return;
    RECORD(context->frame, image_cleared, is_texture ? object->name : 0, is_texture ? 0 : object->name, cleared);
}

/* Only the framebuffer that is bound is asked about. */
static void clear(GlCall *call, ClearRequest request)
{
    GlContext *context = call->context;
    gl_recorder_add_call(context->frame, call);
    gl_execute(call);
    if (context->in_primitive || context->list || !gl_context_has(context, 30, 30) || session_wants_results() ||
        (request.mask & ~(GLbitfield)(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT)))
        return;
    const GlObject *framebuffer =
        gl_objects_find(context, CLASS_framebuffer, (GLuint)gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING));
    if (!framebuffer ||
        (gl_call_field(call, FIELD_framebuffer) && gl_call_number(call, FIELD_framebuffer) != framebuffer->name))
        return;
    gl_errors_suppress(context);
    /* Keeps other threads from deleting the images. */
    pthread_rwlock_wrlock(&context->group->gate);
    ClearedImage targets[GL_ATTACHMENTS] = {0};
    bool is_sure = reaches_every_pixel(context) && find_targets(context, framebuffer, request, targets);
    for (int i = 0; is_sure && i < GL_ATTACHMENTS; i++)
        if (targets[i].cleared)
            record_target(context, targets, i);
    pthread_rwlock_unlock(&context->group->gate);
    gl_errors_restore(context);
}

void gl_clears_clear(GlCall *call)
{
    GLbitfield mask = ((const glClear_args *)call->args)->mask;
    if (mask & GL_ACCUM_BUFFER_BIT)
        gl_accumulation_before_clear(call->context);
    clear(call, (ClearRequest){mask, EVERY_DRAW_BUFFER, GL_FLOAT});
}

void gl_clears_clear_buffer(GlCall *call)
{
    uint32_t command = gl_call_canonical(call);
    int64_t draw_buffer = (GLuint)gl_call_number(call, FIELD_drawbuffer);
    GLbitfield mask =
        gl_clear_call_planes(command, (uint64_t)gl_call_number(call, FIELD_buffer), (uint64_t)draw_buffer);
    clear(call, (ClearRequest){mask, draw_buffer, gl_clear_call_color_type(command)});
}
