/* What each query was last begun as, and in which capture. Call these on the context's thread. */
#pragma once

#include "capture/gl/driver/call.h"

/* The detail of a query. */
typedef struct GlQuery {
    GLenum target; /* 0 until it is known */
    GLuint index;
    uint32_t begun;    /* the capture within which it was last begun */
    uint32_t spanned;  /* the capture at whose start it was under way */
    uint32_t restored; /* the capture that has recorded its earlier result */
} GlQuery;

/* Made on first use. Null if there is no such query, or if memory runs out. */
GlQuery *gl_queries_detail(GlContext *context, GLuint name);

GlHandler gl_queries_begun;
