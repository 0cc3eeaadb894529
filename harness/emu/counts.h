/* How the ptx front end hands its instruction counters to `warpcheck cover`.
 *
 * If this variable names a folder, each process keeps a file PID.counts there, with lines of text:
 *
 *   F NAME                        a function starts
 *   L LINE THREADS PATH           an instruction of that source line, or one that is inlined there
 *   B LINE THREADS TAKEN PATH     a conditional branch
 *
 * The toolkit's own lines are left out. */
#ifndef EMU_COUNTS_H
#define EMU_COUNTS_H

#define EMU_COUNTS_VARIABLE "WARPCHECK_PTX_COUNTS"
#define EMU_COUNTS_SUFFIX ".counts"

#endif
