/* Counts of the cases that passed. Its size is fixed, however long a campaign runs. */
#ifndef WC_CASE_TALLY_H
#define WC_CASE_TALLY_H

#include "case/case.h"

/* A size's class is its width in bits: 0, 1, 2 to 3, 4 to 7, ... The last takes all the rest. */
enum { WC_SIZE_CLASSES = 36 };

enum { WC_MAX_STRICT_PLACES = 32 };

/* Code that only --strict would report: a line of a file, or else an offset in its library. */
typedef struct {
  uint64_t offset;
  uint32_t line;
  char file[116]; /* the end of its path */
} wc_strict_place;

typedef struct {
  uint64_t checked, skipped, nonempty, largest;
  uint64_t too_slow; /* among the skipped */
  uint64_t largest_skipped, largest_allowed;
  uint64_t largest_guarded; /* of a case that was checked for crashes and guards only */
  wc_output_notes outputs;
  bool approximate; /* the emulator could not follow every access and synchronisation */
  uint32_t strict_count;
  wc_strict_place strict_places[WC_MAX_STRICT_PLACES];
  uint64_t sizes[WC_SIZE_CLASSES];
  uint64_t patterns[WC_PATTERN_COUNT][WC_SIZE_CLASSES]; /* cases with such an array */
} wc_tally;

uint32_t wc_size_class(uint64_t size);

void wc_tally_case(wc_tally *tally, const wc_record *record);
void wc_tally_skip(wc_tally *tally, const wc_record *record);
/* Sets the tally to one case that the user chose, which counts as a check even if it is empty. */
void wc_tally_single(wc_tally *tally, const wc_record *record);
/* `file` may be empty. A place that is known already, or that does not fit, is dropped. */
void wc_tally_strict_place(wc_tally *tally, uint64_t offset, const char *file, uint32_t line);
void wc_tally_add(wc_tally *tally, const wc_tally *more);

#endif
