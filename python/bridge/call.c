/* Calling a subject that is a Python callable, in a worker: its arrays and its allocations. */
#include "bridge.h"

#include "base/memory.h"
#include "device/gpu/shim.h"
#include "trial/frame/frame.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { CUDA_UNKNOWN_ERROR = 999 };

static wc_shared_state *_Atomic running; /* of the call in progress, or NULL */

static wc_cuda_error start(void) {
  wc_error error;
  if (wc_python.start(&error))
    return WC_CUDA_SUCCESS;
  wc_warn("%s", error.text);
  return CUDA_UNKNOWN_ERROR;
}

/* PyTorch and CuPy read their runtime's errors themselves, and raise them. */
static wc_cuda_error no_error(void) { return WC_CUDA_SUCCESS; }

wc_shim wc_gpu_shim = {.start = start, .last_error = no_error};

/* The outcome is set here, and the engine ends the test when it sees the error that is returned. */
wc_cuda_error wc_python_launch(const wc_model *model, const wc_launch *launch,
                               const wc_argument *arguments, bool against) {
  (void)against;
  const wc_frame *frame = launch->frame;
  const wc_backend *backend = frame->slot->backend;
  wc_test *t = frame->test;
  /* The emulator's memory is the host's, and holds the inputs once the queued copies have run. */
  wc_cuda_error device_error = wc_on_gpu(t) ? WC_CUDA_SUCCESS : backend->wait(launch->stream);
  if (device_error)
    return device_error;
  wc_error error;
  running = t->setup->shared_state;
  const wc_call_status status = wc_python.call(&error, model, arguments, launch->stream);
  running = NULL;
  /* A result's shape may depend on the values, and an earlier call has other ones. */
  if (status == WC_CALL_WRONG_RESULT && frame->values != WC_REAL_VALUES)
    return WC_CUDA_SUCCESS;
  if (status == WC_CALL_RETURNED || status == WC_CALL_OUT_OF_MEMORY)
    return status == WC_CALL_RETURNED ? WC_CUDA_SUCCESS : WC_CUDA_OUT_OF_MEMORY;
  if ((device_error = backend->wait(launch->stream)) != WC_CUDA_SUCCESS)
    return device_error; /* the exception only told of that */
  t->outcome->verdict = status == WC_CALL_MISDECLARED ? WC_PAIR_ERROR : WC_FAILED;
  t->outcome->kind = status == WC_CALL_RAISED ? WC_FAULT_CRASH : WC_FAULT_WRONG_RESULT;
  snprintf(t->outcome->message, sizeof t->outcome->message, "%.500s", error.text);
  return CUDA_UNKNOWN_ERROR;
}

void wc_python_extend_time(void) {
  wc_shared_state *shared_state = running;
  if (shared_state)
    shared_state->since = wc_now();
}

/* DLPack's DLManagedTensor, followed by the lists that it points to. */
typedef struct tensor {
  void *data;
  int32_t device_type, device, rank;
  uint8_t type_code, bits;
  uint16_t lanes;
  int64_t *extents, *strides;
  uint64_t byte_offset;
  void *manager;
  void (*deleter)(void *);
  int64_t lists[2][WC_MAX_RANK];
} tensor;

static uint8_t type_code(wc_type type) {
  enum { INT = 0, UINT = 1, FLOAT = 2, BFLOAT = 4 };
  if (wc_type_is_float(type))
    return type == WC_BF16 ? BFLOAT : FLOAT;
  return type == WC_I8 || type == WC_I16 || type == WC_I32 || type == WC_I64 ? INT : UINT;
}

void *wc_python_dlpack(const wc_argument *array, uint32_t rank, bool is_bool, int32_t device) {
  enum { CUDA = 2, BOOL = 6 };
  tensor *made = wc_zalloc(1, sizeof *made);
  *made = (tensor){.data = array->data,
                   .device_type = CUDA,
                   .device = device,
                   .rank = (int32_t)rank,
                   .type_code = is_bool ? BOOL : type_code(array->type),
                   .bits = (uint8_t)(8 * wc_type_size(array->type)),
                   .lanes = 1,
                   .extents = made->lists[0],
                   .strides = made->lists[1],
                   .deleter = free};
  for (uint32_t axis = 0; axis < rank; axis++) {
    made->extents[axis] = (int64_t)array->shape.extents[axis];
    made->strides[axis] = (int64_t)array->shape.strides[axis];
  }
  return made;
}

static const wc_gpu_heap *heap(void) { return wc_gpu_shim.heap ? wc_gpu_shim.heap() : NULL; }

static void *driver_function(const char *name) {
  return dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
}

/* PyTorch would hand a null pointer to a kernel, so a case that runs out of memory is skipped. */
_Noreturn static void skip_case(size_t bytes) {
  wc_shared_state *shared_state = running;
  if (!shared_state)
    wc_die("cannot allocate %zu bytes on the GPU", bytes);
  wc_shared_state_skip(shared_state, "the callable ran out of device memory");
  shared_state->restart = true;
  _exit(WC_EXIT_PASS);
}

/* During a capture there is no heap: the driver records the allocation in the graph. */
void *wc_python_allocate(size_t bytes, int device, wc_stream stream) {
  (void)device;
  void *pointer = NULL;
  const size_t size = bytes ? bytes : 1; /* PyTorch tells allocations apart by their addresses */
  int (*in_graph)(void **, size_t, wc_stream) = heap() ? NULL : driver_function("cuMemAllocAsync");
  const int error =
      in_graph ? in_graph(&pointer, size, stream) : (int)heap()->allocate_from_pool(&pointer, size);
  if (error == WC_CUDA_OUT_OF_MEMORY)
    skip_case(bytes);
  return pointer; /* any other error is sticky, and shows when the call is waited for */
}

void wc_python_free(void *pointer, size_t bytes, int device, wc_stream stream) {
  (void)bytes, (void)device;
  wc_cuda_error sticky = WC_CUDA_SUCCESS;
  if (!pointer || (heap() && heap()->free_in_order(pointer, stream, &sticky)))
    return;
  int (*in_graph)(void *, wc_stream) = driver_function("cuMemFreeAsync");
  in_graph(pointer, stream);
}
