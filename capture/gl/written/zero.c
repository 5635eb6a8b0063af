#include "capture/gl/written/zero.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/driver/pixels.h"
#include "capture/gl/track/scopes.h"

#include <stdlib.h>

enum { COMMON_BLOCK = 4, ALL_STENCIL_BITS = 0xff };

/* The program's state that a clear heeds. Of state with several indices, only the first applies. */
typedef struct ClearState {
    GLuint framebuffer;
    bool has_viewports, has_color_masks;
    bool scissors, discards;
    GLint scissor[4], color_mask[4], depth_mask, stencil_mask;
} ClearState;

static ClearState read_state(const GlContext *context)
{
    ClearState state = {
        .framebuffer = (GLuint)gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING),
        .has_viewports = gl_get_integer(GL_MAX_VIEWPORTS) > 1,
        .has_color_masks = gl_context_has(context, 30, 32),
        .scissors = glIsEnabled(GL_SCISSOR_TEST),
        .discards = glIsEnabled(GL_RASTERIZER_DISCARD),
        .depth_mask = gl_get_integer(GL_DEPTH_WRITEMASK),
        .stencil_mask = gl_get_integer(GL_STENCIL_WRITEMASK),
    };
    glGetIntegerv(GL_SCISSOR_BOX, state.scissor);
    glGetIntegerv(GL_COLOR_WRITEMASK, state.color_mask);
    return state;
}

static void set_scissor(const ClearState *state, const GLint box[4])
{
    if (state->has_viewports)
        glScissorIndexedv(0, box);
    else
        glScissor(box[0], box[1], box[2], box[3]);
}

/* Takes away, or puts back, whatever would keep a clear from the scissor box. */
static void set_state(const ClearState *state, bool for_clear)
{
    if (!state->scissors && state->has_viewports)
        for_clear ? glEnablei(GL_SCISSOR_TEST, 0) : glDisablei(GL_SCISSOR_TEST, 0);
    else if (!state->scissors)
        for_clear ? glEnable(GL_SCISSOR_TEST) : glDisable(GL_SCISSOR_TEST);
    if (state->discards)
        for_clear ? glDisable(GL_RASTERIZER_DISCARD) : glEnable(GL_RASTERIZER_DISCARD);
    const GLint *mask = state->color_mask;
    if (!(mask[0] && mask[1] && mask[2] && mask[3])) {
        GLboolean on[4] = {for_clear || mask[0], for_clear || mask[1], for_clear || mask[2], for_clear || mask[3]};
        state->has_color_masks ? glColorMaski(0, on[0], on[1], on[2], on[3]) : glColorMask(on[0], on[1], on[2], on[3]);
    }
    if (!state->depth_mask)
        glDepthMask(for_clear);
    if ((state->stencil_mask & ALL_STENCIL_BITS) != ALL_STENCIL_BITS)
        glStencilMaskSeparate(GL_FRONT, for_clear ? ALL_STENCIL_BITS : (GLuint)state->stencil_mask);
}

static void attach(const GlObject *image, GLenum point, GLint level, GLint layer)
{
    GLenum target = image->storage.target;
    if (target == GL_RENDERBUFFER)
        glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, point, target, image->name);
    else if (target == GL_TEXTURE_1D)
        glFramebufferTexture1D(GL_DRAW_FRAMEBUFFER, point, target, image->name, level);
    else if (target == GL_TEXTURE_CUBE_MAP)
        glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, point, GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer, image->name, level);
    else if (target == GL_TEXTURE_2D || target == GL_TEXTURE_RECTANGLE || target == GL_TEXTURE_2D_MULTISAMPLE)
        glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, point, target, image->name, level);
    else
        glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, point, image->name, level, layer);
}

static void detach(GLenum point)
{
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, point, GL_RENDERBUFFER, 0);
}

static GLint ask_color(GLenum name)
{
    return gl_get_parameter_at(CMD_glGetFramebufferAttachmentParameteriv, GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                               name);
}

/* An image tells its format wherever it is attached. */
static bool clear_layer(const GlObject *image, GLint level, GLint layer)
{
    static const GLfloat real_zeros[4];
    static const GLint zeros[4];
    attach(image, GL_COLOR_ATTACHMENT0, level, layer);
    bool has_depth = ask_color(GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE),
         has_stencil = ask_color(GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE);
    GLenum point = has_depth && has_stencil ? GL_DEPTH_STENCIL_ATTACHMENT
                   : has_depth              ? GL_DEPTH_ATTACHMENT
                   : has_stencil            ? GL_STENCIL_ATTACHMENT
                                            : GL_COLOR_ATTACHMENT0;
    GLint type = point == GL_COLOR_ATTACHMENT0 ? ask_color(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) : GL_NONE;
    if (point != GL_COLOR_ATTACHMENT0) {
        detach(GL_COLOR_ATTACHMENT0);
        attach(image, point, level, layer);
    }
    bool is_complete = glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    if (is_complete) {
        if (has_depth && has_stencil)
            glClearBufferfi(GL_DEPTH_STENCIL, 0, 0, 0);
        else if (has_stencil || type == GL_INT)
            glClearBufferiv(has_stencil ? GL_STENCIL : GL_COLOR, 0, zeros);
        else if (type == GL_UNSIGNED_INT)
            glClearBufferuiv(GL_COLOR, 0, (const GLuint *)zeros);
        else
            glClearBufferfv(has_depth ? GL_DEPTH : GL_COLOR, 0, real_zeros);
    }
    detach(point);
    return is_complete;
}

static bool clear_hole(const ClearState *state, const GlObject *image, const GlBox *hole)
{
    bool rows_are_layers = image->storage.target == GL_TEXTURE_1D_ARRAY;
    int axis = rows_are_layers ? 1 : 2;
    set_scissor(state, (GLint[]){(GLint)hole->begin[0], rows_are_layers ? 0 : (GLint)hole->begin[1],
                                 (GLint)(hole->end[0] - hole->begin[0]), (GLint)(hole->end[1] - hole->begin[1])});
    for (int64_t layer = hole->begin[axis]; layer < hole->end[axis]; layer++)
        if (!clear_layer(image, hole->level, (GLint)layer))
            return false;
    return true;
}

/* Returns how many of the holes it has cleared: those before the first that cannot be drawn to. */
static size_t clear_holes(GlContext *context, const GlObject *image, GlBoxes holes)
{
    /* With EXT_stencil_two_side, the stencil mask that is reported may be the back's. */
    if (!gl_context_has(context, 30, 30) || gl_scopes_condition(context).query ||
        (context->flavour == ON_COMPAT && gl_get_integer(GL_ACTIVE_STENCIL_FACE_EXT) == GL_BACK))
        return 0;
    ClearState state = read_state(context);
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    if (!framebuffer)
        return 0;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    set_state(&state, true);
    size_t cleared = 0;
    while (cleared < holes.count && clear_hole(&state, image, &holes.at[cleared]))
        cleared++;
    set_state(&state, false);
    set_scissor(&state, state.scissor);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, state.framebuffer);
    glDeleteFramebuffers(1, &framebuffer);
    return cleared;
}

static size_t in_blocks(const GlUploadTarget *image, GLenum axis, GLint texels)
{
    GLint block = 0;
    glGetInternalformativ(image->kind->target, image->level.internal, axis, 1, &block);
    return (size_t)gl_level_count_blocks(texels, block > 0 ? block : COMMON_BLOCK);
}

static size_t count_blocks(const GlUploadTarget *image, GLint width, GLint height, GLint depth)
{
    return in_blocks(image, GL_TEXTURE_COMPRESSED_BLOCK_WIDTH, width) *
           in_blocks(image, GL_TEXTURE_COMPRESSED_BLOCK_HEIGHT, height) * (size_t)depth;
}

static size_t compressed_size(const GlUploadTarget *image, GLint width, GLint height, GLint depth)
{
    const GlLevel *whole = &image->level;
    size_t known = gl_level_size_in_blocks(whole->internal, width, height, depth);
    return known ? known
                 : image->size / count_blocks(image, whole->width, whole->height, whole->depth) *
                       count_blocks(image, width, height, depth);
}

static void upload_hole(const GlUploadTarget *image, const GlBox *hole, const void *zeros)
{
    int dimensions = image->kind->dimensions;
    GLint x = (GLint)hole->begin[0], y = (GLint)hole->begin[1], z = (GLint)hole->begin[2], level = hole->level;
    GLsizei width = (GLsizei)hole->end[0] - x, height = (GLsizei)hole->end[1] - y;
    GLsizei depth = dimensions == 3 ? (GLsizei)hole->end[2] - z : 1;
    GLenum face = image->level.face, type = image->format.type;
    GLenum format = type ? image->format.format : image->level.internal;
    GLsizei size = type ? 0 : (GLsizei)compressed_size(image, width, height, depth);
    if (!type && dimensions == 3)
        glCompressedTexSubImage3D(face, level, x, y, z, width, height, depth, format, size, zeros);
    else if (!type)
        glCompressedTexSubImage2D(face, level, x, y, width, height, format, size, zeros);
    else if (dimensions == 3)
        glTexSubImage3D(face, level, x, y, z, width, height, depth, format, type, zeros);
    else if (dimensions == 2)
        glTexSubImage2D(face, level, x, y, width, height, format, type, zeros);
    else
        glTexSubImage1D(face, level, x, width, format, type, zeros);
}

void gl_zero_by_uploading(const GlUploadTarget *image, GlBoxes holes)
{
    void *zeros = holes.count && image->size ? calloc(1, image->size) : NULL;
    if (!zeros)
        return;
    GLenum target = image->kind->target;
    bool makes_mipmaps = gl_get_parameter(CMD_glGetTexParameteriv, target, GL_GENERATE_MIPMAP);
    if (makes_mipmaps)
        glTexParameteri(target, GL_GENERATE_MIPMAP, GL_FALSE);
    for (size_t i = 0; i < holes.count; i++)
        upload_hole(image, &holes.at[i], zeros);
    if (makes_mipmaps)
        glTexParameteri(target, GL_GENERATE_MIPMAP, GL_TRUE);
    free(zeros);
}

static void upload_face(const GlContext *context, const GlTextureKind *kind, int face, GlBox *hole)
{
    GlUploadTarget image = {kind, .level = gl_level_find(kind, face, hole->level)};
    GlLevel *level = &image.level;
    bool is_desktop = context->flavour & ON_DESKTOP;
    if (!level->width)
        return;
    if (gl_level_ask(level, GL_TEXTURE_COMPRESSED)) {
        image.size = is_desktop ? (size_t)gl_level_ask(level, GL_TEXTURE_COMPRESSED_IMAGE_SIZE)
                                : gl_level_size_in_blocks(level->internal, level->width, level->height, level->depth);
    } else {
        GlTexelFormat format = is_desktop ? (GlTexelFormat){0} : gl_level_format_by_name(level->internal);
        format = format.format ? format : gl_level_format(level);
        image.size = gl_pixels_size(format.format, format.type, level->width, level->height, level->depth);
        image.format = gl_level_upload_format(context, level, format);
    }
    gl_zero_by_uploading(&image, (GlBoxes){hole, 1});
}

static void upload_holes(const GlContext *context, const GlObject *texture, GlBoxes holes)
{
    const GlTextureKind *kind = gl_texture_kind_of(texture->storage.target);
    if (!kind->target || gl_texture_is_multisample(kind))
        return;
    GLenum active = (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE);
    if (gl_texture_select_default(kind)) {
        GlPacking unpacking;
        gl_pixels_reset_unpacking(context, &unpacking);
        glBindTexture(kind->target, texture->name);
        bool has_faces = kind->target == GL_TEXTURE_CUBE_MAP;
        for (GlBox *hole = holes.at; gl_get_integer(kind->binding) && hole < holes.at + holes.count; hole++)
            for (int64_t face = has_faces ? hole->begin[2] : 0; face < (has_faces ? hole->end[2] : 1); face++)
                upload_face(context, kind, (int)face, hole);
        glBindTexture(kind->target, 0);
        gl_pixels_restore_packing(context, &unpacking);
    }
    glActiveTexture(active);
}

void gl_zero_image(GlContext *context, const GlObject *image, GlBoxes holes)
{
    if (!holes.count || context->list)
        return;
    size_t cleared = clear_holes(context, image, holes);
    if (cleared < holes.count)
        upload_holes(context, image, (GlBoxes){holes.at + cleared, holes.count - cleared});
    /* The zeros may not land after another context's write. */
    if (context->group->shared)
        glFinish();
}
