/* What the tracker knows of OpenGL's shaders and programs: the blocks and the texture units that each program may
 * read. One thread. */
#pragma once

#include "analysis/reader/source.h"
#include "analysis/shader/layout.h"

typedef struct GlProgramState {
    GPtrArray *shaders; /* Object: those that are attached now */
    GPtrArray *blocks;  /* Block: as of the last link. A Block never changes, so a draw may keep it. */
    bool all_blocks;    /* it reads no others */
    unsigned stages;    /* how many shaders it was linked from */
    uint64_t units;     /* a bit for each texture unit after the first that it may sample; bit 63 for all from there */
} GlProgramState;

typedef struct GlPrograms {
    Arena *arena;
    const Source *source;
    const Value **texts;      /* by Object.index: a shader's source, or null if it is not known as one piece */
    GlProgramState *programs; /* by Object.index */
} GlPrograms;

/* Blocks are allocated in the arena. */
void gl_programs_init(GlPrograms *programs, Arena *arena, const Source *source);
void gl_programs_finish(GlPrograms *programs);

/* Never null: a program that no call has edited has no shaders. */
GlProgramState *gl_programs_get(GlPrograms *programs, const Object *program);

/* Each of these is given a call of the step that it is named for, and the object which that call edits. */
void gl_programs_set_source(GlPrograms *programs, const Object *shader, const Call *call);
void gl_programs_link(GlPrograms *programs, const Object *program);
void gl_programs_bind_block(GlPrograms *programs, const Object *program, const Call *call);
void gl_programs_set_uniform(GlPrograms *programs, const Object *program, Call *call);
