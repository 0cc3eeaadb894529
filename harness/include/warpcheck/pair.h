/* A pair ties an algorithm's model to its entry points. Its test function draws a case, calls the
 * subject and judges the result. Buffers, guards, streams, shrinking and reports are the engine's.
 *
 * Every draw has a name, unique within the case. A case file stores values by those names, the
 * shrinker edits them, and NAME=VALUE on the command line sets them. So a test must be a function
 * of its draws alone.
 *
 * Any function here may end the test by not returning, as wc_call does when the subject has
 * already failed. A test therefore owns nothing but what wc_alloc gave it. */
#ifndef WARPCHECK_PAIR_H
#define WARPCHECK_PAIR_H

#include "domain.h"
#include "traits.h"

#define WC_FORMAT(at) __attribute__((format(printf, at, (at) + 1)))

typedef struct wc_test wc_test;
typedef struct wc_array wc_array;
typedef void (*wc_function)(void); /* cast it to the entry point's real type */

/* ---- Describing a pair ---- */

typedef struct {
  const char *name; /* as in the entry's name; NULL ends a list */
  wc_type type;
} wc_suffix;

typedef enum {
  WC_FROM_FILE,   /* the file's numbers */
  WC_FROM_COLUMN, /* NAME=COLUMN picks another column of the file */
  WC_FROM_LIST,   /* NAME=1,2,3 */
  WC_FROM_SETTING /* NAME=VALUE is a draw that must be given */
} wc_eval_source;

/* Something that `eval` takes from the user. */
typedef struct {
  const char *name; /* of an array or a draw; NULL ends a list */
  wc_eval_source source;
  const char *size; /* the draw that is the array's length */
  const char *type; /* "i32"; NULL for the entry's type */
} wc_eval_input;

typedef struct {
  const char *name;       /* the entry points are wck_NAME_TYPE and wck_NAME_TYPE_VARIANT */
  const wc_suffix *types; /* NULL: there is no type in their names */
  /* For an object with several functions, wck_NAME_FUNCTION: their names, ending in NULL. One that
   * starts with '?' is optional. */
  const char *const *functions;
  void (*test)(wc_test *t);
  const wc_eval_input *eval; /* NULL: `eval` does not apply */
  const char *bench;         /* default settings: "n=2^28 pattern=uniform"; "x=1,2" is swept */
  const char *eval_settings; /* draws that `eval` sets, in the same form */
  const char *peer;          /* another pair, whose entries `bench` times beside these */
  /* Choices of which a subject may accept only a few combinations, in the order of their draws:
   * "slots bits". A campaign first tries each combination, with the draws of `option_probe` set,
   * and then seldom draws one that was skipped. With "x=1,2" there, either value may be accepted.
   */
  const char *options, *option_probe;
} wc_pair;

extern const wc_suffix wc_number_types[]; /* i32 u32 i64 u64 f32 f64 */

/* .types = WC_TYPES({"f32", WC_F32}, {"f64", WC_F64}) */
#define WC_TYPES(...) ((const wc_suffix[]){__VA_ARGS__, {NULL, WC_U8}})

/* How a user's file names each of its pairs: WC_PAIR(histogram, .test = test); */
#define WC_PAIR(id, ...)                                                                           \
  extern const wc_pair wc_##id##_pair;                                                             \
  __attribute__((constructor)) static void wc_offer_##id##_pair(void) {                            \
    wc_offer_pair(WC_PAIR_VERSION, &wc_##id##_pair);                                               \
  }                                                                                                \
  const wc_pair wc_##id##_pair = {.name = #id, __VA_ARGS__}

/* The version goes up when the layout of a structure in these headers changes. */
#define WC_PAIR_VERSION 2
void wc_offer_pair(uint32_t version, const wc_pair *pair);

wc_type wc_entry_type(const wc_test *t);
const char *wc_entry_suffix(const wc_test *t);
const wc_traits *wc_entry_traits(const wc_test *t);
/* The entry's function at that place in `functions`; NULL for an optional one that is absent. */
wc_function wc_entry_function(const wc_test *t, size_t index);

/* ---- Drawing values. Each shrinks toward its least value or first label. ---- */

#define WC_ANY UINT64_MAX

/* The size of the problem: edge cases first, then every power of two and its neighbours up to the
 * tier's limit, then mostly small sizes and tile edges. The min-n and max-n traits apply. */
uint64_t wc_size(wc_test *t, const char *name, uint64_t least, uint64_t most);
/* A further dimension, drawn after wc_size: how many rows, planes or batches there are of `each`
 * elements. Their product keeps within the tier's sizes and max-n, and is the size of the case. */
uint64_t wc_extent(wc_test *t, const char *name, uint64_t least, uint64_t most, uint64_t each);
/* True if the case has one of the fixed sizes that come only once in a campaign. The test should
 * then draw values that cannot hide a fault: not all zeros, for example. */
bool wc_is_landmark(const wc_test *t);
/* A count, such as the k of top-k. Both ends of its range come first, then tile edges and others.
 */
uint64_t wc_count(wc_test *t, const char *name, uint64_t least, uint64_t most);
uint64_t wc_integer(wc_test *t, const char *name, uint64_t least, uint64_t most);
/* `labels` is "first second third:4": a weight may follow a label. Returns the label's index. */
uint32_t wc_choice(wc_test *t, const char *name, const char *labels);
/* True in one case of `one_in`. */
bool wc_chance(wc_test *t, const char *name, uint32_t one_in);
wc_scalar wc_value(wc_test *t, const char *name, wc_type type, const wc_domain *domain);
/* A number that only the command line sets. False if it did not. */
bool wc_setting_real(wc_test *t, const char *name, double least, double most, double *value);

/* Zeroed host memory that lasts until the test, or the chunk, ends. */
void *wc_alloc(wc_test *t, uint64_t count, size_t size);

/* ---- Device arrays. Each belongs to the next call, which takes at most 12. ---- */

/* A NULL domain allows every value. */
wc_array *wc_input(wc_test *t, const char *name, wc_type type, uint64_t n, const wc_domain *domain);
/* An input that the test computed. `data` must last as long as the test. */
wc_array *wc_input_from(wc_test *t, const char *name, wc_type type, uint64_t n, const void *data);
wc_array *wc_output(wc_test *t, const char *name, wc_type type, uint64_t n);
/* An array that the subject may write and that is not meant to be compared. The verdict names any
 * other output of which the test leaves an element unread. */
wc_array *wc_scratch(wc_test *t, const char *name, wc_type type, uint64_t n);
/* An output of the type and length of `input`. If the subject promises `inplace`, some cases put
 * both in the same buffer. */
wc_array *wc_output_like(wc_test *t, const char *name, wc_array *input);
/* An output that is always in the place of `input`, for a call that updates an array. */
wc_array *wc_output_over(wc_test *t, const char *name, wc_array *input);
bool wc_in_place(const wc_array *output);

/* Generated values that belong to no call: wc_before reads them, and wc_input_of passes them to any
 * number of calls. Large ones are made on the device each time, and need no host memory. */
const wc_array *wc_values(wc_test *t, const char *name, wc_type type, uint64_t n,
                          const wc_domain *domain);
wc_array *wc_input_of(wc_test *t, const char *name, const wc_array *values);
/* Makes values that the test computed part of the case, so that case files hold them and the
 * shrinker edits them. If the case already has values of this name, they overwrite `values`: the
 * test must cope with any that the domain allows. Reserved keys are replaced, if `domain->keys`. */
void wc_own_values(wc_test *t, const char *name, wc_type type, uint64_t n, void *values,
                   const wc_domain *domain);
/* True if they would be overwritten, so that the test need not compute them. */
bool wc_has_values(wc_test *t, const char *name);
/* `key`, or the next one that the subject has not reserved. */
uint64_t wc_usable_key(const wc_test *t, uint64_t key);
/* A one-to-one hash, for deriving values from a drawn seed. */
uint64_t wc_scramble(uint64_t x);

/* Part of an array as it was before the call, and as it is after it, until the next call. */
const void *wc_before(wc_test *t, const wc_array *array, uint64_t first, uint64_t count);
const void *wc_after(wc_test *t, const wc_array *array, uint64_t first, uint64_t count);
/* The same as doubles, whatever the array's type. */
const double *wc_reals_before(wc_test *t, const wc_array *array, uint64_t first, uint64_t count);
const double *wc_reals_after(wc_test *t, const wc_array *array, uint64_t first, uint64_t count);

/* ---- Calling the subject ---- */

typedef struct {
  wc_function function;
  void *tmp;
  size_t *tmp_bytes;
  wc_stream stream;
  void **object; /* in a history: `create` stores the handle here, and the other calls read it */
  const struct wc_frame *frame;
} wc_launch;

void *wc_device(const wc_launch *launch, const wc_array *array);

typedef struct {
  /* It must do nothing but pass the arguments to the subject. It runs any number of times, also on
   * other threads, and once with a stand-in for the subject. */
  wc_cuda_error (*launch)(const wc_launch *launch, const void *args);
  const void *args;
  size_t function; /* its place in the pair's `functions` */
  bool scratch;    /* it takes `tmp` and `tmp_bytes` */
  uint64_t *size;  /* the size inside `args`, so that the scratch query can be tried on huge ones */
  bool invalid;    /* the arguments are wrong on purpose: it must refuse them and write nothing */
  /* In a history, `bench` reports the calls that share a `timing` name as operations a second. */
  const char *timing;
  uint64_t operations;
} wc_call_spec;

/* Returns once the call has succeeded, and has left alone its inputs and all around its arrays. */
void wc_call(wc_test *t, const wc_call_spec *spec);

/* ---- Histories: calls on an object that keeps state ----
 *
 *   wc_create(t, &create, DESTROY);
 *   while (wc_next_step(t, 12)) {
 *     ... draw an operation, wc_tell it, declare its arrays ...
 *     if (wc_use(t, &call)) ... judge it, and update the model ...
 *   }
 *
 * Each call is made exactly once. The stream, the schedule and the like are drawn once for the
 * whole history, as are the place and poison of all arrays that share a name. So a call costs no
 * draw, and array names may repeat. Names of draws and of values are unique within a step. */

enum { WC_MAX_STEPS = 60 };

/* Makes the test's one object. `destroy` is the place in `functions` of a `cudaError_t (void *)`,
 * which runs however the test ends. A `create` that was denied memory is made again. */
void wc_create(wc_test *t, const wc_call_spec *spec, size_t destroy);
/* Like wc_call, on the object. False if the call was denied memory and returned an error; its
 * outputs then mean nothing. Memory is denied only under `survives-oom`, to a step's first call. */
bool wc_use(wc_test *t, const wc_call_spec *spec);
/* Destroys the object now, so that the test may create another. */
void wc_destroy(wc_test *t);

/* Begins the next of at most `most` steps; false after the last. The first call draws "steps".
 * Within step 3, "n" is named "3:n". The shrinker deletes steps, so each must make sense after any
 * others. A test has one such loop. */
bool wc_next_step(wc_test *t, uint32_t most);
/* Adds a line to the log of calls that a failure shows. Describe a call before making it, and start
 * a remark on its result with a blank. The last call is listed even if the test did not describe
 * it. */
void wc_tell(wc_test *t, const char *format, ...) WC_FORMAT(2);
/* "5, 0, 7", or the first few and the count. It lasts as long as the test. */
const char *wc_list(wc_test *t, wc_type type, uint64_t n, const void *values);

/* ---- Judging. Differences add up; the test goes on after them. ---- */

/* These compare bits. `expected` holds `count` elements. */
void wc_expect(wc_test *t, const wc_array *array, uint64_t first, uint64_t count,
               const void *expected);
void wc_expect_unchanged(wc_test *t, const wc_array *array, uint64_t first, uint64_t count);
void wc_expect_any_order(wc_test *t, const wc_array *array, uint64_t count, const void *expected);

/* The contract leaves these elements of an output open, so the verdict need not name them. */
void wc_unspecified(wc_test *t, const wc_array *array, uint64_t first, uint64_t count);

/* These are for floats, and take the model's values unrounded. The nearest value of the type is
 * always right. A NaN matches any NaN and nothing else, and an expected infinity only itself. */
void wc_expect_ulps(wc_test *t, const wc_array *array, uint64_t first, uint64_t count,
                    const double *expected, double ulps);
/* Within absolute + relative * |expected|. */
void wc_expect_near(wc_test *t, const wc_array *array, uint64_t first, uint64_t count,
                    const double *expected, double absolute, double relative);
/* Each element within its own bound, which is finite wherever `expected` is. */
void wc_expect_within(wc_test *t, const wc_array *array, uint64_t first, uint64_t count,
                      const double *expected, const double *bounds);
/* The gap between neighbouring values of the type at x. */
double wc_ulp(wc_type type, double x);

/* By the test's own predicate, which never sees a NaN: those match each other and nothing else.
 * `expected` has the array's type. */
typedef bool wc_agreement(wc_scalar expected, wc_scalar got, uint64_t index, const void *state);
void wc_expect_by(wc_test *t, const wc_array *array, uint64_t first, uint64_t count,
                  const void *expected, wc_agreement *agree, const void *state);
/* For a test's own comparison: one element is not within `tolerance` of `expected`. */
void wc_differs(wc_test *t, const wc_array *array, uint64_t index, wc_scalar expected,
                wc_scalar got, double tolerance);
bool wc_failed(const wc_test *t);

_Noreturn void wc_fail(wc_test *t, const char *format, ...) WC_FORMAT(2);
/* The case is not a valid call, so it proves nothing: a user's own numbers may overflow, say. */
_Noreturn void wc_reject(wc_test *t, const char *format, ...) WC_FORMAT(2);
/* The model has no answer for what was drawn. A campaign counts a skip, and draws another case. */
_Noreturn void wc_skip(wc_test *t, const char *format, ...) WC_FORMAT(2);

/* ---- Arrays of any size, in little memory ---- */

/* Calls `judge` on pieces that cover [0, n), on several threads when n is large. Each gets a test
 * handle of its own, on which it reads arrays and judges but does not draw. */
void wc_in_chunks(wc_test *t, uint64_t n,
                  void (*judge)(wc_test *chunk, uint64_t first, uint64_t count, void *state),
                  void *state);
/* Between these two calls a chunk has `state` to itself, and all earlier chunks have had their
 * turns. A chunk takes at most one turn. */
void wc_turn_begin(wc_test *chunk);
void wc_turn_end(wc_test *chunk);

/* ---- For `eval` and `bench` ---- */

/* Prints the first `count` elements of one array, or of two side by side, if all was right. */
void wc_show(wc_test *t, uint64_t count, const wc_array *array, const wc_array *beside);
/* The same for values on the host. `beside` may be NULL. */
void wc_show_values(wc_test *t, uint64_t count, wc_type type, const void *values,
                    wc_type beside_type, const void *beside);
/* The fewest bytes that the call must read and write. */
void wc_traffic(wc_test *t, uint64_t bytes);
/* Around the model's work, which `bench` compares with. */
void wc_model_begin(wc_test *t);
void wc_model_end(wc_test *t);

/* `bench` runs a history twice: to judge it, and then to time it. To give `bench` a history of its
 * own, put it behind a label of weight 0, which no campaign draws, and set that label in `bench`.
 */

enum { WC_MAX_TIMINGS = 8, WC_MAX_FIGURES = 8 };

/* `while (wc_next_repetition(t)) { create, use, destroy }` runs once, or as often as timing needs.
 * Draw before the loop. */
bool wc_next_repetition(wc_test *t);
/* True in the timed run, in which the test should skip its model and read no results. */
bool wc_is_timed(const wc_test *t);
/* A number that `bench` shows beside the timings, taken from the judged run. */
void wc_figure(wc_test *t, const char *name, double value);

#endif
