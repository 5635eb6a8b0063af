#include "capture/gl/snapshot/framebuffers.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/snapshot/deleted_textures.h"
#include "capture/gl/snapshot/egl_images.h"
#include "capture/gl/snapshot/names.h"
#include "capture/gl/snapshot/surface.h"
#include "capture/gl/state/parameters.h"
#include "capture/gl/track/images.h"
#include "capture/gl/track/objects.h"

#include <stdlib.h>

enum { MOST_DRAW_BUFFERS = 16 };

typedef struct FramebufferBindings {
    GLuint draw, read;
    bool apart; /* ES 2 has one binding for both */
} FramebufferBindings;

static FramebufferBindings find_bound(void)
{
    FramebufferBindings bound = {.draw = (GLuint)gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING),
                                 .apart = gl_get_supports(GL_READ_FRAMEBUFFER_BINDING)};
    bound.read = bound.apart ? (GLuint)gl_get_integer(GL_READ_FRAMEBUFFER_BINDING) : bound.draw;
    return bound;
}

static void rebind(FramebufferBindings bound)
{
    glBindFramebuffer(GL_FRAMEBUFFER, bound.draw);
    if (bound.read != bound.draw)
        glBindFramebuffer(GL_READ_FRAMEBUFFER, bound.read);
}

static GLint ask(GLenum point, GLenum name)
{
    return gl_get_parameter_at(CMD_glGetFramebufferAttachmentParameteriv, GL_FRAMEBUFFER, point, name);
}

static GLint ask_renderbuffer(GLenum name)
{
    return gl_get_parameter(CMD_glGetRenderbufferParameteriv, GL_RENDERBUFFER, name);
}

/* The format of a texture or an EGL image may be unsized, and on ES glRenderbufferStorage takes none such. */
static GLenum sized(GLenum format)
{
    static const GLenum pairs[][2] = {
        {GL_RGBA, GL_RGBA8},
        {GL_RGB, GL_RGB8},
        {GL_RG, GL_RG8},
        {GL_RED, GL_R8},
        {GL_BGRA, GL_RGBA8},
        {GL_DEPTH_COMPONENT, GL_DEPTH_COMPONENT24},
        {GL_DEPTH_STENCIL, GL_DEPTH24_STENCIL8},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i][0] == format)
            return pairs[i][1];
    return format;
}

/* Leaves it bound. */
static GlSurface measure_renderbuffer(GLuint name)
{
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    return (GlSurface){.renderbuffer = name,
                       .width = ask_renderbuffer(GL_RENDERBUFFER_WIDTH),
                       .height = ask_renderbuffer(GL_RENDERBUFFER_HEIGHT),
                       .samples = ask_renderbuffer(GL_RENDERBUFFER_SAMPLES)};
}

void gl_snapshot_framebuffers_renderbuffer_again(GlReader *reader, GLuint name)
{
    GlRecorder recorder = gl_recorder_for(reader->context, CLASS_renderbuffer, name, PHASE_CONTENTS);
    GlSurface surface = glIsRenderbuffer(name) ? measure_renderbuffer(name) : (GlSurface){0};
    glBindRenderbuffer(GL_RENDERBUFFER, 0);
    if (surface.width && surface.height)
        gl_surface_record(reader, &recorder, &surface);
}

static void snapshot_renderbuffer(GlReader *reader, GLuint name)
{
    GlRecorder recorder = gl_recorder_for(reader->context, CLASS_renderbuffer, name, PHASE_CREATE);
    RECORD(&recorder, glGenRenderbuffers, 1, &name);
    if (!glIsRenderbuffer(name))
        return;
    GlSurface surface = measure_renderbuffer(name);
    GLenum format = (GLenum)ask_renderbuffer(GL_RENDERBUFFER_INTERNAL_FORMAT);
    glBindRenderbuffer(GL_RENDERBUFFER, 0);
    RECORD(&recorder, glBindRenderbuffer, GL_RENDERBUFFER, name);
    gl_names_record_label(&recorder, GL_RENDERBUFFER, name);
    if (!surface.width || !surface.height)
        return;
    gl_snapshot_egl_images_note(&recorder, gl_objects_find(reader->context, CLASS_renderbuffer, name));
    if (reader->context->flavour & ON_EMBEDDED)
        format = sized(format);
    if (surface.samples)
        RECORD(&recorder, glRenderbufferStorageMultisample, GL_RENDERBUFFER, surface.samples, format, surface.width,
               surface.height);
    else
        RECORD(&recorder, glRenderbufferStorage, GL_RENDERBUFFER, format, surface.width, surface.height);
    recorder.tag.phase = PHASE_CONTENTS;
    gl_surface_record(reader, &recorder, &surface);
}

/* Visits each deleted image that is attached to one of the context's framebuffers. */
static bool each_deleted_attachment(GlReader *reader, bool (*visit)(GlReader *reader, GLuint framebuffer, GLenum point,
                                                                    GlObject *deleted))
{
    bool any = false;
    GlObjectList framebuffers = gl_objects_list(reader->context, CLASS_framebuffer);
    for (size_t i = 0; i < framebuffers.count * GL_ATTACHMENTS; i++) {
        const GlObject *framebuffer = framebuffers.objects[i / GL_ATTACHMENTS];
        GlObject *deleted = gl_images_deleted_attachment(framebuffer, (int)(i % GL_ATTACHMENTS));
        if (deleted)
            any |= visit(reader, framebuffer->name, gl_images_attachment_point((int)(i % GL_ATTACHMENTS)), deleted);
    }
    free(framebuffers.objects);
    return any;
}

/* From the bound framebuffer, into a texture with that target or into a renderbuffer. */
static void copy_attachment(GLenum point, GLenum target, GLuint name, GLint width, GLint height)
{
    bool is_color = point != GL_DEPTH_ATTACHMENT && point != GL_STENCIL_ATTACHMENT;
    GLenum read_buffer = (GLenum)gl_get_integer(GL_READ_BUFFER);
    GLuint framebuffer;
    glReadBuffer(is_color ? point : read_buffer);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    if (target == GL_RENDERBUFFER)
        glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, is_color ? GL_COLOR_ATTACHMENT0 : point, target, name);
    else
        glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, is_color ? GL_COLOR_ATTACHMENT0 : point, target, name, 0);
    gl_surface_blit(width, height,
                    is_color                       ? GL_COLOR_BUFFER_BIT
                    : point == GL_DEPTH_ATTACHMENT ? GL_DEPTH_BUFFER_BIT
                                                   : GL_STENCIL_BUFFER_BIT);
    glReadBuffer(read_buffer);
    glDeleteFramebuffers(1, &framebuffer);
}

static bool copy_to_renderbuffer(const GlContext *context, GLenum point, GlImage *image)
{
    if (image->width && image->capture != context->capture) {
        GLuint renderbuffer = (GLuint)gl_get_integer(GL_RENDERBUFFER_BINDING);
        image->capture = context->capture;
        image->unread = true;
        glGenRenderbuffers(1, &image->stand_in);
        glBindRenderbuffer(GL_RENDERBUFFER, image->stand_in);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, image->samples, sized((GLenum)image->format), image->width,
                                         image->height);
        glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    }
    if (image->unread)
        copy_attachment(point, GL_RENDERBUFFER, image->stand_in, image->width, image->height);
    return image->unread;
}

static bool copy_to_texture(GlContext *context, GLenum point, GlObject *deleted)
{
    GLenum target;
    GLuint copy = gl_deleted_textures_copy_of_attachment(context, deleted, point, &target);
    if (!copy)
        return false;
    const GlLevel *level =
        &((GlImage *)deleted->detail)->remains->levels[ask(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL)];
    copy_attachment(point, target, copy, level->width, level->height);
    return true;
}

static bool make_stand_in(GlReader *reader, GLuint framebuffer, GLenum point, GlObject *deleted)
{
    GlImage *image = deleted->detail;
    FramebufferBindings bound = find_bound();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    bool is_copied = ask(point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_NONE &&
                     (image->remains ? copy_to_texture(reader->context, point, deleted)
                                     : copy_to_renderbuffer(reader->context, point, image));
    rebind(bound);
    return is_copied;
}

bool gl_snapshot_framebuffers_make_stand_ins(GlContext *context)
{
    return each_deleted_attachment(&(GlReader){.context = context}, make_stand_in);
}

static bool read_stand_in(GlReader *reader, GLuint framebuffer, GLenum point, GlObject *deleted)
{
    GlImage *image = deleted->detail;
    (void)framebuffer;
    (void)point;
    if (!image->unread)
        return false;
    snapshot_renderbuffer(reader, image->stand_in);
    glDeleteRenderbuffers(1, &image->stand_in);
    image->unread = false;
    return true;
}

void gl_snapshot_framebuffers_renderbuffers(GlReader *reader, bool shared_too)
{
    GlObjectList renderbuffers = gl_objects_list(reader->context, CLASS_renderbuffer);
    for (size_t i = 0; shared_too && i < renderbuffers.count; i++)
        snapshot_renderbuffer(reader, renderbuffers.objects[i]->name);
    free(renderbuffers.objects);
    each_deleted_attachment(reader, read_stand_in);
    gl_deleted_textures_record_copies(reader);
}

static void record_texture_attachment(GlRecorder *recorder, GLenum point, GLuint name, const GlImage *image)
{
    GLint level = ask(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL),
          layer = ask(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER);
    GLenum face = (GLenum)ask(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE);
    GLenum target = image ? image->kind : GL_TEXTURE_2D;
    GLint views = ask(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_NUM_VIEWS_OVR);
    if (views)
        RECORD(recorder, glFramebufferTextureMultiviewOVR, GL_FRAMEBUFFER, point, name, level,
               ask(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_BASE_VIEW_INDEX_OVR), views);
    else if (ask(point, GL_FRAMEBUFFER_ATTACHMENT_LAYERED))
        RECORD(recorder, glFramebufferTexture, GL_FRAMEBUFFER, point, name, level);
    else if (target == GL_TEXTURE_1D)
        RECORD(recorder, glFramebufferTexture1D, GL_FRAMEBUFFER, point, target, name, level);
    else if (face || target == GL_TEXTURE_2D || target == GL_TEXTURE_RECTANGLE || target == GL_TEXTURE_2D_MULTISAMPLE)
        RECORD(recorder, glFramebufferTexture2D, GL_FRAMEBUFFER, point, face ? face : target, name, level);
    else
        RECORD(recorder, glFramebufferTextureLayer, GL_FRAMEBUFFER, point, name, level, layer);
}

static void record_attachment(GlRecorder *recorder, const GlObject *framebuffer, int index)
{
    GLenum point = gl_images_attachment_point(index);
    GLint type = ask(point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    GlObject *deleted = type == GL_NONE ? NULL : gl_images_deleted_attachment(framebuffer, index);
    const GlImage *image = deleted ? deleted->detail : NULL;
    GLuint name = 0;
    if (image && image->remains)
        name = gl_deleted_textures_name(recorder->context, deleted);
    else if (image && image->capture == recorder->context->capture)
        name = image->stand_in;
    else if (image)
        gl_recorder_warn(recorder, WARNING_DELETED_OBJECT,
                         "framebuffer %u holds a deleted image, which can no longer be read", framebuffer->name);
    else if (type != GL_NONE)
        name = gl_names_live(recorder, type == GL_TEXTURE ? CLASS_texture : CLASS_renderbuffer,
                             ask(point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME));
    if (name && image && image->remains)
        record_texture_attachment(recorder, point, name, image);
    else if (name && type == GL_TEXTURE && !image)
        record_texture_attachment(recorder, point, name,
                                  gl_images_detail(gl_objects_find(recorder->context, CLASS_texture, name)));
    else
        RECORD_STATE(recorder, !name, glFramebufferRenderbuffer, GL_FRAMEBUFFER, point, GL_RENDERBUFFER, name);
}

static void record_buffers(GlRecorder *recorder, GLenum initial)
{
    GLenum buffers[MOST_DRAW_BUFFERS] = {(GLenum)gl_get_integer(GL_DRAW_BUFFER)};
    GLsizei count = 1;
    for (GLint i = 0; i < gl_get_integer(GL_MAX_DRAW_BUFFERS) && i < MOST_DRAW_BUFFERS; i++) {
        buffers[i] = (GLenum)gl_get_integer(GL_DRAW_BUFFER0 + i);
        count = buffers[i] ? i + 1 : count;
    }
    if (count == 1 && (recorder->context->flavour & ON_DESKTOP))
        RECORD_STATE(recorder, buffers[0] == initial, glDrawBuffer, buffers[0]);
    else if (gl_get_supports(GL_DRAW_BUFFER0))
        RECORD_STATE(recorder, count == 1 && buffers[0] == initial, glDrawBuffers, count, buffers);
    GLenum read = (GLenum)gl_get_integer(GL_READ_BUFFER);
    if (gl_get_supports(GL_READ_BUFFER) && recorder->context->flavour != ON_ES1)
        RECORD_STATE(recorder, read == initial, glReadBuffer, read);
}

static void snapshot_framebuffer(GlContext *context, const GlObject *object)
{
    static const GlParameterCommands commands = {.get_integers = CMD_glGetFramebufferParameteriv,
                                                 .set_integer = CMD_glFramebufferParameteri};
    static const GlParameter parameters[] = {
        {GL_FRAMEBUFFER_DEFAULT_WIDTH, ON_SHADERS, 0, {0}},
        {GL_FRAMEBUFFER_DEFAULT_HEIGHT, ON_SHADERS, 0, {0}},
        {GL_FRAMEBUFFER_DEFAULT_LAYERS, ON_SHADERS, 0, {0}},
        {GL_FRAMEBUFFER_DEFAULT_SAMPLES, ON_SHADERS, 0, {0}},
        {GL_FRAMEBUFFER_DEFAULT_FIXED_SAMPLE_LOCATIONS, ON_SHADERS, 0, {0}},
        {GL_FRAMEBUFFER_FLIP_Y_MESA, ON_SHADERS, 0, {0}},
        {0},
    };
    GLuint name = object->name;
    /* The stand-ins are recorded first, so as not to come between the framebuffer's own calls. */
    for (int i = 0; i < GL_ATTACHMENTS; i++)
        if (gl_images_deleted_attachment(object, i))
            gl_deleted_textures_name(context, gl_images_deleted_attachment(object, i));
    GlRecorder recorder = gl_recorder_for(context, CLASS_framebuffer, name, PHASE_CREATE);
    RECORD(&recorder, glGenFramebuffers, 1, &name);
    if (!glIsFramebuffer(name))
        return;
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    RECORD(&recorder, glBindFramebuffer, GL_FRAMEBUFFER, name);
    gl_names_record_label(&recorder, GL_FRAMEBUFFER, name);
    recorder.tag.phase = PHASE_STATE;
    RECORD_AS(&recorder, CALL_PREAMBLE, glBindFramebuffer, GL_FRAMEBUFFER, name);
    for (int i = 0; i < GL_ATTACHMENTS; i++)
        if (i == 0 || i >= GL_COLOR_ATTACHMENTS || i < gl_get_integer(GL_MAX_COLOR_ATTACHMENTS))
            record_attachment(&recorder, object, i);
    record_buffers(&recorder, GL_COLOR_ATTACHMENT0);
    gl_parameters_record(&recorder, &commands, GL_FRAMEBUFFER, parameters);
}

void gl_snapshot_framebuffers(GlContext *context)
{
    GlObjectList framebuffers = gl_objects_list(context, CLASS_framebuffer);
    FramebufferBindings bound = find_bound();
    for (size_t i = 0; i < framebuffers.count; i++)
        snapshot_framebuffer(context, framebuffers.objects[i]);
    if (framebuffers.count)
        rebind(bound);
    free(framebuffers.objects);
}

void gl_snapshot_framebuffers_state(GlRecorder *recorder)
{
    const GlContext *context = recorder->context;
    FramebufferBindings bound = find_bound();
    bool has_objects = gl_get_supports(GL_DRAW_FRAMEBUFFER_BINDING);
    if (bound.draw || bound.read)
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (has_objects)
        RECORD_STATE(recorder, !bound.draw && !bound.read, glBindFramebuffer, GL_FRAMEBUFFER, 0);
    if (context->draw)
        record_buffers(recorder,
                       (context->flavour & ON_DESKTOP) && !gl_get_integer(GL_DOUBLEBUFFER) ? GL_FRONT : GL_BACK);
    if (bound.draw || bound.read)
        rebind(bound);
    if (bound.draw)
        RECORD(recorder, glBindFramebuffer, GL_FRAMEBUFFER, bound.draw);
    if (bound.read != bound.draw)
        RECORD(recorder, glBindFramebuffer, GL_READ_FRAMEBUFFER, bound.read);
    GLuint renderbuffer = (GLuint)gl_get_integer(GL_RENDERBUFFER_BINDING);
    renderbuffer = gl_objects_find(recorder->context, CLASS_renderbuffer, renderbuffer) ? renderbuffer : 0;
    if (has_objects)
        RECORD_STATE(recorder, !renderbuffer, glBindRenderbuffer, GL_RENDERBUFFER, renderbuffer);
}
