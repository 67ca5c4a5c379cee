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
    int64_t *sizes, *starts;
    Record *records, *next_record;
} Call;

/* Makes a row of the characters from `position` on, and returns where that row ends. */
INLINE size_t gather_characters(Call *call, int width, size_t position, size_t end) {
    const uint8_t *restrict marks = call->marks;
    Text text = {call->text.data, width, call->text.length};
    uint32_t *restrict codes = call->codes;
    uint8_t *restrict own_marks = call->row.marks;
    size_t length = 0;
    call->row.origin = (int64_t)position;
    call->row.starts = NULL;
    do { /* a run of characters between white space at a time */
        const uint8_t *space = memchr(marks + position, SPACE, end - position);
        size_t size = (space ? (size_t)(space - marks) : end) - position;
        for (size_t at = 0; at < size; at++) {
            codes[length + at] = character_at(text, position + at);
            own_marks[length + at] = MIN(marks[position + at], CUT);
        }
        if (space && !call->self->spaces_end_rows) call->row.starts = call->starts;
        for (size_t at = 0; call->row.starts && at < size; at++)
            call->row.ends[length + at] =
                (call->starts[length + at] = (int64_t)(position + at)) + 1;
        length += size;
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
    bool has_edges = !call->network && call->shape[1] != decoder->tags;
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
    if (scores && network_score(call->network, call->codes, sizes, row.length, scores))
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

/* Returns None where the scores lie too far apart for chain_posterior. */
static PyObject *run(Call *call, PyObject *string, Result result) {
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
    call->row.starts = call->starts = call->sizes + longest;
    call->row.ends = call->row.starts + longest;
    call->codes = (uint32_t *)(call->row.ends + longest);
    call->row.marks = (uint8_t *)(call->codes + 2 * longest);

    PyThreadState *thread = total >= LONG_TEXT ? PyEval_SaveThread() : NULL;
    DecodeStatus status = decode_rows(call);
    if (thread) PyEval_RestoreThread(thread);
    PyObject *records = NULL;
    size_t count = (size_t)(call->next_record - call->records);
    if (require(!call->is_misfit, "the scores do not fit the rows"))
        records = status == OUT_OF_MEMORY ? PyErr_NoMemory()
                  : status == UNDERFLOW   ? Py_NewRef(Py_None)
                                          : make_result(result, string, call->records, count);
    scratch_free(&scratch);
    return records;
}

static bool read_units(Call *call, Loans *loans, PyObject *marks, PyObject *tokens) {
    if (tokens != Py_None) return (call->tokens = read_records(tokens, &call->token_count));
    return (call->marks = borrow(loans, marks, UINT8, false, 1, &call->text.length));
}

bool network_fits(PyObject *self, PyObject *object, bool has_tokens) {
    const Decoder *decoder = &((DecoderObject *)self)->decoder;
    const Network *network = &((NetworkObject *)object)->network;
    return require(network->tags == (decoder->finer_grains + 1) * decoder->tags &&
                       reads_only(network, has_tokens),
                   "the network is not for these tags or units");
}

static bool read_scorer(Call *call, Loans *loans, PyObject *scorer) {
    size_t tags = call->self->decoder.tags, grains = call->self->decoder.finer_grains + 1;
    if (Py_IS_TYPE(scorer, &NetworkType)) {
        call->network = &((NetworkObject *)scorer)->network;
        return network_fits((PyObject *)call->self, scorer, !call->marks);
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
        records = run(&call, arguments[1], (Result){.make = pack_records});
    release_buffers(&loans);
    return records;
}

PyObject *decode_text(PyObject *self, PyObject *network, PyObject *string, const uint8_t *marks,
                      bool is_weighed, Result result) {
    Record whole = {.end = PyUnicode_GET_LENGTH(string)};
    Call call = {
        (DecoderObject *)self,   text_of(string), marks,
        .bounds = &whole,        .row_count = 1,  .network = &((NetworkObject *)network)->network,
        .is_weighed = is_weighed};
    return run(&call, string, result);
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
        !require(shape[1] == tags + 1 && shape[0] && shape[0] % (tags + 1) == 0,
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
    return require(!decoder->finer_grains || decoder->chain_kind == WORD_CHAIN,
                   "only words have grains");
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
