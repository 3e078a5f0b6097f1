// What generated loops and their driver share.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;
typedef signed char s8;
typedef short s16;
typedef int s32;
typedef long long s64;

#define VECTOR(lane, count) __typeof__(lane __attribute__((ext_vector_type(count))))

// `aa` and `bb` are `a` and `b` in full.
typedef struct {
  u64 (*loop)(void *to, const void *from, u32 a, u32 b, u64 aa, u64 bb);
  // Whether `from` points among the elements of `to`.
  int overlaps;
  int count;
  u64 arguments[12][2];
} Test;

// The last has no loop.
extern const Test tests[];
extern volatile u32 turns;
extern volatile u64 seen;

static inline u32 rot32(u32 x, int n) { return x >> n | x << (32 - n); }
static inline u64 rot64(u64 x, int n) { return x >> n | x << (64 - n); }
static inline int at_most(int x, int most) { return x < most ? x : most; }
static inline int at_least(int x, int least) { return x > least ? x : least; }
