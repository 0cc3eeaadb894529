/* The objects behind stream and event handles. They are never freed, only reused, so that a stale
 * handle is an error and no crash. */
#ifndef EMU_API_HANDLES_H
#define EMU_API_HANDLES_H

#include "emu/api/graphs.h"
#include "emu/core/tasks.h"

struct CUstream_st {
  emu_stream *queue; /* `own`, but for the legacy default stream */
  emu_stream own;
  bool open;
  bool lasting; /* the harness's own, which cudaDeviceReset leaves open */
  int priority;
  uint64_t id;
  struct emu_capture *capture;
  emu_node_set frontier; /* what its next captured node depends on */
  struct CUstream_st *next;
};

struct CUevent_st {
  bool open, timed, recorded;
  uint32_t device;
  uint64_t resets; /* of the device, before it was created */
  uint64_t epoch;  /* of the clock; in any later one the event has happened */
  emu_clock clock;
  uint64_t capture;      /* the number of the capture that recorded it, or 0 */
  emu_node_set frontier; /* that of its stream then */
  struct CUevent_st *next;
};

/* The stream that a handle stands for, or NULL. */
cudaStream_t emu_find_stream(cudaStream_t handle);
cudaStream_t emu_new_stream(bool blocking);
void emu_close_stream(cudaStream_t stream);

static inline bool emu_is_legacy(cudaStream_t stream) { return stream->queue->legacy; }

cudaEvent_t emu_new_event(bool timed);
void emu_close_event(cudaEvent_t event);
bool emu_is_event(cudaEvent_t event);

/* For cudaDeviceReset: closes those of the current device. */
void emu_close_handles(void);

#endif
