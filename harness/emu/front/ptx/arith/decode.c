#include "emu/front/ptx/arith/rules.h"

#include "base/error.h"

#include <string.h>

static uint8_t operand_type(const ptx_spelling *spelling, char code) {
  static const uint8_t fixed[] = {
      ['p'] = PTX_PRED, ['h'] = PTX_B16, ['b'] = PTX_B32, ['u'] = PTX_U32, ['s'] = PTX_S32};
  if (code == 'w')
    return (uint8_t)(spelling->types[0] + 1);
  return code <= '9' ? (uint8_t)spelling->types[code - '0'] : fixed[(unsigned char)code];
}

static bool fits(const ptx_rule *rule, const ptx_spelling *spelling,
                 const ptx_arith_syntax *syntax) {
  if (!ptx_spelling_matches(spelling, rule->pattern))
    return false;
  size_t destinations = strcspn(rule->operands, "=");
  return syntax->destinations == destinations &&
         syntax->sources == strlen(rule->operands) - destinations - 1;
}

static const ptx_rule *find_rule(const ptx_spelling *spelling, const ptx_arith_syntax *syntax) {
  static const ptx_rule *const families[] = {
      ptx_integer_rules,    ptx_bit_rules,         ptx_comparison_rules, ptx_float_rules,
      ptx_conversion_rules, ptx_approximate_rules, ptx_video_rules};
  for (unsigned i = 0; i < WC_COUNT(families); i++)
    for (const ptx_rule *rule = families[i]; rule->pattern; rule++)
      if (fits(rule, spelling, syntax))
        return rule;
  return NULL;
}

static void set_types(const ptx_rule *rule, const ptx_spelling *spelling, ptx_arith *out) {
  const char *code = rule->operands;
  for (; *code != '='; code++)
    out->destination_types[out->destinations++] = operand_type(spelling, *code);
  for (code++; *code; code++)
    out->source_types[out->sources++] = operand_type(spelling, *code);
  out->type = (uint8_t)ptx_element_type(spelling->types[0]);
  out->from = (uint8_t)ptx_element_type(spelling->types[1]);
  out->mask = ptx_mask(out->destination_types[0]);
  out->source_mask = ptx_mask(out->source_types[0]);
  out->sign_bit = ptx_type_is_signed(out->source_types[0]) ? out->source_mask / 2 + 1 : 0;
}

static bool negates_only_predicates(const ptx_arith *form, unsigned negated) {
  for (unsigned i = 0; i < form->sources; i++)
    if (form->source_types[i] == PTX_PRED)
      negated &= ~(1U << i);
  return !negated;
}

static bool decode(const ptx_spelling *spelling, const ptx_arith_syntax *syntax, ptx_arith *out) {
  const ptx_rule *rule = find_rule(spelling, syntax);
  if (!rule)
    return false;
  *out = (ptx_arith){.run = rule->run,
                     .lane = rule->lane,
                     .modifiers = spelling->modifiers,
                     .negated = (uint8_t)syntax->negated};
  set_types(rule, spelling, out);
  out->uses_carry = ptx_has(out, PTX_CARRY_OUT) ||
                    ptx_spelling_matches(spelling, "addc|subc|madc lo|hi? u32|s32|u64|s64");
  /* Only cvt may write to a register that is wider than its type. It extends the sign. */
  if (ptx_type_is_signed(out->destination_types[0]) && !strncmp(rule->pattern, "cvt", 3))
    out->mask |= wc_low_bits(syntax->destination_bits);
  if (!out->run)
    out->run = ptx_types[spelling->types[0]].half ? ptx_run_pairs
               : syntax->negated                  ? ptx_run_negated
                                                  : ptx_run_lanes;

  if (spelling->words[0].text[0] == 'v')
    return ptx_decode_selectors(syntax, out);
  return negates_only_predicates(out, syntax->negated) && !syntax->destination_selector &&
         !syntax->source_selectors[0] && !syntax->source_selectors[1];
}

bool ptx_decode_general(const char *spelling, const ptx_arith_syntax *syntax, ptx_arith *out) {
  ptx_spelling words;
  return ptx_spelling_split(spelling, &words) && decode(&words, syntax, out);
}

bool ptx_arith_decode(const char *spelling, const ptx_arith_syntax *syntax, ptx_arith *out) {
  ptx_spelling words;
  if (!ptx_spelling_split(spelling, &words) || !decode(&words, syntax, out))
    return false;
  ptx_run_function *faster = ptx_vector_loop(&words, out);
  if (faster)
    out->run = faster;
  return true;
}
