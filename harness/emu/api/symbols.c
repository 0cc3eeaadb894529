#include "emu/api/symbols.h"

#include "emu/api/device.h"
#include "emu/api/transfers.h"
#include "emu/check/bounds.h"
#include "emu/common/sink.h"

#include <string.h>

typedef struct initial_value {
  void *variable;
  size_t bytes, kept; /* the bytes after those that are kept are zero */
  uint32_t device;
  struct initial_value *next;
  uint8_t value[];
} initial_value;

static emu_symbol *symbols;
static initial_value *initial_values;

void emu_add_symbol(emu_symbol *symbol) {
  symbol->next = symbols;
  symbols = symbol;
}

void emu_keep_initial_value(void *variable, size_t bytes) {
  size_t kept = bytes;
  while (kept && !((const uint8_t *)variable)[kept - 1])
    kept--;
  initial_value *added = emu_zalloc(1, sizeof *added + kept);
  *added = (initial_value){variable, bytes, kept, emu_device_slot(), initial_values};
  memcpy(added->value, variable, kept);
  initial_values = added;
}

void emu_restore_variables(void) {
  for (const initial_value *at = initial_values; at; at = at->next)
    if (at->device == emu_device_slot())
      memcpy(memset(at->variable, 0, at->bytes), at->value, at->kept);
}

/* Replaces `*symbol` by the address of `bytes` at `offset` in its storage. A variable that the
 * source front end could not declare is bounded only by its segment. */
static cudaError_t locate(const void **symbol, size_t offset, size_t bytes) {
  const emu_symbol *added = symbols;
  while (added && added->shadow != *symbol)
    added = added->next;
  if (!added && emu_device_slot() && emu_area_at((uintptr_t)*symbol))
    emu_refuse("a second device's copy of a variable, without nvcc");
  const uintptr_t address = (uintptr_t)(added ? added->locate(added) : *symbol);
  const emu_area *area = emu_area_at(address);
  if (area ? area->allocation || area->kind == EMU_AREA_BUFFER || area->base != address
           : !(area = emu_enclosing_area_at(address)) || !area->bytes)
    return cudaErrorInvalidSymbol;
  const size_t room = area->base + area->bytes - address;
  *symbol = (const void *)(address + offset);
  return emu_require(offset <= room && bytes <= room - offset);
}

static size_t size_of(const void *variable) {
  const emu_area *area = emu_area_at((uintptr_t)variable);
  if (!area)
    emu_refuse("cudaGetSymbolSize of a const, extern or template variable");
  return area->bytes;
}

/* Of the directions that involve the host, only `with_host` is allowed. */
static cudaError_t check_kind(enum cudaMemcpyKind kind, enum cudaMemcpyKind with_host) {
  return kind == with_host || kind >= cudaMemcpyDeviceToDevice ? cudaSuccess
                                                               : cudaErrorInvalidMemcpyDirection;
}

static cudaError_t copy_to(const void *symbol, const void *from, size_t bytes, size_t offset,
                           enum cudaMemcpyKind kind, cudaStream_t stream, bool synchronous) {
  return locate(&symbol, offset, bytes) ?: check_kind(kind, cudaMemcpyHostToDevice)
         ?: emu_copy((void *)symbol, from, bytes, kind, stream, synchronous);
}

static cudaError_t copy_from(void *to, const void *symbol, size_t bytes, size_t offset,
                             enum cudaMemcpyKind kind, cudaStream_t stream, bool synchronous) {
  return locate(&symbol, offset, bytes) ?: check_kind(kind, cudaMemcpyDeviceToHost)
         ?: emu_copy(to, symbol, bytes, kind, stream, synchronous);
}

EMU_API(cudaGetSymbolAddress, (void **pointer, const void *symbol),
        locate(&symbol, 0, 0) ?: EMU_ANSWER(pointer, (void *)symbol))
EMU_API(cudaGetSymbolSize, (size_t * bytes, const void *symbol),
        locate(&symbol, 0, 0) ?: EMU_ANSWER(bytes, size_of(symbol)))
EMU_TRANSFER_API(cudaMemcpyToSymbol,
                 (const void *symbol, const void *from, size_t bytes, size_t offset,
                  enum cudaMemcpyKind kind),
                 copy_to, symbol, from, bytes, offset, kind)
EMU_TRANSFER_API(cudaMemcpyFromSymbol,
                 (void *to, const void *symbol, size_t bytes, size_t offset,
                  enum cudaMemcpyKind kind),
                 copy_from, to, symbol, bytes, offset, kind)
