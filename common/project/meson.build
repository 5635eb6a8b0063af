# Comes after templates/, whose files it writes.
project_files = static_library('project_files', 'scaffold.c', 'template.c', embedded_files, dependencies: common_dep)
project_files_dep = declare_dependency(link_with: project_files, dependencies: common_dep)
