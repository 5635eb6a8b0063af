/* Finds functions in the system's OpenGL, EGL and X libraries. The hook links none of them, and uses only those that
 * the program has loaded. Any thread may call these. */
#pragma once

#include "capture/gl/driver/driver.h"
#include "capture/os/elf_object.h"

typedef void *GlDlsym(void *handle, const char *name);

/* The real dlsym, past ours and any overlay's. */
GlDlsym *gl_libraries_libc_dlsym(void);
/* Calls the real dlsym. RTLD_NEXT means the libraries after the hook. */
void *gl_libraries_symbol(void *handle, const char *name);
/* Whether the address lies in the hook's own library. */
bool gl_libraries_is_ours(const void *address);
/* Whether a function's name is one of GLX or EGL. */
bool gl_libraries_is_winsys_name(const char *name);
/* How many libraries the process has opened so far. */
uint64_t gl_libraries_loads(void);

/* A small number of its own if the soname is that of one of the system's libraries, else -1. */
int gl_libraries_index(const char *soname);
/* Makes a library's symbol, which must be writable, lead to a hook. The symbol keeps its original address too. */
void gl_libraries_redirect(const ElfObject *library, Elf64_Sym *symbol, GlFunction *hook);
bool gl_libraries_is_redirected(const ElfObject *library, const Elf64_Sym *symbol);
/* The library's own function, whether or not the symbol has been redirected. */
GlFunction *gl_libraries_original(const ElfObject *library, const Elf64_Sym *symbol);

/* A function of the system's libraries, past our hooks and any overlay; or else gl_libraries_absent. From then on
 * those libraries stay loaded. */
GlFunction *gl_libraries_system(const char *name);
#define GL_SYSTEM(function) ((__typeof__(function) *)gl_libraries_system(#function))
/* Stands in for a function that the system lacks, whatever its signature. */
intptr_t gl_libraries_absent(void);
