/* What the harness needs from a device. The GPU and the emulator each implement this table in a
 * shared library, which a worker loads with RTLD_GLOBAL before any subject.
 *
 * The emulator is called from one thread only. Every GPU function may be called from any thread
 * that has called `join`. */
#ifndef WC_DEVICE_BACKEND_H
#define WC_DEVICE_BACKEND_H

#include "base/absent_lanes.h"
#include "base/finding.h"
#include "base/work.h"

#include <warpcheck/types.h>

typedef enum { WC_BACKEND_EMU, WC_BACKEND_GPU } wc_backend_kind;

#define WC_BACKEND_SYMBOL "wc_backend_table" /* a const wc_backend */
#define WC_EMU_LIBRARY "libwarpcheck-emu.so"
#define WC_GPU_LIBRARY "libwarpcheck-gpu.so"

/* The values of cudaError_t that the harness tells apart. */
enum {
  WC_CUDA_SUCCESS = 0,
  WC_CUDA_INVALID_VALUE = 1,
  WC_CUDA_OUT_OF_MEMORY = 2,
  WC_CUDA_ILLEGAL_ADDRESS = 700,
  WC_CUDA_MISALIGNED_ADDRESS = 716,
  WC_CUDA_NOT_SUPPORTED = 801
};

enum { WC_MAX_MOVES = 48 };

/* How many multiprocessors the emulator has, unless a case says otherwise. */
enum { WC_USUAL_MULTIPROCESSORS = 4 };

typedef struct {
  int32_t device;
  int32_t emulated_devices; /* 0 means one */
  bool strict;              /* also report the harmless idioms */
  bool plain_memory;        /* GPU: ordinary allocations, for timing and for compute-sanitizer */
  bool threaded;            /* GPU: several threads will run cases at once */
  /* Gets each finding, perhaps in a signal handler. A worker ends there. */
  void (*report)(const wc_finding *finding);
  /* Emulator: asked first. With a counter, the finding is only counted, and the subject goes on. */
  wc_counter *(*count_in)(const wc_finding *finding);
  wc_work *work; /* emulator: where it counts its work; may be NULL */
  /* Optional, and for the emulator alone; emu/emu.h describes them. */
  void (*waived)(const wc_finding *finding);
  void (*approximated)(void);
} wc_backend_config;

/* Device memory, at least 256-byte aligned at both ends, with unmapped pages on either side. */
typedef struct {
  uint8_t *base;
  size_t bytes;
  uint64_t handle; /* the backend's own */
} wc_region;

/* A copy between device memory and memory from `host_allocate`, either way, or a fill. It is the
 * harness's own access: it may touch all of a region, not only what is exposed. */
typedef struct {
  void *to;
  const void *from; /* NULL: fill with `fill` */
  size_t bytes;
  uint8_t fill;
  bool poison; /* what it writes counts as uninitialised */
} wc_move;

/* How the device behaves during the next call of the subject. */
typedef struct {
  uint64_t schedule;     /* emulator: decides every scheduling choice; 0 is the plainest order */
  uint8_t shared_poison; /* the byte that fills shared memory at the start of a block */
  bool fill_shared;      /* GPU: false leaves shared memory as it is, which costs nothing */
  bool busy;             /* GPU: run beside a background load */
  wc_absent_lanes absent_lanes; /* emulator */
  uint64_t jitter; /* GPU: unless it is 0, it decides when that module's threads sleep */
  void *jittered_module;
} wc_conditions;

typedef struct wc_graph wc_graph;
typedef struct wc_recipe wc_recipe;

typedef struct {
  wc_cuda_error (*open)(const wc_backend_config *config);
  const char *(*error_name)(wc_cuda_error error);
  /* Tells the backend of a subject's dlopen handle, before any of its entry points is called. */
  wc_cuda_error (*attach)(void *module);
  /* Returns and clears the error that the subject's cudaGetLastError would give on this thread. */
  wc_cuda_error (*last_error)(void *module);
  /* What gave this error in the call before `last_error`, or NULL. It is NULL itself on a GPU. */
  const char *(*error_cause)(wc_cuda_error error);
  /* Whether a subject has changed one of the device's limits, which only a new process undoes. */
  bool (*limits_changed)(void);
  /* Sets the count that subjects are told. No work is pending. It is NULL on a GPU. */
  void (*set_multiprocessors)(uint32_t count);

  /* Rounds `bytes`, which may be 0, up to whole pages. */
  wc_cuda_error (*map)(wc_region *region, size_t bytes);
  wc_cuda_error (*unmap)(const wc_region *region);
  /* From now on the subject may touch only these bytes of the region, which findings call `name`,
   * and none if `pointer` is NULL. No pending work uses the region. Its access history is
   * forgotten. */
  void (*expose)(const wc_region *region, void *pointer, size_t bytes, const char *name);
  wc_cuda_error (*host_allocate)(void **pointer, size_t bytes);

  /* The subject's own cudaMalloc and its kin are guarded, poisoned and counted. These settings and
   * counts are the calling thread's, since each thread has a case of its own. */
  void (*heap_poison)(uint8_t byte);
  void (*heap_fail)(uint64_t nth); /* the nth allocation from now fails; with 0, none does */
  bool (*heap_has_failed)(void);
  int64_t (*heap_balance)(void); /* bytes allocated less bytes freed */

  /* A non-blocking stream. NULL is the legacy default stream wherever a stream is taken. */
  wc_cuda_error (*stream_create)(wc_stream *stream);
  /* Queues up to WC_MAX_MOVES moves that do not overlap. The list itself may be reused at once. */
  wc_cuda_error (*move)(wc_stream stream, const wc_move *moves, size_t count);
  /* Makes one move now, from or to any host memory, without waiting for or running queued work. */
  wc_cuda_error (*copy)(const wc_move *move);
  /* Queues a slow producer: work on other streams gets ahead of whatever follows on this one. */
  wc_cuda_error (*stall)(wc_stream stream);
  /* Waits for this stream alone. */
  wc_cuda_error (*wait)(wc_stream stream);
  /* Waits for all work on the device, which the subject may have left on streams of its own. */
  wc_cuda_error (*wait_all)(void);
  /* Takes effect for what is queued next. The same conditions and calls give the same schedule on
   * the emulator, whatever ran before. Nothing is pending there when it is called. */
  wc_cuda_error (*prepare)(wc_stream stream, const wc_conditions *conditions);

  wc_cuda_error (*capture_begin)(wc_stream stream);
  /* Ends the capture even when it fails, and then gives no graph. */
  wc_cuda_error (*capture_end)(wc_stream stream, wc_graph **graph);
  wc_cuda_error (*graph_launch)(wc_graph *graph, wc_stream stream);
  wc_cuda_error (*graph_destroy)(wc_graph *graph);

  /* The rest is NULL on the emulator. */
  wc_cuda_error (*join)(void);
  /* Queues the generation of a recipe's whole array, from cuRAND. */
  wc_cuda_error (*generate)(wc_stream stream, void *to, const wc_recipe *recipe);
  /* Makes part of that array in `staging`, on the device, and copies it to the host, now. */
  wc_cuda_error (*regenerate)(void *to, void *staging, const wc_recipe *recipe, uint64_t first,
                              uint64_t count);
  /* Queues a comparison with that array, which sets `*differs`, from `host_allocate`, if so. */
  wc_cuda_error (*verify)(wc_stream stream, const void *array, const wc_recipe *recipe,
                          uint8_t *differs);
  /* The device time of what `work` queues on the stream. */
  wc_cuda_error (*time)(wc_stream stream, wc_cuda_error (*work)(void *), void *argument,
                        double *seconds);
  /* Queues a device-to-device copy at the best rate the device has. */
  wc_cuda_error (*device_copy)(wc_stream stream, void *to, const void *from, size_t bytes);
  /* Queues `count` accesses to random words of the region: reads, or reads and then swaps. */
  wc_cuda_error (*random_access)(wc_stream stream, const wc_region *region, size_t count,
                                 bool swap);

  /* Saves what `cover` has the device count, since a worker never exits in order. May be NULL. */
  void (*save_counts)(void);
} wc_backend;

#endif
