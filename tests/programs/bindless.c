/* A texture that a shader reads through a bindless handle. With the variant "unused", no draw runs that shader. */
#include "tests/kit/gl.h"

static GLuint program;

static void setup(void)
{
    kit_require("GL_ARB_bindless_texture");
    GLuint64 handle = glGetTextureHandleARB(kit_texture(8, 8, 1));
    glMakeTextureHandleResidentARB(handle);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, kit_buffer(GL_UNIFORM_BUFFER, 16, (GLuint64[2]){handle}));
    program = kit_program(NULL, "#version 430\n"
                                "#extension GL_ARB_bindless_texture : require\n"
                                "layout(binding = 0) uniform Handles { sampler2D image; };\n"
                                "in vec2 uv;\n"
                                "out vec4 colour;\n"
                                "void main() { colour = texture(image, uv); }\n");
}

static void draw(int frame)
{
    glClearColor(0, 0.25F * (float)frame, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(program);
    if (!kit_variant("unused"))
        kit_draw_cover();
}

KIT_GL_CASE(.profile = KIT_CORE, .setup = setup, .draw = draw)
