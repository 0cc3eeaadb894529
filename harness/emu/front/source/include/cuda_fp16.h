/* IEEE 754's 16-bit floats. */
#ifndef WC_EMU_CUDA_FP16_H
#define WC_EMU_CUDA_FP16_H

#include "emu_float16.h"

WC_EMU_F16_TYPES(__half, __half2, 10)
WC_EMU_F16_CONVERSIONS(__half, __half2, half)
WC_EMU_F16_ARITHMETIC(__half, __half2)
WC_EMU_F16_SHUFFLES(__half, unsigned short)
WC_EMU_F16_SHUFFLES(__half2, unsigned)

using half = __half;
using half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;

#endif
