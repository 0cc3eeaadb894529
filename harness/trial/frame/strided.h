/* Moving values between a list of them and the image of a strided array's buffer. */
#ifndef WC_TRIAL_FRAME_STRIDED_H
#define WC_TRIAL_FRAME_STRIDED_H

#include "trial/draw/array.h"

/* Writes the whole image: all of `values` at their offsets, and padding between them. */
void wc_scatter(const wc_array *array, const void *values, void *image);
void wc_gather(const wc_array *array, const void *image, uint64_t first, uint64_t count,
               void *values);

/* Ends the test if the image's padding is not as it was filled. */
void wc_check_padding(wc_test *t, const wc_array *array, const uint8_t *image);

#endif
