"""Runs the built-in encoders without torch. Each module mirrors its namesake in `nn.encoders`.

Vectors are float32 [unit, width], with the sequences laid end to end and their `lengths` beside.
"""
