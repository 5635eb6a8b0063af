#include "capture/gl/written/images.h"

#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/pixels.h"
#include "capture/gl/driver/routes.h"
#include "capture/gl/driver/texture.h"
#include "capture/gl/track/images.h"
#include "capture/gl/written/buffers.h"
#include "capture/gl/written/zero.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_HOLES = 1024, MOST_LEVELS = 32, CUBE_FACES = 6, SIDE_LIMIT = 1 << 17 };

/* What the driver says of a level or a renderbuffer: its sizes, format and samples. */
typedef struct ImageShape {
    GLint values[8];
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

/* A face stands for its cube. */
static GLenum whole_target_of(const GlCall *call)
{
    return is_face(target_of(call)) ? GL_TEXTURE_CUBE_MAP : target_of(call);
}

/* The texture or renderbuffer that the call names, or else the one at its target. */
static GlObject *image_of(const GlCall *call)
{
    GlContext *context = call->context;
    GLenum target = whole_target_of(call);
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
    GLenum binding = gl_texture_kind_of(target)->binding;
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

static void zero_boxes(GlContext *context, const GlObject *image, GlBoxes holes)
{
    if (!holes.count || context->in_primitive)
        return;
    gl_errors_suppress(context);
    gl_zero_image(context, image, holes);
    gl_errors_restore(context);
}

static void zero(GlContext *context, GlObject *image, int level)
{
    if (!gl_holes_in_any_image(context->group))
        return;
    GlBoxes holes = gl_holes_take(context->group, image, gl_holes_whole(level));
    zero_boxes(context, image, holes);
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
    gl_holes_fill(context->group,
                  named(context, CLASS_texture, (GLuint)gl_get_integer(gl_texture_kind_of(target)->binding)),
                  gl_holes_whole(GL_EVERY_LEVEL));
    gl_errors_restore(context);
}

void gl_written_images_zero_surface(GlContext *context, GlObject *image)
{
    GLenum target = image->storage.target;
    if (target == GL_RENDERBUFFER || target == GL_TEXTURE_2D_MULTISAMPLE || target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
        zero(context, image, GL_EVERY_LEVEL);
}

static void zero_class(GlContext *context, uint32_t object_class)
{
    GlObjectList images = gl_objects_list(context, object_class);
    for (size_t i = 0; i < images.count; i++)
        zero(context, images.objects[i], GL_EVERY_LEVEL);
    free(images.objects);
}

void gl_written_images_open_list(GlCall *call)
{
    GlContext *context = call->context;
    if (context->flavour == ON_COMPAT && !context->in_primitive && gl_holes_note_list(context->group) &&
        gl_holes_in_any_image(context->group)) {
        /* Keeps other threads from writing to the images, and from deleting them. */
        pthread_rwlock_wrlock(&context->group->gate);
        zero_class(context, CLASS_texture);
        zero_class(context, CLASS_renderbuffer);
        pthread_rwlock_unlock(&context->group->gate);
    }
    gl_routes_invoke(call);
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
static GLint ask_level(const GlCall *call, GLint level, GLenum name)
{
    GLenum face = target_of(call) == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : target_of(call);
    GLint value = 0;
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
    GLenum target = whole_target_of(call);
    GLuint texture = (GLuint)gl_call_number(call, FIELD_texture);
    if (gl_call_field(call, FIELD_texunit))
        return gl_get_parameter_at(CMD_glGetMultiTexParameterivEXT, (GLenum)gl_call_number(call, FIELD_texunit), target,
                                   name);
    if (texture && target)
        return gl_get_parameter_at(CMD_glGetTextureParameterivEXT, texture, target, name);
    return texture ? gl_get_parameter(CMD_glGetTextureParameteriv, texture, name)
                   : gl_get_parameter(CMD_glGetTexParameteriv, target, name);
}

/* A format with no size is stored as the upload's type suggests, which only the bits of its channels tell. */
static ImageShape shape_of(const GlCall *call, const GlObject *renderbuffer)
{
    static const GLenum of_level[] = {GL_TEXTURE_WIDTH,      GL_TEXTURE_HEIGHT,    GL_TEXTURE_INTERNAL_FORMAT,
                                      GL_TEXTURE_SAMPLES,    GL_TEXTURE_DEPTH,     GL_TEXTURE_RED_SIZE,
                                      GL_TEXTURE_ALPHA_SIZE, GL_TEXTURE_DEPTH_SIZE},
                        of_renderbuffer[] = {GL_RENDERBUFFER_WIDTH, GL_RENDERBUFFER_HEIGHT,
                                             GL_RENDERBUFFER_INTERNAL_FORMAT, GL_RENDERBUFFER_SAMPLES};
    ImageShape shape = {0};
    gl_errors_suppress(call->context);
    for (size_t i = 0; !renderbuffer && i < COUNT_OF(of_level); i++)
        shape.values[i] = ask_level(call, (GLint)gl_call_number(call, FIELD_level), of_level[i]);
    for (size_t i = 0; renderbuffer && i < COUNT_OF(of_renderbuffer); i++)
        shape.values[i] =
            target_of(call)
                ? gl_get_parameter(CMD_glGetRenderbufferParameteriv, GL_RENDERBUFFER, of_renderbuffer[i])
                : gl_get_parameter(CMD_glGetNamedRenderbufferParameteriv, renderbuffer->name, of_renderbuffer[i]);
    gl_errors_restore(call->context);
    return shape;
}

/* Returns whether the driver took the call, which `pass_on` gives it. */
static bool succeeds(GlCall *call, GlHandler *pass_on)
{
    GlContext *context = call->context;
    unsigned errors = context->in_primitive ? 0 : gl_errors_count(context);
    pass_on(call);
    return !context->in_primitive && gl_errors_count(context) == errors;
}

/* Passes the call on. Returns whether it changed the shape of the renderbuffer, or for null of the level. */
static bool reshapes(GlCall *call, const GlObject *renderbuffer)
{
    ImageShape before = shape_of(call, renderbuffer);
    gl_routes_invoke(call);
    ImageShape after = shape_of(call, renderbuffer);
    return memcmp(&before, &after, sizeof after) != 0;
}

/* Whether a level that is defined again with the same shape is taken to keep its texels. OpenGL does not say, but
 * programs that size their targets in every frame rely on it. Otherwise Mesa alone is known to keep them, and only in a
 * texture with no other level. */
static bool keeps_texels(const GlCall *call, const GlObject *image)
{
    uint64_t level = (uint64_t)gl_call_number(call, FIELD_level);
    if (gl_call_field(call, FIELD_samples) || !gl_context_has(call->context, 10, 31))
        return false;
    if (image && level < MOST_LEVELS && (image->storage.exposed_levels >> level & 1))
        return true;
    gl_errors_suppress(call->context);
    bool keeps = level == 0 && !ask_level(call, 1, GL_TEXTURE_WIDTH) && gl_get_is_mesa();
    gl_errors_restore(call->context);
    return keeps;
}

/* Passes on a call that defines a level of the image, which is null for texture 0. Returns whether that level may now
 * have new storage. */
static bool define_level(GlCall *call, const GlObject *image)
{
    if (image || gl_texture_kind_of(whole_target_of(call))->target)
        return keeps_texels(call, image) ? reshapes(call, NULL) : succeeds(call, gl_routes_invoke);
    gl_routes_invoke(call);
    return false;
}

/* Whether the call may have reached a deleted image that is still bound, and not the one that now has its name. */
static bool may_miss(const GlCall *call, const GlObject *image)
{
    return !gl_call_field(call, FIELD_texture) && !gl_call_field(call, FIELD_renderbuffer) &&
           gl_objects_may_be_stale(call->context, image);
}

static void add_hole(const GlCall *call, GlObject *image, GLenum target, GlBox hole)
{
    GlContext *context = call->context;
    if (hole.level < 0 || hole.level >= MOST_LEVELS || may_miss(call, image))
        return;
    image->storage.target = target;
    if (gl_holes_have_other_writers()) {
        zero_boxes(context, image, (GlBoxes){&hole, 1});
        return;
    }
    gl_routes_hook_traits(TRAIT_fills_image_holes);
    gl_holes_add(context->group, image, hole);
    if ((image->storage.exposed_levels >> hole.level & 1) || gl_holes_has_lists(context->group))
        zero(context, image, hole.level);
}

/* GL_GENERATE_MIPMAP has a write to the base level make the others anew. */
static bool makes_mipmaps(const GlCall *call)
{
    if (!(call->context->flavour & ON_FIXED))
        return false;
    gl_errors_suppress(call->context);
    bool answer = ask_texture(call, GL_GENERATE_MIPMAP) &&
                  ask_texture(call, GL_TEXTURE_BASE_LEVEL) == gl_call_number(call, FIELD_level);
    gl_errors_restore(call->context);
    return answer;
}

static int last_mipmap(const GlCall *call)
{
    gl_errors_suppress(call->context);
    int last = gl_context_has(call->context, 12, 30) ? ask_texture(call, GL_TEXTURE_MAX_LEVEL) : MOST_LEVELS;
    gl_errors_restore(call->context);
    return last < MOST_LEVELS ? last : MOST_LEVELS - 1;
}

/* Passes on a call that writes to the box, and to all of the further levels up to the last. Their holes are filled
 * first, so that no other context zeroes them meanwhile, and come back if the call fails. */
static void write_over(GlCall *call, GlObject *image, GlBox box, int last)
{
    GlGroup *group = call->context->group;
    GlBoxes filled[MOST_LEVELS] = {0};
    for (int level = box.level; level >= 0 && level <= last && level < MOST_LEVELS; level++)
        filled[level] = gl_holes_take(group, image, level == box.level ? box : gl_holes_whole(level));
    bool is_written = succeeds(call, gl_written_buffers_unpack);
    for (GlBoxes *holes = filled; holes < filled + MOST_LEVELS; holes++) {
        for (size_t i = 0; !is_written && i < holes->count; i++)
            gl_holes_add(group, image, holes->at[i]);
        free(holes->at);
    }
}

/* A copy leaves those texels alone whose pixels lie outside the framebuffer. */
void gl_written_images_write(GlCall *call)
{
    GlContext *context = call->context;
    GlObject *image = gl_holes_in_any_image(context->group) ? image_of(call) : NULL;
    size_t holes = image ? gl_holes_count(context->group, image, gl_holes_whole(GL_EVERY_LEVEL)) : 0;
    if (!holes) {
        gl_written_buffers_unpack(call);
        return;
    }
    GlBox box = gl_call_field(call, FIELD_xoffset) ? box_of(call) : level_of(call);
    bool has_mipmaps = makes_mipmaps(call);
    if (holes >= MOST_HOLES || has_mipmaps || (call->command->traits & TRAIT_reads_framebuffer))
        zero(context, image, box.level);
    int last = has_mipmaps ? last_mipmap(call) : box.level;
    write_over(call, image, box, last > box.level ? last : box.level);
}

static bool has_texels(const GlCall *call)
{
    GlContext *context = call->context;
    if (gl_call_pixels(call) || context->in_primitive)
        return true;
    gl_errors_suppress(context);
    bool has_buffer = (call->command->traits & TRAIT_unpacks) && gl_get_integer(GL_PIXEL_UNPACK_BUFFER_BINDING);
    gl_errors_restore(context);
    return has_buffer;
}

/* The bytes that the call would read under the default pixel store; 0 if it is sure to fail. */
static size_t upload_size(const GlCall *call)
{
    int64_t width = size_of(call, FIELD_width), height = size_of(call, FIELD_height),
            depth = size_of(call, FIELD_depth);
    if (gl_call_field(call, FIELD_imageSize))
        return size_of(call, FIELD_imageSize) > 0 ? (size_t)size_of(call, FIELD_imageSize) : 0;
    if ((uint64_t)(width | height | depth) >= SIDE_LIMIT)
        return 0;
    return gl_pixels_size((GLenum)gl_call_number(call, FIELD_format), (GLenum)gl_call_number(call, FIELD_type),
                          (size_t)width, (size_t)height, (size_t)depth);
}

/* Passes the call on, with zeros in the place of its null pointer. */
static void define_as_zeros(GlCall *call)
{
    GlContext *context = call->context;
    const Field *field = gl_call_pixels_field(call);
    size_t size = field && gl_texture_kind_of(whole_target_of(call))->target ? upload_size(call) : 0;
    void *zeros = size ? calloc(1, size) : NULL;
    if (!zeros) {
        gl_routes_invoke(call);
        return;
    }
    GlPacking unpacking;
    gl_errors_suppress(context);
    gl_pixels_reset_unpacking(context, &unpacking);
    gl_errors_restore(context);
    void **pointer = (void **)((char *)call->args + field->offset);
    *pointer = zeros;
    gl_routes_invoke(call);
    *pointer = NULL;
    free(zeros);
    gl_errors_suppress(context);
    gl_pixels_restore_packing(context, &unpacking);
    gl_errors_restore(context);
}

/* A level that cannot be followed is defined as zeros instead: in a display list, in texture 0, with a border, which
 * some drivers strip and others do not, or where the driver makes mipmaps of it at once. */
void gl_written_images_define(GlCall *call)
{
    if (has_texels(call)) {
        gl_written_images_write(call);
        return;
    }
    if (call->context->list) {
        define_as_zeros(call);
        return;
    }
    GlObject *image = image_of(call);
    if (!define_level(call, image))
        return;
    gl_holes_fill(call->context->group, image, level_of(call));
    bool has_mipmaps = makes_mipmaps(call);
    if (image && !may_miss(call, image) && !gl_call_number(call, FIELD_border) && !has_mipmaps) {
        add_hole(call, image, whole_target_of(call), box_of(call));
        return;
    }
    int last = has_mipmaps ? last_mipmap(call) : 0;
    for (int level = (int)gl_call_number(call, FIELD_level) + 1; level <= last; level++)
        gl_holes_fill(call->context->group, image, gl_holes_whole(level));
    define_as_zeros(call);
}

/* OpenGL does not say how much of the copy's source lies within the framebuffer. So new storage is zeroed, and the copy
 * made again. */
void gl_written_images_define_by_copy(GlCall *call)
{
    GlContext *context = call->context;
    GlObject *image = context->list || !gl_context_has(context, 10, 31) ? NULL : image_of(call);
    if (!image || may_miss(call, image) || gl_call_number(call, FIELD_border)) {
        gl_written_images_write(call);
        return;
    }
    ImageShape before = shape_of(call, NULL);
    gl_written_images_write(call);
    ImageShape after = shape_of(call, NULL);
    if (memcmp(&before, &after, sizeof after) == 0)
        return;
    GlBox box = box_of(call);
    image->storage.target = whole_target_of(call);
    zero_boxes(context, image, (GlBoxes){&box, 1});
    gl_routes_invoke(call);
}

void gl_written_images_allocate(GlCall *call)
{
    GlObject *image = image_of(call);
    if (!succeeds(call, gl_routes_invoke) || !image)
        return;
    GLenum target = target_of(call) ? target_of(call) : (GLenum)ask_texture(call, GL_TEXTURE_TARGET);
    gl_holes_fill(call->context->group, image, gl_holes_whole(GL_EVERY_LEVEL));
    GlBox hole = box_of(call);
    hole.end[2] = target == GL_TEXTURE_CUBE_MAP ? CUBE_FACES : hole.end[2];
    int shrinking_axes = target == GL_TEXTURE_3D ? 3 : target == GL_TEXTURE_1D_ARRAY ? 1 : 2;
    for (; hole.level < size_of(call, FIELD_levels) && hole.level < MOST_LEVELS; hole.level++) {
        add_hole(call, image, target, hole);
        for (int axis = 0; axis < shrinking_axes; axis++)
            hole.end[axis] = hole.end[axis] > 1 ? hole.end[axis] / 2 : 1;
    }
}

void gl_written_images_allocate_renderbuffer(GlCall *call)
{
    GlObject *image = image_of(call);
    if (!image) {
        gl_routes_invoke(call);
    } else if (reshapes(call, image)) {
        gl_holes_fill(call->context->group, image, gl_holes_whole(0));
        add_hole(call, image, GL_RENDERBUFFER, box_of(call));
    }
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
    if (gl_holes_in_any_image(call->context->group)) {
        zero_copied(call, FIELD_srcName, FIELD_srcTarget, FIELD_srcLevel);
        zero_copied(call, FIELD_dstName, FIELD_dstTarget, FIELD_dstLevel);
    }
    gl_routes_invoke(call);
}

void gl_written_images_make_mipmaps(GlCall *call)
{
    GlContext *context = call->context;
    GlObject *image = gl_holes_in_any_image(context->group) ? image_of(call) : NULL;
    if (!gl_holes_count(context->group, image, gl_holes_whole(GL_EVERY_LEVEL))) {
        gl_routes_invoke(call);
        return;
    }
    gl_errors_suppress(context);
    int base = ask_texture(call, GL_TEXTURE_BASE_LEVEL);
    gl_errors_restore(context);
    zero(context, image, base);
    write_over(call, image, gl_holes_whole(base), last_mipmap(call));
}

void gl_written_images_attach(GlCall *call)
{
    GlContext *context = call->context;
    const GLuint *names = gl_call_pointer(call, FIELD_textures);
    bool is_several = gl_call_field(call, FIELD_textures);
    if (!is_several && gl_call_number(call, FIELD_access) != GL_READ_ONLY)
        expose(context, image_of(call), gl_call_number(call, FIELD_level));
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
