/* A module once it is loaded and decoded: what load/ makes and run/ executes. */
#ifndef PTX_PROGRAM_H
#define PTX_PROGRAM_H

#include "emu/front/ptx/arith/matrix.h"
#include "emu/front/ptx/module.h"

#define PTX_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PTX_LIST(Type)                                                                             \
  struct {                                                                                         \
    Type *at; /* NOLINT(bugprone-macro-parentheses): a type */                                     \
    uint32_t count, room;                                                                          \
  }
#define PTX_EACH(item, list)                                                                       \
  for (__typeof__((list).at[0]) *(item) = (list).at; (item) && (item) < (list).at + (list).count;  \
       (item)++)

typedef enum {
  PTX_GENERIC,
  PTX_GLOBAL,
  PTX_CONSTANT,
  PTX_SHARED,
  PTX_LOCAL,
  PTX_PARAMETER,
  PTX_REGISTER,
  PTX_CODE
} ptx_space;

/* Addresses. A global or constant address is the host's own. A shared one is an offset into the
 * kernel's shared window, and its generic form is the host's. The rest lie in two windows that no
 * host maps. */
#define PTX_WINDOW_BITS 48
/* A function, or a variable that nothing defines: its symbol's number, above PTX_SYMBOL_BITS. */
#define PTX_SYMBOL_WINDOW (UINT64_C(0x0F01) << PTX_WINDOW_BITS)
/* The generic form of a local or a parameter address. Such an address holds, from the top: the
 * depth of a call frame, or 0 for the running one; one of its segments; and a biased offset. */
#define PTX_LOCAL_WINDOW (UINT64_C(0x0F02) << PTX_WINDOW_BITS)
enum {
  PTX_SYMBOL_BITS = 20,
  PTX_SEGMENT_SHIFT = 20,
  PTX_DEPTH_SHIFT = 22,
  PTX_OFFSET_BIAS = 1 << 18
};
typedef enum { PTX_LOCALS, PTX_CALL_PARAMETERS, PTX_ALLOCAS, PTX_KERNEL_PARAMETERS } ptx_segment;

static inline uint64_t ptx_local_address(ptx_segment segment, uint64_t offset) {
  return ((uint64_t)segment << PTX_SEGMENT_SHIFT) + PTX_OFFSET_BIAS + offset;
}

static inline uint64_t ptx_round_up(uint64_t bytes, uint64_t alignment) {
  return (bytes + alignment - 1) & ~(alignment - 1);
}

static inline uint64_t ptx_low_bits(unsigned count) {
  return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

typedef struct ptx_function ptx_function;
typedef struct ptx_unit ptx_unit;

/* A place in a unit's text. */
typedef struct {
  const char *at;
  uint32_t line;
} ptx_position;

/* One declaration of a variable or a function. */
typedef struct ptx_symbol {
  ptx_variable variable; /* its name; the rest is for global and constant variables */
  ptx_unit *unit;
  ptx_space space;
  ptx_type type;
  uint32_t number, alignment;
  bool defined, exported, weak;
  bool dynamic;     /* an `.extern .shared` array with no size */
  bool reserved;    /* the part of shared memory that the driver keeps for cooperative groups */
  bool in_function; /* a shared variable that a function declares */
  ptx_position initialiser;
  ptx_function *function;
  const char *alias_of;
  struct ptx_symbol *next; /* in its bucket */
} ptx_symbol;

/* An operand: twice the number of a register's row, or twice that of a constant's plus one. */
typedef uint32_t ptx_row;
#define PTX_NO_ROW UINT32_MAX
static inline bool ptx_is_register(ptx_row row) { return !(row & 1); }

typedef enum {
  /* These take a guard, and go on to the next instruction. */
  PTX_OP_ARITH,
  PTX_OP_KEEP_FACTORS, /* a mul that is fused: it copies its two sources; see load/contraction.c */
  PTX_OP_FUSED,        /* an add or a sub that has become an fma */
  PTX_OP_SPECIAL,
  PTX_OP_FRAME_ADDRESS,
  PTX_OP_SHARED_ADDRESS,
  PTX_OP_CONVERT_ADDRESS,
  PTX_OP_IS_SPACE,
  PTX_OP_LOAD_PARAMETER, /* of a kernel, at a known offset */
  PTX_OP_LOAD,
  PTX_OP_STORE,
  PTX_OP_FENCE,
  PTX_OP_ASYNC_COPY,
  PTX_OP_AWAIT_PRIMARY,
  PTX_OP_TRIGGER_DEPENDENTS,
  PTX_OP_ALLOCA,
  PTX_OP_STACK_SAVE,
  PTX_OP_STACK_RESTORE,
  /* Lanes may have to wait at these, so the decoder turns a guard into a branch around them. */
  PTX_OP_STRONG_LOAD, /* volatile, relaxed or acquire */
  PTX_OP_STRONG_STORE,
  PTX_OP_ATOMIC,
  PTX_OP_MBARRIER,
  PTX_OP_BARRIER,
  PTX_OP_COLLECTIVE,
  PTX_OP_MATRIX,
  PTX_OP_ACTIVE_MASK,
  PTX_OP_SLEEP,
  PTX_OP_CALL,
  /* Each basic block ends in one of these. */
  PTX_OP_BRANCH,
  PTX_OP_BRANCH_INDEXED,
  PTX_OP_RETURN,
  PTX_OP_EXIT,
  PTX_OP_TRAP,
  PTX_OP_UNSUPPORTED
} ptx_op;

static inline bool ptx_takes_guard(ptx_op op) {
  return op < PTX_OP_STRONG_LOAD || op == PTX_OP_BRANCH;
}
static inline bool ptx_ends_block(ptx_op op) { return op >= PTX_OP_BRANCH; }

/* clang-format off */
typedef enum {
  PTX_TID, PTX_NTID, PTX_CTAID, PTX_NCTAID, /* these have an x, a y and a z */
  PTX_LANEID, PTX_LANEMASK_EQ, PTX_LANEMASK_LE, PTX_LANEMASK_LT, PTX_LANEMASK_GE, PTX_LANEMASK_GT,
  PTX_WARPID, PTX_NWARPID, PTX_SMID, PTX_NSMID, PTX_GRIDID, PTX_WORKSPACE_HIGH, PTX_WORKSPACE_LOW,
  PTX_CLOCK, PTX_CLOCK_HIGH, PTX_CLOCK64, PTX_DYNAMIC_SHARED, PTX_TOTAL_SHARED
} ptx_special;

typedef enum {
  PTX_SHUFFLE_UP, PTX_SHUFFLE_DOWN, PTX_SHUFFLE_BUTTERFLY, PTX_SHUFFLE_INDEX,
  PTX_VOTE_ALL, PTX_VOTE_ANY, PTX_VOTE_UNIFORM, PTX_VOTE_BALLOT,
  PTX_MATCH_ANY, PTX_MATCH_ALL, PTX_REDUCE, PTX_ELECT, PTX_SYNC_WARP, PTX_MEET_FOR_MATRIX
} ptx_collective;
/* clang-format on */

typedef enum { PTX_NO_REDUCTION, PTX_POPC, PTX_ALL, PTX_ANY } ptx_barrier_reduction;
typedef enum { PTX_CTA, PTX_CLUSTER, PTX_GPU, PTX_SYSTEM } ptx_scope;
typedef enum {
  PTX_WEAK,
  PTX_VOLATILE,
  PTX_RELAXED,
  PTX_ACQUIRE,
  PTX_RELEASE,
  PTX_ACQUIRE_RELEASE,
  PTX_SEQUENTIAL
} ptx_semantics;

/* Which sources of an arithmetic instruction decide its result. */
typedef enum { PTX_USES_ALL, PTX_SELECTS, PTX_ZERO_DECIDES, PTX_TRUE_DECIDES } ptx_dependence;

/* A load, a store or an atomic. Its first source is the address, and any others are the data. A
 * b128 value is two elements of 8 bytes. */
typedef struct {
  int64_t offset;
  uint64_t register_mask; /* the bits that a destination has */
  uint8_t space, semantics, scope;
  uint8_t elements, element_bytes;
  bool is_signed;
  bool read_only;        /* ld.global.nc and ldu */
  bool maybe_speculated; /* the address is a variable's, so the compiler knows it safe to load */
  bool compares;         /* atom.cas: the expected value's elements, and then the new one's */
  uint8_t operation;     /* a ptx_atom_op */
  uint32_t used_bytes;   /* a bit for each byte that the program may look at */
  ptx_atom_combine combine[2]; /* in global memory, and in shared */
} ptx_access;

typedef enum {
  PTX_MBARRIER_INIT,
  PTX_MBARRIER_INVALIDATE,
  PTX_MBARRIER_ARRIVE,
  PTX_MBARRIER_DROP,
  PTX_MBARRIER_EXPECT,
  PTX_MBARRIER_COMPLETE,
  PTX_MBARRIER_TEST,
  PTX_MBARRIER_PENDING,
  PTX_MBARRIER_TRACK, /* cp.async.mbarrier.arrive.noinc */
  PTX_MBARRIER_TRACK_EXTRA
} ptx_mbarrier_action;

/* In this and the next two, an address is two sources: a base and an offset. Here the address is
 * followed by a count, a state or a parity. */
typedef struct {
  uint8_t action, space;
  bool relaxed, expects_bytes, no_complete, by_parity;
} ptx_mbarrier_op;

typedef enum { PTX_COPY_START, PTX_COPY_COMMIT, PTX_COPY_WAIT, PTX_COPY_WAIT_ALL } ptx_copy_action;

/* A start has the two addresses and the size. Then comes the mbarrier's address; or, unless it is
 * bulk, the source's size or a predicate that says to ignore the source. */
typedef struct {
  uint8_t action;
  bool bulk, on_mbarrier, only_reads;
  bool may_ignore, negated;
  uint8_t to_space, from_space;
} ptx_async_copy;

/* A product, a load or a store, or with neither a movmatrix. A load or a store has the address, the
 * stride and any data. */
typedef struct {
  const ptx_mma *mma;
  const ptx_matrix_transfer *transfer;
  uint8_t space;
} ptx_matrix_op;

/* Arguments and results lie in the caller's PTX_CALL_PARAMETERS. */
typedef struct {
  const ptx_symbol *callee; /* NULL if the instruction's source points to it */
  const ptx_parameter *arguments, *results;
  uint32_t argument_count, result_count;
} ptx_call;

typedef struct {
  uint8_t op, destinations, sources;
  uint8_t dependence;
  bool negated;   /* the guard is written `@!p` */
  bool synthetic; /* the decoder added it */
  bool compares;  /* setp and set, whose first two sources guide a fuzzer */
  ptx_row guard;
  uint32_t order;    /* of diverged lanes, those with the least go first; see load/flow.c */
  uint32_t location; /* in its function's list */
  ptx_row *rows;     /* the destinations, and then the sources */
  /* Most instructions are unguarded arithmetic with one destination and up to three sources. Such a
   * one has its rows here too, filled up with its destination. */
  bool is_plain;
  ptx_row plain_rows[4];
  union {
    ptx_arith arith;
    struct {
      ptx_arith fma;
      uint64_t signs; /* the bits to flip in source number `negated` */
      uint8_t negated;
    } fused;
    ptx_access access;
    ptx_mbarrier_op mbarrier;
    ptx_async_copy copy;
    ptx_matrix_op matrix;
    ptx_call call;
    uint32_t target; /* of a branch: an instruction's index */
    struct {
      uint32_t *targets, count;
    } table;
    struct {
      uint8_t which, dimension;
    } special;
    struct {
      const ptx_symbol *symbol;
      uint64_t offset; /* or all of a local address */
      uint8_t space;
      bool to_generic;
    } address;
    struct {
      uint8_t kind; /* the mask is the last source */
      bool negated; /* the predicate is written `!p` */
      ptx_atom_combine combine;
    } collective;
    struct {
      uint8_t reduction; /* the sources are the barrier, the thread count or 0, and a predicate */
      bool negated, aligned, passes; /* the last is bar.arrive */
    } barrier;
    struct {
      uint8_t semantics, scope;
    } fence;
    uint32_t alignment; /* of alloca */
    const char *lacks;  /* what an unsupported instruction needs */
  };
} ptx_instruction;

/* A `.loc`. The first of a function stands for none. */
typedef struct {
  uint32_t file, line, column;
  uint32_t inlined_at; /* another location, or 0 */
  bool guessed;        /* it says line 0, so this is the location before it */
} ptx_location;

struct ptx_function {
  const ptx_symbol *symbol;
  ptx_position header;
  bool is_kernel, decoded, calls_indirectly;
  bool in_initialiser; /* a variable starts out with its address */
  PTX_LIST(ptx_parameter) parameters, results;
  PTX_LIST(const ptx_symbol *) references; /* the functions and shared variables that it names */
  PTX_LIST(ptx_location) locations;
  ptx_instruction *code;
  uint32_t instruction_count;
  uint32_t row_count, rows_read_first; /* the latter come first, and may be read unwritten */
  uint64_t (*constants)[PTX_LANES];
  uint32_t call_parameter_bytes, local_bytes;
  const ptx_kernel *visited_for;
  struct ptx_counts *counts;       /* run/profile.c's, for each instruction */
  struct ptx_call_path *call_path; /* run/sites.c's: the one with no caller */
};

/* Where a shared variable lies: on the device, counted from the block's first byte. */
typedef struct {
  const ptx_symbol *symbol;
  size_t offset;
} ptx_shared_variable;

struct ptx_kernel {
  ptx_function function;
  ptx_kernel_info info;
  bool prepared;
  PTX_LIST(ptx_shared_variable) shared;
};

typedef struct {
  uint32_t number;
  const char *path;
  bool in_toolkit; /* or in the system's headers */
} ptx_file;

/* One text of a module. */
struct ptx_unit {
  ptx_module *module;
  const char *name, *text, *end;
  uint32_t target;
  bool debug; /* compiled with -G */
  PTX_LIST(ptx_file) files;
};

/* Memory that is freed all at once. */
typedef struct {
  struct ptx_chunk *chunks;
  char *next;
  size_t left;
} ptx_arena;

struct ptx_module {
  ptx_arena arena;
  ptx_unit *units;
  size_t unit_count;
  ptx_symbol **buckets;
  size_t bucket_count;
  PTX_LIST(ptx_symbol *) symbols, variables;
  PTX_LIST(ptx_kernel *) kernels;
  ptx_symbol *reserved_shared; /* NULL until code names it */
  char *constants;             /* the storage of all constant variables, with gaps */
  size_t constants_span, constant_bytes;
  bool attached;
};

/* Variables are this far apart, so that a small overrun lands in none. */
enum { PTX_VARIABLE_GAP = 512 };

/* False if its text is refused. */
bool ptx_decode_function(ptx_function *function, ptx_error *error);
/* The name that the source gives a variable, as far as its mangled one tells. */
void ptx_source_name(const char *mangled, char *name, size_t room);

#endif
