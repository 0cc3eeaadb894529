/* Traits as text. */
#ifndef WC_SUBJECT_TRAITS_H
#define WC_SUBJECT_TRAITS_H

#include "base/text.h"

#include <warpcheck/traits.h>

wc_traits wc_default_traits(void);

/* Adds the blank-separated traits of `text`. Of two limits the narrower holds. */
bool wc_traits_add(wc_traits *traits, const char *text, wc_error *error);

/* Appends a word for each trait in force. */
void wc_traits_list(const wc_traits *traits, wc_strings *words);

#endif
