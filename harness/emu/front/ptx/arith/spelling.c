#include "emu/front/ptx/arith/spelling.h"

#include "base/error.h"

#include <string.h>

enum { LT = PTX_LESS, EQ = PTX_EQUAL, GT = PTX_GREATER, UN = PTX_UNORDERED };
enum { FINITE = PTX_IS_ZERO | PTX_IS_SUBNORMAL | PTX_IS_NORMAL };

/* A word that is not here, such as "rn" or "wrap", says only what holds by default. */
/* clang-format off */
static const struct {
  const char *word;
  ptx_modifiers means;
} meanings[] = {
    {"rz", {.rounding = PTX_RZ}}, {"rzi", {.rounding = PTX_RZ, .flags = PTX_TO_WHOLE}},
    {"rm", {.rounding = PTX_RM}}, {"rmi", {.rounding = PTX_RM, .flags = PTX_TO_WHOLE}},
    {"rp", {.rounding = PTX_RP}}, {"rpi", {.rounding = PTX_RP, .flags = PTX_TO_WHOLE}},
    {"rna", {.rounding = PTX_RNA}}, {"rni", {.flags = PTX_TO_WHOLE}},

    {"eq", {.relations = EQ}},       {"equ", {.relations = EQ | UN}},
    {"ne", {.relations = LT | GT}},  {"neu", {.relations = LT | GT | UN}},
    {"lt", {.relations = LT}},       {"ltu", {.relations = LT | UN}},
    {"le", {.relations = LT | EQ}},  {"leu", {.relations = LT | EQ | UN}},
    {"gt", {.relations = GT}},       {"gtu", {.relations = GT | UN}},
    {"ge", {.relations = GT | EQ}},  {"geu", {.relations = GT | EQ | UN}},
    {"nan", {.relations = UN}},      {"num", {.relations = LT | EQ | GT}},
    {"lo", {.relations = LT}},       {"ls", {.relations = LT | EQ}},
    {"hs", {.relations = GT | EQ}},  {"hi", {.relations = GT, .flags = PTX_HIGH}},

    {"and", {.combine = PTX_WITH_AND}}, {"or", {.combine = PTX_WITH_OR}},
    {"xor", {.combine = PTX_WITH_XOR}}, {"add", {.combine = PTX_WITH_ADD}},


    {"ftz", {.flags = PTX_FTZ}},         {"sat", {.flags = PTX_SAT}},
    {"relu", {.flags = PTX_RELU}},       {"satfinite", {.flags = PTX_SATFINITE}},
    {"NaN", {.flags = PTX_KEEP_NAN}},    {"xorsign", {.flags = PTX_XORSIGN}},
    {"cc", {.flags = PTX_CARRY_OUT}},    {"clamp", {.flags = PTX_CLAMP}},
    {"l", {.flags = PTX_LEFT}},          {"shiftamt", {.flags = PTX_SHIFT_AMOUNT}},
    {"po", {.flags = PTX_PLUS_ONE}},

    {"f4e", {.mode = PTX_F4E}}, {"b4e", {.mode = PTX_B4E}}, {"rc8", {.mode = PTX_RC8}},
    {"ecl", {.mode = PTX_ECL}}, {"ecr", {.mode = PTX_ECR}}, {"rc16", {.mode = PTX_RC16}},
    {"shr7", {.mode = 7}},      {"shr15", {.mode = 15}},
    {"finite", {.mode = FINITE}},                      {"infinite", {.mode = PTX_IS_INFINITE}},
    {"number", {.mode = FINITE | PTX_IS_INFINITE}},    {"notanumber", {.mode = PTX_IS_NAN}},
    {"normal", {.mode = PTX_IS_ZERO | PTX_IS_NORMAL}}, {"subnormal", {.mode = PTX_IS_SUBNORMAL}},
};
/* clang-format on */

static bool in_group(const char *word, unsigned length, const char *group) {
  for (;;) {
    unsigned same = 0;
    while (same < length && group[same] == word[same])
      same++;
    const char *end = group + same;
    while (*end && *end != '|' && *end != '?' && *end != ' ')
      end++;
    if (same == length && end == group + same)
      return true;
    if (*end != '|')
      return false;
    group = end + 1;
  }
}

static void add_meaning(const char *word, unsigned length, ptx_modifiers *to) {
  for (unsigned i = 0; i < WC_COUNT(meanings); i++)
    if (in_group(word, length, meanings[i].word)) {
      const ptx_modifiers *means = &meanings[i].means;
      to->rounding |= means->rounding;
      to->relations |= means->relations;
      to->combine |= means->combine;
      to->mode |= means->mode;
      to->flags |= means->flags;
      return;
    }
}

bool ptx_spelling_split(const char *text, ptx_spelling *out) {
  *out = (ptx_spelling){0};
  for (unsigned types = 0; out->count < PTX_MOST_WORDS; text++) {
    unsigned length = (unsigned)strcspn(text, ".|? ");
    ptx_type type = ptx_type_named(text, length);
    if (type && types == WC_COUNT(out->types))
      return false;
    if (type)
      out->types[types++] = type;
    else if (out->count)
      add_meaning(text, length, &out->modifiers);
    out->words[out->count].text = text;
    out->words[out->count].length = length;
    out->words[out->count++].type = type;
    text += length;
    if (*text != '.')
      return !*text;
  }
  return false;
}

unsigned ptx_spelling_find(const ptx_spelling *spelling, unsigned from, const char *group) {
  for (unsigned i = from; i < spelling->count; i++)
    if (in_group(spelling->words[i].text, spelling->words[i].length, group))
      return i;
  return 0;
}

bool ptx_spelling_matches(const ptx_spelling *spelling, const char *pattern) {
  if (!in_group(spelling->words[0].text, spelling->words[0].length, pattern))
    return false;
  unsigned taken = 1, last_type = 0;
  for (const char *group = pattern; (group = strchr(group, ' '));) {
    group++;
    unsigned at = ptx_spelling_find(spelling, 1, group);
    while (at && (taken >> at & 1))
      at = ptx_spelling_find(spelling, at + 1, group);
    if (!at && group[strcspn(group, " ") - 1] != '?')
      return false;
    if (spelling->words[at].type) {
      if (at < last_type)
        return false;
      last_type = at;
    }
    taken |= 1U << at;
  }
  return taken == (1U << spelling->count) - 1;
}
