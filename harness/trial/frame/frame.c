#include "trial/frame/frame.h"

#include "trial/draw/declare.h"
#include "trial/frame/reads.h"
#include "trial/frame/state.h"
#include "trial/frame/strided.h"

#include <string.h>

typedef struct {
  size_t count;
  wc_move items[WC_MAX_MOVES];
} move_list;

_Static_assert(3 * WC_MAX_BUFFERS <= WC_MAX_MOVES, "a buffer takes up to three moves");

static void add_move(move_list *moves, wc_move move) {
  if (move.bytes)
    moves->items[moves->count++] = move;
}

/* Pinned memory for a copy of device memory, with the same alignment, so that the two can be moved
 * 16 bytes at a time. */
static uint8_t *image_of(wc_frame *frame, const uint8_t *device, size_t bytes) {
  return (uint8_t *)wc_take(frame->test, &frame->slot->images, bytes + 16, 1) +
         (uintptr_t)device % 16;
}

static void place(wc_frame *frame, const wc_array *array) {
  wc_test *t = frame->test;
  wc_frame_buffer *placed = &frame->buffers[frame->count];
  wc_placement placement = array->placement;
  placement.exact = t->setup->plan->plain_memory;
  const size_t bytes = wc_shape_span(&array->shape) * wc_type_size(array->type);
  wc_device_check(t,
                  wc_buffer_place(frame->slot->backend, &frame->slot->regions[frame->count], bytes,
                                  &placement, array->name, &placed->buffer),
                  "placing a buffer");
  frame->arrays[frame->count++] = array;

  const wc_buffer *buffer = &placed->buffer;
  const uint8_t *start = buffer->pointer - buffer->before;
  if ((wc_is_large(t, bytes) && !array->strided) || array == &frame->scratch) {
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

static wc_frame *new_frame(wc_test *t, wc_slot *slot, wc_stream stream,
                           const wc_array *const *arrays, size_t count) {
  wc_frame *frame = wc_alloc(t, 1, sizeof *frame);
  frame->test = t;
  frame->slot = slot;
  frame->stream = stream;
  wc_arena_reset(&slot->images);
  for (size_t i = 0; i < count; i++)
    place(frame, arrays[i]);
  return frame;
}

void wc_frames_open(wc_test *t) { t->frames = wc_alloc(t, 1, sizeof *t->frames); }

void wc_frames_open_chunk(wc_test *chunk, const wc_test *whole) {
  wc_frames_open(chunk);
  chunk->frames->latest = whole->frames->latest;
}

wc_frame *wc_frame_next(wc_test *t, wc_stream stream) {
  const wc_array *arrays[WC_MAX_CALL_ARRAYS];
  const size_t count = wc_take_arrays(t, arrays);
  for (size_t i = 0; i < count; i++)
    t->frames->has_outputs |= arrays[i]->n && wc_is_result(arrays[i]);
  wc_note_reads(t);
  t->frames->latest = new_frame(t, t->slot, stream, arrays, count);
  wc_track_reads(t);
  return t->frames->latest;
}

wc_frame *wc_latest_frame(const wc_test *t) { return t->frames->latest; }

wc_frame *wc_frame_copy(const wc_frame *frame, wc_slot *slot, wc_stream stream) {
  const bool has_scratch = frame->count && frame->arrays[frame->count - 1] == &frame->scratch;
  return new_frame(frame->test, slot, stream, frame->arrays, frame->count - has_scratch);
}

void wc_frame_add_scratch(wc_frame *frame, size_t bytes, wc_placement placement, uint8_t poison) {
  frame->scratch = (wc_array){.name = "tmp",
                              .type = WC_U8,
                              .shape = wc_shape_of_length(bytes),
                              .n = bytes,
                              .scratch = true,
                              .poison = poison,
                              .placement = placement,
                              .buffer = frame->count,
                              .call = wc_call_count(frame->test)};
  place(frame, &frame->scratch);
}

static const void *make_values(wc_test *t, const wc_recipe *recipe) {
  void *values = wc_take(t, &t->slot->memory, recipe->n * wc_type_size(recipe->type), 1);
  wc_recipe_make(recipe, 0, recipe->n, values);
  return values;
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
    if (array->strided)
      wc_scatter(array, move.from ? move.from : make_values(t, &recipe), placed->upload);
    else if (move.from)
      memcpy(placed->upload, move.from, move.bytes);
    else
      wc_recipe_make(&recipe, 0, array->n, placed->upload);
    move.from = placed->upload;
    add_move(moves, move);
  } else if (!move.from && backend->generate)
    wc_device_check(t, backend->generate(frame->stream, move.to, &recipe), "generating an input");
  else {
    if (!move.from)
      move.from = make_values(t, &recipe);
    wc_device_check(t, backend->copy(&move), "copying an input");
  }
}

void wc_frame_fill(wc_frame *frame, uint32_t values, bool keep_scratch) {
  frame->values = values;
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
  memset(t->frames->windows, 0, sizeof t->frames->windows);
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
  for (size_t i = 0; i < frame->count; i++)
    if (frame->arrays[i]->strided)
      wc_check_padding(t, frame->arrays[i], frame->buffers[i].inside);
}
