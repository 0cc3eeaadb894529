/* Queued work runs when the host waits for it. A host may also wait in ways that the emulator
 * cannot see: it polls mapped memory, or sleeps until a stream's host function wakes it. So a
 * thread runs the work that has lain for a second. */
#ifndef EMU_PROGRAM_UNATTENDED_H
#define EMU_PROGRAM_UNATTENDED_H

/* Called with the lock held, whenever work may have been queued or run. */
void emu_watch_queues(void);
/* For the child of a fork, which has no such thread, and is not to answer for its parent's work. */
void emu_stop_watching_queues(void);

#endif
