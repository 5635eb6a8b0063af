# libclang has no pkg-config file. Most distributions put it on the compiler's own paths; Debian keeps each version in
# a folder of its own. The oldest is taken, so that to install a newer one changes no build.
llvm_prefixes = [get_option('llvm_prefix')]
if get_option('llvm_prefix') == ''
  llvm_prefixes = ['/usr']
  foreach version : range(14, 40)
    llvm_prefixes += '/usr/lib/llvm-@0@'.format(version)
  endforeach
endif
libclang = disabler()
foreach llvm_prefix : llvm_prefixes
  if import('fs').is_file(llvm_prefix / 'include/clang-c/Index.h')
    libclang = declare_dependency(
      dependencies: cc.find_library('clang', dirs: llvm_prefix == '/usr' ? [] : llvm_prefix / 'lib'),
      compile_args: llvm_prefix == '/usr' ? [] : ['-isystem', llvm_prefix / 'include'],
    )
    summary('libclang', llvm_prefix)
    break
  endif
endforeach
if is_disabler(libclang)
  error('libclang 14 or later was not found. On Debian, install libclang-dev; or name its folder with -Dllvm_prefix.')
endif

analysis_sources = files(
  'api/analyzer.c',
  'diff/blocks.c',
  'diff/buffers.c',
  'diff/changes.c',
  'diff/comparison.c',
  'diff/data.c',
  'diff/diff.c',
  'diff/digest.c',
  'diff/input.c',
  'diff/liveness.c',
  'diff/match.c',
  'diff/moves.c',
  'diff/numbers.c',
  'diff/order.c',
  'diff/output/export.c',
  'diff/output/page.c',
  'diff/output/regions.c',
  'diff/output/terminal.c',
  'diff/pairing.c',
  'diff/render.c',
  'diff/reset.c',
  'diff/result.c',
  'diff/shaders.c',
  'diff/values.c',
  'events/draws.c',
  'events/obj.c',
  'events/outline.c',
  'events/pixel.c',
  'gl/cuts.c',
  'gl/draws.c',
  'gl/effects.c',
  'gl/event_shaders.c',
  'gl/programs.c',
  'gl/requirements.c',
  'gl/resources.c',
  'gl/rules.c',
  'gl/tracker.c',
  'inspect/event.c',
  'inspect/history.c',
  'inspect/images.c',
  'inspect/info.c',
  'inspect/profile.c',
  'inspect/profile_output.c',
  'inspect/report.c',
  'inspect/statistics.c',
  'inspect/thinning.c',
  'pages/html.c',
  'project/project.c',
  'reader/arguments.c',
  'reader/cursor.c',
  'reader/interpreter.c',
  'reader/lower.c',
  'reader/memory.c',
  'reader/number.c',
  'reader/parse.c',
  'reader/reader.c',
  'reader/source.c',
  'reader/typing.c',
  'reduce/checks.c',
  'reduce/copy.c',
  'reduce/describe.c',
  'reduce/edit.c',
  'reduce/reduce.c',
  'reduce/search.c',
  'reduce/stages.c',
  'reduce/tidy.c',
  'reduce/tokens.c',
  'reduce/trial.c',
  'reduce/units.c',
  'replay/buffer_reads.c',
  'replay/merge.c',
  'replay/process.c',
  'replay/replay.c',
  'replay/stored_harness.c',
  'replay/upgrade.c',
  'replay/verify.c',
  'shader/glsl_layout.c',
  'shader/glsl_tokens.c',
  'shader/layout.c',
  'shader/spirv_layout.c',
  'shader/text.c',
  'tracking/draw_blocks.c',
  'tracking/draw_data.c',
  'tracking/effects.c',
  'tracking/words.c',
  'util/align.c',
  'util/picture.c',
  'vulkan/classic.c',
  'vulkan/cuts.c',
  'vulkan/descriptor_set.c',
  'vulkan/draws.c',
  'vulkan/effects.c',
  'vulkan/event_shaders.c',
  'vulkan/pipelines.c',
  'vulkan/requirements.c',
  'vulkan/resources.c',
  'vulkan/rules.c',
  'vulkan/shader_data.c',
  'vulkan/state.c',
  'vulkan/tracker.c',
  'vulkan/vertex_format.c',
  'vulkan/vertices.c',
)

page_inputs = []
page_names = [
  'common.css',
  'common.js',
  'diff.css',
  'diff.html',
  'diff.js',
  'diff/change.js',
  'diff/list.js',
  'diff/pictures.js',
  'diff/words.js',
  'report.css',
  'report.html',
  'report.js',
  'report/canvas.js',
  'report/details.js',
  'report/frame.js',
  'report/history.js',
  'report/inputs.js',
  'report/keys.js',
  'report/link.js',
  'report/list.js',
  'report/numbers.js',
  'report/shade.js',
  'report/stage.js',
  'report/state.js',
  'report/texels.js',
  'report/timeline.js',
  'report/toolbar.js',
  'report/trail.js',
  'report/wireframe.js',
]
foreach name : page_names
  page_inputs += [name, files('pages' / name)]
endforeach
analysis_sources += custom_target('pages', output: 'pages.c', command: [embed, 'page_files', page_inputs], capture: true)

record_inputs = ['gl', files('replay/first_release/gl.txt'), 'vulkan', files('replay/first_release/vulkan.txt')]
analysis_sources += custom_target(
  output: 'first_release.c',
  command: [embed, 'first_release_records', record_inputs],
  capture: true,
)

analysis_needs = [project_files_dep, glib, gio, cjson, stb, zstd, xxhash, libm, libclang]
analysis_needs += dependency('spirv-cross-c-shared', include_type: 'system')

analysis_library = static_library('analysis', analysis_sources, dependencies: analysis_needs)
analysis_dep = declare_dependency(link_with: analysis_library, dependencies: analysis_needs)
