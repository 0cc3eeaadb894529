#include "trial/call/frame.h"

#include "base/mix.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

typedef struct {
  size_t count;
  wc_move items[WC_MAX_MOVES];
} move_list;

_Static_assert(3 * WC_MAX_BUFFERS <= WC_MAX_MOVES, "a buffer takes up to three moves");

static void add_move(move_list *moves, wc_move move) {
  if (move.bytes)
    moves->items[moves->count++] = move;
}

/* Aligned as the device's bytes are, so that they move 16 at a time. */
static uint8_t *image_of(wc_frame *frame, const uint8_t *device, size_t bytes) {
  return (uint8_t *)wc_take(frame->test, &frame->slot->images, bytes + 16, 1) +
         (uintptr_t)device % 16;
}

static void place(wc_frame *frame, const wc_array *array) {
  wc_test *t = frame->test;
  wc_frame_buffer *placed = &frame->buffers[frame->count];
  wc_placement placement = array->placement;
  placement.exact = t->setup->plan->plain_memory;
  const size_t bytes = array->n * wc_type_size(array->type);
  wc_device_check(t,
                  wc_buffer_place(frame->slot->backend, &frame->slot->regions[frame->count], bytes,
                                  &placement, array->name, &placed->buffer),
                  "placing a buffer");
  frame->arrays[frame->count++] = array;

  const wc_buffer *buffer = &placed->buffer;
  const uint8_t *start = buffer->pointer - buffer->before;
  if (wc_is_large(t, bytes) || array == &frame->scratch) {
    placed->before = image_of(frame, start, buffer->before);
    placed->after = image_of(frame, buffer->pointer + bytes, buffer->after);
    return;
  }
  placed->before = image_of(frame, start, buffer->before + bytes + buffer->after);
  placed->inside = placed->before + buffer->before;
  placed->after = placed->inside + bytes;
  if (array->input)
    placed->upload = image_of(frame, buffer->pointer, bytes);
}

wc_frame *wc_frame_new(wc_test *t, wc_slot *slot, wc_stream stream, wc_array *const *arrays,
                       size_t count) {
  wc_frame *frame = wc_alloc(t, 1, sizeof *frame);
  frame->test = t;
  frame->slot = slot;
  frame->stream = stream;
  wc_arena_reset(&slot->images);
  for (size_t i = 0; i < count; i++)
    place(frame, arrays[i]);
  return frame;
}

void wc_frame_add_scratch(wc_frame *frame, size_t bytes, wc_placement placement, uint8_t poison) {
  frame->scratch = (wc_array){.name = "tmp",
                              .type = WC_U8,
                              .n = bytes,
                              .poison = poison,
                              .placement = placement,
                              .buffer = frame->count,
                              .call = frame->test->calls};
  place(frame, &frame->scratch);
}

static void fill_input(wc_frame *frame, size_t index, uint32_t values, move_list *moves) {
  wc_test *t = frame->test;
  const wc_backend *backend = frame->slot->backend;
  const wc_array *array = frame->arrays[index];
  const wc_frame_buffer *placed = &frame->buffers[index];
  wc_move move = {.to = placed->buffer.pointer, .from = array->data, .bytes = placed->buffer.bytes};
  wc_recipe recipe = array->recipe;
  if (values != WC_REAL_VALUES && array->generated) {
    recipe.pattern = WC_PATTERN_UNIFORM;
    recipe.special_odds = 0;
    recipe.seed = ~(uint64_t)values - index * 256;
    wc_recipe_finish(&recipe);
    move.from = NULL;
  }
  if (placed->upload) {
    if (move.from)
      memcpy(placed->upload, move.from, move.bytes);
    else
      wc_recipe_make(&recipe, 0, array->n, placed->upload);
    move.from = placed->upload;
    add_move(moves, move);
  } else if (!move.from && backend->generate)
    wc_device_check(t, backend->generate(frame->stream, move.to, &recipe), "generating an input");
  else {
    if (!move.from) {
      void *made = wc_take(t, &t->slot->memory, move.bytes, 1);
      wc_recipe_make(&recipe, 0, array->n, made);
      move.from = made;
    }
    wc_device_check(t, backend->copy(&move), "copying an input");
  }
}

void wc_frame_fill(wc_frame *frame, uint32_t values, bool keep_scratch) {
  /* compute-sanitizer can tell a read of unwritten memory only if it stays unwritten. */
  const wc_plan *plan = frame->test->setup->plan;
  const bool leave_unwritten = plan->plain_memory && plan->strict;
  move_list moves;
  moves.count = 0;
  for (size_t i = 0; i < frame->count; i++) {
    const wc_array *array = frame->arrays[i];
    const wc_buffer *buffer = &frame->buffers[i].buffer;
    uint8_t *start = buffer->pointer;
    add_move(&moves,
             (wc_move){.to = start - buffer->before, .bytes = buffer->before, .fill = WC_CANARY});
    add_move(&moves,
             (wc_move){.to = start + buffer->bytes, .bytes = buffer->after, .fill = WC_CANARY});
    if (array->input && values != WC_GARBAGE)
      fill_input(frame, i, values, &moves);
    else if (array != &frame->scratch || !(keep_scratch || leave_unwritten))
      add_move(&moves, (wc_move){.to = start,
                                 .bytes = buffer->bytes,
                                 .fill = array->input ? WC_CANARY : array->poison,
                                 .poison = true});
  }
  wc_device_check(frame->test, frame->slot->backend->move(frame->stream, moves.items, moves.count),
                  "filling the buffers");
}

void wc_frame_collect(wc_frame *frame) {
  wc_test *t = frame->test;
  const wc_backend *backend = frame->slot->backend;
  memset(t->windows, 0, sizeof t->windows);
  move_list moves;
  moves.count = 0;
  for (const wc_frame_buffer *placed = frame->buffers; placed < frame->buffers + frame->count;
       placed++) {
    const wc_buffer *buffer = &placed->buffer;
    const size_t rest = placed->inside ? buffer->bytes + buffer->after : 0;
    add_move(&moves, (wc_move){.to = placed->before,
                               .from = buffer->pointer - buffer->before,
                               .bytes = buffer->before + rest});
    if (!placed->inside)
      add_move(&moves, (wc_move){.to = placed->after,
                                 .from = buffer->pointer + buffer->bytes,
                                 .bytes = buffer->after});
  }
  wc_device_check(t, backend->move(frame->stream, moves.items, moves.count), "reading the buffers");
  wc_device_check(t, backend->wait(frame->stream), "waiting for the call");
  /* On a GPU this would make every slot wait for every other. */
  if (!wc_on_gpu(t))
    wc_device_check(t, backend->wait_all(), "waiting for the device");

  char message[sizeof t->outcome->message];
  for (size_t i = 0; i < frame->count; i++)
    if (!wc_canaries_hold(&frame->buffers[i].buffer, frame->buffers[i].before,
                          frame->buffers[i].after, frame->arrays[i]->name, message, sizeof message))
      wc_fault(t, WC_FAULT_OUT_OF_BOUNDS, "%s", message);
}

typedef struct {
  const wc_array *array;
  _Atomic uint64_t hash;
} sweep;

static void compare_chunk(wc_test *chunk, uint64_t first, uint64_t count, void *state) {
  wc_expect_unchanged(chunk, ((const sweep *)state)->array, first, count);
}

static void expect_unchanged(wc_test *t, const wc_array *array, wc_fault_kind kind,
                             const char *message) {
  wc_in_chunks(t, array->n, compare_chunk, &(sweep){.array = array});
  if (wc_failed(t)) {
    t->outcome->kind = kind;
    snprintf(t->outcome->message, sizeof t->outcome->message, "%s", message);
    wc_end_now(t);
  }
}

/* The device compares what it made. The host makes the end again, which checks the C twin. */
static bool is_verified(wc_test *t, const wc_array *input) {
  const wc_backend *backend = t->slot->backend;
  if (input->data || !backend->verify)
    return false;
  uint8_t *differs = memset(wc_take(t, &t->slot->images, 1, 1), 0, 1);
  const void *device = t->frame->buffers[input->buffer].buffer.pointer;
  wc_device_check(t, backend->verify(t->frame->stream, device, &input->recipe, differs),
                  "comparing an input");
  const uint64_t count = wc_min(input->n, WC_MADE_ON_HOST), first = input->n - count;
  const void *end = wc_before(t, input, first, count);
  wc_device_check(t, backend->wait(t->frame->stream), "comparing an input");
  return !*differs &&
         memcmp(end, wc_after(t, input, first, count), count * wc_type_size(input->type)) == 0;
}

void wc_check_inputs(wc_test *t) {
  for (size_t i = 0; !t->setup->entry->traits.clobbers_input && i < t->frame->count; i++) {
    const wc_array *array = t->frame->arrays[i];
    if (array->input && !array->sharing && !is_verified(t, array))
      expect_unchanged(t, array, WC_FAULT_INPUT_CHANGED, "the call changed an input");
  }
}

void wc_check_untouched(wc_test *t, const char *when) {
  for (size_t i = 0; i < t->frame->count; i++)
    expect_unchanged(t, t->frame->arrays[i], WC_FAULT_NOT_VALIDATED, when);
}

static void hash_chunk(wc_test *chunk, uint64_t first, uint64_t count, void *state) {
  sweep *all = state;
  all->hash += XXH3_64bits_withSeed(wc_after(chunk, all->array, first, count),
                                    count * wc_type_size(all->array->type), first);
}

void wc_hash_outputs(wc_test *t, uint64_t hashes[WC_MAX_BUFFERS]) {
  for (size_t i = 0; i < t->frame->count; i++) {
    sweep all = {.array = t->frame->arrays[i]};
    if (all.array != &t->frame->scratch && (!all.array->input || all.array->sharing))
      wc_in_chunks(t, all.array->n, hash_chunk, &all);
    hashes[i] = all.hash;
  }
}
