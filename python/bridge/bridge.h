/* The C side of the Python package: libwarpcheck-python.so, which also holds the command line.
 * warpcheck/_native.py declares these functions for ctypes.
 *
 * Python describes each model through the functions below, and the engine then calls it back. A
 * callback always returns, so no longjmp crosses the interpreter. */
#ifndef WC_PYTHON_BRIDGE_H
#define WC_PYTHON_BRIDGE_H

#include "session/host.h"

typedef enum {
  WC_CALL_RETURNED,
  WC_CALL_RAISED,
  WC_CALL_WRONG_RESULT, /* of another shape, or no array */
  WC_CALL_MISDECLARED,  /* the check must say more about the result */
  WC_CALL_OUT_OF_MEMORY
} wc_call_status;

typedef struct {
  bool (*describe)(wc_error *error, const char *path, wc_host_request *request);
  bool (*start)(wc_error *error); /* in a worker that has opened the GPU */
  bool (*compute)(wc_error *error, const wc_model *model, const wc_argument *arguments);
  bool (*measure)(wc_error *error, const wc_model *model, const wc_argument *arguments,
                  size_t index, int64_t extents[WC_MAX_RANK]);
  wc_call_status (*call)(wc_error *error, const wc_model *model, const wc_argument *arguments,
                         wc_stream stream);
  void (*explain)(const wc_model *model, const char *type, const char *case_file,
                  const char *element, const char *expected);
} wc_python_callbacks;

extern wc_python_callbacks wc_python;

/* ---- host.c ---- */

/* Makes this process the host, before `main` is called. `library` is this library's path. */
void wc_python_open(const wc_python_callbacks *callbacks, const char *library,
                    bool calls_on_emulator);

/* ---- describe.c ---- */

typedef enum {
  WC_PYTHON_OUTPUT = 1,
  WC_PYTHON_STRIDED = 2,
  WC_PYTHON_MEASURED = 4, /* its extents are those of the model's result for the case's inputs */
  WC_PYTHON_BOOL = 8
} wc_python_flag;

/* `types` is a list such as "f32,f16", or "". The caller frees it, unless it is added. */
wc_hosted_model *wc_python_new(wc_error *error, const char *name, const char *place,
                               const char *types);
bool wc_python_is_wanted(const wc_host_request *request, const wc_hosted_model *own);
bool wc_python_has_gpu(const wc_host_request *request);

/* `type` is a type's name or "T". A number has no extents. */
bool wc_python_declare(wc_error *error, wc_hosted_model *own, const char *name, const char *type,
                       const char *const *extents, uint32_t rank, uint32_t flags);
bool wc_python_apply(wc_error *error, wc_hosted_model *own, const char *directive);

/* Makes a small valid call of the model, which differs with `round`. False if this round has none.
 * The arrays are never freed, so it is for a short-lived child. */
bool wc_python_sample(const wc_model *model, uint64_t round, wc_argument *arguments);

/* `call` is NULL for a callable, and "" for the default call of a .cu file. */
bool wc_python_add(wc_error *error, wc_host_request *request, wc_hosted_model *own,
                   const char *subject, const char *call, const char *nvcc_flags, uint32_t line);

/* ---- call.c ---- */

wc_launch_callback wc_python_launch;

/* Restarts the time limit of the running call, which is still compiling its kernels. */
void wc_python_extend_time(void);

/* An array of a call as a DLManagedTensor, which its deleter frees. */
void *wc_python_dlpack(const wc_argument *array, uint32_t rank, bool is_bool, int32_t device);

/* PyTorch's signatures for an allocator. The memory is guarded and poisoned. */
void *wc_python_allocate(size_t bytes, int device, wc_stream stream);
void wc_python_free(void *pointer, size_t bytes, int device, wc_stream stream);

#endif
