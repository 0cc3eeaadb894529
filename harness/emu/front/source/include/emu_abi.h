/* What the emulator's CUDA headers ask of its runtime. Both C and C++. */
#ifndef WC_EMU_ABI_H
#define WC_EMU_ABI_H

#include "driver_types.h"

#include <stdint.h>

enum {
  WC_EMU_RED_ZONE = 8192, /* unused bytes on either side of a shared variable */
  WC_EMU_MAX_SHARED = 227 * 1024
};

typedef enum { WC_EMU_THREAD, WC_EMU_BLOCK, WC_EMU_DEVICE } wc_emu_scope;

typedef enum {
  WC_EMU_LOAD,
  WC_EMU_STORE,
  WC_EMU_EXCHANGE,
  WC_EMU_CAS,
  WC_EMU_AND,
  WC_EMU_OR,
  WC_EMU_MIN,
  WC_EMU_MAX,
  /* From here on, doing it twice differs from doing it once. */
  WC_EMU_XOR,
  WC_EMU_ADD,
  WC_EMU_INC,
  WC_EMU_DEC
} wc_emu_operation;

typedef enum { WC_EMU_UNSIGNED, WC_EMU_SIGNED, WC_EMU_FLOAT } wc_emu_number;

typedef struct {
  uint8_t operation; /* a wc_emu_operation */
  uint8_t number;    /* a wc_emu_number */
  uint8_t scope;     /* a wc_emu_scope */
  uint8_t bytes;
  uint8_t order; /* an __ATOMIC_ constant */
} wc_emu_atomic_form;

typedef enum {
  WC_EMU_SYNCWARP,
  WC_EMU_BALLOT,
  WC_EMU_SHUFFLE, /* the argument is the lane to read */
  WC_EMU_MATCH,
  WC_EMU_REDUCE /* the argument is a wc_emu_operation, plus 256 times a wc_emu_number */
} wc_emu_collective;

typedef struct {
  uint32_t grid[3], block[3];
  size_t shared_bytes;
  cudaStream_t stream;
  const cudaLaunchAttribute *attributes;
  unsigned attribute_count;
} wc_emu_shape;

/* What the rewriter knows of a kernel. */
typedef struct {
  const void *inside; /* an address in the kernel's function */
  uint32_t max_threads;
  size_t shared_bytes; /* of the variables in its own body */
  void *function;      /* the runtime's own */
} wc_emu_kernel;

typedef struct {
  unsigned char before[WC_EMU_RED_ZONE], bytes[WC_EMU_MAX_SHARED], after[WC_EMU_RED_ZONE];
} wc_emu_window;

typedef struct wc_emu_area wc_emu_area;

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Holds the running block's dynamic shared memory. */
extern wc_emu_window wc_emu_dynamic_shared;

void wc_emu_configure(const wc_emu_shape *shape);
/* Called by the kernel itself. Each thread runs `body` on its own copy of the closure's bytes. */
void wc_emu_launch_kernel(wc_emu_kernel *kernel, void (*body)(void *), const void *closure,
                          size_t bytes);
cudaError_t wc_emu_launch_result(void); /* of the last launch */
void wc_emu_declare_kernel(wc_emu_kernel *kernel);

void wc_emu_declare(const volatile void *variable, size_t bytes, const char *name);
/* A shared variable at namespace scope, which every block of the subject has. */
void wc_emu_declare_shared(void *variable, size_t bytes, const char *name);
/* One in a function, which a block has once a thread gets there. `*area` starts out NULL. */
void wc_emu_use_shared(wc_emu_area **area, void *variable, size_t bytes, const char *name);

/* Compilers copy calls, so `line` is what tells one place in the source from another. */
uint64_t wc_emu_barrier(int line, int predicate); /* counts the predicates that hold */
uint32_t wc_emu_active_mask(int line);
uint64_t wc_emu_collect(wc_emu_collective kind, uint32_t mask, uint64_t value, uint32_t argument);

/* Returns the bits that were there before. */
uint64_t wc_emu_atomic(const volatile void *address, wc_emu_atomic_form form, uint64_t operand,
                       uint64_t expected);
/* For __ldg and its kin, which are instructions for global memory alone. */
void wc_emu_need_global(const volatile void *pointer, const char *function);
void wc_emu_load_read_only(void *to, const volatile void *from, size_t bytes, size_t alignment);
void wc_emu_fence(wc_emu_scope scope); /* sequentially consistent */
void wc_emu_ordered_fence(wc_emu_scope scope, int order);
void wc_emu_sleep(void);
uint64_t wc_emu_clock(void);
__attribute__((noreturn)) void wc_emu_trap(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
