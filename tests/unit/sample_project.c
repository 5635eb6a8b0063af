#include "tests/unit/sample_project.h"

#include "common/util/folder.h"
#include "tests/unit/unit.h"

#include <unistd.h>

void sample_write(const Sample *sample, const char *file, const void *bytes, gssize size)
{
    g_autofree char *path = g_build_filename(sample->folder, file, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
    assert_true(g_file_set_contents_full(
        path, bytes, size, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, NULL));
}

void sample_write_function(const Sample *sample, const char *name, const char *above, const char *body)
{
    g_autofree char *file = g_strdup_printf("src/%s.c", name);
    g_autofree char *text = g_strdup_printf("#include \"objects.h\"\n%s\nvoid %s(void)\n{\n%s}\n", above, name, body);
    sample_write(sample, file, text, -1);
}

void sample_write_objects(const Sample *sample, const Api *api, const char *declarations)
{
    g_autofree char *text = g_strdup_printf("#include \"%s/replay.h\"\n%s", api->name, declarations);
    sample_write(sample, "src/objects.h", text, -1);
}

void sample_init(Sample *sample, const Api *api)
{
    *sample = (Sample){.folder = g_dir_make_tmp("frame2c-sample.XXXXXX", NULL)};
    g_autofree char *manifest = g_strdup_printf("{\"format\": 1, \"api\": \"%s\"}", api->name);
    g_autofree char *harness = g_build_filename(sample->folder, "harness", NULL);
    assert_int_equal(symlink(HARNESS_FOLDER, harness), 0);
    sample_write(sample, "manifest.json", manifest, -1);
    sample_write_objects(sample, api, "");
    sample_write(sample, "src/setup.c", "void setup(void) {}\n", -1);
    sample_write(sample, "src/frame.c", "void frame(void) {}\n", -1);
    sample_write(sample, "src/reset.c", "void reset(void) {}\n", -1);
}

bool sample_read(Sample *sample, GError **error)
{
    source_finish(&sample->source);
    project_finish(&sample->project);
    return project_open(&sample->project, sample->folder, error) &&
           analyzer_read(&sample->source, &sample->project, (Progress){0}, error);
}

void sample_finish(Sample *sample)
{
    source_finish(&sample->source);
    project_finish(&sample->project);
    folder_remove(sample->folder);
    g_free(sample->folder);
}
