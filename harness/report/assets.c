#include "report/assets.h"

/* The assembler reads the file, by its path from the repository's root. */
#define EMBED(symbol, file)                                                                        \
  __asm__(".pushsection .rodata\n"                                                                 \
          ".globl " #symbol "\n"                                                                   \
          ".hidden " #symbol "\n" #symbol ":\n"                                                    \
          ".incbin \"harness/report/assets/" file "\"\n"                                           \
          ".byte 0\n"                                                                              \
          ".popsection")

EMBED(wc_asset_page_html, "page.html");
EMBED(wc_asset_page_css, "page.css");
