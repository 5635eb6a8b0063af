#include "capture/gl/written/images.h"

#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/routes.h"
#include "capture/gl/driver/texture.h"
#include "capture/gl/track/images.h"
#include "capture/gl/written/buffers.h"
#include "capture/gl/written/zero.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_HOLES = 1024, MOST_LEVELS = 32, CUBE_FACES = 6 };

/* What the driver says of a level or a renderbuffer: its sizes, format and samples. */
typedef struct ImageShape {
    GLint values[5];
} ImageShape;

static bool is_face(GLenum target)
{
    return target - GL_TEXTURE_CUBE_MAP_POSITIVE_X < CUBE_FACES;
}

static GLenum target_of(const GlCall *call)
{
    return (GLenum)gl_call_number(call, FIELD_target);
}

static GlObject *named(GlContext *context, uint32_t object_class, int64_t name)
{
    return name ? gl_objects_find(context, object_class, (GLuint)name) : NULL;
}

/* 0 for a proxy, or an unknown target. */
static GLenum binding_of(GLenum target)
{
    const GlTextureKind *kind = gl_texture_kinds;
    while (kind->target && kind->target != target)
        kind++;
    return kind->binding;
}

/* The texture or renderbuffer that the call names, or else the one at its target. */
static GlObject *image_of(const GlCall *call)
{
    GlContext *context = call->context;
    GLenum target = is_face(target_of(call)) ? GL_TEXTURE_CUBE_MAP : target_of(call);
    if (context->in_primitive)
        return NULL;
    if (gl_call_field(call, FIELD_origtexture))
        return named(context, CLASS_texture, gl_call_number(call, FIELD_origtexture));
    if (gl_call_field(call, FIELD_texture))
        return named(context, CLASS_texture, gl_call_number(call, FIELD_texture));
    if (gl_call_field(call, FIELD_renderbuffer))
        return named(context, CLASS_renderbuffer, gl_call_number(call, FIELD_renderbuffer));
    if (target == GL_RENDERBUFFER)
        return named(context, CLASS_renderbuffer, (GLuint)gl_get_integer(GL_RENDERBUFFER_BINDING));
    GLenum binding = binding_of(target);
    GLint name = 0;
    if (binding && gl_call_field(call, FIELD_texunit))
        glGetIntegerIndexedvEXT(binding, (GLuint)gl_call_number(call, FIELD_texunit) - GL_TEXTURE0, &name);
    else if (binding)
        name = gl_get_integer(binding);
    return named(context, CLASS_texture, (GLuint)name);
}

GlObject *gl_written_images_destination(const GlCall *call)
{
    bool is_renderbuffer = gl_call_number(call, FIELD_dstTarget) == GL_RENDERBUFFER;
    if (gl_call_field(call, FIELD_dstName))
        return named(call->context, is_renderbuffer ? CLASS_renderbuffer : CLASS_texture,
                     gl_call_number(call, FIELD_dstName));
    gl_errors_suppress(call->context);
    GlObject *image = image_of(call);
    gl_errors_restore(call->context);
    return image;
}

static void zero(GlContext *context, GlObject *image, int level)
{
    if (!gl_holes_in_any_image(context->group))
        return;
    GlBoxes holes = gl_holes_take(context->group, image, gl_holes_whole(level));
    if (holes.count && !context->in_primitive) {
        gl_errors_suppress(context);
        gl_zero_by_clearing(context, image, holes);
        gl_errors_restore(context);
    }
    free(holes.at);
}

static void expose(GlContext *context, GlObject *image, int64_t level)
{
    if (!image || level < GL_EVERY_LEVEL || level >= MOST_LEVELS)
        return;
    image->storage.exposed_levels |= level == GL_EVERY_LEVEL ? UINT32_MAX : UINT32_C(1) << level;
    zero(context, image, (int)level);
    const GlImage *detail = image->detail;
    if (detail && detail->store)
        gl_written_buffers_expose(context, named(context, CLASS_buffer, detail->store));
}

void gl_written_images_export(GlContext *context, GlObject *image)
{
    if (context == gl_thread.context && !context->in_primitive &&
        gl_holes_count(context->group, image, gl_holes_whole(GL_EVERY_LEVEL))) {
        zero(context, image, GL_EVERY_LEVEL);
        glFinish();
    }
    gl_holes_fill(context->group, image, gl_holes_whole(GL_EVERY_LEVEL));
    image->storage.exposed_levels = UINT32_MAX;
}

void gl_written_images_drawable_bound(GlContext *context, GLenum target)
{
    if (!gl_holes_in_any_image(context->group) || context->in_primitive)
        return;
    gl_errors_suppress(context);
    gl_holes_fill(context->group, named(context, CLASS_texture, (GLuint)gl_get_integer(binding_of(target))),
                  gl_holes_whole(GL_EVERY_LEVEL));
    gl_errors_restore(context);
}

void gl_written_images_zero_surface(GlContext *context, GlObject *image)
{
    GLenum target = image->storage.target;
    if (target == GL_RENDERBUFFER || target == GL_TEXTURE_2D_MULTISAMPLE || target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
        zero(context, image, GL_EVERY_LEVEL);
}

/* Whether the call is made now, and only now. A display list runs it unseen. */
static bool is_followed(const GlCall *call)
{
    if (!call->context->list || (call->command->traits & TRAIT_immediate))
        return true;
    gl_holes_give_up_images(call->context->group);
    return false;
}

static int64_t size_of(const GlCall *call, FieldId name)
{
    return gl_call_field(call, name) ? gl_call_number(call, name) : 1;
}

/* The texels that the call's offsets and sizes give. */
static GlBox box_of(const GlCall *call)
{
    static const FieldId offsets[] = {FIELD_xoffset, FIELD_yoffset, FIELD_zoffset},
                         sizes[] = {FIELD_width, FIELD_height, FIELD_depth};
    GlBox box = {.level = (int)gl_call_number(call, FIELD_level)};
    for (size_t axis = 0; axis < COUNT_OF(sizes); axis++) {
        box.begin[axis] = axis == 2 && is_face(target_of(call)) ? target_of(call) - GL_TEXTURE_CUBE_MAP_POSITIVE_X
                                                                : gl_call_number(call, offsets[axis]);
        box.end[axis] = box.begin[axis] + size_of(call, sizes[axis]);
    }
    return box;
}

/* All of the call's level, or of that level of its face. */
static GlBox level_of(const GlCall *call)
{
    GlBox part = box_of(call), whole = gl_holes_whole(part.level);
    if (is_face(target_of(call))) {
        whole.begin[2] = part.begin[2];
        whole.end[2] = part.end[2];
    }
    return whole;
}

/* Asks in the manner in which the call names its texture. */
static GLint ask_level(const GlCall *call, GLenum name)
{
    GLenum face = target_of(call) == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : target_of(call);
    GLint level = (GLint)gl_call_number(call, FIELD_level), value = 0;
    GLuint texture = (GLuint)gl_call_number(call, FIELD_texture);
    if (gl_call_field(call, FIELD_texunit))
        glGetMultiTexLevelParameterivEXT((GLenum)gl_call_number(call, FIELD_texunit), face, level, name, &value);
    else if (texture && face)
        glGetTextureLevelParameterivEXT(texture, face, level, name, &value);
    else if (texture)
        glGetTextureLevelParameteriv(texture, level, name, &value);
    else
        glGetTexLevelParameteriv(face, level, name, &value);
    return value;
}

static GLint ask_texture(const GlCall *call, GLenum name)
{
    GLenum target = is_face(target_of(call)) ? GL_TEXTURE_CUBE_MAP : target_of(call);
    GLuint texture = (GLuint)gl_call_number(call, FIELD_texture);
    if (gl_call_field(call, FIELD_texunit))
        return gl_get_parameter_at(CMD_glGetMultiTexParameterivEXT, (GLenum)gl_call_number(call, FIELD_texunit), target,
                                   name);
    if (texture && target)
        return gl_get_parameter_at(CMD_glGetTextureParameterivEXT, texture, target, name);
    return texture ? gl_get_parameter(CMD_glGetTextureParameteriv, texture, name)
                   : gl_get_parameter(CMD_glGetTexParameteriv, target, name);
}

static ImageShape shape_of(const GlCall *call, const GlObject *image)
{
    static const GLenum of_level[] = {GL_TEXTURE_WIDTH, GL_TEXTURE_HEIGHT, GL_TEXTURE_INTERNAL_FORMAT,
                                      GL_TEXTURE_SAMPLES, GL_TEXTURE_DEPTH},
                        of_renderbuffer[] = {GL_RENDERBUFFER_WIDTH, GL_RENDERBUFFER_HEIGHT,
                                             GL_RENDERBUFFER_INTERNAL_FORMAT, GL_RENDERBUFFER_SAMPLES};
    ImageShape shape = {0};
    gl_errors_suppress(call->context);
    for (size_t i = 0; image->object_class == CLASS_texture && i < COUNT_OF(of_level); i++)
        shape.values[i] = ask_level(call, of_level[i]);
    for (size_t i = 0; image->object_class == CLASS_renderbuffer && i < COUNT_OF(of_renderbuffer); i++)
        shape.values[i] =
            target_of(call) ? gl_get_parameter(CMD_glGetRenderbufferParameteriv, GL_RENDERBUFFER, of_renderbuffer[i])
                            : gl_get_parameter(CMD_glGetNamedRenderbufferParameteriv, image->name, of_renderbuffer[i]);
    gl_errors_restore(call->context);
    return shape;
}

/* Passes the call on. Returns its image if that has new storage, as it surely has if its shape has changed. Otherwise
 * the call has failed, or the driver keeps the old storage. ES before 3.1 cannot be asked, and is trusted. */
static GlObject *give_storage(GlCall *call)
{
    GlContext *context = call->context;
    GlObject *image = is_followed(call) ? image_of(call) : NULL;
    bool asks = image && (gl_context_has(context, 10, 31) || image->object_class == CLASS_renderbuffer);
    ImageShape before = asks ? shape_of(call, image) : (ImageShape){0};
    gl_routes_invoke(call);
    ImageShape after = asks ? shape_of(call, image) : (ImageShape){.values = {1}};
    return memcmp(&before, &after, sizeof after) != 0 ? image : NULL;
}

static void add_hole(GlContext *context, GlObject *image, GLenum target, GlBox hole)
{
    if (hole.level < 0 || hole.level >= MOST_LEVELS || gl_objects_may_be_stale(context, image))
        return;
    image->storage.target = is_face(target) ? GL_TEXTURE_CUBE_MAP : target;
    gl_routes_hook_traits(TRAIT_fills_image_holes);
    gl_holes_add(context->group, image, hole);
    if (image->storage.exposed_levels >> hole.level & 1)
        zero(context, image, hole.level);
}

/* GL_GENERATE_MIPMAP has a write to one level make the others anew. */
static void follow_automatic_mipmaps(const GlCall *call, GlObject *image, int level)
{
    GlContext *context = call->context;
    if (!(context->flavour & ON_FIXED) || gl_holes_count(context->group, image, gl_holes_whole(GL_EVERY_LEVEL)) ==
                                              gl_holes_count(context->group, image, gl_holes_whole(level)))
        return;
    gl_errors_suppress(context);
    if (ask_texture(call, GL_GENERATE_MIPMAP))
        for (int other = level + 1; other < MOST_LEVELS; other++)
            gl_holes_fill(context->group, image, gl_holes_whole(other));
    gl_errors_restore(context);
}

void gl_written_images_write(GlCall *call)
{
    GlContext *context = call->context;
    GlObject *image = is_followed(call) && gl_holes_in_any_image(context->group) ? image_of(call) : NULL;
    size_t holes = image ? gl_holes_count(context->group, image, gl_holes_whole(GL_EVERY_LEVEL)) : 0;
    if (holes) {
        GlBox box = gl_call_field(call, FIELD_xoffset) ? box_of(call) : level_of(call);
        if (holes >= MOST_HOLES)
            zero(context, image, box.level);
        gl_holes_fill(context->group, image, box);
        follow_automatic_mipmaps(call, image, box.level);
    }
    gl_routes_invoke(call);
}

static bool has_texels(const GlCall *call)
{
    GlContext *context = call->context;
    if (gl_call_pointer(call, FIELD_pixels) || gl_call_pointer(call, FIELD_data) || gl_call_pointer(call, FIELD_bits) ||
        context->in_primitive)
        return true;
    gl_errors_suppress(context);
    bool has_buffer = (call->command->traits & TRAIT_unpacks) && gl_get_integer(GL_PIXEL_UNPACK_BUFFER_BINDING);
    gl_errors_restore(context);
    return has_buffer;
}

/* An image with a border counts as written, since some drivers strip that and others do not. */
void gl_written_images_define(GlCall *call)
{
    if (gl_call_number(call, FIELD_border) || has_texels(call)) {
        gl_written_images_write(call);
        return;
    }
    GlObject *image = give_storage(call);
    if (!image)
        return;
    gl_holes_fill(call->context->group, image, level_of(call));
    add_hole(call->context, image, target_of(call), box_of(call));
}

void gl_written_images_allocate(GlCall *call)
{
    GlObject *image = give_storage(call);
    if (!image)
        return;
    GLenum target = target_of(call) ? target_of(call) : (GLenum)ask_texture(call, GL_TEXTURE_TARGET);
    gl_holes_fill(call->context->group, image, gl_holes_whole(GL_EVERY_LEVEL));
    GlBox hole = box_of(call);
    hole.end[2] = target == GL_TEXTURE_CUBE_MAP ? CUBE_FACES : hole.end[2];
    int shrinking_axes = target == GL_TEXTURE_3D ? 3 : target == GL_TEXTURE_1D_ARRAY ? 1 : 2;
    for (; hole.level < size_of(call, FIELD_levels) && hole.level < MOST_LEVELS; hole.level++) {
        add_hole(call->context, image, target, hole);
        for (int axis = 0; axis < shrinking_axes; axis++)
            hole.end[axis] = hole.end[axis] > 1 ? hole.end[axis] / 2 : 1;
    }
}

void gl_written_images_allocate_renderbuffer(GlCall *call)
{
    GlObject *image = give_storage(call);
    gl_holes_fill(call->context->group, image, gl_holes_whole(0));
    if (image)
        add_hole(call->context, image, GL_RENDERBUFFER, box_of(call));
}

static void zero_copied(const GlCall *call, FieldId name, FieldId target, FieldId level)
{
    uint32_t object_class = gl_call_number(call, target) == GL_RENDERBUFFER ? CLASS_renderbuffer : CLASS_texture;
    zero(call->context, named(call->context, object_class, gl_call_number(call, name)),
         (int)gl_call_number(call, level));
}

/* The sizes are in the source's texels, each of which may be a block of the destination's. So both levels are zeroed.
 */
void gl_written_images_copy(GlCall *call)
{
    if (is_followed(call) && gl_holes_in_any_image(call->context->group)) {
        zero_copied(call, FIELD_srcName, FIELD_srcTarget, FIELD_srcLevel);
        zero_copied(call, FIELD_dstName, FIELD_dstTarget, FIELD_dstLevel);
    }
    gl_routes_invoke(call);
}

void gl_written_images_make_mipmaps(GlCall *call)
{
    GlContext *context = call->context;
    GlObject *image = gl_holes_in_any_image(context->group) ? image_of(call) : NULL;
    if (gl_holes_count(context->group, image, gl_holes_whole(GL_EVERY_LEVEL))) {
        gl_errors_suppress(context);
        int base = ask_texture(call, GL_TEXTURE_BASE_LEVEL);
        gl_errors_restore(context);
        zero(context, image, base);
        for (int level = base; level < MOST_LEVELS; level++)
            gl_holes_fill(context->group, image, gl_holes_whole(level));
    }
    gl_routes_invoke(call);
}

void gl_written_images_attach(GlCall *call)
{
    GlContext *context = call->context;
    const GLuint *names = gl_call_pointer(call, FIELD_textures);
    bool is_several = gl_call_field(call, FIELD_textures);
    if (!is_several && gl_call_number(call, FIELD_access) != GL_READ_ONLY)
        expose(context, is_followed(call) ? image_of(call) : NULL, gl_call_number(call, FIELD_level));
    for (int64_t i = names ? gl_call_number(call, FIELD_count) : 0; i-- > 0;)
        expose(context, named(context, CLASS_texture, names[i]), 0);
    gl_routes_invoke(call);
}

void gl_written_images_share(GlCall *call)
{
    expose(call->context, image_of(call), GL_EVERY_LEVEL);
    gl_routes_invoke(call);
}

/* track/images.h does not learn the store of a texture that is named by its unit. */
void gl_written_images_set_buffer(GlCall *call)
{
    const GlObject *texture = image_of(call);
    if (!texture || texture->storage.exposed_levels || gl_call_field(call, FIELD_texunit))
        gl_written_buffers_expose(call->context,
                                  named(call->context, CLASS_buffer, gl_call_number(call, FIELD_buffer)));
    gl_routes_invoke(call);
}
