/* What the benchmark's programs measure of themselves. CROWD in the environment is how many things they draw. */
#pragma once

int meter_crowd(void);
/* Call at the same point of every frame. */
void meter_tick(void);
/* For a thread that works for one frame and then ends: adds its CPU time to that frame's. */
void meter_count_thread(void);
/* Prints the CPU time of a quiet frame and of the costliest, as "cpu_us N" and "longest_cpu_us N"; "longest_us N" of
 * wall time; and the process's "private_kb N" and "peak_kb N" of memory. */
void meter_report(void);
