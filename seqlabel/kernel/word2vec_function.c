/* The module's function for pre-training. interface.py describes it. */
#include "binding.h"
#include "training.h"

static bool are_within(const int32_t *values, size_t count, int32_t least, size_t limit) {
    bool fits = true;
    for (size_t at = 0; at < count; at++)
        fits &= values[at] >= least && (values[at] < 0 || (size_t)values[at] < limit);
    return require(fits, "a unit or an id has no vector");
}

static bool read_word2vec(Word2Vec *model, Loans *loans, PyObject *const arrays[5]) {
    size_t inputs[2] = {ANY, ANY}, outputs[2] = {ANY, ANY}, ids = ANY;
    if (!(model->inputs = borrow(loans, arrays[0], FLOAT32, true, 2, inputs)) ||
        !(model->outputs = borrow(loans, arrays[1], FLOAT32, true, 2, outputs)) ||
        !(model->offsets = borrow(loans, arrays[2], INT64, false, 1, (size_t[]){outputs[0] + 1})) ||
        !(model->ids = borrow(loans, arrays[3], INT32, false, 1, &ids)) ||
        !(model->noise = borrow(loans, arrays[4], UINT32, false, 2, (size_t[]){outputs[0], 2})))
        return false;
    model->units = outputs[0];
    model->width = outputs[1];
    bool fits = model->width == inputs[1] && model->width % FLOAT_LANES == 0 &&
                model->units >= 1 && model->units <= INT32_MAX && model->offsets[0] == 0 &&
                model->offsets[model->units] == (int64_t)ids && model->window >= 1 &&
                model->window <= MAX_WINDOW && model->negatives <= MAX_NEGATIVES;
    for (size_t unit = 0; unit < model->units; unit++)
        fits &= model->offsets[unit] <= model->offsets[unit + 1] &&
                model->noise[2 * unit + 1] < model->units;
    return require(fits, "the arrays do not fit together") &&
           are_within(model->ids, ids, 0, inputs[0]);
}

PyObject *word2vec(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *arrays[5], *units;
    Py_ssize_t window, negatives;
    int is_cbow;
    float rate, *scratch = NULL;
    unsigned long long seed;
    if (!PyArg_ParseTuple(arguments, "OOOOOpnnOfK", arrays, arrays + 1, arrays + 2, arrays + 3,
                          arrays + 4, &is_cbow, &window, &negatives, &units, &rate, &seed))
        return NULL;
    Word2Vec model = {.is_cbow = is_cbow, .window = (size_t)window, .negatives = (size_t)negatives};
    Loans loans = {.count = 0};
    size_t length = ANY;
    const int32_t *text;
    if (read_word2vec(&model, &loans, arrays) &&
        (text = borrow(&loans, units, INT32, false, 1, &length)) &&
        are_within(text, length, -1, model.units) &&
        (scratch = allocate(2 * model.width, sizeof(float)))) {
        PyThreadState *thread = PyEval_SaveThread();
        word2vec_learn(&model, text, length, rate, seed, scratch);
        PyEval_RestoreThread(thread);
    }
    free(scratch);
    return finish(&loans);
}
