/* The cases of one entry that are still to run, counted as positions within the shard. */
#ifndef WC_CAMPAIGN_QUEUE_H
#define WC_CAMPAIGN_QUEUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint64_t first, count;
} wc_span;

typedef struct {
  uint64_t next, end;
  size_t returned_count;
  wc_span *returned; /* handed out, but lost with a worker */
} wc_queue;

bool wc_queue_is_empty(const wc_queue *queue);
/* At most `most` cases; the queue is not empty. */
wc_span wc_queue_take(wc_queue *queue, uint64_t most);
void wc_queue_return(wc_queue *queue, wc_span span);
/* Drops the cases from `end` on. */
void wc_queue_cut(wc_queue *queue, uint64_t end);
void wc_queue_free(wc_queue *queue);

#endif
