#include "tests/support/session.h"

#include "pairs/pairs.h"
#include "tests/support/support.h"

wc_config emulator_config(void) {
  wc_config config = wc_default_config();
  config.pairs = wc_builtin_pairs;
  config.backend = WC_USE_EMU;
  config.frontend = WC_FRONTEND_SOURCE;
  config.seed = 1;
  return config;
}

wc_session *loaded_session(const wc_config *config, const char *const *paths) {
  wc_error error;
  wc_session *session = wc_session_open(config, NULL, NULL, &error);
  ck_assert_msg(session, "%s", error.text);
  wc_strings list = {0};
  for (; *paths; paths++)
    wc_strings_add(&list, *paths);
  ck_assert_msg(!wc_session_choose_backend(session) && !wc_session_load(session, &list), "%s",
                session->warnings);
  wc_strings_free(&list);
  return session;
}
