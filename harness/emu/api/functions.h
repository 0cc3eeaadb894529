/* The kernels that a program has, by the address that its host code knows each by. */
#ifndef EMU_API_FUNCTIONS_H
#define EMU_API_FUNCTIONS_H

#include "emu/api/call.h"
#include "emu/common/task.h"

/* A front end owns the struct, which lasts as long as the process. */
typedef struct emu_function {
  const void *address;
  /* Fills in the next group of members. It is called at each use, and leaves `code` NULL if the
   * program has no code for the kernel. */
  void (*prepare)(struct emu_function *function);
  /* Lays out a launch's arguments in `parameter_bytes` bytes; NULL if their types are unknown. */
  void (*pack)(const struct emu_function *function, void *const *arguments, uint8_t *packed);

  const char *name;
  const emu_frontend *frontend;
  const void *code;
  emu_site site_base;
  uint32_t parameter_bytes;
  uint32_t max_threads;         /* its launch bounds, or 0 */
  uint32_t required_threads[3]; /* or zeros */
  uint32_t registers;           /* 0 if unknown */
  uint32_t target;              /* 90 for compute capability 9.0 */
  bool needs_cluster;
  size_t shared_bytes, local_bytes, constant_bytes;

  /* What cudaFuncSetAttribute has set. */
  struct {
    bool has_dynamic_limit, has_carveout;
    int dynamic_limit, carveout;
  } set;
  struct emu_function *next;
} emu_function;

/* Of several with one address, the first counts. */
void emu_add_function(emu_function *function);
/* The prepared function, or NULL. */
emu_function *emu_find_function(const void *address);

/* The most dynamic shared memory that a launch of it may have. */
size_t emu_dynamic_shared_limit(const emu_function *function);
/* How many of its blocks one multiprocessor holds; 0 if it cannot hold one. */
uint32_t emu_function_occupancy(const emu_function *function, uint32_t threads,
                                size_t dynamic_bytes);
void emu_forget_function_attributes(void);

#endif
