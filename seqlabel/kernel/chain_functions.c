/* The module's functions on chains. interface.py describes them. */
#include "binding.h"

/* The sequences of a call. `chain` is the first of them, until `advance` moves it on. */
typedef struct {
    Loans loans;
    Chain chain;
    const int64_t *lengths;
    size_t units, sequences, longest;
    size_t width; /* of a unit's scores */
} Batch;

static bool read_batch(Batch *batch, PyObject *scores, PyObject *lengths, PyObject *transitions) {
    Loans *loans = &batch->loans;
    Chain *chain = &batch->chain;
    size_t square[2] = {ANY, ANY}, shape[2] = {ANY, ANY};
    if (!(chain->transitions = borrow(loans, transitions, FLOAT64, false, 2, square)) ||
        !require(square[0] == square[1] && square[0] > 1, "the transitions are not a square") ||
        !(chain->scores = borrow(loans, scores, FLOAT64, false, 2, shape)) ||
        !(batch->lengths = borrow_lengths(loans, lengths, shape[0], &batch->sequences)))
        return false;
    batch->units = shape[0];
    batch->width = shape[1];
    chain->tags = square[0] - 1;
    chain->has_edges = shape[1] != chain->tags;
    for (size_t index = 0; index < batch->sequences; index++)
        if ((size_t)batch->lengths[index] > batch->longest)
            batch->longest = (size_t)batch->lengths[index];
    return require(!chain->has_edges || shape[1] == square[0] * chain->tags,
                   "the scores do not fit the transitions");
}

/* Points `chain` at sequence `index`, which is the one after its last. */
static const Chain *advance(Batch *batch, size_t index) {
    batch->chain.scores += batch->chain.length * batch->width;
    batch->chain.length = (size_t)batch->lengths[index];
    return &batch->chain;
}

static void *result(Batch *batch, PyObject *array, Element element, size_t rows, size_t columns) {
    return borrow(&batch->loans, array, element, true, 2, (size_t[]){rows, columns});
}

static PyObject *viterbi(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *scores, *lengths, *transitions, *out;
    Batch batch = {0};
    int32_t *path;
    double *scratch;
    if (PyArg_ParseTuple(arguments, "OOOO", &scores, &lengths, &transitions, &out) &&
        read_batch(&batch, scores, lengths, transitions) &&
        (path = borrow(&batch.loans, out, INT32, true, 1, &batch.units)) &&
        (scratch = allocate(batch.longest + batch.chain.tags, batch.chain.tags * sizeof(double)))) {
        PyThreadState *thread = PyEval_SaveThread();
        for (size_t index = 0; index < batch.sequences; path += batch.lengths[index++])
            chain_viterbi(advance(&batch, index), scratch, path);
        PyEval_RestoreThread(thread);
        free(scratch);
    }
    return finish(&batch.loans);
}

static PyObject *n_best(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *scores, *lengths, *transitions, *out_paths, *out_scores;
    Batch batch = {0};
    size_t shape[2] = {ANY, ANY}, *heads = NULL;
    int32_t *paths;
    double *totals;
    Ranked *lists = NULL;
    if (PyArg_ParseTuple(arguments, "OOOOO", &scores, &lengths, &transitions, &out_paths,
                         &out_scores) &&
        read_batch(&batch, scores, lengths, transitions) &&
        (totals = borrow(&batch.loans, out_scores, FLOAT64, true, 2, shape)) &&
        require(shape[0] == batch.sequences && shape[1] > 0, "the results do not fit") &&
        (paths = result(&batch, out_paths, INT32, batch.units, shape[1])) &&
        (heads = allocate(batch.chain.tags, sizeof *heads)) &&
        (lists = allocate((batch.longest + 1) * batch.chain.tags, shape[1] * sizeof *lists))) {
        PyThreadState *thread = PyEval_SaveThread();
        for (size_t index = 0, n = shape[1]; index < batch.sequences; index++) {
            chain_n_best(advance(&batch, index), n, lists, heads, paths, totals + index * n);
            paths += batch.chain.length * n;
        }
        PyEval_RestoreThread(thread);
    }
    free(heads);
    free(lists);
    return finish(&batch.loans);
}

static bool read_posterior(Batch *batch, PyObject *const arrays[5], Posterior *out) {
    size_t tags = batch->chain.tags, units = batch->units, sequences = batch->sequences;
    return (out->log_partition = result(batch, arrays[0], FLOAT64, sequences, 1)) &&
           (out->counts = result(batch, arrays[1], FLOAT64, sequences, (tags + 1) * (tags + 1))) &&
           (out->marginals = result(batch, arrays[2], FLOAT64, units, tags)) &&
           (out->after = result(batch, arrays[3], FLOAT64, units, tags)) &&
           (out->edges = result(batch, arrays[4], FLOAT64, units, batch->width));
}

static PyObject *posterior(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *scores, *lengths, *transitions, *arrays[5];
    Batch batch = {0};
    Posterior out;
    double *weights = NULL, *scratch = NULL;
    if (PyArg_ParseTuple(arguments, "OOOOOOOO", &scores, &lengths, &transitions, arrays, arrays + 1,
                         arrays + 2, arrays + 3, arrays + 4) &&
        read_batch(&batch, scores, lengths, transitions) && read_posterior(&batch, arrays, &out) &&
        (weights = allocate(2 * (batch.chain.tags + 1), (batch.chain.tags + 1) * sizeof(double))) &&
        (scratch = allocate(batch.longest, batch.chain.tags * sizeof(double)))) {
        PyThreadState *thread = PyEval_SaveThread();
        out.weights = weights;
        out.peak = chain_weigh_transitions(&batch.chain, weights);
        for (size_t index = 0, tags = batch.chain.tags; index < batch.sequences; index++) {
            chain_posterior(advance(&batch, index), &out, scratch);
            out.log_partition++;
            out.counts += (tags + 1) * (tags + 1);
            out.marginals += batch.chain.length * tags;
            out.after += batch.chain.length * tags;
            out.edges += batch.chain.length * batch.width;
        }
        PyEval_RestoreThread(thread);
    }
    free(weights);
    free(scratch);
    return finish(&batch.loans);
}

PyMethodDef chain_functions[] = {
    {"viterbi", viterbi, METH_VARARGS, NULL},
    {"n_best", n_best, METH_VARARGS, NULL},
    {"posterior", posterior, METH_VARARGS, NULL},
    {0},
};
