/* libFuzzer remembers only 32 comparisons of each width, which the threads of one launch overwrite
 * at once, and cannot know where an input keeps its values. So the operands go into patches here.
 */
#include "tools/fuzz/mutator.h"

#include "base/error.h"
#include "base/mix.h"

enum { MOST_ADDED = 96 };

typedef struct {
  wc_choices *choices;
  const wc_guidance *guidance;
  wc_mutate_bytes *mutate_bytes;
  uint64_t random;
} mutation;

static uint64_t any(mutation *m) { return m->random = wc_mix(m->random); }
static uint64_t below(mutation *m, uint64_t limit) { return any(m) % limit; }
static bool one_in(mutation *m, uint64_t count) { return below(m, count) == 0; }

/* Picks a comparison that the subject made, or invents one of random bits if it made none. */
static wc_comparison any_comparison(mutation *m) {
  const bool constant = !one_in(m, 3);
  const wc_comparison *table = constant ? m->guidance->constants : m->guidance->variables;
  const uint64_t start = any(m), stride = any(m) | 1; /* odd, so that it meets every slot */
  for (uint64_t i = 0; i < WC_COUNT(m->guidance->constants); i++) {
    const wc_comparison found = table[(start + i * stride) % WC_COUNT(m->guidance->constants)];
    if (found.wanted | found.seen)
      return constant || one_in(m, 2) ? found : (wc_comparison){found.seen, found.wanted};
  }
  return (wc_comparison){any(m), 0};
}

static wc_patch *any_patch(mutation *m) {
  const uint8_t count = m->choices->patch_count;
  return count ? &m->choices->patches[below(m, count)] : NULL;
}

static void place(mutation *m, wc_patch *patch) {
  patch->position = (uint16_t)(one_in(m, 2) ? below(m, 4) : any(m));
  patch->length = one_in(m, 32) ? 0 : (uint8_t)(one_in(m, 4) ? 1 + below(m, UINT8_MAX) : 1);
  patch->targets = (uint8_t)(one_in(m, 2) ? any(m) : 1U << below(m, 4));
  if (one_in(m, 4)) /* as a key that is inserted, and then looked up */
    patch->targets = UINT8_MAX;
}

/* A new patch often lies beside another or repeats its value, for a fault that needs two together.
 */
static void add_patch(mutation *m) {
  wc_choices *choices = m->choices;
  const wc_patch *neighbour = any_patch(m);
  wc_patch patch;
  place(m, &patch);
  const uint64_t kind = neighbour ? below(m, 3) : 0;
  if (kind == 1) {
    patch = *neighbour;
    patch.position = (uint16_t)(patch.position + (one_in(m, 3) ? UINT16_MAX : patch.length));
  }
  patch.value = kind == 2 ? neighbour->value
                          : any_comparison(m).wanted + (one_in(m, 4) ? below(m, 3) - 1 : 0);
  *(choices->patch_count < WC_MAX_PATCHES ? &choices->patches[choices->patch_count++]
                                          : any_patch(m)) = patch;
}

/* If what a comparison saw was a sum or an exclusive or with the patch's value, the difference of
 * the two sides makes them equal. */
static void change_patch(mutation *m) {
  wc_patch *patch = any_patch(m);
  if (!patch) {
    add_patch(m);
    return;
  }
  const wc_comparison comparison = any_comparison(m);
  switch (below(m, 6)) {
  case 0:
    patch->value += comparison.wanted - comparison.seen;
    break;
  case 1:
    patch->value ^= comparison.wanted ^ comparison.seen;
    break;
  case 2:
    m->mutate_bytes((uint8_t *)&patch->value, sizeof patch->value, sizeof patch->value);
    break;
  case 3:
    place(m, patch);
    break;
  default:
    *patch = m->choices->patches[--m->choices->patch_count];
  }
}

static void change_bytes(mutation *m) {
  wc_choices *choices = m->choices;
  if (choices->byte_count == 0)
    choices->bytes[choices->byte_count++] = 0;
  choices->byte_count = m->mutate_bytes(choices->bytes, choices->byte_count, WC_MAX_CHOICE_BYTES);
}

/* Changes bytes in place, so that later draws still read the same bytes. */
static void change_one_byte(mutation *m) {
  wc_choices *choices = m->choices;
  if (choices->byte_count == 0)
    change_bytes(m);
  else
    choices->bytes[below(m, 1 + below(m, choices->byte_count))] = (uint8_t)any(m);
}

static void change_schedule(mutation *m) { m->choices->schedule = (uint32_t)any(m); }
static void change_entry(mutation *m) { m->choices->entry = (uint16_t)any(m); }

/* With more bytes, later draws such as a history's steps get other values than their simplest. */
static void add_bytes(mutation *m) {
  wc_choices *choices = m->choices;
  for (uint64_t count = 1 + below(m, MOST_ADDED);
       count && choices->byte_count < WC_MAX_CHOICE_BYTES; count--)
    choices->bytes[choices->byte_count++] = (uint8_t)any(m);
}

static void start_afresh(mutation *m) {
  m->choices->patch_count = 0;
  m->choices->byte_count = 0;
  change_entry(m);
  change_schedule(m);
  add_bytes(m);
}

void wc_mutate_choices(wc_choices *choices, const wc_guidance *guidance,
                       wc_mutate_bytes *mutate_bytes, uint64_t seed, bool small_sizes) {
  static void (*const ways[])(mutation *) = {
      change_bytes,    change_bytes,    change_bytes,    change_bytes,    change_one_byte,
      change_one_byte, change_one_byte, add_patch,       add_patch,       add_patch,
      change_patch,    change_patch,    change_schedule, change_schedule, change_entry,
      add_bytes,       start_afresh};
  mutation m = {choices, guidance, mutate_bytes, seed};
  ways[below(&m, WC_COUNT(ways))](&m);
  if (small_sizes || one_in(&m, 2))
    choices->widest = small_sizes ? WC_SMALL_SIZE_BITS : UINT8_MAX;
}
