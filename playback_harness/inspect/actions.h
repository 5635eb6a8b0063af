/* Where each event finds the image that it writes. The table is made from the registry. */
#pragma once

typedef enum {
    HARNESS_WRITES_NO_IMAGE,
    HARNESS_WRITES_FRAMEBUFFER, /* the bound one, or that of the render pass */
    HARNESS_WRITES_STORAGE,     /* what a compute shader is given */
    HARNESS_WRITES_RAY_STORAGE, /* what ray tracing shaders are given */
    HARNESS_WRITES_MESHES,      /* the framebuffer, with no vertices to count */
    HARNESS_WRITES_EITHER,      /* the framebuffer within a render pass, and else storage */
    HARNESS_WRITES_ARGUMENT,    /* an image that the call names */
} HarnessWrites;

HarnessWrites harness_actions_writes(const char *call);
