/* Reading the fat binary that nvcc puts in each object: a list of images of its device code, as PTX
 * or as a cubin, each for one architecture. Its sizes are trusted, as the program's code is. */
#ifndef PTX_CUDART_FATBIN_H
#define PTX_CUDART_FATBIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { PTX_IMAGE_TEXT = 1, PTX_IMAGE_CUBIN = 2 } ptx_image_kind;

typedef enum { PTX_UNCOMPRESSED, PTX_BY_LZ4, PTX_BY_ZSTD } ptx_compression;

typedef struct {
  const char *data; /* NULL if there is no such image */
  size_t bytes;
  ptx_compression compression;
  size_t expanded_bytes; /* if it is compressed */
  uint32_t major, minor; /* of the PTX language */
} ptx_image;

/* The cubin for an H100, or the PTX whose architecture is closest to an H100's. */
ptx_image ptx_fatbin_image(const void *fatbin, ptx_image_kind kind);

/* Makes the image an uncompressed one, which lasts as long as the process. False if the system
 * lacks the library for its format, or the data is damaged. */
bool ptx_expand_image(ptx_image *image);

/* How many registers a thread of the kernel takes; 0 if the cubin does not say. */
uint32_t ptx_cubin_registers(ptx_image cubin, const char *kernel);

#endif
