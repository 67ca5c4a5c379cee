/* What the kernel's files share. Only those that include binding.h know Python, and they
 * check every size: the rest trusts its arguments and can run without the GIL. */
#ifndef SEQLABEL_KERNEL_H
#define SEQLABEL_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#if defined(__GNUC__)
#define INLINE static inline __attribute__((always_inline))
#define PREFETCH(address) __builtin_prefetch(address)
#define PREFETCH_TO_WRITE(address) __builtin_prefetch(address, 1)
#else
#define INLINE static inline
#define PREFETCH(address) ((void)(address))
#define PREFETCH_TO_WRITE PREFETCH
#endif

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define CODE_POINTS 0x110000

/* Units are handled a block at a time, so that what is being summed stays in the first cache. */
enum { BLOCK = 256, CACHE_LINE = 64 };

/* Scratch memory that is on the stack if it is small, as for a short text malloc takes too long. */
typedef struct {
    _Alignas(CACHE_LINE) char small[8192];
    void *large;
} Scratch;

/* Returns memory that is aligned to a cache line, or NULL. Each Scratch gives memory once. */
INLINE void *scratch_take(Scratch *scratch, size_t size) {
    char *large = scratch->large = size > sizeof scratch->small ? malloc(size + CACHE_LINE) : NULL;
    return size <= sizeof scratch->small ? scratch->small
           : large                       ? large + -(uintptr_t)large % CACHE_LINE
                                         : NULL;
}

INLINE void scratch_free(Scratch *scratch) {
    if (scratch->large) free(scratch->large);
}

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

/* Returns whether no mark is UNSURE. */
bool mark_plain(Text text, const uint8_t classes[0x10000], uint8_t *marks);

/* ---- technical.c */

void mark_technical(Text text, uint8_t *marks);

/* ---- trie.c and trie_building.c */

enum { MAX_SOURCES = 4 };

typedef struct {
    uint64_t edge;  /* its parent and its character, and then a bit for each kind of child */
    uint32_t value; /* 0 where no string ends */
    uint32_t
        bigram; /* the id of its two characters, in the vocabulary that the trie has taken in */
} Node;

/* The nodes of one depth, in a perfect hash table. */
typedef struct {
    Node *nodes;
    uint16_t *pilots;
    uint64_t factor, slots, buckets;
} Level;

typedef struct {
    uint32_t *singles; /* the values of the characters below `single_count`, and then a 0 */
    size_t single_count;
    Level *levels; /* [depth], from two to `depth` */
    void *memory;
    size_t depth, shortest, longest; /* the last two bound the lengths of the members */
    uint32_t max_value, max_bigram;
    uint8_t max_grade[MAX_SOURCES]; /* the maximum of each byte of the values */
} Trie;

typedef enum { TRIE_OK, TRIE_NO_MEMORY, TRIE_NOT_A_TREE } TrieStatus;

/* The arrays of text/trie.py as they are stored, each in the width that it needs. */
typedef struct {
    Text steps, codes, values;
} StoredTrie;

/* The trie takes in the members of two characters of `bigrams`, unless that is NULL. */
TrieStatus trie_build(Trie *trie, StoredTrie stored, const Trie *bigrams);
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
    uint64_t key[BLOCK];
    uint32_t start[BLOCK], slot[BLOCK];
    size_t length, found; /* what the last step found */
    uint32_t found_start[BLOCK], found_value[BLOCK];
    uint32_t bigrams[BLOCK]; /* [start], between the first step and the second */
} Walk;

/* Matches start in the first `count` codes (at most BLOCK), and end within `available`. Other work
 * can hide the wait for memory between this call and each step. */
void walk_begin(Walk *walk, const Trie *trie, const uint32_t *codes, size_t count,
                size_t available);
/* Finds the matches of the next length. Some walk must be active. */
void walk_step(Walk *walk);

/* The values of at most BLOCK hashes, in a trie that features/token.py has made. */
void trie_look_up_hashes(const Trie *trie, const uint32_t *hashes, size_t count, uint32_t *values);

/* ---- network.c; runtime/folding.py explains the numbers. */

enum {
    LANES = 32, /* the hidden width is a multiple of this */
    GROUP = 4,  /* and the width of rows that are projected, of this */
    MAX_MATCH = 32,
    BANDS = 4, /* as in features/lexicon.py */
    PLACES = 3,
    SHAPES = 961, /* as in features/token.py */
    MAX_TEMPLATES = 32,
};

/* The first four are for characters, and the others for tokens; LAYOUT is for their gaps. A BIGRAM
 * is an n-gram whose ids a lexicon's trie has taken in, so that the two share a look-up. */
typedef enum { NGRAM, BIGRAM, LEXICON, RAW_LEXICON, HASHED, PREFIX, SHAPE, LAYOUT } TemplateKind;

typedef struct {
    TemplateKind kind;
    const Trie *trie;
    size_t length;       /* of an n-gram, or of the suffix or prefix that is hashed */
    const int16_t *rows; /* [id][width] */
    size_t width;
    const int16_t *projection; /* [width][size * hidden]; NULL where the rows are folded */
    size_t sources, first_row[MAX_SOURCES];
    /* Worked out ahead by prepare_rows: the folded rows of a projected template's first ids, or
     * for each short length and each grade of a lexicon, the sum of a whole word's rows. */
    int16_t *prepared;
    size_t prepared_count; /* of ids, or of grades */
    void *memory;
} Template;

typedef struct {
    const uint32_t *normaliser; /* [CODE_POINTS] */
    Template templates[MAX_TEMPLATES];
    size_t template_count, size, hidden, tags;
    const int16_t *bias;       /* [hidden] */
    const int16_t *output;     /* [tag][hidden] */
    const double *output_bias; /* [tag] */
    double scale;
} Network;

/* Fills `scores` [unit][tag] for one row, or returns false when memory runs out. The units are
 * tokens of `sizes` characters, each of which may begin with a space; without `sizes`, characters.
 */
bool network_score(const Network *network, const uint32_t *codes, const int64_t *sizes,
                   size_t length, double *scores);

/* ---- token_ids.c; the ids are those of features/token.py. */

typedef struct {
    Text text;
    const uint32_t *normaliser;
} Source;

typedef struct {
    size_t start, end;
} Token;

/* Outside the text, it is NUL. */
INLINE uint32_t code_at(Source source, size_t index) {
    return index < source.text.length ? source.normaliser[character_at(source.text, index)] : 0;
}

enum { FIRST_HAN = 0x3400 };

/* The ids of at most BLOCK tokens, for each template. */
void look_up_tokens(const Network *network, Text text, const Token *tokens, size_t count,
                    uint32_t ids[][BLOCK]);

/* ---- rows.c, word_rows.c and lexicon_rows.c: the arithmetic of folded networks. */

/* The hidden layer of a row. A unit's table row is added at `narrow + unit * hidden`.
 *
 * Folding leaves room in 16 bits for all the words of two and three characters that can cover a
 * unit, and for LONG_WORDS longer ones. The rows of any more words go to the wide sums. */
typedef struct {
    int16_t *narrow;     /* [position][hidden] */
    int32_t *wide;       /* [position][hidden], unset except where `is_wide` */
    uint8_t *is_wide;    /* [position] */
    uint8_t *long_words; /* [unit], how many of them the narrow sums hold */
} Sums;

enum { SHORT_WORD = 3, LONG_WORDS = 2 };

/* The shape of the bundled word models, whose loops are short enough to gain from unrolling. */
enum { WORDS_HIDDEN = 32, WORDS_SPAN = 5 * WORDS_HIDDEN };

INLINE void prefetch_row(const int16_t *row, size_t width) {
    for (size_t at = 0; at < width; at += CACHE_LINE / sizeof *row) PREFETCH(row + at);
}

/* Whether a network has that shape, and begins with folded characters and with projected bigrams of
 * one group. Those two then take one pass. */
INLINE bool starts_like_words(const Network *network) {
    const Template *first = network->templates, *second = first + 1;
    return network->hidden == WORDS_HIDDEN && network->size * WORDS_HIDDEN == WORDS_SPAN &&
           network->template_count > 1 && first->kind == NGRAM && first->length == 1 &&
           !first->projection && second->kind == BIGRAM && second->projection &&
           second->width == GROUP;
}

/* Sets what a template has `prepared`, given how many rows it has. False if memory runs out. */
bool prepare_rows(const Network *network, Template *template, size_t rows);
void set_to_bias(const Network *network, size_t count, int16_t *restrict sums);
void add_rows(const Network *network, const Template *template, const uint32_t *ids, size_t count,
              int16_t *sums);
/* Adds the first two templates of a network that starts like words. It also does `walk_begin` and
 * the first `walk_step` in the trie of the bigrams. */
void add_characters_and_bigrams(const Network *network, Walk *walk, const uint32_t *codes,
                                size_t count, size_t available, int16_t *restrict sums);
void add_matches(const Network *network, const Template *template, const Walk *walk, Sums sums);
/* Sets the sums of windows whose ids lie end to end, for each template. */
void sum_windows(const Network *network, uint32_t ids[][BLOCK], size_t count, int16_t *sums);

/* ---- output.c: the output layer, from the sums of `count` positions to `scores` [count][tag]. */

void apply_output(const Network *network, const int16_t *sums, size_t count, double *scores);
/* The same, from sums of which some may be wide. */
void apply_wide_output(const Network *network, Sums sums, size_t count, double *scores);

/* ---- chain.c */

/* One sequence. */
typedef struct {
    const double *scores;      /* [length][tags], or [length][tags + 1][tags] if it has edges */
    const double *transitions; /* [tags + 1][tags + 1] */
    size_t length, tags;
    bool has_edges;
} Chain;

/* `scratch` is [length + tags][tags]. */
void chain_viterbi(const Chain *chain, double *scratch, int32_t *path);

typedef struct {
    double score;
    size_t source; /* the place, in the lists of the unit before, of the path that this extends */
} Ranked;

/* `lists` [length + 1][tags][n] and `heads` [tags] are scratch. `paths` is [length][n]. */
void chain_n_best(const Chain *chain, size_t n, Ranked *lists, size_t *heads, int32_t *paths,
                  double *scores);

typedef struct {
    const double *weights; /* from chain_weigh_transitions */
    double peak;
    double *log_partition; /* NaN, with the rest unfinished, where the scores lie too far apart */
    double *counts;        /* [tags + 1][tags + 1]; NULL where only segments are to be weighed */
    double *marginals, *after; /* [length][tags] */
    double *edges;             /* shaped as the scores; untouched unless they are edges */
} Posterior;

/* Fills `weights` with exp(transitions - peak) and then their transpose. Returns the peak. */
double chain_weigh_transitions(const Chain *chain, double *weights);
/* `scratch` is [length][tags]. */
void chain_posterior(const Chain *chain, const Posterior *out, double *scratch);

enum { OUTSIDE, OPENS, GOES_ON }; /* the kinds of tag, as in text/tags.py */

/* The probability that a segment of `path` is one, from a posterior without counts and its scratch.
 */
double chain_weigh_segment(const Chain *chain, const Posterior *out, const double *scratch,
                           const uint8_t *kinds, const int32_t *path, size_t start, size_t end);

/* ---- softmax.c */

/* Finds each unit's `best` tag, and leaves its probability at the start of `work`
 * [2][length][tags]. */
void softmax_peaks(const double *scores, size_t length, size_t tags, int32_t *restrict best,
                   double *restrict work);

/* ---- decoder.c; runtime/decoder.py describes it. */

enum { S, B, I, E, TAGS }; /* the tags of words */
enum { MARKS = CUT + 1 };  /* that a unit can have */

/* A span, as text/records.py has it. */
typedef struct {
    int64_t start, end;
    int32_t label, row;
    double score;
} Record;

/* Words, and tags that do not depend on their neighbours, have quicker ways to the best path. */
typedef enum { ANY_CHAIN, WORD_CHAIN, NO_CHAIN } ChainKind;

typedef struct {
    size_t tags;
    const double *transitions; /* [tags + 1][tags + 1] */
    const double *penalties;   /* [mark][next mark][tag]: 0, or minus infinity */
    const uint8_t *kinds;      /* [tag] */
    const int32_t *labels;     /* [tag] */
    double *weights, peak;     /* from chain_weigh_transitions */
    ChainKind chain_kind;
    size_t finer_grains; /* of words, decoded first; their transitions lie before `transitions` */
} Decoder;

/* The units of one row. */
typedef struct {
    size_t length;
    int32_t number;
    int64_t *starts, *ends; /* [length], in the text; NULL for adjacent characters */
    int64_t origin;         /* where those begin */
    uint8_t *marks;         /* [length + 1] */
} Row;

typedef enum { DECODED, OUT_OF_MEMORY, UNDERFLOW } DecodeStatus;

ChainKind chain_kind_of(const Decoder *decoder);
/* In word_path.c. The `scores` are [length][finer_grains + 1][TAGS], and the `path` is that of the
 * last grain. Each grain before it marks the insides of its words as JOIN. */
bool is_word_chain(const Decoder *decoder);
void best_word_path(const Decoder *decoder, Row row, const double *scores, int32_t *restrict path);
/* In word_probabilities.c. Leaves the forward and the backward weights of the `path` of a row of
 * words at the start of `work` [2 + TAGS][length]. The `total` is NaN if they lie too far apart. */
void weigh_words(const Decoder *decoder, const double *scores, const int32_t *path, size_t length,
                 double *work, double *total);
/* Writes the row's spans from `*records` on, one a unit at most, and advances that pointer. The
 * scores are changed. */
DecodeStatus decode_row(const Decoder *decoder, Row row, double *scores, bool has_edges,
                        bool is_weighed, Record **records);

/* ---- versions.c */

#if defined(__GNUC__) && defined(__x86_64__)
#define HAS_VERSIONS
#if __has_include(<avxvnniintrin.h>)
#define HAS_VNNI
#endif
#elif defined(__GNUC__) && defined(__aarch64__)
#define HAS_NEON
#if defined(__ARM_FEATURE_DOTPROD) || (defined(__linux__) && !defined(__clang__))
#define HAS_DOTPROD
#endif
#endif

typedef enum { PORTABLE, NEON, AVX2, AVX512 } InstructionSet;
extern InstructionSet instruction_set;
extern bool uses_vnni;    /* the integer dot products of that set: AVX-VNNI or AVX-512 VNNI */
extern bool uses_dotprod; /* and those of NEON */

/* Picks the best set that the processor has, but none past the one that `limit` names. */
const char *choose_instruction_set(const char *limit);

#endif
