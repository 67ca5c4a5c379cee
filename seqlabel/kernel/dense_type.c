/* The module's DenseLayer and pool. interface.py describes them. */
#include "binding.h"
#include "dense.h"

enum { MAX_SIZE = 1 << 24 }; /* of a layer's inputs, its outputs and its dilation */

typedef struct {
    PyObject_HEAD
    DenseLayer layer;
    void *memory;
} DenseLayerObject;

/* Copies the weights into panels, and the terms after them. Returns the memory, or NULL. */
static void *pack(DenseLayer *layer, const int16_t *weights, const float *terms) {
    size_t each = layer->is_narrow ? 4 : 2, outputs = layer->outputs;
    size_t panel = instruction_set == PORTABLE ? 1 : PANEL;
    size_t words = layer->words = (layer->inputs + each - 1) / each;
    layer->padded = (outputs + 2 * PANEL - 1) / (2 * PANEL) * (2 * PANEL);
    char *memory = calloc(layer->padded, (words + 3) * sizeof(int32_t) + CACHE_LINE / PANEL);
    if (!memory) return PyErr_NoMemory();
    int32_t *packed = (int32_t *)(memory + -(uintptr_t)memory % CACHE_LINE);
    for (size_t output = 0; output < outputs; output++)
        for (size_t input = 0; input < layer->inputs; input++) {
            void *word = packed + (output / panel * words + input / each) * panel + output % panel;
            if (layer->is_narrow)
                ((int8_t *)word)[input % each] = (int8_t)*weights++;
            else
                ((int16_t *)word)[input % each] = *weights++;
        }
    layer->weights = packed;
    layer->scales = memcpy(packed + layer->padded * words, terms, 3 * outputs * sizeof *terms);
    layer->totals = layer->scales + outputs;
    layer->biases = layer->totals + outputs;
    return memory;
}

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords)) {
    PyObject *arrays[2];
    int bits, levels, activation;
    if (!PyArg_ParseTuple(arguments, "OOiii", arrays, arrays + 1, &bits, &levels, &activation))
        return NULL;
    Loans loans = {.count = 0};
    size_t shape[2] = {ANY, ANY};
    const int16_t *weights;
    const float *terms;
    DenseLayerObject *self = NULL;
    if ((weights = borrow(&loans, arrays[0], INT16, false, 2, shape)) &&
        (terms = borrow(&loans, arrays[1], FLOAT32, false, 2, (size_t[]){3, shape[0]})) &&
        require(shape[0] - 1 < MAX_SIZE && shape[1] - 1 < MAX_SIZE && (bits == 8 || bits == 16) &&
                    levels > 0 && levels < 1 << (bits - 1) && (unsigned)activation < ACTIVATIONS,
                "a layer's size, precision or activation is out of range") &&
        (self = (DenseLayerObject *)type->tp_alloc(type, 0))) {
        self->layer = (DenseLayer){.outputs = shape[0],
                                   .inputs = shape[1],
                                   .is_narrow = bits == 8 && has_narrow_product(),
                                   .levels = (float)levels,
                                   .activation = (Activation)activation};
        if (!(self->memory = pack(&self->layer, weights, terms))) Py_CLEAR(self);
    }
    release_buffers(&loans);
    return (PyObject *)self;
}

static void destroy(PyObject *self) {
    free(((DenseLayerObject *)self)->memory);
    Py_TYPE(self)->tp_free(self);
}

/* Releases the GIL, unless the work is so little that handing it over would cost more. */
static PyThreadState *release_for(const DenseLayer *layer, size_t units) {
    return (double)units * (double)(layer->inputs * layer->outputs) < 1e5 ? NULL
                                                                          : PyEval_SaveThread();
}

static PyObject *apply(PyObject *self, PyObject *arguments) {
    const DenseLayer *layer = &((DenseLayerObject *)self)->layer;
    PyObject *arrays[3];
    Py_ssize_t dilation;
    if (!PyArg_ParseTuple(arguments, "OOnO", arrays, arrays + 1, &dilation, arrays + 2))
        return NULL;
    Loans loans = {.count = 0};
    size_t shape[2] = {ANY, ANY};
    Sequences sequences;
    const float *vectors;
    float *out;
    if ((vectors = borrow(&loans, arrays[0], FLOAT32, false, 2, shape)) &&
        (sequences.lengths = borrow_lengths(&loans, arrays[1], shape[0], &sequences.count)) &&
        (out = borrow(&loans, arrays[2], FLOAT32, true, 2, (size_t[]){shape[0], layer->outputs})) &&
        require(shape[1] && layer->inputs % shape[1] == 0 && dilation > 0 && dilation <= MAX_SIZE,
                "the windows do not fit the layer")) {
        PyThreadState *thread = release_for(layer, shape[0]);
        bool is_done = dense_apply(layer, vectors, shape[1], sequences, (size_t)dilation, out);
        if (thread) PyEval_RestoreThread(thread);
        if (!is_done) PyErr_NoMemory();
    }
    return finish(&loans);
}

static PyObject *recur(PyObject *self, PyObject *arguments) {
    const DenseLayer *layer = &((DenseLayerObject *)self)->layer;
    PyObject *arrays[3];
    int is_backward;
    if (!PyArg_ParseTuple(arguments, "OOpO", arrays, arrays + 1, &is_backward, arrays + 2))
        return NULL;
    Loans loans = {.count = 0};
    size_t shape[2] = {ANY, ANY}, hidden = layer->inputs, column = is_backward ? hidden : 0;
    Sequences sequences;
    const float *gates;
    float *states;
    if ((states = borrow(&loans, arrays[2], FLOAT32, true, 2, shape)) &&
        (gates =
             borrow(&loans, arrays[0], FLOAT32, false, 2, (size_t[]){shape[0], layer->outputs})) &&
        (sequences.lengths = borrow_lengths(&loans, arrays[1], shape[0], &sequences.count)) &&
        require(shape[0] && column + hidden <= shape[1] &&
                    (layer->outputs == hidden || layer->outputs == 4 * hidden),
                "the states do not fit the layer")) {
        PyThreadState *thread = release_for(layer, shape[0]);
        bool is_done = dense_recur(layer, gates, sequences, is_backward, states + column, shape[1]);
        if (thread) PyEval_RestoreThread(thread);
        if (!is_done) PyErr_NoMemory();
    }
    return finish(&loans);
}

PyTypeObject DenseLayerType = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "_seqlabel_kernel.DenseLayer",
    .tp_basicsize = sizeof(DenseLayerObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = create,
    .tp_dealloc = destroy,
    .tp_methods = (PyMethodDef[]){{"apply", apply, METH_VARARGS, NULL},
                                  {"recur", recur, METH_VARARGS, NULL},
                                  {0}},
};

static bool are_bags(const int32_t *ids, size_t count, size_t limit, const int64_t *offsets,
                     size_t units) {
    bool fits = offsets[0] == 0 && offsets[units] == (int64_t)count;
    for (size_t unit = 0; unit < units; unit++) fits &= offsets[unit] <= offsets[unit + 1];
    for (size_t at = 0; at < count; at++) fits &= ids[at] >= 0 && (size_t)ids[at] < limit;
    return require(fits, "the bags do not fit the table");
}

PyObject *pool(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *arrays[4];
    Py_ssize_t slots, column;
    int is_mean;
    if (!PyArg_ParseTuple(arguments, "OOOnpnO", arrays, arrays + 1, arrays + 2, &slots, &is_mean,
                          &column, arrays + 3))
        return NULL;
    Loans loans = {.count = 0};
    size_t size[2] = {ANY, ANY}, shape[2] = {ANY, ANY}, count = ANY;
    const uint16_t *table;
    const int32_t *ids;
    const int64_t *offsets;
    float *out;
    if ((table = borrow(&loans, arrays[0], FLOAT16, false, 2, size)) &&
        (ids = borrow(&loans, arrays[1], INT32, false, 1, &count)) &&
        (out = borrow(&loans, arrays[3], FLOAT32, true, 2, shape)) &&
        (offsets = borrow(&loans, arrays[2], INT64, false, 1, (size_t[]){shape[0] + 1})) &&
        require(shape[0] && size[1] && (size_t)column <= shape[1] &&
                    (size_t)slots <= (shape[1] - (size_t)column) / size[1],
                "the vectors do not fit their columns") &&
        are_bags(ids, count, size[0], offsets, shape[0]))
        dense_pool(table, size[1], ids, offsets, shape[0], (size_t)slots, is_mean, out + column,
                   shape[1]);
    return finish(&loans);
}
