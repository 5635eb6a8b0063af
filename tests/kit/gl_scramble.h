/* Random changes to the state of kit.context and of the objects bound in it, none of them an error. */
#pragma once

#include "tests/kit/gl.h"

/* Makes the objects, and leaves the context's own state as it was. */
void kit_scramble_prepare(unsigned seed);
/* Each change is made with that chance. */
void kit_scramble(unsigned percent);
/* Names every object in a call that changes nothing, so that a project holds it though no draw reads it. */
void kit_scramble_use_objects(void);

/* Between the parts of the scrambler. */

#define SCRAMBLE_ANY(...) (((const GLenum[]){__VA_ARGS__})[scramble_below(KIT_COUNT(((const GLenum[]){__VA_ARGS__})))])
#define SCRAMBLE_MAYBE(call) (scramble_wanted() ? (void)(call) : (void)0)

bool scramble_wanted(void);
unsigned scramble_below(unsigned limit);
/* Above 0 and below 1. */
float scramble_real(void);
/* 64 of them, until the next call. */
const float *scramble_reals(void);

/* gl_scramble_parameters.c: what is set by name and value. Learning changes the current context. */
typedef enum ScrambleScope { SCRAMBLE_CONTEXT, SCRAMBLE_UNIT, SCRAMBLE_TEXTURE, SCRAMBLE_SAMPLER } ScrambleScope;
void scramble_learn_parameters(void);
/* `subject` is the texture target or the sampler. */
void scramble_parameters(ScrambleScope scope, GLuint subject);

/* gl_scramble_objects.c */
void scramble_make_objects(void);
void scramble_textures(void);
void scramble_objects(void);
