serializer_sources += files(
  'bindings.c',
  'contexts.c',
  'effects.c',
  'facts.c',
  'limits.c',
  'lists.c',
  'lower.c',
  'objects.c',
  'passes.c',
  'programs.c',
  'requirements.c',
  'state.c',
)
