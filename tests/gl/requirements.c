/* A project asks for no more than its frame uses, and takes for granted nothing that only Mesa gives. */
// variants: glx+compat
// reject: require\(.*(_ATI_|depth_bounds|stencil_two_side|clip_control|transform_feedback2|separate_shader)
// reject: GL_TEXTURE([3-9]|[12][0-9])\b|GL_TEXTURE0 \+|GL_LIGHT[1-7]|GL_FRAGMENT_SHADER_ATI|GL_TEXTURE_CUBE_MAP
// reject: glBindSampler\([2-9]|glBindBufferBase\(GL_UNIFORM_BUFFER, [3-9]|glDisableVertexAttribArray\(1[0-3]
// reject: glBindAttribLocation\([^,]*, [23],|glVertexAttrib4f\([23],
// expect: require_limit\(GL_MAX_UNIFORM_BUFFER_BINDINGS, 3\)|glBindBuffersBase
// expect: require_limit\(GL_MAX_TEXTURE_SIZE, 4100\)
// expect: require\("GL_EXT_texture_compression_s3tc"\)
#include "tests/kit/gl_tiles.h"

static GLuint program, texture, compressed, sampler, buffer;

static void make_unused_objects(void)
{
    GLuint name;
    glGenProgramPipelines(1, &name);
    glBindProgramPipeline(name);
    glBindProgramPipeline(0);
    glGenTransformFeedbacks(1, &name);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, name);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
    kit_new_texture(GL_TEXTURE_CUBE_MAP);
    glBindTexture(GL_TEXTURE_CUBE_MAP, 0);
}

static void setup(void)
{
    static const GLubyte wide[4100];
    static const GLfloat corners[] = {-1, -1, 1, -1, 0, 1};
    make_unused_objects();
    program = kit_program("#version 120\nattribute vec4 a;\nattribute mat2 b;\n"
                          "void main() {\n    gl_Position = gl_Vertex;\n"
                          "    gl_FrontColor = gl_Color * a + vec4(b[0].x, b[1].y, 0, 0) * gl_Normal.z;\n}\n",
                          "#version 120\nvoid main() { gl_FragColor = gl_Color; }\n");
    texture = kit_new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, sizeof wide, 1, 0, GL_RED, GL_UNSIGNED_BYTE, wide);
    compressed = kit_new_texture(GL_TEXTURE_2D);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 4, 4, 0, 8, kit_bytes(8, 1));
    glBindTexture(GL_TEXTURE_2D, 0);
    glGenSamplers(1, &sampler);
    buffer = kit_pattern_buffer(GL_UNIFORM_BUFFER, 16, 2);
    glVertexPointer(2, GL_FLOAT, 0, corners);
    glEnableClientState(GL_VERTEX_ARRAY);
    glPushAttrib(GL_COLOR_BUFFER_BIT);
}

static void draw(int frame)
{
    glPopAttrib();
    kit_tiles_begin();
    kit_tile();
    glBindTextureUnit(1, texture);
    glBindTextures(1, 2, (GLuint[]){texture, compressed});
    glBindSamplers(1, 1, &sampler);
    glBindBuffersBase(GL_UNIFORM_BUFFER, 2, 1, &buffer);
    glUseProgram(program);
    GLuint a = (GLuint)glGetAttribLocation(program, "a"), b = (GLuint)glGetAttribLocation(program, "b");
    glVertexAttrib4f(a, 0.1F * (float)frame, 0.2F, 0.9F, 1);
    glVertexAttrib4f(b, 0.3F, 0, 0, 1);
    glVertexAttrib4f(b + 1, 0, 0.6F, 0, 1);
    glDisableVertexAttribArray(a);
    glBegin(GL_TRIANGLES);
    for (int i = 0; i < 3; i++)
        glArrayElement(i);
    glEnd();
    glRectf(-1, -1, 1, 0.5F);
    glBindTextures(1, 2, NULL);
    /* The pop takes a call out of those that describe the state. */
    glPushAttrib(GL_COLOR_BUFFER_BIT);
    glBlendFuncSeparate(GL_ONE, GL_ZERO, GL_ZERO, GL_ONE);
}

KIT_GL_CASE(.setup = setup, .draw = draw)
