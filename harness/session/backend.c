/* Choosing between a GPU and the emulator. */
#include "session/steps.h"

#include "base/files.h"
#include "base/scalar.h"
#include "device/targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool has_gpu_backend(wc_error *reason) {
  char *path = wc_library_path(WC_GPU_LIBRARY);
  const bool found = access(path, R_OK) == 0;
  free(path);
  return found || wc_refuse(reason, "there is a GPU, but warpcheck was built without nvcc; "
                                    "install the CUDA toolkit and run `make`");
}

static wc_exit take_devices(wc_session *session, int32_t count, const char *kind,
                            const char *source) {
  wc_plan *plan = &session->plan;
  for (int32_t i = 0; session->config->all_devices && i < count && i < WC_MAX_DEVICES; i++) {
    plan->devices[i] = i;
    plan->device_count = (uint32_t)i + 1;
  }
  for (uint32_t i = 0; i < plan->device_count; i++)
    if (plan->devices[i] >= count) {
      wc_warn("there is no %s %d; %s %d", kind, plan->devices[i], source, count);
      return WC_EXIT_NOT_PROVEN;
    }
  return WC_EXIT_PASS;
}

static wc_exit take_gpu(wc_session *session, const wc_device_info *info) {
  wc_plan *plan = &session->plan;
  plan->backend = session->load.build.backend = WC_BACKEND_GPU;
  session->load.build.architecture = 10 * info->major + info->minor;
  snprintf(session->device, sizeof session->device, "%s (sm_%d)", info->name,
           session->load.build.architecture);
  return take_devices(session, info->device_count, "GPU", "the driver finds");
}

static wc_exit take_emulator(wc_session *session) {
  const char *text = getenv("WARPCHECK_EMU_DEVICES");
  uint64_t count = 1;
  if (text && (wc_count_parse(text, &count) != WC_NUMBER_OK || count < 1 || count > WC_MAX_DEVICES))
    return wc_warn("WARPCHECK_EMU_DEVICES is not from 1 to %d", WC_MAX_DEVICES), WC_EXIT_USAGE;
  session->plan.backend = session->load.build.backend = WC_BACKEND_EMU;
  session->plan.emulated_devices = (int32_t)count;
  return take_devices(session, (int32_t)count, "emulated device", "WARPCHECK_EMU_DEVICES is");
}

/* A device past the first is a GPU, unless the emulator has been given several. */
static bool names_a_gpu(const wc_plan *plan) {
  return (plan->devices[0] != 0 || plan->device_count > 1) && !getenv("WARPCHECK_EMU_DEVICES");
}

wc_exit wc_session_choose_backend(wc_session *session) {
  const bool automatic = session->backend == WC_USE_AUTO;
  const bool emulate = session->backend == WC_USE_EMU;
  const int32_t device = session->plan.devices[0];
  wc_device_info info;
  wc_error reason = {""};
  snprintf(session->device, sizeof session->device, "CPU emulator");
  if (!emulate && wc_probe_gpu(device, &info, &reason) && has_gpu_backend(&reason) &&
      wc_has_code_for(&info, &reason))
    return take_gpu(session, &info);
  if (!emulate && (!automatic || names_a_gpu(&session->plan))) {
    wc_warn("a GPU is required, but %s", reason.text);
    return WC_EXIT_NOT_PROVEN;
  }
  snprintf(session->fallback_reason, sizeof session->fallback_reason, "%.500s", reason.text);
  return take_emulator(session);
}

static void send_frontends(wc_session *session) {
  for (size_t i = 0; i < session->frontends.count; i++)
    wc_session_send(session, (wc_session_event){.kind = WC_SESSION_FRONTEND,
                                                .text = session->frontends.items[i]});
  wc_strings_free(&session->frontends);
}

void wc_session_announce_backend(wc_session *session) {
  wc_session_send(session, (wc_session_event){.kind = WC_SESSION_BACKEND});
  session->backend_is_announced = true;
  send_frontends(session);
}

void wc_session_announce_frontend(wc_session *session, const char *subject,
                                  const wc_frontend_choice *choice) {
  if (choice->frontend == WC_FRONTEND_AUTO)
    return;
  const bool explained = choice->reason[0];
  char *text = wc_format("frontend %s: %s%s%s%s", wc_frontend_name(choice->frontend), subject,
                         explained ? " (" : "", choice->reason, explained ? ")" : "");
  wc_strings_add(&session->frontends, text);
  free(text);
  if (session->backend_is_announced)
    send_frontends(session);
}
