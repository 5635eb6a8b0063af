#include "analysis/api/dialect.h"

#include "analysis/gl/study.h"

enum { IN_LIST = 1 << 0, IN_PRIMITIVE = 1 << 1 };

static bool runs_now(const Call *call, unsigned *state)
{
    switch (model_index(&gl_api, call->command)) {
    case CMD_glNewList:
        *state |= IN_LIST;
        break;
    case CMD_glEndList:
        *state = 0;
        break;
    case CMD_glBegin:
        *state |= IN_PRIMITIVE;
        break;
    case CMD_glEnd:
        *state &= ~IN_PRIMITIVE;
        break;
    default:
        break;
    }
    return *state == 0;
}

const Dialect gl_dialect = {.title = "OpenGL", .callee_prefix = "epoxy_", .runs_now = runs_now, .study = gl_study};
