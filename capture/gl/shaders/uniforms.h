/* Records what a program's link chose, and what has been put in its uniforms since. Each is for a linked program. */
#pragma once

#include "capture/gl/encode/recorder.h"

/* The calls that make the next link choose the same attribute and output locations. */
void gl_uniforms_record_locations(GlRecorder *recorder, GLuint program);
/* The look-up of each uniform, block and subroutine. */
void gl_uniforms_record_names(GlRecorder *recorder, GLuint program);
/* Where the members of its blocks lie, and the order of its subroutine uniforms, which no call can ask of another link.
 * The serializer keeps only what the shaders leave to the driver. */
void gl_uniforms_record_layouts(GlRecorder *recorder, GLuint program);
/* The values of its uniforms and the bindings of its blocks. The replay must have it in use. */
void gl_uniforms_record_values(GlRecorder *recorder, GLuint program);

/* A block, or one element of a uniform that is no plain value. */
typedef struct GlUniformResource {
    GLenum type; /* the uniform's; for a block, the target of its buffer */
    GLint index; /* the uniform's location, or the block's index */
    GLint later_elements;
    GLuint point; /* the unit or binding point that it has now */
    GLint size;   /* of a block in bytes; 0 for a storage block, which may end in an array of any length */
} GlUniformResource;

typedef void GlResourceVisitor(const GlUniformResource *resource, void *user);

/* The samplers and images. It asks about every uniform, and so is the slower of the two. */
void gl_uniforms_visit_units(GLuint program, GlResourceVisitor *visit, void *user);
/* The uniform blocks, storage blocks and buffers of atomic counters. */
void gl_uniforms_visit_blocks(GLuint program, GlResourceVisitor *visit, void *user);

enum { GL_STAGES = 6, GL_MOST_SUBROUTINES = 1024 };

extern const GLenum gl_uniforms_stages[GL_STAGES];
/* The subroutines that one stage of the current program has chosen. Returns how many. */
GLsizei gl_uniforms_read_subroutines(int stage, GLuint indices[GL_MOST_SUBROUTINES]);
