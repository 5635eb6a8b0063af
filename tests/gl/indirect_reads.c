/* Each tile reads contents that no call of the frame names as it draws, and which the project must keep. */
#include "tests/kit/gl_tiles.h"

enum { SIDE = 8 };

static const GLfloat corners[] = {-1, -1, 1, -1, 0, 1, -1, 1};
static const GLushort indices[] = {1, 2, 3};
static GLuint doomed_arrays[KIT_FRAMES], doomed_indices[KIT_FRAMES], spare_array, spare_indices, sampling, list;
static GLuint colouring, by_block, kept_array, framebuffer, other_texture, doomed_commands[KIT_FRAMES + 1];
static KitContext other_context;

static GLuint new_mesh(void)
{
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    kit_buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    glVertexPointer(2, GL_FLOAT, 0, NULL);
    glEnableClientState(GL_VERTEX_ARRAY);
    return array;
}

static void make_list(void)
{
    sampling = kit_program("void main() { gl_Position = gl_Vertex; }\n",
                           "uniform sampler2D image;\n"
                           "void main() { gl_FragColor = texture(image, gl_FragCoord.xy / 16.0); }\n");
    list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    for (int unit = 0; unit < 2; unit++) {
        glUniform1i(glGetUniformLocation(sampling, "image"), unit);
        glRecti(unit - 1, -1, unit, 1);
    }
    glEndList();
    for (int unit = 0; unit < 2; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        kit_texture(SIDE, SIDE, unit + 1);
    }
}

static void map_block(void)
{
    GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
    glBufferStorage(GL_UNIFORM_BUFFER, sizeof(GLfloat[4]), (GLfloat[]){1, 0.5F, 0, 1}, access);
    glMapBufferRange(GL_UNIFORM_BUFFER, 0, sizeof(GLfloat[4]), access);
    colouring = kit_program("layout(std140) uniform Block { vec4 colour; };\n"
                            "void main() { gl_Position = gl_Vertex; gl_FrontColor = colour; }\n",
                            "void main() { gl_FragColor = gl_Color; }\n");
}

static void make_replaced_objects(void)
{
    by_block = kit_painter("layout(std140, binding = 1) uniform B { uvec4 words; };", "unpackUnorm4x8(words.x)");
    glBindBufferBase(GL_UNIFORM_BUFFER, 1, kit_pattern_buffer(GL_UNIFORM_BUFFER, KIT_SHOWN_BYTES, 4));
    kept_array = new_mesh();
    glBindVertexArray(0);
    framebuffer = kit_framebuffer(kit_texture(KIT_TILE, KIT_TILE, 5));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    other_texture = kit_texture(KIT_TILE, KIT_TILE, 6);
    for (int i = KIT_FRAMES; i >= 0; i--)
        doomed_commands[i] = kit_buffer(GL_DRAW_INDIRECT_BUFFER, sizeof(GLuint[4]), (GLuint[]){3, 1, 0, 0});
    other_context = kit_context_create(kit.context);
}

static void setup(void)
{
    for (int i = 0; i < KIT_FRAMES; i++) {
        doomed_arrays[i] = new_mesh();
        doomed_indices[i] = kit_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    }
    spare_array = new_mesh();
    spare_indices = kit_buffer(GL_COPY_WRITE_BUFFER, sizeof indices, indices);
    glBindVertexArray(0);
    make_replaced_objects();
    make_list();
    map_block();
}

static void draw_mesh(GLuint array)
{
    glBindVertexArray(array);
    kit_tile();
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, NULL);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
    glBindVertexArray(0);
}

/* Each call fails, and leaves the object that was there. */
static void draw_after_errors(void)
{
    glBindBufferRange(GL_UNIFORM_BUFFER, 1, spare_indices, 0, 0);
    kit_paint(by_block);
    KIT_CHECK(glGetError() == GL_INVALID_VALUE);

    glUseProgram(0);
    glBindVertexArray(kept_array);
    glBindBuffer(GL_ARRAY_BUFFER, spare_indices);
    glVertexPointer(5, GL_FLOAT, 0, NULL);
    kit_tile();
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glBindVertexArray(0);
    KIT_CHECK(glGetError() == GL_INVALID_VALUE);

    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_RECTANGLE, other_texture, 0);
    kit_show_read_framebuffer();
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    KIT_CHECK(glGetError() == GL_INVALID_OPERATION);
}

/* The buffer stays bound in this context. */
static void draw_after_deletion_elsewhere(int frame)
{
    kit_make_current((KitWindow){0}, other_context);
    glDeleteBuffers(1, &doomed_commands[frame - 1]);
    kit_make_current(kit.window, kit.context);
    glUseProgram(by_block);
    kit_tile();
    glDrawArraysIndirect(GL_TRIANGLES, NULL);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, doomed_commands[frame]);
}

static void draw(int frame)
{
    kit_tiles_begin();
    glUseProgram(0);
    /* An array that is not bound keeps a buffer that is deleted. */
    glDeleteBuffers(1, &doomed_indices[frame - 1]);
    draw_mesh(doomed_arrays[frame - 1]);

    /* A pop puts back only the array that was bound at the push. */
    glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
    glBindVertexArray(spare_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, spare_indices);
    glPopClientAttrib();
    draw_mesh(spare_array);

    /* The list's two draws differ only in a sampler's unit. */
    glUseProgram(sampling);
    kit_tile();
    glCallList(list);

    /* The raster colour comes out of a persistent map, by way of the vertex shader. */
    glUseProgram(colouring);
    kit_tile();
    glRasterPos2f(-0.5F, -0.5F);
    glUseProgram(0);
    glBitmap(SIDE, SIDE, 0, 0, 0, 0, kit_bytes(4 * SIDE, 3));

    draw_after_errors();
    draw_after_deletion_elsewhere(frame);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
