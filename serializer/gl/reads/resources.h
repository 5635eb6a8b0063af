/* Which units and binding points each program can read: the hook's list for a linked program, as the frame's calls
 * change it, and the texture units that an assembly program's text names. */
#pragma once

#include "serializer/gl/contexts.h"

/* A sampler, image or block. */
typedef struct ProgramResource {
    GLenum target;        /* of a texture or buffer; or GL_IMAGE_BINDING_NAME */
    GLint index;          /* a uniform's location, or a block's index */
    GLint later_elements; /* of its array, which follow it in the list */
    GLuint point;         /* the unit or binding point */
} ProgramResource;

typedef struct ProgramResources {
    bool is_known; /* otherwise the program may read anything */
    bool has_fragment_shader;
    uint32_t attributes; /* a bit for each generic one that it may read */
    GPtrArray *list;     /* ProgramResource; may be null */
    uint32_t units;      /* an assembly program's: a bit for each, and all for one past the last bit */
    GPtrArray *programs; /* a pipeline's: all that it has had; may be null */
} ProgramResources;

void resources_init(GlLowering *gl);
/* Returns whether the call was one of the hook's notes on a program, which are not printed. */
bool resources_lower(GlLowering *gl, const LoweredContext *context, const Call *call);
/* Follows a call that runs. */
void resources_follow(GlLowering *gl, const LoweredContext *context, const Call *call);
bool resources_is_sampler(const ProgramResource *resource);
/* Of a program, a pipeline or an assembly program; null stands for the default assembly programs. */
const ProgramResources *resources_of(const GlLowering *gl, const Object *program);
