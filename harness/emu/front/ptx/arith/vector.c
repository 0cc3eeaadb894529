#include "emu/front/ptx/arith/vector.h"

#ifdef __x86_64__
static ptx_run_function *find(const ptx_vector_rule *rule, const ptx_spelling *spelling,
                              unsigned sources) {
  while (rule->pattern &&
         !(rule->sources == sources && ptx_spelling_matches(spelling, rule->pattern)))
    rule++;
  return rule->run;
}

ptx_run_function *ptx_vector_loop(const ptx_spelling *spelling, const ptx_arith *form) {
  /* Every processor with these two has F16C. This may run before the constructor that detects them.
   */
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
    return NULL;
  if (form->destinations != 1 || form->negated ||
      form->mask != ptx_mask(form->destination_types[0]))
    return NULL;
  ptx_run_function *run = find(ptx_integer_loops, spelling, form->sources);
  return run ? run : find(ptx_float_loops, spelling, form->sources);
}
#else
ptx_run_function *ptx_vector_loop(PTX_UNUSED const ptx_spelling *spelling,
                                  PTX_UNUSED const ptx_arith *form) {
  return NULL;
}
#endif
