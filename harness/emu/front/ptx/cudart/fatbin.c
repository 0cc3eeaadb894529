#include "emu/front/ptx/cudart/fatbin.h"

#include <dlfcn.h>
#include <elf.h>
#include <stdlib.h>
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
  uint64_t flags, unused, expanded_bytes;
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
    const ptx_compression compression = image.flags & COMPRESSED_BY_ZSTD  ? PTX_BY_ZSTD
                                        : image.flags & COMPRESSED_BY_LZ4 ? PTX_BY_LZ4
                                                                          : PTX_UNCOMPRESSED;
    found = (ptx_image){.data = at + image.header_bytes,
                        .bytes = compression ? image.compressed_bytes : image.bytes,
                        .compression = compression,
                        .expanded_bytes = image.expanded_bytes,
                        .major = image.major,
                        .minor = image.minor};
  }
  return found;
}

/* Only a program that was built elsewhere needs these libraries, so they are loaded on demand. */
static void *function_of(const char *library, const char *name) {
  void *handle = dlopen(library, RTLD_NOW);
  return handle ? dlsym(handle, name) : NULL;
}

static bool expand(const ptx_image *image, char *to) {
  const size_t bytes = image->expanded_bytes;
  if (image->compression == PTX_BY_ZSTD) {
    size_t (*zstd)(void *, size_t, const void *, size_t) =
        function_of("libzstd.so.1", "ZSTD_decompress");
    return zstd && zstd(to, bytes, image->data, image->bytes) <= bytes;
  }
  int (*lz4)(const char *, char *, int, int) = function_of("liblz4.so.1", "LZ4_decompress_safe");
  return lz4 && lz4(image->data, to, (int)image->bytes, (int)bytes) > 0;
}

bool ptx_expand_image(ptx_image *image) {
  if (!image->compression)
    return true;
  char *expanded = calloc(image->expanded_bytes + 1, 1);
  if (!expanded || !expand(image, expanded)) {
    free(expanded);
    return false;
  }
  image->data = expanded;
  image->bytes = image->expanded_bytes;
  image->compression = PTX_UNCOMPRESSED;
  return true;
}

/* A cubin is an ELF file. Its section .nv.info is a list of these, each with a value of `bytes`
 * after it if its format says so. */
typedef struct {
  uint8_t format, attribute;
  uint16_t bytes;
  uint32_t symbol, count; /* the value of a register count */
} cubin_record;

/* By name, because CUDA 12.0 writes wrong links between sections. */
static const Elf64_Shdr *find_section(ptx_image cubin, const char *name) {
  const Elf64_Ehdr *elf = (const void *)cubin.data;
  const Elf64_Shdr *sections = (const void *)(cubin.data + elf->e_shoff);
  const char *names = cubin.data + sections[elf->e_shstrndx].sh_offset;
  for (size_t i = 0; i < elf->e_shnum; i++)
    if (strcmp(names + sections[i].sh_name, name) == 0)
      return &sections[i];
  return NULL;
}

uint32_t ptx_cubin_registers(ptx_image cubin, const char *kernel) {
  enum { HAS_VALUE = 4, REGISTER_COUNT = 0x2f };
  if (!cubin.data || cubin.compression)
    return 0;
  const Elf64_Shdr *info = find_section(cubin, ".nv.info"), *table = find_section(cubin, ".symtab");
  const Elf64_Shdr *strings = find_section(cubin, ".strtab");
  if (!info || !table || !strings)
    return 0;
  const Elf64_Sym *symbols = (const void *)(cubin.data + table->sh_offset);
  const char *names = cubin.data + strings->sh_offset;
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
