#include "subject/cache.h"
#include "tests/subject/building.h"

#include <fcntl.h>
#include <unistd.h>

static char *store(uint64_t number) {
  wc_error error;
  char *path = wc_cache_store((wc_cache_key){0, number}, scratch_file("built", "code"), &error);
  ck_assert_msg(path, "%s", error.text);
  return path;
}

static bool has(uint64_t number) {
  char *path = wc_cache_find((wc_cache_key){0, number});
  const bool found = path != NULL;
  free(path);
  return found;
}

START_TEST(a_key_depends_on_where_its_parts_end) {
  wc_cache_key a = {0}, b = {0};
  wc_key_add(&a, "xy", 2);
  wc_key_add(&a, "z", 1);
  wc_key_add(&b, "x", 1);
  wc_key_add(&b, "yz", 2);
  ck_assert(a.low != b.low);
}
END_TEST

START_TEST(a_truncated_entry_is_a_miss) {
  for (off_t length = 0; length < 20; length += 19) {
    char *path = store(1);
    ck_assert(has(1) && !has(2));
    ck_assert_int_eq(truncate(path, length), 0);
    ck_assert(!has(1));
    free(path);
  }
}
END_TEST

START_TEST(an_entry_stays_whole_while_another_run_replaces_it) {
  free(store(1));
  const pid_t writer = wc_fork();
  if (writer == 0)
    for (;;)
      free(store(1));
  for (int i = 0; i < 500; i++)
    ck_assert(has(1));
  wc_reap(writer);
}
END_TEST

START_TEST(the_oldest_entries_go_and_other_files_stay) {
  char *paths[] = {store(1), store(2), (char *)scratch_file("the $cache/mine.so", "")};
  for (time_t i = 0; i < 3; i++) {
    ck_assert_int_eq(truncate(paths[i], WC_CACHE_BYTES / 3 * 2), 0);
    utimensat(AT_FDCWD, paths[i], (struct timespec[]){{9 - i, 0}, {9 - i, 0}}, 0);
  }
  free(store(3));
  ck_assert(access(paths[0], F_OK) == 0 && access(paths[1], F_OK) != 0);
  ck_assert(access(paths[2], F_OK) == 0 && has(3));
  free(paths[0]);
  free(paths[1]);
}
END_TEST

START_TEST(the_folder_follows_the_environment) {
  static const char *const places[][2] = {{"WARPCHECK_CACHE", "/WARPCHECK_CACHE/0"},
                                          {"XDG_CACHE_HOME", "/XDG_CACHE_HOME/warpcheck/0"},
                                          {"HOME", "/HOME/.cache/warpcheck/0"}};
  for (size_t i = WC_COUNT(places); i-- > 0;)
    unsetenv(places[i][0]);
  for (size_t i = WC_COUNT(places); i-- > 0;) {
    setenv(places[i][0], scratch_path(places[i][0]), 1);
    char *path = store(1);
    assert_contains(path, places[i][1]);
    free(path);
  }
  setenv("WARPCHECK_CACHE", scratch_file("not-a-folder", ""), 1);
  char *path = store(1);
  assert_contains(path, "/tmp/warpcheck-cache-");
  ck_assert(has(1));
  *strrchr(path, '/') = '\0';
  ck_assert_int_eq(chmod(path, 0777), 0);
  ck_assert_msg(!has(1), "a folder that others can write to was trusted");
  free(path);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("cache", &tests);
  tcase_add_checked_fixture(tests, use_private_folders, NULL);
  tcase_add_test(tests, a_key_depends_on_where_its_parts_end);
  tcase_add_test(tests, a_truncated_entry_is_a_miss);
  tcase_add_test(tests, an_entry_stays_whole_while_another_run_replaces_it);
  tcase_add_test(tests, the_oldest_entries_go_and_other_files_stay);
  tcase_add_test(tests, the_folder_follows_the_environment);
  return suite;
}
