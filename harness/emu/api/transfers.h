/* Copies and fills, as runtime calls queue them. */
#ifndef EMU_API_TRANSFERS_H
#define EMU_API_TRANSFERS_H

#include "emu/api/call.h"

/* A `synchronous` one is the form of a call that has no Async in its name. */
cudaError_t emu_copy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                     cudaStream_t stream, bool synchronous);

/* Defines a call and its Async form. The function also gets a stream, and whether it is the first.
 */
#define EMU_LIST(...) __VA_ARGS__
#define EMU_TRANSFER_API(name, parameters, function, ...)                                          \
  EMU_STREAM_API(name, _ptds, parameters, function(__VA_ARGS__, NULL, true))                       \
  EMU_STREAM_API(name##Async, _ptsz, (EMU_LIST parameters, cudaStream_t stream),                   \
                 function(__VA_ARGS__, stream, false))

#endif
