/* Every value that the current context will tell. Nothing lists them: each getter is tried with every enumerant, and
 * those that the driver accepts are the state. So this cannot share a blind spot with the snapshot's tables. */
#pragma once

#include <epoxy/gl.h>
#include <stdbool.h>
#include <stddef.h>

enum { KIT_MOST_VALUES = 256 };

typedef enum KitGetter {
    KIT_GET_FLOAT,
    KIT_GET_INTEGER,
    KIT_GET_ENABLED,
    KIT_GET_POINTER,
    KIT_GET_INDEXED_FLOAT,
    KIT_GET_INDEXED_INTEGER,
    KIT_GET_INDEXED_ENABLED,
    KIT_GET_ENVIRONMENT,
    KIT_GET_GENERATION,
    KIT_GET_LIGHT,
    KIT_GET_MATERIAL,
    KIT_GET_CLIP_PLANE,
    KIT_GET_MAP,
    KIT_GET_PIXEL_MAP,
    KIT_GET_ATTRIBUTE,
    KIT_GET_ATTRIBUTE_POINTER,
    KIT_GET_CURRENT_QUERY,
    KIT_GET_ASSEMBLY,
    KIT_GET_TEXTURE,
    KIT_GET_LEVEL,
    KIT_GET_SAMPLER,
    KIT_GET_BUFFER,
    KIT_GET_RENDERBUFFER,
    KIT_GET_FRAMEBUFFER,
    KIT_GET_ATTACHMENT,
    KIT_GET_PROGRAM,
    KIT_GET_BLOCK,
    KIT_GET_PIPELINE,
    KIT_GETTERS,
} KitGetter;

/* `target` is the enumerant that the getter takes before the name, and `index` the number or object, if it does. */
typedef struct KitQuery {
    KitGetter getter;
    GLenum target;
    GLuint index;
} KitQuery;

/* Steps through the values that enumerants have, from 0; returns 0 after the last. */
static inline GLenum kit_next_enumerant(GLenum value)
{
    return value == 0x40ff ? 0x8000 : value == 0x97ff ? 0 : value + 1;
}

/* The names that the getter accepts for that target, ending in 0. */
const GLenum *kit_state_names(KitQuery query);
/* Writes up to KIT_MOST_VALUES of four bytes, and returns the GL error. */
GLenum kit_state_ask(KitQuery query, GLenum name, void *values);

/* A line for each value, with objects numbered in order of appearance. It leaves the state as it was. */
void kit_state_write(const char *path);
