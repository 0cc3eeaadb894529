/* Adds to the linker's own script. Compiled with -fdata-sections, each function's gcov counters
 * have a section of their own; here they get whole pages, over which counters.c maps a file. */
SECTIONS {
  .wc_notes : {
    wc_notes_start = .;
    KEEP(*.gcno(.data))
    wc_notes_end = .;
  }
} INSERT AFTER .data;

SECTIONS {
  .wc_counters (NOLOAD) : ALIGN(CONSTANT(MAXPAGESIZE)) {
    HIDDEN(wc_counters_start = .);
    *(.bss.__gcov0.*)
    . = ALIGN(CONSTANT(MAXPAGESIZE));
    HIDDEN(wc_counters_end = .);
  }
} INSERT BEFORE .bss;
