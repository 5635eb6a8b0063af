/* What a user may write by hand reads as the plain calls that it makes, or is said not to be followed. */
#include "common/ir/print.h"
#include "tests/unit/sample_project.h"
#include "tests/unit/unit.h"

static Sample sample;

static int make_sample(G_GNUC_UNUSED void **state)
{
    sample_init(&sample, &gl_api);
    sample_write_objects(&sample, &gl_api,
                         "extern GLuint tex_1;\nextern struct prog { GLuint id; GLint tint; } prog_2;\n");
    return 0;
}

static int remove_sample(G_GNUC_UNUSED void **state)
{
    sample_finish(&sample);
    return 0;
}

static const Statement *read_frame(const char *above, const char *body)
{
    g_autoptr(GError) error = NULL;
    sample_write_function(&sample, "frame", above, body);
    if (!sample_read(&sample, &error))
        fail_msg("%s", error->message);
    return &g_array_index(sample.source.parts[PART_FRAME], Statement, 0);
}

/* What is not followed is shown as "? source", and what is conditional is indented. */
static void assert_reads_as(const char *above, const char *body, const char *expected)
{
    const Statement *statements = read_frame(above, body);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < sample.source.parts[PART_FRAME]->len; i++) {
        if (statements[i].unread)
            g_string_append_printf(text, "%s? %s\n", statements[i].conditional ? " " : "", statements[i].unread);
        else
            print_call(text, &gl_api, statements[i].call, statements[i].conditional);
    }
    assert_string_equal(text->str, expected);
}

static void spelling_gives_way_to_values(G_GNUC_UNUSED void **state)
{
    assert_reads_as(
        "#define TWICE(x) do { x; x; } while (0)\nenum { COUNT = 1 + 2 };\nstatic const float half = 1.0f / 2;\n"
        "#define MAKE(program) program.id = glCreateProgram()",
        "glDrawArrays(4, 'a' - 97, COUNT);\n"
        "int two = 2;\nTWICE(glLineWidth(half * two * 2));\n"
        "(void)glClear /* all */ (0x4000 | 1 << 8);;\n"
        "MAKE(prog_2);\n"
        "glUniform1f(prog_2.tint, sizeof(int) > 2 ? -1 : 1);\n",
        "glDrawArrays(GL_TRIANGLES, 0, 3);\n"
        "glLineWidth(2.0f);\nglLineWidth(2.0f);\n"
        "glClear(GL_DEPTH_BUFFER_BIT | GL_COLOR_BUFFER_BIT);\n"
        "prog_2.id = glCreateProgram();\n"
        "glUniform1f(prog_2.tint, -1.0f);\n");
}

static void functions_and_variables_are_followed(G_GNUC_UNUSED void **state)
{
    assert_reads_as(
        "static int next(int *counter) { return (*counter)++; }\n"
        "static void draw(GLuint texture, const struct prog *program, int first)\n"
        "{ glBindTexture(GL_TEXTURE_2D, texture); glUniform1i(program->tint, first * 3 - 1); return; glFinish(); }",
        "int counter = 5;\n"
        "draw(tex_1, &prog_2, next(&counter));\n"
        "counter += 4;\n"
        "GLfloat colour[4] = {1, [2] = 0.5}, *alias = colour;\n"
        "colour[3] = ++counter;\n"
        "glColor4fv(alias);\n"
        "glVertex2fv(&colour[2]);\n"
        "WindowInfo info = {7, .samples = 4};\n"
        "info.height = 9;\n"
        "create_window(&info);\n"
        "GLuint made[2];\n"
        "glGenBuffers(2, made);\n"
        "glBindBuffer(GL_ARRAY_BUFFER, made[1]);\n",
        "glBindTexture(GL_TEXTURE_2D, tex_1);\n"
        "glUniform1i(prog_2.tint, 14);\n"
        "glColor4fv((GLfloat[]){1.0f, 0.0f, 0.5f, 11.0f});\n"
        "glVertex2fv((GLfloat[]){0.5f, 11.0f});\n"
        "create_window(&(WindowInfo){.width = 7, .height = 9, .samples = 4});\n"
        "glGenBuffers(2, (GLuint[]){made[0], made[1]});\n"
        "glBindBuffer(GL_ARRAY_BUFFER, made[1]);\n");
}

static void what_cannot_be_followed_is_kept(G_GNUC_UNUSED void **state)
{
    assert_reads_as("#include <stdlib.h>\nstatic void again(void) { again(); }",
                    "for (int i = 0; i < 3; i++) {\n glLineWidth(i);\n glFlush();\n}\n"
                    "if (0)\n glFinish();\n"
                    "glPointSize(rand());\n"
                    "srand(1);\n"
                    "again();\n"
                    "tex_1 ? glFlush() : glFinish();\n",
                    "? for (int i = 0; i < 3; i++)\n ? glLineWidth(i);\n glFlush();\n"
                    "? if (0)\n glFinish();\n"
                    "? glPointSize(rand());\n"
                    "? srand(1);\n"
                    "? again();\n"
                    "? tex_1 ? glFlush() : glFinish();\n");
}

static void a_fingerprint_is_of_meaning(G_GNUC_UNUSED void **state)
{
    uint64_t plain = read_frame("", "for (int i = 0; i < 3; i++) glFlush();\n")->fingerprint;
    assert_int_equal(read_frame("#define N (1 + 2)", "for (int k=0;k<N;k++) /* c */ { glFlush(); }\n")->fingerprint,
                     plain);
    static const char *const OTHERS[] = {
        "for (int i = 1; i < 3; i++) glFlush();\n",   "for (int i = 0; i <= 3; i++) glFlush();\n",
        "for (int i = 0; i < 4; i++) glFlush();\n",   "for (int i = 0; i < 3; i += 2) glFlush();\n",
        "for (int i = 0; i < 3; i++) ; glFlush();\n", "for (int i = 0; i < 3; i++) { glFlush(); break; }\n",
    };
    for (size_t i = 0; i < COUNT_OF(OTHERS); i++)
        assert_int_not_equal(read_frame("", OTHERS[i])->fingerprint, plain);
}

static void statements_know_their_place(G_GNUC_UNUSED void **state)
{
    const Statement *statements =
        read_frame("static void draw_sky_part_2(void) {\nglClear(\n0) /* ; */ ;\n}",
                   "glNewList(1, GL_COMPILE);\nglClear(0);\nglEndList();\ndraw_sky_part_2();\n");
    assert_int_equal(statements[1].event, 0);
    assert_int_equal(statements[3].event, 1);
    assert_string_equal(statements[3].pass, "draw_sky");
    assert_string_equal(statements[3].place.file, "src/frame.c");
    assert_int_equal(statements[3].place.line, 3);
    assert_int_equal(statements[3].place.end - statements[3].place.begin, strlen("glClear(\n0) /* ; */ ;"));
    assert_string_equal(statements[3].within->caller->function->name, "frame");
    assert_int_equal(statements[3].within->place.line, 11);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spelling_gives_way_to_values),    cmocka_unit_test(functions_and_variables_are_followed),
        cmocka_unit_test(what_cannot_be_followed_is_kept), cmocka_unit_test(a_fingerprint_is_of_meaning),
        cmocka_unit_test(statements_know_their_place),
    };
    return cmocka_run_group_tests(tests, make_sample, remove_sample);
}
