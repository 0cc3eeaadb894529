/* Turns what record wrote into h100.txt, and shows where the emulator differs on an exact form.
 *
 *   digest ANSWERS h100.txt */
#include "base/files.h"
#include "tests/ptx_arith/answers.h"
#include "tests/ptx_arith/emulate.h"
#include "tests/ptx_arith/operands.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Copies the form's answers out of the recording. */
static void find_answers(const wc_text *recording, const form *f, wc_text *answers) {
  for (size_t at = 0; at < recording->length;) {
    const char *text = recording->data + at;
    uint64_t words;
    at += strlen(text) + 1 + sizeof words;
    if (at > recording->length)
      break;
    memcpy(&words, recording->data + at - sizeof words, sizeof words);
    if (words > (recording->length - at) / sizeof words)
      break;
    if (!strcmp(text, f->text) && words == output_words(f)) {
      wc_text_add(answers, recording->data + at, words * sizeof words);
      return;
    }
    at += words * sizeof words;
  }
  wc_die("the recording has no answers for %s", f->text);
}

static void show_first_difference(const form *f, const uint64_t *answers) {
  uint64_t *emulated = emulate(f, WHOLE_WARPS);
  size_t at = 0;
  while (emulated && at < output_words(f) && emulated[at] == answers[at])
    at++;
  if (!emulated) {
    printf("%s: refused\n", f->text);
  } else if (at < output_words(f)) {
    size_t trial = at / PTX_LANES / f->outputs, lane = at % PTX_LANES;
    printf("%s: trial %zu, lane %zu has", f->text, trial, lane);
    for (unsigned source = 0; source < f->inputs; source++)
      printf(" %" PRIx64, source_of(f, form_inputs(f), trial * PTX_LANES + lane, source));
    printf("; the GPU gives %" PRIx64 ", the emulator %" PRIx64 "\n", answers[at], emulated[at]);
  }
  free(emulated);
}

static void add_line(const form *f, const uint64_t *answers, wc_text *digest) {
  wc_text_printf(digest, "%s\t", f->text);
  if (f->approximate) {
    for (size_t i = 0; i < SAMPLES; i++)
      wc_text_printf(digest, "%s%" PRIx64, i ? " " : "", answers[sample_index(f, i)]);
  } else {
    wc_text_printf(digest, "%016" PRIx64, answers_hash(f, answers));
    show_first_difference(f, answers);
  }
  wc_text_printf(digest, "\n");
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("usage: digest ANSWERS h100.txt\n", stderr);
    return WC_EXIT_USAGE;
  }
  wc_text recording = {0}, digest = {0};
  wc_error error;
  if (!wc_read_file(argv[1], (size_t)1 << 30, &recording, &error))
    wc_die("%s", error.text);
  size_t count;
  const form *forms = all_forms(&count);
  for (const form *f = forms; f < forms + count; f++) {
    wc_text answers = {0};
    find_answers(&recording, f, &answers);
    add_line(f, (const uint64_t *)answers.data, &digest);
    wc_text_free(&answers);
  }
  if (!wc_write_file(argv[2], digest.data, digest.length, &error))
    wc_die("%s", error.text);
  wc_text_free(&recording);
  wc_text_free(&digest);
  return 0;
}
