#include "cli/commands.h"

wc_exit wc_list_command(wc_options *options) {
  wc_machine machine;
  wc_exit code = wc_choose_backend(options, &machine);
  if (code)
    return code;
  code = wc_load_entries(options, options->operands.items, options->operands.count);
  const wc_entries *entries = &options->plan.entries;
  for (size_t i = 0; i < entries->count; i++) {
    const wc_entry *entry = &entries->items[i];
    if (entry->pair)
      puts(entry->name);
    if (entry->pair && entry->library)
      continue;
    if (i == 0 || entry[-1].library || !entry->pair)
      wc_warn("%s: the list may lack entries: %s", entry->subject, entry->skip_reason);
    code = wc_exit_worst(code, WC_EXIT_NOT_PROVEN);
  }
  return code;
}
