/* <fenv.h> would need libm. */
#include "capture/os/float_mode.h"

#include <stdint.h>

#if defined(__x86_64__)

typedef struct FloatMode {
    uint32_t sse;
    uint16_t x87_control, x87_flags;
} FloatMode;

static const FloatMode default_mode = {.sse = 0x1f80, .x87_control = 0x37f};
enum { X87_FLAGS = 0x3f };

static FloatMode get_mode(void)
{
    FloatMode mode;
    __asm__ volatile("stmxcsr %0; fnstcw %1; fnstsw %2" : "=m"(mode.sse), "=m"(mode.x87_control), "=m"(mode.x87_flags));
    mode.x87_flags &= X87_FLAGS;
    return mode;
}

static void change_mode(FloatMode from, FloatMode to)
{
    if (from.sse != to.sse)
        __asm__ volatile("ldmxcsr %0" : : "m"(to.sse) : "memory");
    if (from.x87_control == to.x87_control && from.x87_flags == to.x87_flags)
        return;
    struct {
        uint32_t control, status, rest[5];
    } x87;
    /* Unlike fldcw, this masks the traps without firing one that is pending. */
    __asm__ volatile("fnstenv %0" : "=m"(x87));
    x87.control = to.x87_control;
    x87.status = (x87.status & ~0xffU) | to.x87_flags;
    __asm__ volatile("fldenv %0" : : "m"(x87) : "memory");
}

#elif defined(__aarch64__)

typedef struct FloatMode {
    uint64_t control, flags;
} FloatMode;

static const FloatMode default_mode = {0};

static FloatMode get_mode(void)
{
    FloatMode mode;
    __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(mode.control), "=r"(mode.flags));
    return mode;
}

static void change_mode(FloatMode from, FloatMode to)
{
    if (from.control != to.control || from.flags != to.flags)
        __asm__ volatile("msr fpcr, %0; msr fpsr, %1" : : "r"(to.control), "r"(to.flags) : "memory");
}

#else
#error "the hook is written for x86-64 and AArch64"
#endif

HOOK_THREAD_LOCAL unsigned float_mode_depth;
static HOOK_THREAD_LOCAL FloatMode of_program;

void float_mode_enter(void)
{
    if (float_mode_depth++)
        return;
    of_program = get_mode();
    change_mode(of_program, default_mode);
}

void float_mode_leave(void)
{
    if (--float_mode_depth == 0)
        change_mode(get_mode(), of_program);
}
