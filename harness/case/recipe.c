#include "case/recipe.h"

#include "case/fit.h"
#include "ref/philox.h"

#include <math.h>

enum { BATCH_BLOCKS = 128 };

void wc_recipe_finish(wc_recipe *recipe) {
  const uint64_t total = recipe->domain.total, n = wc_max(recipe->n, 1);
  recipe->salt = wc_mix(recipe->seed);
  recipe->unit = ldexp(1, recipe->domain.scale);
  recipe->magnitude_mask = 1;
  recipe->stride_mask = 0;
  if (total >= n)
    recipe->magnitude_mask = wc_max(1, wc_low_bits(wc_bit_width(total / n) - 1));
  else if (total)
    recipe->stride_mask = wc_low_bits(wc_bit_width((n - 1) / total));
}

/* Inlined once for each type, so that the tests of the type fold away. */
static inline __attribute__((always_inline)) void make(wc_recipe recipe, wc_type type,
                                                       uint64_t first, uint64_t count, void *out) {
  recipe.type = type;
  const uint64_t end = first + count;
  for (uint64_t i = first; i < end;) {
    uint32_t words[4 * BATCH_BLOCKS];
    const uint64_t block = i / 2, blocks = wc_min(BATCH_BLOCKS, (end + 1) / 2 - block);
    wck_ref_philox(recipe.seed, block, blocks, words);
    for (const uint64_t stop = wc_min(end, 2 * (block + blocks)); i < stop; i++) {
      const uint32_t *own = words + 2 * (i - 2 * block);
      wc_set_element(type, out, i - first,
                     wc_fitted_value(&recipe, i, (uint64_t)own[1] << 32 | own[0]));
    }
  }
}

/* The largest cases use plain uniform values, so those get a copy of the loop with no other tests.
 */
static inline __attribute__((always_inline)) void
make_typed(const wc_recipe *recipe, wc_type type, uint64_t first, uint64_t count, void *out) {
  const wc_domain *domain = &recipe->domain;
  if (recipe->pattern != WC_PATTERN_UNIFORM || recipe->special_odds || domain->total ||
      domain->largest > 0 || domain->smallest > 0 || domain->below || domain->mark ||
      domain->no_subnormal || recipe->limits.apply) {
    make(*recipe, type, first, count, out);
    return;
  }
  const wc_recipe plain = {.pattern = WC_PATTERN_UNIFORM,
                           .seed = recipe->seed,
                           .domain = {.set_bits = domain->set_bits}};
  make(plain, type, first, count, out);
}

__attribute__((flatten)) void wc_recipe_make(const wc_recipe *recipe, uint64_t first,
                                             uint64_t count, void *out) {
  switch (recipe->type) {
#define CASE(type)                                                                                 \
  case type:                                                                                       \
    make_typed(recipe, type, first, count, out);                                                   \
    break;
    CASE(WC_I32)
    CASE(WC_U32)
    CASE(WC_I64)
    CASE(WC_U64) CASE(WC_F32) CASE(WC_F64) default : make(*recipe, recipe->type, first, count, out);
  }
}
