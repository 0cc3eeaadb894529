/* The 16-bit floats that are the upper half of a float. */
#ifndef WC_EMU_CUDA_BF16_H
#define WC_EMU_CUDA_BF16_H

#include "cuda_fp16.h" /* as the toolkit's does */

WC_EMU_F16_TYPES(__nv_bfloat16, __nv_bfloat162, 7)
WC_EMU_F16_CONVERSIONS(__nv_bfloat16, __nv_bfloat162, bfloat16)
WC_EMU_F16_ARITHMETIC(__nv_bfloat16, __nv_bfloat162)
WC_EMU_F16_SHUFFLES(__nv_bfloat16, unsigned short)
WC_EMU_F16_SHUFFLES(__nv_bfloat162, unsigned)

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

#endif
