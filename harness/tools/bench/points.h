/* What `bench` measures: for each table of variants and peers, each point of its sweep. */
#ifndef WC_TOOLS_BENCH_POINTS_H
#define WC_TOOLS_BENCH_POINTS_H

#include "subject/entry.h"
#include "tools/bench/sweep.h"

typedef struct {
  size_t lead;       /* the first entry of its table */
  size_t turn;       /* how far wc_next_row has come */
  wc_case settings;  /* the point in the sweep */
  wc_case overrides; /* those, the defaults and any file's numbers */
  wc_case users;     /* the names that the user set */
} wc_point;

/* Starts zeroed but for its first two fields. */
typedef struct {
  const wc_entries *entries;
  const wc_strings *assignments; /* the user's NAME=VALUE */
  size_t next_entry, next_point, size;
  wc_sweep sweep;
  wc_case users, file;
  bool refused; /* a setting was wrong, and a warning said so */
} wc_points;

/* False after the last. */
bool wc_next_point(wc_points *points, wc_point *point);
/* The table's variants, and then its peers. False after the last. */
bool wc_next_row(const wc_entries *entries, wc_point *point, size_t *entry);

void wc_point_free(wc_point *point);
void wc_points_free(wc_points *points);

#endif
