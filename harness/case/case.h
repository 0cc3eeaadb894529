/* A case is a set of named values. A wc_record lists all that one run drew. A wc_case holds
 * overrides: values that a run must use in place of drawing them. */
#ifndef WC_CASE_CASE_H
#define WC_CASE_CASE_H

#include "case/recipe.h"
#include "case/role.h"

enum { WC_NAME_SIZE = 40, WC_MAX_DRAWS = 512, WC_MAX_DRAWN_ARRAYS = 128 };
enum { WC_OWN_BYTES = 128 << 10, WC_CALL_LOG_BYTES = 4096, WC_UNTOLD_CALL_BYTES = 400 };

#define WC_STEPS "steps" /* the draw that counts a history's steps */

typedef enum { WC_DRAW_SIZE, WC_DRAW_INTEGER, WC_DRAW_CHOICE, WC_DRAW_SCALAR } wc_draw_kind;

typedef struct {
  char name[WC_NAME_SIZE];
  char label[24]; /* of a choice */
  uint32_t label_count;
  wc_draw_kind kind;
  wc_role role;
  wc_type type;   /* of a scalar */
  uint64_t value; /* a number, the index of a label, or a scalar's bits */
  uint64_t least;
} wc_draw;

typedef struct {
  char name[WC_NAME_SIZE];
  wc_recipe recipe;
  bool given; /* the overrides held its values; only the recipe's type and length apply */
  bool own;   /* the pair or a fuzzer made its values, which are in the record at `offset` */
  uint32_t offset;
} wc_drawn_array;

enum { WC_MAX_OUTPUT_NAMES = 16 };

/* How much of the outputs of one name was compared. Both flags may be set. */
typedef struct {
  char name[WC_NAME_SIZE];
  bool compared, ignored; /* the pair looked at some element; it did not look at some element */
} wc_output_note;

/* Names past the limit are not kept. */
typedef struct {
  uint32_t count;
  wc_output_note items[WC_MAX_OUTPUT_NAMES];
} wc_output_notes;

void wc_output_notes_add(wc_output_notes *notes, const wc_output_note *note);

typedef struct {
  uint64_t size;      /* the largest size drawn, or without one the length of the longest array */
  uint64_t elements;  /* in all arrays of the latest call; its time limit grows with them */
  bool vacuous;       /* the pair looked at outputs, but only at parts of length 0 */
  uint64_t most_size; /* the largest size that its draws could have given */
  bool guards_only;   /* the result was too large to be compared */
  wc_output_notes outputs;
  uint32_t draw_count, array_count;
  wc_draw draws[WC_MAX_DRAWS];
  wc_drawn_array arrays[WC_MAX_DRAWN_ARRAYS];
  uint32_t own_bytes;
  uint8_t own[WC_OWN_BYTES];
  char call_log[WC_CALL_LOG_BYTES]; /* the latest lines of a history, each ending in a newline */
  char untold_call[WC_UNTOLD_CALL_BYTES]; /* the latest call, if the log does not describe it */
} wc_record;

typedef struct {
  char name[WC_NAME_SIZE], text[WC_NAME_SIZE];
} wc_setting;

typedef struct {
  char name[WC_NAME_SIZE];
  wc_type type;
  uint64_t n;
  void *values;
} wc_data;

/* Zeroed, it is empty. It owns its lists and values. */
typedef struct {
  size_t setting_count, data_count;
  wc_setting *settings;
  wc_data *data;
} wc_case;

void wc_record_clear(wc_record *record);
const wc_draw *wc_record_find(const wc_record *record, const char *name);
/* "in.pattern" for "3:in.pattern", which belongs to step 3. */
const char *wc_without_step(const char *name);
/* True if an override called `name` would set one of the draws: "pattern" sets "3:in.pattern". */
bool wc_record_uses(const wc_record *record, const char *name);
/* Writes the values of one of the record's arrays that was not given. */
void wc_record_values(const wc_record *record, const wc_drawn_array *array, void *values);
wc_setting wc_draw_setting(const wc_draw *draw);

const char *wc_case_setting(const wc_case *c, const char *name);
wc_data *wc_case_data(const wc_case *c, const char *name);
/* These replace what has the same name. Names and texts are cut to WC_NAME_SIZE - 1 bytes. */
void wc_case_set(wc_case *c, const char *name, const char *text);
void wc_case_set_number(wc_case *c, const char *name, uint64_t value);
void wc_case_take_data(wc_case *c, const char *name, wc_type type, uint64_t n, void *values);

wc_case wc_case_copy(const wc_case *c);
/* The case that repeats a run: all that it drew, and the values it used from `overrides`. */
wc_case wc_case_of_record(const wc_record *record, const wc_case *overrides);
void wc_case_free(wc_case *c);

/* These pass a case over a socket, from a supervisor to its worker. */
bool wc_case_send(int fd, const wc_case *c);
bool wc_case_receive(int fd, wc_case *c);

#endif
