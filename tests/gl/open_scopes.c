/* What is begun or pushed before the swap, and ended or popped after it. */
// variants: glx+compat egl+es
#include "tests/kit/gl_tiles.h"

static GLuint recorder, recorded, plain, spanning, passed, failed, counted;

static void record_points(int first, int count)
{
    glEnable(GL_RASTERIZER_DISCARD);
    glDrawArrays(GL_POINTS, first, count);
    glDisable(GL_RASTERIZER_DISCARD);
}

static void query_draw(GLuint query, GLsizei size)
{
    glViewport(KIT_WIDTH - 4, KIT_HEIGHT - 4, size, size);
    glUseProgram(plain);
    glBeginQuery(kit_is_es() ? GL_ANY_SAMPLES_PASSED : GL_SAMPLES_PASSED, query);
    kit_draw_cover();
}

static void end_query(void)
{
    glEndQuery(kit_is_es() ? GL_ANY_SAMPLES_PASSED : GL_SAMPLES_PASSED);
}

static void push_stacks(int frame)
{
    float level = 0.15F * (float)(frame + 1);
    glColor3f(level, 1, 0.5F);
    glPolygonMode(GL_FRONT_AND_BACK, frame % 2 ? GL_FILL : GL_LINE);
    glPixelTransferf(GL_RED_SCALE, level);
    glPushAttrib(GL_CURRENT_BIT | GL_POLYGON_BIT | GL_PIXEL_MODE_BIT);
    glPixelTransferf(GL_RED_SCALE, 1);
    glColor3f(1, level, 0);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    glPushAttrib(GL_CURRENT_BIT);
    glColor3f(0, 0.5F, level);

    glPixelStorei(GL_UNPACK_SKIP_PIXELS, frame + 1);
    glPushClientAttrib(GL_CLIENT_PIXEL_STORE_BIT);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 0);

    for (int i = 0; i < 2; i++) {
        glMatrixMode(i ? GL_MODELVIEW : GL_PROJECTION);
        glLoadIdentity();
        glRotatef(10.0F * (float)(frame + 1), 0, 0, 1);
        glPushMatrix();
        glScalef(0.8F, 0.9F, 1);
    }
}

static void show_rectangle(void)
{
    kit_tile();
    glRectf(-0.7F, -0.5F, 0.7F, 0.5F);
}

static void pop_stacks(void)
{
    glUseProgram(0);
    show_rectangle();
    glPopMatrix();
    glPopAttrib();
    show_rectangle();
    glMatrixMode(GL_PROJECTION);
    glPopMatrix();
    glPopAttrib();
    show_rectangle();
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);

    kit_tile();
    glRasterPos2f(-0.3F, -0.3F);
    glDrawPixels(4, 4, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(256, 2));
    glPixelTransferf(GL_RED_SCALE, 1);

    glPopClientAttrib();
    kit_tile();
    glRasterPos2f(-0.3F, -0.3F);
    glDrawPixels(4, 4, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(256, 1));
}

static void open_scopes(int frame)
{
    query_draw(frame % 2 ? failed : passed, 0);
    end_query();
    query_draw(frame % 2 ? passed : failed, 2);
    end_query();
    query_draw(spanning, 4);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "across the swap");
    if (!kit_is_es())
        push_stacks(frame);

    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, recorded);
    glUseProgram(recorder);
    glBeginTransformFeedback(GL_POINTS);
    record_points(frame * 100, 5 + frame);
    glBeginConditionalRenderNV(frame % 2 ? passed : failed, GL_QUERY_WAIT);
}

static void setup(void)
{
    recorder = kit_program("flat out uint word;\n"
                           "void main() { word = uint(gl_VertexID + 1) * 2654435761u; gl_Position = vec4(0.0); }\n",
                           "void main() {}\n");
    glTransformFeedbackVaryings(recorder, 1, (const char *[]){"word"}, GL_INTERLEAVED_ATTRIBS);
    kit_link(recorder);
    recorded = kit_pattern_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, KIT_SHOWN_BYTES, 2);
    counted = kit_pattern_buffer(GL_COPY_WRITE_BUFFER, KIT_SHOWN_BYTES, 3);
    plain = kit_painter("", "uv, 0.5, 1.0");
    glGenQueries(1, &spanning);
    glGenQueries(1, &passed);
    glGenQueries(1, &failed);
    open_scopes(0);
}

static void show_if(GLuint query)
{
    kit_show_buffer(counted);
    glUseProgram(plain);
    glBeginConditionalRenderNV(query, GL_QUERY_WAIT);
    kit_draw_cover();
    glEndConditionalRenderNV();
}

static void draw(int frame)
{
    /* These go on from where the last frame stopped, under a condition that holds. */
    record_points(frame * 1000, 4);
    glEndConditionalRenderNV();
    glEndTransformFeedback();
    end_query();
    glPopDebugGroup();

    kit_tiles_begin();
    if (!kit_is_es())
        pop_stacks();
    kit_show_buffer(recorded);
    show_if(passed);
    show_if(failed);
    /* All that this one counted was drawn before the swap. */
    show_if(spanning);
    open_scopes(frame);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
