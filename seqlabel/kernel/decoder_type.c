/* The Python type Decoder. See interface.py. It lays out the units of rows as text/rows.py does. */
#include "binding.h"

typedef struct {
    PyObject_HEAD
    Decoder decoder;
    bool spaces_end_rows;
    Loans loans;
} DecoderObject;

/* The arguments of a call, and its results so far. */
typedef struct {
    const DecoderObject *self;
    Text text;
    const uint8_t *marks; /* NULL where the units are tokens */
    const Record *tokens; /* in the order of the text */
    const Record *bounds; /* of each row */
    size_t token_count, row_count;
    const Network *network; /* scores each row; without it, `scores` has the rows' in turn */
    double *scores;
    size_t shape[2]; /* of what is left of `scores` */
    bool is_weighed, is_misfit;

    Row row;
    uint32_t *codes; /* of the row, as network_score takes them */
    int64_t *sizes;
    Record *records, *next_record;
} Call;

/* Makes a row of the characters from `position` on, and returns where that row ends. */
INLINE size_t gather_characters(Call *call, int width, size_t position, size_t end) {
    const uint8_t *marks = call->marks;
    Row row = call->row;
    Text text = {call->text.data, width, call->text.length};
    uint32_t *restrict codes = call->codes;
    size_t length = 0;
    do { /* a run of characters between white space at a time */
        const uint8_t *space = memchr(marks + position, SPACE, end - position);
        size_t size = (space ? (size_t)(space - marks) : end) - position;
        for (size_t at = position; at < position + size; at++, length++) {
            codes[length] = character_at(text, at);
            row.starts[length] = (int64_t)at;
            row.ends[length] = (int64_t)at + 1;
            row.marks[length] = MIN(marks[at], CUT);
        }
        position += size + 1;
    } while (position < end && !call->self->spaces_end_rows);
    call->row.length = length;
    return position;
}

static size_t first_token_from(const Call *call, int64_t offset) {
    size_t low = 0, high = call->token_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (call->tokens[middle].start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Makes a row of the tokens that lie within some bounds. Each gets a space before it. */
static size_t gather_tokens(Call *call, size_t start, size_t end) {
    Row *row = &call->row;
    uint32_t *codes = call->codes;
    int64_t done = (int64_t)start;
    row->length = 0;
    for (size_t index = first_token_from(call, done); index < call->token_count; index++) {
        Record token = call->tokens[index];
        if (token.start < done || token.end <= token.start || token.end > (int64_t)end) break;
        *codes++ = ' ';
        for (done = token.start; done < token.end; done++)
            *codes++ = character_at(call->text, (size_t)done);
        call->sizes[row->length] = 1 + token.end - token.start;
        row->starts[row->length] = token.start;
        row->ends[row->length] = token.end;
        row->marks[row->length++] = FREE;
    }
    return end;
}

static DecodeStatus score_and_decode(Call *call) {
    const Decoder *decoder = &call->self->decoder;
    Row row = call->row;
    row.marks[0] = row.marks[row.length] = CUT;
    bool has_edges = call->shape[1] != decoder->tags;
    if (!call->network) {
        if ((call->is_misfit = row.length > call->shape[0])) return DECODED;
        double *scores = call->scores;
        call->scores += row.length * call->shape[1];
        call->shape[0] -= row.length;
        return decode_row(decoder, row, scores, has_edges, call->is_weighed, &call->next_record);
    }
    Scratch scratch;
    double *scores = scratch_take(&scratch, row.length * call->network->tags * sizeof *scores);
    const int64_t *sizes = call->marks ? NULL : call->sizes;
    DecodeStatus status = OUT_OF_MEMORY;
    if (scores && network_score(call->network, call->codes, sizes, row.length, scores) &&
        (!decoder->finer_grains || keep_finer_words(decoder, row, scores)))
        status = decode_row(decoder, row, scores, has_edges, call->is_weighed, &call->next_record);
    scratch_free(&scratch);
    return status;
}

static DecodeStatus decode_rows(Call *call) {
    DecodeStatus status = DECODED;
    for (size_t index = 0; index < call->row_count; index++) {
        size_t position = (size_t)call->bounds[index].start, end = (size_t)call->bounds[index].end;
        call->row.number = (int32_t)index;
        while (position < end && status == DECODED && !call->is_misfit) {
            position = !call->marks ? gather_tokens(call, position, end)
                       : call->text.width == 2
                           ? gather_characters(call, 2, position, end)
                           : gather_characters(call, call->text.width, position, end);
            if (call->row.length) status = score_and_decode(call);
        }
    }
    call->is_misfit |= status == DECODED && call->shape[0];
    return status;
}

/* Returns the records, or None where the scores lie too far apart for chain_posterior. */
static PyObject *run(Call *call) {
    size_t longest = 0, total = 0;
    for (size_t index = 0; index < call->row_count; index++) {
        int64_t start = call->bounds[index].start, end = call->bounds[index].end;
        if (!require(0 <= start && start <= end && (uint64_t)end <= call->text.length &&
                         end - start < INT32_MAX,
                     "a row lies outside the text"))
            return NULL;
        longest = Py_MAX(longest, (size_t)(end - start));
        total += (size_t)(end - start);
    }
    size_t per_character = 3 * sizeof(int64_t) + 2 * sizeof(uint32_t) + sizeof(uint8_t);
    Scratch scratch;
    if (total > PY_SSIZE_T_MAX / (sizeof(Record) + per_character) ||
        !(call->records =
              scratch_take(&scratch, total * sizeof(Record) + (longest + 1) * per_character)))
        return PyErr_NoMemory();
    call->next_record = call->records;
    call->sizes = (int64_t *)(call->records + total);
    call->row.starts = call->sizes + longest;
    call->row.ends = call->row.starts + longest;
    call->codes = (uint32_t *)(call->row.ends + longest);
    call->row.marks = (uint8_t *)(call->codes + 2 * longest);

    PyThreadState *thread = total >= LONG_TEXT ? PyEval_SaveThread() : NULL;
    DecodeStatus status = decode_rows(call);
    if (thread) PyEval_RestoreThread(thread);
    PyObject *records = NULL;
    Py_ssize_t size = (char *)call->next_record - (char *)call->records;
    if (require(!call->is_misfit, "the scores do not fit the rows"))
        records = status == OUT_OF_MEMORY ? PyErr_NoMemory()
                  : status == UNDERFLOW   ? Py_NewRef(Py_None)
                                          : PyBytes_FromStringAndSize((char *)call->records, size);
    scratch_free(&scratch);
    return records;
}

static bool read_units(Call *call, Loans *loans, PyObject *marks, PyObject *tokens) {
    if (tokens != Py_None) return (call->tokens = read_records(tokens, &call->token_count));
    return (call->marks = borrow(loans, marks, UINT8, false, 1, &call->text.length));
}

static bool read_scorer(Call *call, Loans *loans, PyObject *scorer) {
    size_t tags = call->self->decoder.tags, grains = call->self->decoder.finer_grains + 1;
    if (Py_IS_TYPE(scorer, &NetworkType)) {
        call->network = &((NetworkObject *)scorer)->network;
        call->shape[1] = tags;
        return require(call->network->tags == grains * tags &&
                           reads_only(call->network, !call->marks),
                       "the network is not for these tags or units");
    }
    call->shape[0] = call->shape[1] = ANY;
    return (call->scores = borrow(loans, scorer, FLOAT64, true, 2, call->shape)) &&
           require(grains == 1 && (call->shape[1] == tags || call->shape[1] == (tags + 1) * tags),
                   "the scores do not fit the transitions");
}

static PyObject *decode(PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
    if (!require(count == 6 && PyUnicode_Check(arguments[1]), "the arguments are not decode's"))
        return NULL;
    Call call = {(DecoderObject *)self, text_of(arguments[1]),
                 .is_weighed = arguments[5] == Py_True};
    Record whole = {.end = (int64_t)call.text.length};
    call.bounds = &whole;
    call.row_count = 1;
    Loans loans;
    loans.count = 0;
    PyObject *records = NULL;
    if (read_units(&call, &loans, arguments[2], arguments[4]) &&
        read_scorer(&call, &loans, arguments[0]) &&
        (arguments[3] == Py_None || (call.bounds = read_records(arguments[3], &call.row_count))))
        records = run(&call);
    release_buffers(&loans);
    return records;
}

static PyObject *mark_and_decode(PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
    if (!require(count == 5 && Py_IS_TYPE(arguments[0], &NetworkType) &&
                     PyBytes_Check(arguments[1]) && PyBytes_GET_SIZE(arguments[1]) == 0x10000 &&
                     PyUnicode_Check(arguments[3]),
                 "the arguments are not mark_and_decode's"))
        return NULL;
    Text text = text_of(arguments[3]);
    Scratch scratch;
    uint8_t *marks = scratch_take(&scratch, text.length);
    if (!marks) return PyErr_NoMemory();
    mark_plain(text, (const uint8_t *)PyBytes_AS_STRING(arguments[1]), marks);
    PyObject *records = NULL;
    if (memchr(marks, UNSURE, text.length)) {
        records = Py_NewRef(Py_None);
    } else {
        if (arguments[2] == Py_True) mark_technical(text, marks);
        Record whole = {.end = (int64_t)text.length};
        Call call = {(DecoderObject *)self, text,           marks,
                     .bounds = &whole,      .row_count = 1, .is_weighed = arguments[4] == Py_True};
        if (read_scorer(&call, NULL, arguments[0])) records = run(&call);
    }
    scratch_free(&scratch);
    return records;
}

static bool read_decoder(DecoderObject *self, PyObject *arguments) {
    Decoder *decoder = &self->decoder;
    Loans *loans = &self->loans;
    PyObject *transitions, *penalties, *kinds, *labels;
    int spaces_end_rows;
    size_t tags = ANY, shape[] = {ANY, ANY};
    if (!PyArg_ParseTuple(arguments, "OOOOp", &transitions, &penalties, &kinds, &labels,
                          &spaces_end_rows) ||
        !(decoder->kinds = borrow(loans, kinds, UINT8, false, 1, &tags)) ||
        !require(tags > 0, "there are no tags") ||
        !(decoder->labels = borrow(loans, labels, INT32, false, 1, &tags)) ||
        !(decoder->transitions = borrow(loans, transitions, FLOAT64, false, 2, shape)) ||
        !require(shape[1] == tags + 1 && shape[0] && shape[0] % (tags + 1) == 0 &&
                     (shape[0] == tags + 1 || tags == TAGS),
                 "the transitions do not fit the tags") ||
        !(decoder->penalties =
              borrow(loans, penalties, FLOAT64, false, 2, (size_t[]){MARKS * MARKS, tags})) ||
        !(decoder->weights = allocate(2 * (tags + 1), (tags + 1) * sizeof(double))))
        return false;
    self->spaces_end_rows = spaces_end_rows;
    decoder->tags = tags;
    decoder->finer_grains = shape[0] / (tags + 1) - 1;
    decoder->transitions += decoder->finer_grains * (tags + 1) * (tags + 1);
    decoder->chain_kind = chain_kind_of(decoder);
    Chain chain = {.transitions = decoder->transitions, .tags = tags};
    decoder->peak = chain_weigh_transitions(&chain, decoder->weights);
    return true;
}

static PyObject *decoder_new(PyTypeObject *type, PyObject *arguments,
                             PyObject *Py_UNUSED(keywords)) {
    DecoderObject *self = (DecoderObject *)type->tp_alloc(type, 0);
    if (self && !read_decoder(self, arguments)) Py_CLEAR(self);
    return (PyObject *)self;
}

static void decoder_dealloc(PyObject *self) {
    release_buffers(&((DecoderObject *)self)->loans);
    free(((DecoderObject *)self)->decoder.weights);
    Py_TYPE(self)->tp_free(self);
}

static PyMethodDef decoder_methods[] = {
    {"decode", FAST_CALL(decode), METH_FASTCALL, NULL},
    {"mark_and_decode", FAST_CALL(mark_and_decode), METH_FASTCALL, NULL},
    {0},
};

PyTypeObject DecoderType = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "_seqlabel_kernel.Decoder",
    .tp_basicsize = sizeof(DecoderObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = decoder_new,
    .tp_dealloc = decoder_dealloc,
    .tp_methods = decoder_methods,
};
