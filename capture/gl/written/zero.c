#include "capture/gl/written/zero.h"

#include "capture/gl/driver/get.h"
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
static void clear_layer(const GlObject *image, GLint level, GLint layer)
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
    if (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) {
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
}

static void clear_hole(const ClearState *state, const GlObject *image, const GlBox *hole)
{
    bool rows_are_layers = image->storage.target == GL_TEXTURE_1D_ARRAY;
    int axis = rows_are_layers ? 1 : 2;
    set_scissor(state, (GLint[]){(GLint)hole->begin[0], rows_are_layers ? 0 : (GLint)hole->begin[1],
                                 (GLint)(hole->end[0] - hole->begin[0]), (GLint)(hole->end[1] - hole->begin[1])});
    for (int64_t layer = hole->begin[axis]; layer < hole->end[axis]; layer++)
        clear_layer(image, hole->level, (GLint)layer);
}

void gl_zero_by_clearing(GlContext *context, const GlObject *image, GlBoxes holes)
{
    /* With EXT_stencil_two_side, the stencil mask that is reported may be the back's. */
    if (!holes.count || !gl_context_has(context, 30, 30) || context->list || gl_scopes_condition(context).query ||
        (context->flavour == ON_COMPAT && gl_get_integer(GL_ACTIVE_STENCIL_FACE_EXT) == GL_BACK))
        return;
    ClearState state = read_state(context);
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    if (!framebuffer)
        return;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    set_state(&state, true);
    for (size_t i = 0; i < holes.count; i++)
        clear_hole(&state, image, &holes.at[i]);
    set_state(&state, false);
    set_scissor(&state, state.scissor);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, state.framebuffer);
    glDeleteFramebuffers(1, &framebuffer);
    /* The zeros may not land after another context's write. */
    if (context->group->shared)
        glFinish();
}

static size_t in_blocks(const GlUploadTarget *image, GLenum axis, GLint texels)
{
    GLint block = 0;
    glGetInternalformativ(image->target, image->format, axis, 1, &block);
    block = block > 0 ? block : COMMON_BLOCK;
    return (size_t)((texels + block - 1) / block);
}

static size_t count_blocks(const GlUploadTarget *image, GLint width, GLint height, GLint depth)
{
    return in_blocks(image, GL_TEXTURE_COMPRESSED_BLOCK_WIDTH, width) *
           in_blocks(image, GL_TEXTURE_COMPRESSED_BLOCK_HEIGHT, height) * (size_t)depth;
}

static void upload_hole(const GlUploadTarget *image, const GlBox *hole, const void *zeros)
{
    GLint x = (GLint)hole->begin[0], y = (GLint)hole->begin[1], z = (GLint)hole->begin[2], level = hole->level;
    GLsizei width = (GLsizei)hole->end[0] - x, height = (GLsizei)hole->end[1] - y, depth = (GLsizei)hole->end[2] - z;
    GLsizei size = image->type
                       ? 0
                       : (GLsizei)(image->size / count_blocks(image, image->width, image->height, image->depth) *
                                   count_blocks(image, width, height, depth));
    if (!image->type && image->dimensions == 3)
        glCompressedTexSubImage3D(image->face, level, x, y, z, width, height, depth, image->format, size, zeros);
    else if (!image->type)
        glCompressedTexSubImage2D(image->face, level, x, y, width, height, image->format, size, zeros);
    else if (image->dimensions == 3)
        glTexSubImage3D(image->face, level, x, y, z, width, height, depth, image->format, image->type, zeros);
    else if (image->dimensions == 2)
        glTexSubImage2D(image->face, level, x, y, width, height, image->format, image->type, zeros);
    else
        glTexSubImage1D(image->face, level, x, width, image->format, image->type, zeros);
}

void gl_zero_by_uploading(const GlUploadTarget *image, GlBoxes holes)
{
    void *zeros = holes.count ? calloc(1, image->size) : NULL;
    if (!zeros)
        return;
    for (size_t i = 0; i < holes.count; i++)
        upload_hole(image, &holes.at[i], zeros);
    /* The program's contexts draw from them next. */
    glFinish();
    free(zeros);
}
