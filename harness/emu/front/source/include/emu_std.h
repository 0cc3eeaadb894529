/* cuda::std is the host's standard library, whose inline code runs on the emulator as it is. */
#ifndef WC_EMU_STD_H
#define WC_EMU_STD_H

#include <cstddef>

namespace cuda::std {
using namespace ::std;
}

#endif
