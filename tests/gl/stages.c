/* Tessellation, geometry shaders, draws whose counts are in buffers or in a transform feedback object, and queries that
 * write to a buffer. */
// variants: glx+core egl+es
#include "tests/kit/gl_tiles.h"

static const char VERTEX[] = "layout(location = 0) in vec2 position;\n"
                             "void main() { gl_Position = vec4(position + 0.2 * float(gl_InstanceID), 0.0, 1.0); }\n";
static const char FRAGMENT[] = "out vec4 colour;\n"
                               "void main() { colour = vec4(fract(gl_FragCoord.xy / 13.0), 0.6, 1.0); }\n";

static GLuint plain, tessellated, grown, commands, vertices, feedback, recorded, query, results;

static GLuint link_with(GLenum stage, const char *source, GLenum other_stage, const char *other_source)
{
    GLuint program = kit_program(VERTEX, FRAGMENT);
    glAttachShader(program, kit_shader(stage, source));
    if (other_source)
        glAttachShader(program, kit_shader(other_stage, other_source));
    kit_link(program);
    return program;
}

static void use_vertices(GLuint buffer)
{
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
}

static void record(int frame)
{
    use_vertices(vertices);
    glUseProgram(grown);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
    glBeginTransformFeedback(GL_TRIANGLES);
    glDrawArrays(GL_POINTS, frame % 3, 1 + frame % 3);
    glPauseTransformFeedback();
    glDrawArrays(GL_POINTS, 0, 1);
    glResumeTransformFeedback();
    glDrawArrays(GL_POINTS, 5, 1);
    glEndTransformFeedback();
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
}

static void setup(void)
{
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    vertices =
        kit_buffer(GL_ARRAY_BUFFER, 48, (GLfloat[]){-1, -1, 0.4F, -0.9F, -0.8F, 0.3F, 0.3F, 0.4F, -0.3F, 0, 0, -0.5F});
    glEnableVertexAttribArray(0);
    kit_buffer(GL_ELEMENT_ARRAY_BUFFER, 6, (GLubyte[]){4, 1, 2, 0, 3, 5});
    commands = kit_buffer(GL_DRAW_INDIRECT_BUFFER, 64, (GLuint[]){3, 2, 1, 0, 3, 1, 3, 0, 3, 1, 3, 0, 0, 2, 0, 0});
    results = kit_pattern_buffer(GL_COPY_WRITE_BUFFER, KIT_SHOWN_BYTES, 1);
    glGenQueries(1, &query);

    plain = kit_program(VERTEX, FRAGMENT);
    tessellated =
        link_with(GL_TESS_EVALUATION_SHADER,
                  "layout(isolines) in;\n"
                  "void main() {\n"
                  "    gl_Position = mix(gl_in[0].gl_Position, gl_in[3].gl_Position, gl_TessCoord.x);\n"
                  "    gl_Position.y += gl_TessCoord.y * gl_TessCoord.x;\n"
                  "}\n",
                  GL_TESS_CONTROL_SHADER,
                  !kit_is_es() ? NULL
                               : "layout(vertices = 4) out;\n"
                                 "void main() {\n"
                                 "    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;\n"
                                 "    gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = 3.0;\n"
                                 "}\n");
    glPatchParameteri(GL_PATCH_VERTICES, 4);
    if (!kit_is_es())
        glPatchParameterfv(GL_PATCH_DEFAULT_OUTER_LEVEL, (GLfloat[]){3, 4, 1, 1});

    grown = link_with(GL_GEOMETRY_SHADER,
                      "layout(points) in;\nlayout(triangle_strip, max_vertices = 3) out;\nout vec2 corner;\n"
                      "void main() {\n"
                      "    for (int i = 0; i < 3; i++) {\n"
                      "        corner = gl_in[0].gl_Position.xy + 0.6 * vec2(i & 1, i >> 1);\n"
                      "        gl_Position = vec4(corner, 0.0, 1.0);\n"
                      "        EmitVertex();\n"
                      "    }\n"
                      "}\n",
                      0, NULL);
    glTransformFeedbackVaryings(grown, 1, (const char *[]){"corner"}, GL_SEPARATE_ATTRIBS);
    kit_link(grown);
    glGenTransformFeedbacks(1, &feedback);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
    recorded = kit_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, KIT_SHOWN_BYTES, (GLubyte[KIT_SHOWN_BYTES]){0});
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, recorded);
    record(0);
}

static void draw_recorded(void)
{
    glUseProgram(plain);
    use_vertices(recorded);
    kit_tile();
    if (kit_is_es()) {
        glDrawArrays(GL_TRIANGLES, 0, 12);
        return;
    }
    glDrawTransformFeedback(GL_TRIANGLES, feedback);
    glBindBuffer(GL_QUERY_BUFFER, results);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, (GLuint *)kit_offset(32));
    glBindBuffer(GL_QUERY_BUFFER, 0);
    /* A count of a few is too dark to see, but as a mask of bytes it is not. */
    glBindBuffer(GL_COPY_READ_BUFFER, results);
    glBindBuffer(GL_COPY_WRITE_BUFFER, results);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 32, 36, 1);
    glBufferSubData(GL_COPY_WRITE_BUFFER, 39, 1, "\xff");
    kit_show_buffer(results);
}

static void draw_indirect(int frame)
{
    glUseProgram(plain);
    use_vertices(vertices);
    kit_tile();
    glDrawArraysIndirect(GL_TRIANGLES, NULL);
    kit_tile();
    glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_BYTE, kit_offset(32));
    if (!kit_is_es()) {
        kit_tile();
        glBindBuffer(GL_PARAMETER_BUFFER, commands);
        glMultiDrawArraysIndirectCountARB(GL_TRIANGLES, NULL, 52, 2, 0);
    }
    glBufferSubData(GL_DRAW_INDIRECT_BUFFER, 8, 4, &(GLuint){frame % 3});
}

static void draw(int frame)
{
    kit_tiles_begin();
    draw_recorded();
    kit_tile();
    record(frame);
    draw_recorded();
    draw_indirect(frame);
    kit_tile();
    glUseProgram(tessellated);
    glDrawArrays(GL_PATCHES, 0, 4);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
