#include "capture/gl/snapshot/egl_images.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/snapshot/helper.h"
#include "capture/gl/snapshot/names.h"
#include "capture/gl/snapshot/surface.h"

#include <stdlib.h>

static void warn_if_foreign(GlRecorder *recorder, const GlObject *object, GlImageLink link)
{
    if (link.is_foreign)
        gl_recorder_warn(recorder, WARNING_SHARED_MEMORY,
                         "%s %u takes its pixels from outside OpenGL, and is replayed as the frame found it",
                         gl_api.classes[object->object_class].name, object->name);
}

void gl_snapshot_egl_images_note(GlRecorder *recorder, const GlObject *object)
{
    GlImageLink link;
    for (size_t i = 0; gl_egl_images_link(object, i, &link); i++) {
        shares_image_args note = {.number = link.number,
                                  .target = link.target,
                                  .level = link.level,
                                  .layer = link.layer,
                                  .is_source = link.is_source,
                                  .is_respecified = link.is_respecified};
        if (link.target != GL_RENDERBUFFER) {
            note.has_more = link.target != GL_TEXTURE_2D || link.level ||
                            gl_get_parameter_at(CMD_glGetTexLevelParameteriv, GL_TEXTURE_2D, 1, GL_TEXTURE_WIDTH);
            note.is_immutable = !(link.is_source && note.has_more) &&
                                gl_get_parameter(CMD_glGetTexParameteriv, link.target, GL_TEXTURE_IMMUTABLE_FORMAT);
        }
        if (!link.is_respecified)
            gl_egl_images_claim(recorder->context->capture, link.number);
        gl_recorder_add(recorder, CMD_shares_image, &note);
        warn_if_foreign(recorder, object, link);
    }
}

/* Returns the bytes' count. It leaves the floats alone, and returns 0, unless each is exactly a byte. */
static size_t narrow_to_bytes(GLfloat *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        GLfloat scaled = values[i] >= 0 && values[i] <= 1 ? values[i] * 255 : 0.5F,
                error = scaled - (GLfloat)(int)(scaled + 0.5F);
        if (error > 0.001F || error < -0.001F)
            return 0;
    }
    for (size_t i = 0; i < count; i++)
        ((GLubyte *)values)[i] = (GLubyte)(int)(values[i] * 255 + 0.5F);
    return count;
}

/* Draws the external texture of unit 0, or with a size of 0 its size, and reads that as RGBA floats. */
static void sample_external(GLint width, GLint height, GLfloat *values)
{
    GLuint program = gl_surface_cover_program_in(
        "#version 300 es\n#extension GL_OES_EGL_image_external_essl3 : require\nprecision highp float;\n",
        "uniform highp samplerExternalOES image; uniform vec2 size; out vec4 texel;\n"
        "void main() { texel = size.x > 0.0 ? texture(image, gl_FragCoord.xy / size) : vec4(textureSize(image, 0), 0, "
        "0); }\n");
    glUseProgram(program);
    glUniform2f(glGetUniformLocation(program, "size"), (GLfloat)width, (GLfloat)height);
    width = width ? width : 1;
    height = height ? height : 1;
    GLuint sampler = 0, renderbuffer = 0, framebuffer = 0;
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glBindSampler(0, sampler);
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32F, width, height);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    glViewport(0, 0, width, height);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_FLOAT, values);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteRenderbuffers(1, &renderbuffer);
    glDeleteSamplers(1, &sampler);
    glUseProgram(0);
    glDeleteProgram(program);
}

/* The image is that of the helper's texture: a 2D one on the desktop, else an external one, as which a video's planes
 * give colours. */
static bool record_texels(const GlReader *reader, GlImageLink link)
{
    GLfloat size[4] = {0};
    if (reader->desktop) {
        glGetTexLevelParameterfv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &size[0]);
        glGetTexLevelParameterfv(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &size[1]);
    } else {
        sample_external(0, 0, size);
    }
    /* Mesa 22 tells a shader only an external texture's width. */
    GLint width = (GLint)size[0], height = size[1] > 0 ? (GLint)size[1] : link.height;
    size_t count = glGetError() == GL_NO_ERROR && width > 0 && height > 0 ? (size_t)width * (size_t)height * 4 : 0;
    GLfloat *values = count ? malloc(count * sizeof *values) : NULL;
    if (values && reader->desktop)
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, values);
    else if (values)
        sample_external(width, height, values);
    bool done = values && glGetError() == GL_NO_ERROR;
    if (done) {
        size_t bytes = narrow_to_bytes(values, count);
        GlRecorder recorder = {.context = reader->context,
                               .tag = {.context = reader->context->number, .phase = PHASE_CREATE}};
        RECORD_DATA(&recorder, gl_recorder_extent(bytes ? bytes : count * sizeof *values), load_image, width, height,
                    bytes ? GL_UNSIGNED_BYTE : GL_FLOAT, values, gl_snapshot_egl_images_name(link.number));
    }
    free(values);
    return done;
}

bool gl_snapshot_egl_images_load(GlContext *context, GlImageLink link, void *handle)
{
    GlReader reader;
    if (!gl_helper_enter_alike(&reader, context))
        return false;
    GLenum target = reader.desktop ? GL_TEXTURE_2D : GL_TEXTURE_EXTERNAL_OES;
    GLuint texture = 0;
    glGetError();
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    glEGLImageTargetTexture2DOES(target, handle);
    if (glGetError() != GL_NO_ERROR)
        glEGLImageTargetTexStorageEXT(target, handle, NULL);
    bool done = record_texels(&reader, link);
    glDeleteTextures(1, &texture);
    gl_helper_leave(&reader);
    return done;
}

/* `reader` is null if the context is not of OpenGL ES. */
static void snapshot_external(GlContext *context, const GlReader *reader, const GlObject *texture)
{
    static const GLenum parameters[] = {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER, GL_TEXTURE_WRAP_S,
                                        GL_TEXTURE_WRAP_T};
    GlRecorder recorder = gl_recorder_for(context, CLASS_texture, texture->name, PHASE_CREATE);
    if (reader)
        glBindTexture(GL_TEXTURE_EXTERNAL_OES, texture->name);
    if (!reader || (GLuint)gl_get_integer(GL_TEXTURE_BINDING_EXTERNAL_OES) != texture->name) {
        gl_recorder_warn(&recorder, WARNING_CONTENTS_NOT_READ, "texture %u is of a kind that cannot be read",
                         texture->name);
        return;
    }
    GlImageLink link;
    bool has_image = gl_egl_images_link(texture, 0, &link);
    glGetError();
    if (has_image && gl_egl_images_claim(context->capture, link.number) && !record_texels(reader, link))
        gl_recorder_warn(&recorder, WARNING_CONTENTS_NOT_READ, "the driver would not give the contents of texture %u",
                         texture->name);
    RECORD(&recorder, glBindTexture, GL_TEXTURE_EXTERNAL_OES, texture->name);
    gl_names_record_label(&recorder, GL_TEXTURE, texture->name);
    if (has_image) {
        RECORD(&recorder, shares_image, .number = link.number, .image = gl_snapshot_egl_images_name(link.number),
               .target = GL_TEXTURE_EXTERNAL_OES);
        warn_if_foreign(&recorder, texture, link);
    }
    recorder.tag.phase = PHASE_STATE;
    RECORD_AS(&recorder, CALL_PREAMBLE, glBindTexture, GL_TEXTURE_EXTERNAL_OES, texture->name);
    for (size_t i = 0; i < COUNT_OF(parameters); i++) {
        GLint value = gl_get_parameter(CMD_glGetTexParameteriv, GL_TEXTURE_EXTERNAL_OES, parameters[i]);
        RECORD_STATE(&recorder, value == GL_LINEAR || value == GL_CLAMP_TO_EDGE, glTexParameteri,
                     GL_TEXTURE_EXTERNAL_OES, parameters[i], value);
    }
}

void gl_snapshot_egl_images_external_textures(GlContext *context)
{
    GlReader reader = {0};
    GlObjectList textures = gl_objects_list(context, CLASS_texture);
    for (size_t i = 0; i < textures.count; i++) {
        const GlImage *image = textures.objects[i]->detail;
        if (!image || image->kind != GL_TEXTURE_EXTERNAL_OES)
            continue;
        if (!reader.helper && (context->flavour & ON_EMBEDDED) && !gl_helper_enter_alike(&reader, context))
            break;
        snapshot_external(context, reader.helper ? &reader : NULL, textures.objects[i]);
    }
    if (reader.helper)
        gl_helper_leave(&reader);
    free(textures.objects);
}

void gl_snapshot_egl_images_bindings(GlRecorder *recorder)
{
    if (!(recorder->context->flavour & ON_EMBEDDED) || !gl_get_supports(GL_TEXTURE_BINDING_EXTERNAL_OES))
        return;
    GLenum active = (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE);
    GLint units = gl_get_integer(recorder->context->flavour == ON_ES ? GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS
                                                                     : GL_MAX_TEXTURE_UNITS);
    for (GLint unit = 0; unit < units; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        RECORD_AS(recorder, CALL_SELECTOR, glActiveTexture, GL_TEXTURE0 + unit);
        GLuint name = gl_names_live(recorder, CLASS_texture, gl_get_integer(GL_TEXTURE_BINDING_EXTERNAL_OES));
        RECORD_STATE(recorder, !name, glBindTexture, GL_TEXTURE_EXTERNAL_OES, name);
    }
    glActiveTexture(active);
}
