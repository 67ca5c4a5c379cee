"""The name under which pickles of earlier releases refer to `ModelData`."""

from seqlabel.store.model_data import ModelData

Contents = ModelData
