/* What a test may ask about its entry. */
#include "trial/test.h"

wc_type wc_entry_type(const wc_test *t) {
  return t->setup->entry->suffix ? t->setup->entry->suffix->type : WC_U64;
}

const char *wc_entry_suffix(const wc_test *t) {
  return t->setup->entry->suffix ? t->setup->entry->suffix->name : "";
}

const wc_traits *wc_entry_traits(const wc_test *t) { return &t->setup->entry->traits; }

wc_function wc_entry_function(const wc_test *t, size_t index) {
  return index < WC_MAX_FUNCTIONS ? t->code->functions[index] : NULL;
}
