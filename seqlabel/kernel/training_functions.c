/* The module's functions for training. interface.py describes them. */
#include "binding.h"
#include "training.h"

static bool are_within(const int64_t *values, size_t count, int64_t least, size_t most) {
    bool fits = true;
    for (size_t at = 0; at < count; at++)
        fits &= (values[at] >= least) & (values[at] <= (int64_t)most);
    return fits;
}

static PyObject *add_rows_at(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *arrays[4];
    if (!PyArg_ParseTuple(arguments, "OOOO", arrays, arrays + 1, arrays + 2, arrays + 3))
        return NULL;
    Loans loans = {.count = 0};
    size_t from[2] = {ANY, ANY}, to[2] = {ANY, ANY}, count = ANY;
    const float *table;
    const int64_t *ids, *places;
    float *sums;
    if ((table = borrow(&loans, arrays[0], FLOAT32, false, 2, from)) &&
        (ids = borrow(&loans, arrays[1], INT64, false, 1, &count)) &&
        (places = borrow(&loans, arrays[2], INT64, false, 1, &count)) &&
        (sums = borrow(&loans, arrays[3], FLOAT32, true, 2, to)) &&
        require(from[1] == to[1] && are_within(ids, count, 0, from[0] - 1) &&
                    are_within(places, count, 0, to[0] - 1),
                "an id or a place has no row"))
        sum_rows(table, from[1], ids, places, count, sums);
    return finish(&loans);
}

static bool read_lookups(Lookups *lookups, Loans *loans, PyObject *const arrays[4],
                         const size_t sums[2]) {
    size_t table[2] = {ANY, ANY}, weights[2] = {ANY, ANY}, count = ANY;
    if (!(lookups->table = borrow(loans, arrays[0], FLOAT32, false, 2, table)) ||
        !(lookups->weights = borrow(loans, arrays[1], FLOAT32, false, 2, weights)) ||
        !(lookups->ids = borrow(loans, arrays[2], INT64, false, 1, &count)) ||
        !(lookups->owners = borrow(loans, arrays[3], INT64, false, 1, &count)) ||
        !require(table[1] && table[1] == weights[0] && sums[1] && sums[1] % FLOAT_LANES == 0 &&
                     weights[1] && weights[1] % sums[1] == 0 && lookups->time &&
                     lookups->time <= sums[0] && sums[0] % lookups->time == 0 &&
                     (table[0] | count | sums[0]) < UINT32_MAX,
                 "the arrays do not fit together"))
        return false;
    lookups->rows = table[0], lookups->width = table[1], lookups->count = count;
    lookups->hidden = sums[1], lookups->size = weights[1] / sums[1];
    return require(are_within(lookups->ids, count, 0, table[0] - 1) &&
                       are_within(lookups->owners, count, 0, sums[0] - 1),
                   "an id or an owner has no row");
}

static PyObject *fold_windows(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *arrays[7] = {0};
    Py_ssize_t time;
    if (!PyArg_ParseTuple(arguments, "OOOOnO|(OO)", arrays, arrays + 1, arrays + 2, arrays + 3,
                          &time, arrays + 4, arrays + 5, arrays + 6))
        return NULL;
    Loans loans = {.count = 0};
    Lookups own = {.time = (size_t)time};
    size_t shape[2] = {ANY, ANY};
    float *sums, *by_table, *by_weight;
    char *memory = NULL;
    if ((sums = borrow(&loans, arrays[4], FLOAT32, true, 2, shape)) &&
        read_lookups(&own, &loans, arrays, shape) &&
        (memory = allocate(fold_scratch(&own) + FLOAT_LANES, sizeof(float)))) {
        float *scratch = (float *)(memory + -(uintptr_t)memory % CACHE_LINE);
        size_t table[2] = {own.rows, own.width}, weights[2] = {own.width, own.size * own.hidden};
        if (!arrays[5])
            fold_forward(&own, scratch, sums);
        else if ((by_table = borrow(&loans, arrays[5], FLOAT32, true, 2, table)) &&
                 (by_weight = borrow(&loans, arrays[6], FLOAT32, true, 2, weights)))
            fold_backward(&own, scratch, sums, by_table, by_weight);
    }
    free(memory);
    return finish(&loans);
}

static PyObject *read_out(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *arrays[5] = {0};
    if (!PyArg_ParseTuple(arguments, "OOO|(OO)", arrays, arrays + 1, arrays + 2, arrays + 3,
                          arrays + 4))
        return NULL;
    Loans loans = {.count = 0};
    size_t sums[2] = {ANY, ANY}, weights[2] = {ANY, ANY};
    Readout layer;
    float *scores, *by_sum, *by_weight;
    if ((layer.sums = borrow(&loans, arrays[0], FLOAT32, false, 2, sums)) &&
        (layer.weights = borrow(&loans, arrays[1], FLOAT32, false, 2, weights)) &&
        require(sums[1] == weights[1] && sums[1] % FLOAT_LANES == 0, "the weights do not fit") &&
        (scores = borrow(&loans, arrays[2], FLOAT32, true, 2, (size_t[]){sums[0], weights[0]}))) {
        layer.units = sums[0], layer.hidden = sums[1], layer.tags = weights[0];
        if (!arrays[3])
            readout_forward(&layer, scores);
        else if ((by_sum = borrow(&loans, arrays[3], FLOAT32, true, 2, sums)) &&
                 (by_weight = borrow(&loans, arrays[4], FLOAT32, true, 2, weights)))
            readout_backward(&layer, scores, by_sum, by_weight);
    }
    return finish(&loans);
}

/* The lengths of the sequences that fill `rows` once they are padded to `*time`. */
static const int64_t *borrow_padded(Loans *loans, PyObject *array, size_t rows, size_t *count,
                                    size_t *time) {
    *count = ANY;
    const int64_t *lengths = borrow(loans, array, INT64, false, 1, count);
    return lengths && require(*count && rows % *count == 0 &&
                                  are_within(lengths, *count, 1, *time = rows / *count),
                              "the lengths do not fit the scores")
               ? lengths
               : NULL;
}

static PyObject *softmax_losses(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *arrays[4];
    double smoothing, loss = 0, *scratch = NULL;
    if (!PyArg_ParseTuple(arguments, "OOOdO", arrays, arrays + 1, arrays + 2, &smoothing,
                          arrays + 3))
        return NULL;
    Loans loans = {.count = 0};
    size_t shape[2] = {ANY, ANY}, count, time = 0;
    const float *scores;
    const uint8_t *gold;
    const int64_t *lengths;
    float *gradient;
    if ((scores = borrow(&loans, arrays[0], FLOAT32, false, 2, shape)) &&
        (gold = borrow(&loans, arrays[1], UINT8, false, 2, shape)) &&
        (lengths = borrow_padded(&loans, arrays[2], shape[0], &count, &time)) &&
        (gradient = borrow(&loans, arrays[3], FLOAT32, true, 2, shape)) &&
        (scratch = allocate(time * shape[1], 2 * sizeof(double))))
        for (size_t index = 0, at = 0; index < count; index++, at += time * shape[1])
            softmax_loss(scores + at, gold + at, (size_t)lengths[index], shape[1], smoothing,
                         scratch, &loss, gradient + at);
    free(scratch);
    release_buffers(&loans);
    return PyErr_Occurred() ? NULL : PyFloat_FromDouble(loss);
}

static bool read_chains(PaddedChains *chains, Loans *loans, PyObject *const arrays[7]) {
    size_t shape[2] = {ANY, ANY};
    if (!(chains->scores = borrow(loans, arrays[0], FLOAT32, false, 2, shape)) ||
        !require(shape[1], "there are no tags") ||
        !(chains->lengths =
              borrow_padded(loans, arrays[1], shape[0], &chains->count, &chains->time)))
        return false;
    size_t side = (chains->tags = shape[1]) + 1, count = chains->count;
    if (!(chains->transitions =
              borrow(loans, arrays[2], FLOAT64, false, 2, (size_t[]){side, side})) ||
        (arrays[3] != Py_None &&
         !(chains->paths = borrow(loans, arrays[3], INT64, false, 1, shape))))
        return false;
    bool fits = true;
    for (size_t index = 0; chains->paths && index < count; index++)
        fits &= are_within(chains->paths + index * chains->time, (size_t)chains->lengths[index], 0,
                           chains->tags - 1);
    if (!fits) PyErr_Format(PyExc_ValueError, "expected tags from 0 to %zu", chains->tags - 1);
    return fits && (chains->totals = borrow(loans, arrays[4], FLOAT32, true, 1, &count)) &&
           (chains->score_counts = borrow(loans, arrays[5], FLOAT32, true, 2, shape)) &&
           (chains->transition_counts =
                borrow(loans, arrays[6], FLOAT32, true, 2, (size_t[]){count, side * side}));
}

static PyObject *crf_losses(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *arrays[7];
    if (!PyArg_ParseTuple(arguments, "OOOOOOO", arrays, arrays + 1, arrays + 2, arrays + 3,
                          arrays + 4, arrays + 5, arrays + 6))
        return NULL;
    Loans loans = {.count = 0};
    PaddedChains chains = {0};
    char *memory = NULL;
    if (read_chains(&chains, &loans, arrays) &&
        (memory = allocate(2 * chains.time + chains.tags + 3,
                           (chains.tags + 1) * CHAIN_LANES * sizeof(double)))) {
        PyThreadState *thread = PyEval_SaveThread();
        chain_losses(&chains, (double *)(memory + -(uintptr_t)memory % CACHE_LINE));
        PyEval_RestoreThread(thread);
    }
    free(memory);
    return finish(&loans);
}

PyMethodDef training_functions[] = {
    {"add_rows", add_rows_at, METH_VARARGS, NULL},
    {"crf_losses", crf_losses, METH_VARARGS, NULL},
    {"fold_windows", fold_windows, METH_VARARGS, NULL},
    {"read_out", read_out, METH_VARARGS, NULL},
    {"softmax_loss", softmax_losses, METH_VARARGS, NULL},
    {0},
};
