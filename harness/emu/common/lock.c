#include "emu/common/lock.h"

#include <pthread.h>

const void *emu_task_runner;

/* A recursive mutex would not do: its owner has another id in the child of a fork. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local uint32_t depth;

void emu_lock(void) {
  if (!depth++)
    pthread_mutex_lock(&mutex);
}

void emu_unlock(void) {
  if (!--depth)
    pthread_mutex_unlock(&mutex);
}

/* So a child gets the emulator between two calls, whatever the other threads were doing. */
__attribute__((constructor(101))) static void hold_across_forks(void) {
  pthread_atfork(emu_lock, emu_unlock, emu_unlock);
}
