/* How a case is run: where its values come from, and what the run is for. */
#ifndef WC_TRIAL_MODE_H
#define WC_TRIAL_MODE_H

/* The source of the values that the overrides do not set. */
typedef enum {
  WC_SOURCE_RANDOM, /* They are drawn from the seed and the case's index. */
  WC_SOURCE_EXACT,  /* Each takes its simplest value. An override out of its range is rejected. */
  WC_SOURCE_CLAMPED /* The same, but such an override is moved into its range. */
} wc_value_source;

typedef enum {
  WC_PURPOSE_CHECK,      /* Judge the result, and look for leaks. */
  WC_PURPOSE_SHOW,       /* Judge the result, and print it. */
  WC_PURPOSE_TIME_MODEL, /* Judge the result, and time the model. */
  WC_PURPOSE_TIME_CALL   /* Time the call, and judge nothing. */
} wc_purpose;

typedef struct {
  wc_value_source source;
  wc_purpose purpose;
} wc_mode;

/* The combinations that campaigns, replays, the shrinker, `eval` and `bench` use. */
#define WC_MODE_RANDOM ((wc_mode){WC_SOURCE_RANDOM, WC_PURPOSE_CHECK})
#define WC_MODE_EXACT ((wc_mode){WC_SOURCE_EXACT, WC_PURPOSE_CHECK})
#define WC_MODE_SHRINK ((wc_mode){WC_SOURCE_CLAMPED, WC_PURPOSE_CHECK})
#define WC_MODE_SHOW ((wc_mode){WC_SOURCE_EXACT, WC_PURPOSE_SHOW})
#define WC_MODE_MODEL ((wc_mode){WC_SOURCE_EXACT, WC_PURPOSE_TIME_MODEL})
#define WC_MODE_TIME ((wc_mode){WC_SOURCE_EXACT, WC_PURPOSE_TIME_CALL})

#endif
