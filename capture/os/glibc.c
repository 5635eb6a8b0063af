#include "capture/os/glibc.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <locale.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* On 64-bit systems the kernel's structure is libc's. */
int glibc_stat(int descriptor, const char *path, struct stat *status)
{
    return (int)syscall(SYS_newfstatat, descriptor, path, status, AT_EMPTY_PATH);
}

/* glibc's "C" locale is a constant, so it is neither allocated nor freed. */
const char *glibc_error_text(int error)
{
    return strerror_l(error, newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

bool glibc_is_main_thread(void)
{
    return syscall(SYS_gettid) == getpid();
}

void glibc_at_thread_exit(void (*function)(void *unused))
{
    typedef int Registrar(void (*destructor)(void *), void *argument, void *address_in_library);
    static char in_this_library;
    Registrar *add = (Registrar *)dlvsym(RTLD_DEFAULT, "__cxa_thread_atexit_impl", "GLIBC_2.18");
    if (add)
        add(function, NULL, &in_this_library);
    else
        dlerror();
}
