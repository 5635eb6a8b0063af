# A project gets the files at the top, and those in its API's folder, under harness/.
harness_files = [
  'backend.h',
  'harness.h',
  'project-folder.in',
  'gl/replay.h',
]
