/* Prints each signal that it gets, and ends with status 7 at SIGTERM. */
#include <signal.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGUSR1, SIGUSR2, SIGWINCH, SIGTERM};
    sigset_t taken;
    sigemptyset(&taken);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaddset(&taken, numbers[i]);
    sigaddset(&taken, SIGRTMIN);
    sigprocmask(SIG_BLOCK, &taken, NULL);
    setvbuf(stdout, NULL, _IOLBF, 0);
    puts("ready");
    for (int number = 0; number != SIGTERM && sigwait(&taken, &number) == 0;)
        puts(number == SIGRTMIN ? "RTMIN" : sigabbrev_np(number));
    return 7;
}
