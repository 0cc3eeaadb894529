#include "report/rates.h"
#include "report/timings.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>

static const wc_pair own_pair = {.name = "set"}, peer_pair = {.name = "array"};
static char subject[] = "builtin";
static const wc_entry own = {"set", 3, &own_pair, .subject = subject};
static const wc_entry peer = {"array_cub", 5, &peer_pair, .subject = subject};

static char *printed(void (*print)(FILE *, const wc_timings *)) {
  const wc_timing_row rows[] = {
      {&own,
       .rates = {2, 1, {{"insert", 4e9, 0.01}, {"find", 8e9, 0.02}}, {{"full", 3, 0}}, 33e9, 11e9}},
      {&peer, .rates = {.rate_count = 1, .rates = {{"find", 6.5e9, 0}}}}};
  char *text = NULL;
  size_t length = 0;
  FILE *stream = open_memstream(&text, &length);
  print(stream, &(wc_timings){"device", &(wc_case){0}, rows, 2});
  fclose(stream);
  return text;
}

START_TEST(a_peers_rates_stand_under_their_names) {
  char *text = printed(wc_print_timings);
  assert_contains(text, "33.0 G random reads/s, 11.0 G with a swap");
  assert_contains(text, "  G operations/s        insert      find  spread      full\n"
                        "  default                4.000     8.000    2.0%         3\n"
                        "  array_cub                  -     6.500    0.0%         -\n");
  free(text);
}
END_TEST

START_TEST(json_holds_the_same_figures) {
  char *text = printed(wc_print_timings_json);
  assert_contains(text, "\"g_ops_per_s\": {\"insert\": 4.0, \"find\": 8.0}");
  assert_contains(text, "\"figures\": {\"full\": 3.0}");
  free(text);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("rates", &tests);
  tcase_add_test(tests, a_peers_rates_stand_under_their_names);
  tcase_add_test(tests, json_holds_the_same_figures);
  return suite;
}
