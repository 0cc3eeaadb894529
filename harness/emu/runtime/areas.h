/* The map of everything that device code may touch. */
#ifndef WC_EMU_AREAS_H
#define WC_EMU_AREAS_H

#include "emu/runtime/shadow.h"

typedef enum {
  WC_AREA_BUFFER, /* a region of the harness */
  WC_AREA_VARIABLE,
  WC_AREA_HEAP, /* from malloc in device code */
  WC_AREA_SHARED,
  WC_AREA_PINNED,
  WC_AREA_READ_ONLY, /* a subject's code and constants */
  WC_AREA_STATICS    /* a subject's other static storage, where device code may have some */
} wc_area_kind;

typedef struct wc_move_note wc_move_note;

/* An area's struct is never freed, so a stale pointer to one is safe to test. */
struct wc_emu_area {
  uintptr_t base; /* the bytes that may be touched now */
  size_t bytes;
  uintptr_t origin;    /* of offsets into the history */
  wc_history *history; /* for shared memory, that of the running block */
  wc_area_kind kind;
  uint32_t checked[2];  /* the last task whose stream order was checked: for reads, for writes */
  uintptr_t first, end; /* it is blamed for any access in here */
  size_t room;          /* bytes from the origin that exist */
  uint8_t *unset;       /* under strict checks: nonzero for each byte that nothing has written */
  /* Stream order within the epoch. */
  uint64_t epoch;
  wc_move_note *moves;
  const wc_task *writer;
  /* Shared memory. */
  wc_shared_use *loaded, *idle_uses;
  wc_emu_area *next;
  wc_history own_history;
  char name[64];
};

enum { WC_AREA_CACHE = 1024 };
extern __attribute__((visibility("hidden"))) wc_emu_area *wc_area_cache[WC_AREA_CACHE];

/* An area of `bytes` at `start`, all accessible, with `margin` more on either side. */
wc_emu_area *wc_area_add(wc_area_kind kind, const volatile void *start, size_t bytes, size_t margin,
                         const char *name);
void wc_area_remove(wc_emu_area *area);
/* Adds the segments of a loaded subject. */
bool wc_add_module(void *module);

wc_emu_area *wc_area_at(uintptr_t address);
wc_emu_area *wc_segment_at(uintptr_t address);
/* The area that allows the access; else reports it. */
wc_emu_area *wc_area_search(uintptr_t address, size_t bytes, const char *verb, const void *pc);

_Noreturn void wc_report_stray(uintptr_t address, size_t bytes, const char *verb, const void *pc);
_Noreturn void wc_report_misaligned(uintptr_t address, size_t alignment, const void *pc);
/* Reports device memory. Returns the area of any other address, if it has one. */
wc_emu_area *wc_check_host_access(uintptr_t address, const char *verb, const void *pc);

WC_HOT bool wc_area_holds(const wc_emu_area *area, uintptr_t address, size_t bytes) {
  const size_t offset = address - area->base;
  return offset < area->bytes && bytes <= area->bytes - offset;
}

WC_HOT wc_emu_area **wc_area_slot(uintptr_t address) {
  return &wc_area_cache[(address >> 12 ^ address >> 20) % WC_AREA_CACHE];
}

WC_HOT wc_emu_area *wc_area_for(uintptr_t address, size_t bytes, const char *verb, const void *pc) {
  wc_emu_area *area = *wc_area_slot(address);
  if (WC_RARE(!area || !wc_area_holds(area, address, bytes)))
    return wc_area_search(address, bytes, verb, pc);
  return area;
}

#endif
