/* The main job: the plan's cases for each of its entries, spread over workers. An entry stops at
 * its failure of lowest index, whatever the number of workers. */
#ifndef WC_CAMPAIGN_CAMPAIGN_H
#define WC_CAMPAIGN_CAMPAIGN_H

#include "campaign/result.h"

typedef struct {
  void (*finished)(void *watcher, size_t entry); /* once for each entry */
  void (*progress)(void *watcher, const char *activity);
  void *watcher;
} wc_watch;

/* `results` has one element for each entry. An entry whose result already holds a failure or a
 * reason is not run. After Ctrl-C this returns early, with every result set. */
void wc_campaign(const wc_plan *plan, wc_result *results, const wc_watch *watch);

#endif
