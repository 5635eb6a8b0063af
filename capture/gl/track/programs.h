/* How each shader and program was made. A link keeps nothing of its shaders that can be asked for, and they may be
 * edited, detached and deleted afterwards; so the calls behind each compile and link are logged, and shared by
 * reference. Call these on the context's thread. */
#pragma once

#include "capture/gl/driver/call.h"
#include "capture/gl/encode/log.h"

extern const GlGroupPart gl_programs_group_part;

/* Attached to one program. */
enum { GL_MOST_SHADERS = 256 };

/* The calls that made a shader or a program. Each names the object in its first argument. */
typedef struct GlRecipe {
    _Atomic unsigned references;
    GLenum stage;
    bool may_use_draw_id;
    uint64_t source_hash;
    char *storage_blocks; /* as gl_storage_blocks_find() gives them */
    GlLog includes;       /* the named strings, as they were */
    GlLog calls;
    size_t shader_count;
    struct GlRecipe *shaders[];
} GlRecipe;

/* The detail of a shader or a program. */
typedef struct GlProgramHistory {
    GlRecipe *recipe; /* of its last compile or link; null if there was none */
    GlLog pending;    /* a program's calls that take effect at its next link */
    uint32_t capture; /* whose replay has yet to be told which shaders are attached */
} GlProgramHistory;

/* Made on first use. Null if there is no such object, or if memory runs out. */
GlProgramHistory *gl_programs_history(GlContext *context, uint32_t object_class, GLuint name);
/* These two ask the driver. The source is to be freed, and is null if the shader has none. */
char *gl_programs_shader_source(GLuint shader);
GLenum gl_programs_shader_stage(GLuint shader);
/* The calls that have made the group's named strings (ARB_shading_language_include). */
const GlLog *gl_programs_named_strings(const GlGroup *group);
/* Whether the program is known not to write to the storage block of this name. */
bool gl_programs_is_readonly(GlContext *context, GLuint program, const char *block);
/* Whether any shader that the group has had may read gl_DrawID. */
bool gl_programs_may_use_draw_id(const GlGroup *group);

GlHandler gl_programs_compile, gl_programs_shader_binary_loaded, gl_programs_specialized, gl_programs_named_string_set;
GlHandler gl_programs_link_setting_made, gl_programs_link, gl_programs_shader_program_created, gl_programs_deleted;
GlHandler gl_programs_binary_saved, gl_programs_load_binary;
GlRecordHandler gl_programs_record_source, gl_programs_record_compile_include;
