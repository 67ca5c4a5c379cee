/* The Python type Network. See interface.py. No id that its tries hold may lie outside its rows. */
#include "binding.h"
#include "sketch.h"

enum {
    MAX_SIZE = 255, /* a window's first half must lie within the first block */
    MAX_HIDDEN = 1 << 16,
};

bool reads_only(const Network *network, bool tokens) {
    for (size_t index = 0; index < network->template_count; index++)
        if ((network->templates[index].kind >= HASHED) != tokens) return false;
    return true;
}

static bool check_vocabulary(const Template *template, size_t rows) {
    if (template->kind == SHAPE) return require(rows >= SHAPES, "a shape has no row");
    if (template->kind == LAYOUT) return require(rows >= FACT_VALUES, "a fact has no row");
    if (template->kind == BIGRAM)
        return require(template->trie->max_bigram < rows, "a bigram has no row");
    size_t longest = template->kind >= HASHED ? 2 : template->length;
    return require(template->length >= 1 && template->length <= MAX_MATCH &&
                       template->trie->longest <= longest && template->trie->max_value < rows,
                   "an entry of a vocabulary has no row");
}

static bool check_lexicon(Template *template, size_t rows, const int64_t *first_rows) {
    const Trie *trie = template->trie;
    bool fits = !template->projection && trie->shortest >= 2 && trie->longest <= MAX_MATCH &&
                template->sources >= 1 && template->sources <= MAX_SOURCES;
    for (size_t source = 0; fits && source < MAX_SOURCES; source++) {
        /* A source that is not there reads the first one's rows of grade 0. */
        int64_t first = first_rows[source < template->sources ? source : 0];
        size_t needed = ((size_t)trie->max_grade[source] + 1) * BANDS * PLACES;
        fits = first >= 0 && (uint64_t)first + needed <= rows;
        template->first_row[source] = (size_t)first;
    }
    return require(fits, "a word of a lexicon has no rows");
}

static bool read_template(NetworkObject *self, PyObject *tuple, Template *template) {
    PyObject *trie, *rows, *projection, *first_rows;
    int kind;
    Py_ssize_t length;
    if (!require(PyTuple_Check(tuple), "a template is not a tuple") ||
        !PyArg_ParseTuple(tuple, "iOnOOO", &kind, &trie, &length, &rows, &projection,
                          &first_rows) ||
        !require(kind == SHAPE || kind == LAYOUT ||
                     (kind >= 0 && kind < SHAPE && Py_IS_TYPE(trie, &TrieType)),
                 "a template has no kind, or no trie"))
        return false;
    *template = (Template){(TemplateKind)kind, kind >= SHAPE ? NULL : &((TrieObject *)trie)->trie,
                           (size_t)length, .sources = ANY};

    size_t span = self->network.size * self->network.hidden;
    size_t shape[2] = {ANY, projection == Py_None ? span : ANY};
    if (!(template->rows = borrow(&self->loans, rows, INT16, false, 2, shape))) return false;
    template->width = shape[1];
    if (projection != Py_None &&
        !(require(template->width % GROUP == 0, "projected rows are not padded") &&
          (template->projection =
               borrow(&self->loans, projection, INT16, false, 2, (size_t[]){shape[1], span}))))
        return false;
    if (kind == LEXICON || kind == RAW_LEXICON) {
        const int64_t *firsts =
            borrow(&self->loans, first_rows, INT64, false, 1, &template->sources);
        if (!firsts || !check_lexicon(template, shape[0], firsts)) return false;
    } else if (!check_vocabulary(template, shape[0])) {
        return false;
    }
    return prepare_rows(&self->network, template, shape[0]) || PyErr_NoMemory();
}

static bool read_network(NetworkObject *self, PyObject *arguments) {
    Network *network = &self->network;
    Loans *loans = &self->loans;
    PyObject *normaliser, *templates, *bias, *output, *output_bias;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "OOnOOOd", &normaliser, &templates, &size, &bias, &output,
                          &output_bias, &network->scale))
        return false;
    network->size = (size_t)size;
    network->hidden = network->tags = ANY;
    bool fits =
        (network->normaliser =
             borrow(loans, normaliser, UINT32, false, 1, (size_t[]){CODE_POINTS})) &&
        (network->bias = borrow(loans, bias, INT16, false, 1, &network->hidden)) &&
        (network->output_bias = borrow(loans, output_bias, FLOAT64, false, 1, &network->tags)) &&
        (network->output =
             borrow(loans, output, INT16, false, 2, (size_t[]){network->tags, network->hidden})) &&
        require(size >= 1 && size <= MAX_SIZE && network->tags >= 1 && network->hidden >= 1 &&
                    network->hidden <= MAX_HIDDEN && network->hidden % LANES == 0,
                "the network's sizes are out of range") &&
        (self->templates = PySequence_Tuple(templates)) &&
        require(PyTuple_GET_SIZE(self->templates) <= MAX_TEMPLATES, "too many templates");
    for (Py_ssize_t index = 0; fits && index < PyTuple_GET_SIZE(self->templates); index++)
        fits = read_template(self, PyTuple_GET_ITEM(self->templates, index),
                             network->templates + network->template_count++);
    return fits;
}

static PyObject *network_new(PyTypeObject *type, PyObject *arguments,
                             PyObject *Py_UNUSED(keywords)) {
    NetworkObject *self = (NetworkObject *)type->tp_alloc(type, 0);
    if (self && !read_network(self, arguments)) Py_CLEAR(self);
    return (PyObject *)self;
}

static void network_dealloc(PyObject *self) {
    release_buffers(&((NetworkObject *)self)->loans);
    Py_XDECREF(((NetworkObject *)self)->templates);
    for (size_t index = 0; index < MAX_TEMPLATES; index++)
        free(((NetworkObject *)self)->network.templates[index].memory);
    Py_TYPE(self)->tp_free(self);
}

static bool score_rows(const Network *network, const uint32_t *codes, const int64_t *sizes,
                       const int64_t *lengths, size_t rows, double *scores) {
    for (size_t row = 0; row < rows; row++) {
        size_t length = (size_t)lengths[row];
        if (!network_score(network, codes, sizes, length, scores)) return false;
        for (size_t unit = 0; unit < length; unit++) codes += sizes ? *sizes++ : 1;
        scores += length * network->tags;
    }
    return true;
}

static bool are_code_points(const uint32_t *codes, size_t count) {
    while (count && codes[count - 1] < CODE_POINTS) count--;
    return require(!count, "a code is no code point");
}

static PyObject *score(PyObject *self, PyObject *arguments) {
    const Network *network = &((NetworkObject *)self)->network;
    PyObject *codes_array, *sizes_array, *lengths_array, *out;
    if (!PyArg_ParseTuple(arguments, "OOOO", &codes_array, &sizes_array, &lengths_array, &out))
        return NULL;
    Loans loans;
    loans.count = 0;
    size_t units = ANY, rows;
    const uint32_t *codes;
    const int64_t *sizes = NULL, *lengths;
    double *scores;
    bool has_tokens = sizes_array != Py_None;
    if (require(reads_only(network, has_tokens), "the network is not for these units") &&
        (codes = borrow(&loans, codes_array, UINT32, false, 1, &units)) &&
        are_code_points(codes, units) &&
        (!has_tokens || (sizes = borrow_lengths(&loans, sizes_array, units, &units))) &&
        (lengths = borrow_lengths(&loans, lengths_array, units, &rows)) &&
        (scores = borrow(&loans, out, FLOAT64, true, 2, (size_t[]){units, network->tags}))) {
        PyThreadState *thread = PyEval_SaveThread();
        bool is_done = score_rows(network, codes, sizes, lengths, rows, scores);
        PyEval_RestoreThread(thread);
        if (!is_done) PyErr_NoMemory();
    }
    return finish(&loans);
}

static PyMethodDef network_methods[] = {
    {"score", score, METH_VARARGS, NULL},
    {0},
};

PyTypeObject NetworkType = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "_seqlabel_kernel.Network",
    .tp_basicsize = sizeof(NetworkObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = network_new,
    .tp_dealloc = network_dealloc,
    .tp_methods = network_methods,
};
