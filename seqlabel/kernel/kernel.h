/* What the kernel's files share. Only those that include binding.h know Python, and they
 * check every size: the rest trusts its arguments and can run without the GIL. */
#ifndef SEQLABEL_KERNEL_H
#define SEQLABEL_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define INLINE static inline __attribute__((always_inline))
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define INLINE static inline
#define PREFETCH(address) ((void)(address))
#endif

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define CODE_POINTS 0x110000

/* Units are handled a block at a time, so that what is being summed stays in the first cache. */
enum { BLOCK = 256, CACHE_LINE = 64 };

/* ---- Text, in any of the three widths in which Python keeps it. */

typedef struct {
    const void *data;
    int width;
    size_t length;
} Text;

INLINE uint32_t character_at(Text text, size_t index) {
    return text.width == 2   ? ((const uint16_t *)text.data)[index]
           : text.width == 1 ? ((const uint8_t *)text.data)[index]
                             : ((const uint32_t *)text.data)[index];
}

/* ---- marks.c; the values are those of text/marks.py. */

enum { FREE, JOIN, CUT, SPACE, UNSURE };

void mark_plain(Text text, const uint8_t classes[0x10000], uint8_t *marks);

/* ---- resolve.c; the tags are those of text/scheme.py. */

enum { S, B, I, E, TAGS };

/* Turns the marks of a sequence, none of which is SPACE, into JOIN and CUT. */
void resolve_marks(const double *restrict scores, size_t length, const double *restrict transitions,
                   uint8_t *restrict marks);

/* ---- trie.c */

enum { MAX_SOURCES = 4, WAYS = 5 };

/* The slots that share a cache line. They fill up in order. */
typedef struct {
    uint64_t keys[WAYS];   /* character and parent node; 0 in an empty slot */
    uint32_t values[WAYS]; /* 0 where no string ends */
} Bucket;

typedef struct {
    Bucket *buckets;
    uint32_t *filter; /* a Bloom filter of the keys, with a word for each bucket */
    size_t count;
} Level;

typedef struct {
    uint32_t *singles; /* the values of the characters below `single_count`, and then a 0 */
    size_t single_count;
    Level *levels;     /* [depth], from depth two */
    void *memory;
    size_t shortest, longest;       /* bounds on the lengths of the members */
    uint32_t max_value;
    uint8_t max_grade[MAX_SOURCES]; /* the maximum of each byte of the values */
} Trie;

typedef enum { TRIE_OK, TRIE_NO_MEMORY, TRIE_NOT_A_TREE } TrieStatus;

TrieStatus trie_build(Trie *trie, const uint32_t *parents, const uint32_t *codes,
                      const uint32_t *values, size_t count);
void trie_free(Trie *trie);

INLINE uint32_t trie_single(const Trie *trie, uint32_t code) {
    return trie->singles[MIN(code, trie->single_count)];
}

/* Finds the longer members that start in a block, one length at a time. */
typedef struct {
    const Trie *trie;
    const uint32_t *codes;
    size_t available;
    size_t active; /* the walks still going */
    uint32_t start[BLOCK], node[BLOCK];
    size_t length, found; /* what the last step found */
    uint32_t found_start[BLOCK], found_value[BLOCK];
} Walk;

/* Matches start in the first `count` codes (at most BLOCK), and end within `available`. */
void walk_begin(Walk *walk, const Trie *trie, const uint32_t *codes, size_t count, size_t available);
bool walk_step(Walk *walk);

/* ---- network.c; runtime/folding.py explains the numbers. */

enum {
    LANES = 32,   /* the hidden width is a multiple of this */
    GROUP = 4,    /* and the width of rows that are projected, of this */
    MAX_MATCH = 32,
    BANDS = 4,    /* as in features/lexicon.py */
    PLACES = 3,
    MAX_TEMPLATES = 32,
};

typedef struct {
    const Trie *trie;
    bool reads_raw;
    size_t order;              /* of an n-gram; 0 for a lexicon */
    const int16_t *rows;       /* [id][width] */
    size_t width;
    const int16_t *projection; /* [width][size * hidden]; NULL where the rows are folded */
    size_t sources, first_row[MAX_SOURCES];
} Template;

typedef struct {
    const uint32_t *normaliser; /* [CODE_POINTS] */
    Template templates[MAX_TEMPLATES];
    size_t template_count, size, hidden, tags;
    const int16_t *bias;       /* [hidden] */
    const int16_t *output;     /* [tag][hidden] */
    const double *output_bias; /* [tag] */
    double scale;
    const double *transitions; /* [tags + 1][tags + 1] */
} Network;

/* Both return false when memory runs out. */
bool network_score(const Network *network, Text text, const int64_t *lengths, size_t sequences,
                   double *scores);
bool network_resolve(const Network *network, Text text, uint8_t *marks);

/* ---- loops.c: the arithmetic, compiled once for each instruction set. */

typedef struct {
    const char *name;
    /* Each of these adds a row of `span` values for a unit at `sums + unit * hidden`. */
    void (*add_rows)(int16_t *sums, size_t hidden, size_t span, const Template *template,
                     const uint32_t *ids, size_t count);
    void (*add_projected)(int16_t *sums, size_t hidden, size_t span, const Template *template,
                          const uint32_t *ids, size_t count);
    void (*add_matches)(int16_t *sums, size_t hidden, size_t span, const Template *template,
                        const Walk *walk);
    void (*output)(const Network *network, const int16_t *sums, size_t count, double *scores);
    /* Overwrites `scores`. See chain/viterbi.py. */
    void (*viterbi)(double *scores, size_t length, size_t tags, const double *transitions,
                    int32_t *path);
    /* See chain/posterior.py. */
    void (*forward)(const double *weights, size_t length, size_t tags, const double *transitions,
                    double *out);
} Loops;

extern const Loops *loops;

/* Picks the best set that the processor has, but none past the one that `limit` names. */
void choose_loops(const char *limit);

#endif
