/* What the benchmark's programs measure of themselves. CROWD in the environment is how many things they draw. */
#pragma once

int meter_crowd(void);
/* Call at the same point of every frame. */
void meter_tick(void);
/* Prints "cpu_us N" for a quiet frame of this thread, "longest_us N" of wall time, and the process's "private_kb N" and
 * "peak_kb N" of memory. */
void meter_report(void);
