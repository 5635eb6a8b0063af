/* Objects that live on after their names have gone, or that are no longer what they were made from. */
// variants: glx+core egl+es
// reject: never linked
#include "tests/kit/gl_tiles.h"

#include <stdio.h>

static GLuint edited, stripped, relink_failed, framebuffer, successor, array, plain_array, tinted, buffer_successor;
static GLuint table, table_painter;

static void replace_source(GLuint shader, const char *body)
{
    const char *parts[] = {kit_is_es() ? "#version 320 es\nprecision highp float;\n" : "#version 430\n", body};
    glShaderSource(shader, 2, parts, NULL);
}

static void edit_after_link(void)
{
    GLuint shaders[2];
    edited = kit_painter("", "uv, 0.25, 1.0");
    glGetAttachedShaders(edited, 2, NULL, shaders);
    for (int i = 0; i < 2; i++) {
        replace_source(shaders[i], "void main() { /* never linked */ }\n");
        glCompileShader(shaders[i]);
    }

    /* A source that was given but not compiled is not the one that links. */
    stripped = kit_painter("", "0.75, uv, 1.0");
    glGetAttachedShaders(stripped, 2, NULL, shaders);
    replace_source(shaders[1], "never linked");
    kit_link(stripped);
    for (int i = 0; i < 2; i++) {
        glDetachShader(stripped, shaders[i]);
        glDeleteShader(shaders[i]);
    }

    /* Bindings take effect at the next link, which never comes. */
    tinted = kit_program("in vec4 given;\n"
                         "flat out vec4 tint;\n"
                         "void main() {\n"
                         "    tint = given;\n"
                         "    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0);\n"
                         "}\n",
                         "flat in vec4 tint;\nout vec4 colour;\nvoid main() { colour = tint; }\n");
    glBindAttribLocation(tinted, 3, "given");
    kit_link(tinted);
    glBindAttribLocation(tinted, 5, "given");
    relink_failed = kit_painter("", "uv.x, 0.5, uv.y, 1.0");
}

/* Mesa hands a freed name out again only if the program asks for it, which a core context does not allow. */
static GLuint texture_named(GLuint name, unsigned seed)
{
    if (!kit_is_es())
        return kit_texture(4, 4, seed);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(64, seed));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    return name;
}

/* A deletion unbinds an object only from the containers that are bound. */
static void delete_while_attached(void)
{
    GLuint texture = kit_texture(KIT_TILE, KIT_TILE, 1);
    framebuffer = kit_framebuffer(texture);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDeleteTextures(1, &texture);
    successor = texture_named(texture, 2);

    glGenVertexArrays(1, &plain_array);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    GLuint buffer = kit_pattern_buffer(GL_ARRAY_BUFFER, 12, 3);
    glVertexAttribPointer(3, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, NULL);
    glEnableVertexAttribArray(3);
    glBindVertexArray(plain_array);
    glDeleteBuffers(1, &buffer);
    buffer_successor = kit_is_es() ? buffer : kit_buffer(GL_ARRAY_BUFFER, 4, NULL);
    glBindBuffer(GL_ARRAY_BUFFER, buffer_successor);
    glBufferData(GL_ARRAY_BUFFER, KIT_SHOWN_BYTES, kit_bytes(KIT_SHOWN_BYTES, 4), GL_STATIC_DRAW);

    table = kit_new_texture(GL_TEXTURE_BUFFER);
    buffer = kit_pattern_buffer(GL_TEXTURE_BUFFER, 64, 5);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, buffer);
    glDeleteBuffers(1, &buffer);
    table_painter = kit_painter("uniform highp samplerBuffer table;", "texelFetch(table, int(uv.x * 16.0))");
}

static void use_and_delete_program(int frame)
{
    char colour[64];
    snprintf(colour, sizeof colour, "uv * level, %d.0 / 8.0, 1.0", frame);
    GLuint program = kit_painter("uniform float level;", colour);
    glUseProgram(program);
    glUniform1f(glGetUniformLocation(program, "level"), 0.9F);
    glDeleteProgram(program);
}

static void setup(void)
{
    edit_after_link();
    delete_while_attached();
    use_and_delete_program(0);
}

/* A program in use keeps its executable when a link fails. */
static void draw_after_failed_link(void)
{
    GLuint broken = glCreateShader(GL_GEOMETRY_SHADER);
    glUseProgram(relink_failed);
    glAttachShader(relink_failed, broken);
    glLinkProgram(relink_failed);
    kit_tile();
    kit_draw_cover();
    glDetachShader(relink_failed, broken);
    glDeleteShader(broken);
    kit_link(relink_failed);
}

static void draw(int frame)
{
    kit_tiles_begin();
    kit_tile();
    kit_draw_cover();
    glUniform1f(0, 0.3F);
    kit_tile();
    kit_draw_cover();

    kit_paint(edited);
    kit_paint(stripped);
    draw_after_failed_link();

    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    kit_show_read_framebuffer();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(frame * 2, frame, 4, 8);
    kit_draw_cover();
    kit_show_read_framebuffer();
    kit_show_texture(successor);

    glBindVertexArray(array);
    kit_paint(tinted);
    glBindVertexArray(plain_array);
    kit_show_buffer(buffer_successor);
    kit_paint(table_painter);
    use_and_delete_program(frame);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
