#include "emu/front/ptx/cudart/fatbin.h"

#include <elf.h>
#include <string.h>

#define FATBIN_MAGIC 0xba55ed50U

enum { ARCHITECTURE = 90, COMPRESSED_BY_LZ4 = 0x2000, COMPRESSED_BY_ZSTD = 0x8000 };

typedef struct {
  uint32_t magic;
  uint16_t version, header_bytes;
  uint64_t bytes; /* of the images, which follow */
} fatbin_header;

typedef struct {
  uint16_t kind, version;
  uint32_t header_bytes;
  uint64_t bytes; /* of its data, which follows */
  uint32_t compressed_bytes, options_offset;
  uint16_t minor, major;
  uint32_t architecture, name_offset, name_bytes;
  uint64_t flags;
} image_header;

/* Any older architecture is closer to an H100's than any newer one. */
static uint32_t distance(uint32_t architecture) {
  return architecture <= ARCHITECTURE ? ARCHITECTURE - architecture : architecture;
}

ptx_image ptx_fatbin_image(const void *fatbin, ptx_image_kind kind) {
  const fatbin_header *header = fatbin;
  ptx_image found = {0};
  if (header->magic != FATBIN_MAGIC)
    return found;
  uint32_t best = 0;
  const char *at = (const char *)fatbin + header->header_bytes, *end = at + header->bytes;
  for (image_header image; at < end; at += image.header_bytes + image.bytes) {
    memcpy(&image, at, sizeof image);
    if (image.kind != kind || (kind == PTX_IMAGE_CUBIN && image.architecture != ARCHITECTURE) ||
        (found.data && distance(image.architecture) > distance(best)))
      continue;
    best = image.architecture;
    found = (ptx_image){.data = at + image.header_bytes,
                        .bytes = image.bytes,
                        .compressed = image.flags & (COMPRESSED_BY_LZ4 | COMPRESSED_BY_ZSTD),
                        .major = image.major,
                        .minor = image.minor};
  }
  return found;
}

/* A cubin is an ELF file. Its section .nv.info is a list of these, each with a value of `bytes`
 * after it if its format says so. */
typedef struct {
  uint8_t format, attribute;
  uint16_t bytes;
  uint32_t symbol, count; /* the value of a register count */
} cubin_record;

uint32_t ptx_cubin_registers(ptx_image cubin, const char *kernel) {
  enum { HAS_VALUE = 4, REGISTER_COUNT = 0x2f };
  if (!cubin.data || cubin.compressed)
    return 0;
  const Elf64_Ehdr *elf = (const void *)cubin.data;
  const Elf64_Shdr *sections = (const void *)(cubin.data + elf->e_shoff), *info = sections;
  const char *section_names = cubin.data + sections[elf->e_shstrndx].sh_offset;
  while (strcmp(section_names + info->sh_name, ".nv.info") != 0)
    if (++info == sections + elf->e_shnum)
      return 0;
  const Elf64_Shdr *table = &sections[info->sh_link];
  const Elf64_Sym *symbols = (const void *)(cubin.data + table->sh_offset);
  const char *names = cubin.data + sections[table->sh_link].sh_offset;
  cubin_record record;
  for (size_t at = 0; at + sizeof record <= info->sh_size;
       at += offsetof(cubin_record, symbol) + (record.format == HAS_VALUE ? record.bytes : 0)) {
    memcpy(&record, cubin.data + info->sh_offset + at, sizeof record);
    if (record.attribute == REGISTER_COUNT &&
        strcmp(names + symbols[record.symbol].st_name, kernel) == 0)
      return record.count;
  }
  return 0;
}
