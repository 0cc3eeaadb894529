/* Which cases run the jittered library, and what is said when one fails. This needs no GPU: on the
 * emulator, a wrong kernel stands in for the jittered twin of a right one. */
#include "tests/support/program.h"
#include "tests/support/reading.h"
#include "tests/support/session.h"
#include "trial/draw/jitter.h"
#include "worker/pool.h"

#include <stdlib.h>

#define PAIR "tests/gpu/one_pair.c"

static const char *storing(const char *name, int value) {
  return scratch_file(name,
                      kept(wc_format("__global__ void store(unsigned *to) { *to = %d; }\n"
                                     "extern \"C\" int wck_one(unsigned *to, cudaStream_t s) {\n"
                                     "  store<<<1, 1, 0, s>>>(to);\n"
                                     "  return 0;\n"
                                     "}\n",
                                     value)));
}

static wc_session *with_wrong_twin(const wc_config *config) {
  wc_session *session = loaded_session(config, (const char *[]){PAIR, storing("a.cu", 1), NULL});
  wc_error error;
  ck_assert_msg(wc_build(storing("twin.cu", 2), &session->load.build,
                         &session->plan.entries.items[0].jittered_library, &error) == WC_BUILD_OK,
                "%.3000s", error.text);
  return session;
}

/* Also checks that exactly the cases which record a seed meet the twin. */
static uint32_t count_jittered(const wc_plan *plan, wc_mode mode, const wc_case *overrides) {
  wc_worker worker = wc_worker_new(plan, 0, 1, false);
  uint32_t count = 0;
  for (uint64_t index = 0; index < 100; index++) {
    const wc_shared_state *state = wc_worker_run(&worker, 0, mode, index, overrides);
    const wc_draw *seed = wc_record_find(&state->record, WC_JITTER_DRAW);
    ck_assert_int_eq(state->outcome.verdict, seed && seed->value ? WC_FAILED : WC_PASSED);
    count += state->outcome.verdict == WC_FAILED;
  }
  wc_worker_free(&worker);
  return count;
}

START_TEST(a_share_of_random_cases_have_jitter_and_a_case_file_only_if_it_says_so) {
  const wc_config config = emulator_config();
  wc_session *session = with_wrong_twin(&config);
  wc_plan *plan = &session->plan;
  wc_case c = {0};
  const uint32_t share = count_jittered(plan, WC_MODE_RANDOM, &c);
  ck_assert_msg(share > 10 && share < 40, "%u of 100", share);
  plan->jitter = WC_JITTER_ALWAYS;
  ck_assert_uint_gt(count_jittered(plan, WC_MODE_RANDOM, &c), 90);
  ck_assert_uint_eq(count_jittered(plan, WC_MODE_EXACT, &c), 0);
  plan->plain_memory = true; /* as for bench and compute-sanitizer */
  ck_assert_uint_eq(count_jittered(plan, WC_MODE_RANDOM, &c), 0);
  plan->plain_memory = false;
  wc_case_set(&c, WC_JITTER_DRAW, "7");
  ck_assert_uint_eq(count_jittered(plan, WC_MODE_EXACT, &c), 100);
  wc_case_free(&c);
  wc_session_close(session);
}
END_TEST

static const struct {
  double shrink_seconds;
  const char *kind, *need;
} explanations[] = {{60, "race", "jitter, which delays"}, {0, "wrong-result", "jitter, perhaps"}};

START_TEST(a_failure_with_jitter_says_so_and_its_file_keeps_the_seed) {
  wc_config config = emulator_config();
  config.out = scratch_path("out");
  config.cases = 50;
  config.shrink_seconds = explanations[_i].shrink_seconds;
  wc_session *session = with_wrong_twin(&config);
  ck_assert_int_eq(wc_session_prepare_out(session), WC_EXIT_PASS);
  wc_session_start(session);
  const wc_watch watch = wc_session_watch(session);
  wc_campaign(&session->plan, session->results, &watch);
  ck_assert_int_eq(wc_session_finish(session, WC_EXIT_PASS), WC_EXIT_FAULT);
  wc_session_close(session);

  json_t *failure = json_object_get(result_of(read_report(config.out), "one"), "failure");
  ck_assert_str_eq(text_at(failure, "kind"), explanations[_i].kind);
  assert_contains(kept(json_dumps(json_object_get(failure, "needs"), 0)), explanations[_i].need);
  const ran replayed = warpcheck("replay", case_file_of(config.out, "one"), "--backend=emu");
  assert_exit(replayed, 0);
  assert_contains(replayed.out, "It failed with jitter");
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("cases with jitter", &tests);
  tcase_add_test(tests, a_share_of_random_cases_have_jitter_and_a_case_file_only_if_it_says_so);
  tcase_add_loop_test(tests, a_failure_with_jitter_says_so_and_its_file_keeps_the_seed, 0,
                      WC_COUNT(explanations));
  return suite;
}
