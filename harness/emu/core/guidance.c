#include "emu/core/guidance.h"

wc_guidance wc_emu_guidance;
