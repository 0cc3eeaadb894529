#include "campaign/queue.h"

#include "base/memory.h"
#include "base/mix.h"

#include <stdlib.h>

bool wc_queue_is_empty(const wc_queue *queue) {
  return queue->returned_count == 0 && queue->next >= queue->end;
}

wc_span wc_queue_take(wc_queue *queue, uint64_t most) {
  if (queue->returned_count)
    return queue->returned[--queue->returned_count];
  const wc_span span = {queue->next, wc_min(most, queue->end - queue->next)};
  queue->next += span.count;
  return span;
}

void wc_queue_return(wc_queue *queue, wc_span span) {
  if (span.count == 0 || span.first >= queue->end)
    return;
  queue->returned = wc_resize(queue->returned, queue->returned_count + 1, sizeof span);
  queue->returned[queue->returned_count++] =
      (wc_span){span.first, wc_min(span.count, queue->end - span.first)};
}

void wc_queue_cut(wc_queue *queue, uint64_t end) {
  wc_span *spans = queue->returned;
  const size_t count = queue->returned_count;
  *queue = (wc_queue){.next = queue->next, .end = wc_min(queue->end, end)};
  for (size_t i = 0; i < count; i++)
    wc_queue_return(queue, spans[i]);
  free(spans);
}

void wc_queue_free(wc_queue *queue) { free(queue->returned); }
