/* What glibc 2.17 has in libdl and libpthread, for the linker's eyes only: nothing built from this file is ever loaded.
 *
 * The hook is preloaded into every child of the program, and one whose container has an older glibc than the hook asks
 * for would not start at all. glibc 2.34 moved these functions into libc and gave them new versions. Linked against
 * these stand-ins, the hook asks for the old version in the old library, which every glibc provides. A function that
 * 2.17 lacks altogether cannot be used (glibc.h). The test cli-old-glibc names any that is too new. */

/* Each has the version in which it came to x86-64. AArch64 began with 2.17. */
.macro provide version, names:vararg
    .irp name, \names
    .globl stand_in_\name
    .type stand_in_\name, %function
stand_in_\name:
    ret
#if defined(__x86_64__)
    .symver stand_in_\name, \name\()@@\version
#else
    .symver stand_in_\name, \name\()@@GLIBC_2.17
#endif
    .endr
.endm

    .text
#if defined(LIBRARY_dl)
    provide GLIBC_2.2.5, dladdr, dlclose, dlerror, dlopen, dlvsym
    provide GLIBC_2.3.3, dladdr1, dlinfo
#else
    provide GLIBC_2.2.5, pthread_once, pthread_mutex_timedlock, pthread_mutex_trylock
    provide GLIBC_2.2.5, pthread_key_create, pthread_getspecific, pthread_setspecific
    provide GLIBC_2.2.5, pthread_rwlock_init, pthread_rwlock_destroy, pthread_rwlock_unlock
    provide GLIBC_2.2.5, pthread_rwlock_rdlock, pthread_rwlock_tryrdlock, pthread_rwlock_timedrdlock
    provide GLIBC_2.2.5, pthread_rwlock_wrlock, pthread_rwlock_trywrlock, pthread_rwlock_timedwrlock
#endif

    .section .note.GNU-stack, "", %progbits
