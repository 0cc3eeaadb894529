/* A call's context is all but its arguments: its stream, its scratch, and the calls around it. */
#ifndef WC_TRIAL_DRAW_CONTEXT_H
#define WC_TRIAL_DRAW_CONTEXT_H

#include "device/buffer.h"
#include "trial/test.h"

enum { WC_MAX_CONCURRENT = 2 };

typedef enum { WC_STREAM_DEFAULT, WC_STREAM_OWN, WC_STREAM_BUSY } wc_stream_use;

typedef struct {
  wc_stream_use stream;
  wc_conditions conditions;
  wc_placement scratch_placement;
  uint8_t scratch_poison, heap_poison;
  bool graph;
  uint32_t earlier_calls;     /* on other values in the same buffers */
  bool keep_scratch;          /* as the earlier call left it */
  uint32_t repeats;           /* of the identical call */
  uint32_t concurrent;        /* other calls at the same time */
  uint64_t failed_allocation; /* the first of the subject's allocations to fail, or 0 */
  bool size_query, short_scratch;
} wc_context;

typedef enum {
  WC_CALL_STATELESS,
  WC_CALL_CREATES, /* calls of a history are made once, with no other calls around them */
  WC_CALL_USES
} wc_call_kind;

wc_context wc_draw_context(wc_test *t, const wc_call_spec *spec, wc_call_kind kind);

#endif
